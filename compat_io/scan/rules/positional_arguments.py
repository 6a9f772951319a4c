"""Clears a call whose later arguments TF2 reordered, if it passes none of those by position."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.project import Context

#: How many positional arguments kept their meaning.
_UNMOVED = {"decode_csv": 4, "parse_example": 2, "parse_single_example": 2}


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    call = context.call_of(node)
    name = context.name(node) if call else None
    if call is None or name is None or any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    entry = legacy_names.lookup(name)
    if entry.status == legacy_names.DRIFTS and len(call.args) <= _UNMOVED.get(entry.name.rpartition(".")[2], -1):
        return entry if entry.differs else legacy_names.Entry(entry.name, legacy_names.WORKS, "", "")
    return None
