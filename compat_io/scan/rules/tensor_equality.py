"""``==`` or ``!=`` on an element in ``Dataset.filter``: TF1 compared the tensor objects, and TF2 compares values."""

import ast
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.datasets import is_dataset
from compat_io.scan.project import Context

_ENTRY = legacy_names.Entry(
    "== in Dataset.filter",
    legacy_names.DRIFTS,
    "on TF1 it compared the tensor objects, so the filter kept everything or nothing; TF2 compares the values",
    "`tf.equal` or `tf.not_equal` if the values were meant; else remove the filter",
)


def _root(node: ast.AST) -> Optional[str]:
    while isinstance(node, (ast.Subscript, ast.BinOp)):
        node = node.value if isinstance(node, ast.Subscript) else node.left
    return getattr(node, "id", None)


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, ast.Compare) or not isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
        return None
    function = context.module.places[node].scope.node
    if not isinstance(function, ast.Lambda):
        return None
    call = context.parent(function)
    call = context.parent(call) if isinstance(call, ast.keyword) else call
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and call.func.attr == "filter"):
        return None
    elements = {argument.arg for argument in function.args.args}
    sides = [node.left, node.comparators[0]]
    on_tensor = any(
        _root(side) in elements or (isinstance(side, ast.Call) and context.name(side.func)) for side in sides
    )
    return _ENTRY if on_tensor and is_dataset(call.func.value, context) else None
