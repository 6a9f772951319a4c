"""A name under ``tensorflow``, however it was imported or aliased, has the status that the table gives it."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan import missing
from compat_io.scan.project import Context


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, (ast.Name, ast.Attribute, ast.Call)) or isinstance(getattr(node, "ctx", None), ast.Store):
        return None
    name, parent = context.name(node), context.parent(node)
    if name is None:
        return None
    # Only the whole of `a.b.c`, or of `getattr(a, "b")`, is a use.
    is_part = isinstance(parent, ast.Attribute) or (isinstance(parent, ast.Call) and parent.args[:1] == [node])
    if is_part and context.name(parent) is not None and not isinstance(getattr(parent, "ctx", None), ast.Store):
        return None
    entry = missing.lookup(name)
    return None if entry.name == "tf" else entry
