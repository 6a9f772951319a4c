"""An import that its own file never reads is a use itself: it still runs, and other code may rely on it."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.bindings import bound_name
from compat_io.scan.project import Context, is_tensorflow


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, ast.alias) or bound_name(node) in context.module.read:
        return None
    statement = context.parent(node)
    if getattr(statement, "level", 0):
        return None
    parts = [getattr(statement, "module", ""), node.name.strip("*")]
    name = ".".join(filter(None, parts))
    entry = legacy_names.lookup(name) if is_tensorflow(name) else None
    return None if entry is None or entry.name == "tf" else entry
