"""Reports an import itself if what it names is missing, or if its file never reads it: the import still runs."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan import missing
from compat_io.scan.bindings import bound_name
from compat_io.scan.project import Context, is_tensorflow


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, ast.alias):
        return None
    statement = context.parent(node)
    if getattr(statement, "level", 0):
        return None
    parts = [getattr(statement, "module", ""), node.name.strip("*")]
    name = ".".join(filter(None, parts))
    entry = missing.lookup(name) if is_tensorflow(name) else None
    if entry is None or entry.name == "tf":
        return None
    return entry if entry.missing or bound_name(node) not in context.module.read else None
