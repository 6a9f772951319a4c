"""A method or attribute of a dataset or an iterator, such as ``shuffle``, has the status that the table gives it."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.datasets import ITERATOR_METHODS, is_dataset
from compat_io.scan.project import Context


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, ast.Attribute) or not isinstance(node.ctx, ast.Load):
        return None
    entry = legacy_names.lookup_method(node.attr)
    if entry is None or context.meaning(node) is not None:
        return None
    if node.attr in ITERATOR_METHODS:
        return entry
    if node.attr == "shuffle":
        call = context.call_of(node)
        # Dataset.shuffle takes a buffer size and returns the result. Other shuffles work in place, or take only a seed.
        sized = call is not None and (call.args or any(word.arg in ("buffer_size", None) for word in call.keywords))
        if call is None or not sized or isinstance(context.parent(call), ast.Expr):
            return None
    return entry if is_dataset(node.value, context) else None
