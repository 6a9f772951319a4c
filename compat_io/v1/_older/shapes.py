"""Shape functions in Python. 1.15 takes them and never calls them: an op's shapes come from its C++ registration."""

from typing import Callable, List, Optional

from compat_io._tf import tf
from compat_io._types import Operation, Shape

ShapeFunction = Callable[[Operation], List[Shape]]


class RegisterShape:
    """``ops.RegisterShape("MyOp")``, a decorator."""

    def __init__(self, op_type: str) -> None:
        if not isinstance(op_type, str):
            raise TypeError(f"RegisterShape takes the name of an op, not {op_type!r}")

    def __call__(self, f: Optional[ShapeFunction]) -> Optional[ShapeFunction]:
        return f


def call_cpp_shape_fn(op: Operation, require_shape_fn: bool = True) -> List[Shape]:
    """What the C++ function gave when the op was made."""
    return [output.shape for output in op.outputs]


def scalar_shape(unused_op: Operation) -> List[Shape]:
    return [tf.TensorShape([])]


def unchanged_shape(op: Operation) -> List[Shape]:
    return [op.inputs[0].shape]


def unknown_shape(op: Operation) -> List[Shape]:
    return [tf.TensorShape(None) for _ in op.outputs]
