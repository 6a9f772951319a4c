"""Clears a call of ``tf.gather`` without ``batch_dims``, the only argument with which it differs from 1.15's."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.project import Context

#: How many arguments come before ``batch_dims``.
_BEFORE = 5


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    call = context.call_of(node)
    name = context.name(node) if call else None
    if call is None or name is None or name.rpartition(".")[2] != "gather":
        return None
    entry = legacy_names.lookup(name)
    may_batch = len(call.args) > _BEFORE or any(keyword.arg in ("batch_dims", None) for keyword in call.keywords)
    return legacy_names.Entry(entry.name, legacy_names.WORKS, "", "") if entry.differs and not may_batch else None
