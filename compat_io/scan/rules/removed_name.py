"""A name that Python or a common library has removed: where it is imported, or else where it is read."""

import ast
import functools
from typing import Dict, Optional, Set

from compat_io.legacy_names import Entry
from compat_io.revived import kinds, numpy_names, scipy_names, table
from compat_io.scan import removals
from compat_io.scan.project import Context

_ENTRIES: Dict[str, Entry] = {
    **{name: removals.gone(name, use) for name, use in table.GONE.items()},
    **{
        f"{module}.{name}": removals.revived(f"{module}.{name}", kinds.advice(source))
        for module, names in table.NAMES.items()
        for name, source in names.items()
    },
}
_MODULES = {name: removals.revived(name, use) for name, use in table.MISSING_MODULES.items()}
_HIDDEN = "NumPy 2's `from numpy import *` hides this built-in, and `max(-1, 0)` is then -1"


def _entry(name: str) -> Optional[Entry]:
    module, _, last = name.rpartition(".")
    if module == "scipy" and name not in _ENTRIES and last not in scipy_names.PARTS.split() and last[0].isalpha():
        return removals.gone(name, f"`numpy.{last}`")
    return _ENTRIES.get(name)


def _imported(node: ast.alias, context: Context) -> Optional[Entry]:
    statement = context.parent(node)
    if getattr(statement, "level", 0) or not isinstance(context.meaning(node), str):  # one of the scanned files
        return None
    module = getattr(statement, "module", None)
    name = f"{module}.{node.name}" if module else node.name
    return _entry(name) or _MODULES.get(name) or _MODULES.get(module or "") or _ENTRIES.get(module or "")


def _starred(node: ast.Name, context: Context) -> Optional[Entry]:
    for star in reversed(context.module.star_imports):
        name = f"{star.module}.{node.id}"
        if star.level or not isinstance(context.meaning(star.names[0]), str):
            continue
        if star.module == "numpy" and node.id in numpy_names.NEWLY_STARRED:
            return removals.revived(name, f"`from builtins import {node.id}` after that import", _HIDDEN)
        if name in _ENTRIES and not (star.module == "numpy" and node.id in numpy_names.NOT_STARRED):
            return _ENTRIES[name]
    return None


@functools.lru_cache(maxsize=1)
def _assigned(context: Context) -> Set[object]:
    """Returns the names that the file assigns for itself, as with ``np.float = float``."""
    attributes = (node for node in context.module.places if isinstance(node, ast.Attribute))
    return {context.meaning(node) for node in attributes if isinstance(node.ctx, ast.Store)}


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    entry = None
    if isinstance(node, ast.alias):
        entry = _imported(node, context)
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        entry = _entry(str(context.meaning(node)))
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and context.module.star_imports:
        is_unbound = context.module.candidates(node) is None and context.meaning(node) is None
        entry = _starred(node, context) if is_unbound else None
    if entry is None or removals.has_fallback(node, context) or entry.name in _assigned(context):
        return None
    return entry
