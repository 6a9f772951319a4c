"""A call of a method that Python or a library has removed. The source does not say whose method it is, so this guesses.

Those of arrays and XML elements belong to classes written in C, to which ``run`` can add nothing.
"""

import ast
import functools
import re
from typing import Optional, Set

from compat_io.legacy_names import Entry
from compat_io.revived import kinds, table
from compat_io.scan import removals
from compat_io.scan.project import Context
from compat_io.scan.references import last_word

#: Each with the most positional arguments that the removed method was commonly given; None for any number.
_METHODS = {
    "tostring": (0, removals.gone("ndarray.tostring", "`tobytes`, which gives the same bytes")),
    "itemset": (None, removals.gone("ndarray.itemset", "`a[index] = value`, or `a.flat[i] = value`")),
    "ptp": (1, removals.gone("ndarray.ptp", "`numpy.ptp(a)`")),
    "newbyteorder": (1, removals.gone("ndarray.newbyteorder", "`a.view(a.dtype.newbyteorder(order))`")),
    "getchildren": (0, removals.gone("Element.getchildren", "`list(element)`")),
    "getiterator": (1, removals.gone("Element.getiterator", "`iter`")),
    "isAlive": (0, removals.revived("Thread.isAlive", "`is_alive`")),
    **{
        path.partition(".")[2]: (None, removals.revived(f"{module}.{path.partition('.')[2]}", kinds.advice(source)))
        for module in ("PIL.ImageDraw", "PIL.ImageFont")
        for path, source in table.NAMES[module].items()
        if "." in path
    },
}
_VALUE = removals.revived("h5py.Dataset.value", "`dataset[()]`")
_DTYPE_NAME = re.compile(r"(?i)type|(^|_)dt\d*($|_)")


@functools.lru_cache(maxsize=1)
def _imported_and_defined(context: Context) -> Set[str]:
    """The packages that the file imports, and the functions and methods that it defines."""
    naming = (ast.alias, ast.ImportFrom, ast.FunctionDef)
    nodes = (node for node in context.module.places if isinstance(node, naming))
    return {(getattr(node, "module", None) or getattr(node, "name", "")).partition(".")[0] for node in nodes}


def _is_dtype(node: Optional[ast.AST]) -> bool:
    word = last_word(node.func if isinstance(node, ast.Call) else node)
    return word != "astype" and bool(_DTYPE_NAME.search(word))


def _dataset_value(node: ast.Attribute, context: Context) -> Optional[Entry]:
    """Only ``file[key].value`` and ``file.get(key).value`` count: many other things have a ``value``."""
    owner = context.value_of(node.value) or node.value
    is_item = isinstance(owner, ast.Subscript) or getattr(getattr(owner, "func", None), "attr", "") == "get"
    is_shape = any("shape" in word for word in removals.words(owner))
    found = "h5py" in _imported_and_defined(context) and is_item and not is_shape and isinstance(node.ctx, ast.Load)
    return _VALUE if found and not removals.has_fallback(node, context) else None


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    if isinstance(node, ast.Attribute) and node.attr == "value":
        return _dataset_value(node, context)
    if not isinstance(node, ast.Attribute) or node.attr not in _METHODS:
        return None
    most, entry = _METHODS[node.attr]
    call, known = context.call_of(node), _imported_and_defined(context)
    if call is None or (most is not None and len(call.args) > most) or node.attr in known:
        return None
    if context.meaning(node.value) is not None:  # a module's function, such as np.ptp or ElementTree.tostring
        return None
    if node.attr == "newbyteorder" and (_is_dtype(node.value) or _is_dtype(context.value_of(node.value))):
        return None
    if entry.name.startswith("Element.") and ("xml" not in known or "lxml" in known):  # lxml has kept them
        return None
    if entry.name.startswith("PIL.") and "PIL" not in known and "font" not in str(removals.words(call)).lower():
        return None
    return None if removals.has_fallback(node, context) else entry
