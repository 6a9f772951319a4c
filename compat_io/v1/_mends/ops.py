"""Ops outside tf.image whose result changed after 1.15."""

from typing import Any, Callable, List, Optional, Sequence, Union

import numpy as np

from compat_io._tf import has, internals, names, op_count, tf, v1
from compat_io._types import ArrayLike, DType, Leaf, Nest, Tensor, TensorLike

_NARROW = (tf.uint8, tf.int8, tf.uint16, tf.int16)


def cast(x: TensorLike, dtype: DType, name: Optional[str] = None) -> Leaf:
    """``tf.cast``. 260.0 as uint8 is 4, where later kernels give 4 or 255 by its position in the tensor."""
    if tf.as_dtype(dtype).base_dtype in _NARROW:
        x = x if internals.is_tensor(x) else tf.convert_to_tensor(x)
        if x.dtype.is_floating:
            with op_count.counted_as(0):
                x = tf.cast(x, tf.int32)
    return tf.cast(x, dtype, name=name)


def string_to_number(
    string_tensor: Optional[TensorLike] = None,
    out_type: DType = tf.float32,
    name: Optional[str] = None,
    input: Optional[TensorLike] = None,
) -> Tensor:
    """``tf.string_to_number``. A string of blanks is 0.0, where later kernels refuse it."""
    if (string_tensor is None) == (input is None):
        raise ValueError("string_to_number: give either string_tensor or input")
    text = input if string_tensor is None else string_tensor
    if tf.as_dtype(out_type).is_floating:
        text = tf.convert_to_tensor(text, tf.string)
        with op_count.counted_as(0):
            text = tf.strings.regex_replace(text, r"^\s+$", "0")
    return v1.string_to_number(text, out_type, name)


def _listed(Tout: Union[DType, Sequence[DType]]) -> List[DType]:
    return list(map(tf.as_dtype, Tout if isinstance(Tout, (list, tuple)) else [] if Tout is None else [Tout]))


def _with_floats_of(Tout: Union[DType, Sequence[DType]], func: Callable[..., Any]) -> Callable[..., Any]:
    """Casts NumPy floats that ``func`` returns to the floats in ``Tout``, under NumPy 2.

    There float32 times a scalar is often float64 where NumPy 1 gave float32, and the other way round.
    """
    wanted = {at: dtype.as_numpy_dtype for at, dtype in enumerate(_listed(Tout)) if dtype.is_floating}
    if not wanted or np.__version__.startswith("1."):
        return func

    def fitted(at: int, value: Any) -> Any:
        is_float = isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind == "f"
        return value.astype(wanted[at], copy=False) if is_float and at in wanted else value

    @internals.no_autograph
    def call(*args: Any) -> Any:
        returned = func(*args)
        if isinstance(returned, (list, tuple)):
            return [fitted(at, value) for at, value in enumerate(returned)]
        return fitted(0, returned)

    return call


def py_func(
    func: Callable[..., Any],
    inp: Sequence[TensorLike],
    Tout: Union[DType, Sequence[DType]],
    stateful: bool = True,
    name: Optional[str] = None,
) -> Nest:
    """``tf.py_func``. In eager mode the arguments and results are what they are in a graph."""
    func = _with_floats_of(Tout, func)
    if not internals.executing_eagerly():
        return v1.py_func(func, inp, Tout, stateful=stateful, name=name)
    several, dtypes = isinstance(Tout, (list, tuple)), _listed(Tout)
    returned = func(*[tf.convert_to_tensor(value).numpy() for value in inp])
    values = [] if returned is None else returned if isinstance(returned, (list, tuple)) else [returned]
    if len(values) != len(dtypes):
        raise _invalid(f"py_func: the function returned {len(values)} values, but Tout has {len(dtypes)}")
    results = [_result(value, dtype) for value, dtype in zip(values, dtypes)]
    return results if several else results[0] if results else None


def _result(value: ArrayLike, dtype: DType) -> Tensor:
    array = np.asarray(value)
    # As objects, strings keep their trailing NULs.
    tensor = tf.convert_to_tensor(np.asarray(value, object) if array.dtype.kind in "SU" else array)
    if tensor.dtype != dtype:
        raise _invalid(f"py_func: the function returned {tensor.dtype.name}, but Tout says {dtype.name}")
    return tensor


def _invalid(message: str) -> Exception:
    return tf.errors.InvalidArgumentError(None, None, message)


def numpy_function(
    func: Callable[..., Any],
    inp: Sequence[TensorLike],
    Tout: Union[DType, Sequence[DType]],
    name: Optional[str] = None,
    stateful: bool = True,
) -> Nest:
    """``tf.numpy_function``, with 1.15's order of arguments."""
    if stateful and has("numpy_function") and not internals.executing_eagerly():
        return names.py_func(_with_floats_of(Tout, func), inp, Tout, name=name)
    return py_func(func, inp, Tout, stateful, name)
