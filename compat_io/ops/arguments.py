"""Checks of Python arguments, so that a mistake reads the same in every call."""

import numbers
from typing import Any, Optional, Sequence

from compat_io._tf import tf
from compat_io._types import DType, Tensor, TensorLike
from compat_io.runtime import values


def one_of(call: str, name: str, value: Any, allowed: Sequence[Any]) -> Any:
    if value not in allowed:
        raise ValueError(f"{call}: {name} must be one of {', '.join(map(repr, allowed))}; got {value!r}")
    return value


def whole_number(call: str, name: str, value: object, least: Optional[int] = None) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{call}: {name} must be an integer, got {value!r}")
    if least is not None and int(value) < least:
        raise ValueError(f"{call}: {name} must be at least {least}, got {value}")
    return int(value)


def function(call: str, fn: object) -> None:
    if not callable(fn):
        raise TypeError(f"{call}: fn must be callable, got {type(fn).__name__}")


def seed(call: str, name: str, value: object) -> int:
    number = whole_number(call, name, value)
    if not tf.int64.min <= number <= tf.int64.max:
        raise ValueError(f"{call}: {name} must fit in int64, got {value}")
    return number


def dtype(call: str, value: DType, allowed: Sequence[DType]) -> DType:
    try:
        result = {str: tf.string, bytes: tf.string, int: tf.int32, float: tf.float32}.get(value) or tf.as_dtype(value)
    except TypeError:
        raise TypeError(f"{call}: {value!r} is not a dtype") from None
    if result not in allowed:
        raise ValueError(f"{call}: dtype must be one of {', '.join(d.name for d in allowed)}; got {result.name}")
    return result


def strings(call: str, name: str, value: TensorLike, ranks: Optional[Sequence[int]] = None, hint: str = "") -> Tensor:
    """``value`` as a string tensor of one of ``ranks``, or of a rank not known yet."""
    if isinstance(value, (list, tuple)) and not value:
        return tf.constant([], tf.string) if ranks is None or 1 in ranks else strings(call, name, [""], ranks)
    try:
        tensor = values.as_tensor(bytes(value) if isinstance(value, (bytearray, memoryview)) else value)
    except TypeError as error:
        raise TypeError(f"{call}: {name} must be a string tensor: {error}") from None
    if tensor.dtype != tf.string:
        raise TypeError(f"{call}: {name} must be a string tensor, but its dtype is {tensor.dtype.name}.{hint}")
    if ranks is not None and tensor.shape.ndims not in (None, *ranks):
        raise ValueError(f"{call}: {name} must have rank {' or '.join(map(str, ranks))}, got rank {tensor.shape.ndims}")
    return tensor


def scalar_string(call: str, name: str, value: TensorLike) -> Tensor:
    tensor = strings(call, name, value, [0])
    return tensor if tensor.shape.ndims == 0 else tf.reshape(tensor, [])
