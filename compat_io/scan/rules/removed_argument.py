"""A call of a function that NumPy has kept, with arguments that it no longer takes."""

import ast
from typing import Optional

from compat_io.legacy_names import Entry
from compat_io.scan import removals
from compat_io.scan.project import Context

_RENAMED = {
    "numpy.reshape": ("newshape", "the shape as the second argument, with no keyword"),
    **{
        "numpy." + name: ("interpolation", "`method=`")
        for name in ("percentile", "quantile", "nanpercentile", "nanquantile")
    },
}
_NO_GENERATOR = {"numpy." + name for name in ("sum", "stack", "hstack", "vstack", "dstack", "column_stack")}


def _literal(node: Optional[ast.AST]) -> object:
    """The value of ``False`` or of a string; None for anything else."""
    return getattr(node, "s" if type(node).__name__ == "Str" else "value", None)


def _entry(name: str, call: ast.Call) -> Optional[Entry]:
    keywords = {word.arg: word.value for word in call.keywords}
    if name in _RENAMED and _RENAMED[name][0] in keywords:
        return removals.gone(f"{name}({_RENAMED[name][0]}=)", _RENAMED[name][1])
    if name in _NO_GENERATOR and call.args and isinstance(call.args[0], ast.GeneratorExp):
        return removals.gone(f"{name}(generator)", "the built-in `sum`" if name == "numpy.sum" else "a list: `[...]`")
    if name == "numpy.array" and _literal(keywords.get("copy")) is False:
        entry = removals.gone("numpy.array(copy=False)", "`numpy.asarray`")
        return entry._replace(why="NumPy 2 raises an error where it has to copy, and NumPy 1 copied")
    if name == "numpy.fromstring" and None not in keywords:
        separator = call.args[3] if len(call.args) > 3 else keywords.get("sep")
        if separator is None or _literal(separator) == "":
            return removals.revived("numpy.fromstring(bytes)", "`numpy.frombuffer(data, dtype).copy()`")
    return None


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    name = context.meaning(node.func) if isinstance(node, ast.Call) else None
    entry = _entry(name, node) if isinstance(name, str) and isinstance(node, ast.Call) else None
    return None if entry is None or removals.has_fallback(node, context) else entry
