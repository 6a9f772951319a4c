"""Maxima, minima and signs that pass over a NaN, as 1.15's did. Later kernels give NaN if they meet one."""

from typing import Any, Callable, Optional, Union

import numpy as np

from compat_io._tf import internals, op_count, tf, v1
from compat_io._types import Leaf, Tensor, TensorLike
from compat_io.v1._private.gradients import Gradients, gradient_of, with_gradient

_NOT_DENSE = (tf.RaggedTensor, tf.SparseTensor, tf.IndexedSlices)


def _may_hold_nan(tensor: Tensor) -> bool:
    if not tensor.dtype.is_floating:
        return False
    if internals.executing_eagerly():  # where one sum is quicker than the way round a NaN
        tensor = tf.reduce_sum(tensor)
    known = internals.constant_value(tensor) if tensor.shape.ndims == 0 else None
    return known is None or bool(np.isnan(known))


def _extreme(kind: str, loses: Callable[..., Tensor], x: TensorLike, y: TensorLike, name: Optional[str]) -> Tensor:
    """``x``, except where it ``loses`` to ``y``. ``kind`` is the op that this stands for."""
    plain = getattr(tf, kind.lower())
    if isinstance(x, _NOT_DENSE) or isinstance(y, _NOT_DENSE):
        return plain(x, y, name)

    def gradient(upstream: Tensor, output: Tensor, lost: Tensor, y: Tensor, x: Tensor) -> Gradients:
        return [None, *reversed(gradient_of(kind, (x, y), upstream))]

    with v1.name_scope(name, kind, [x, y]) as scope:
        x = tf.convert_to_tensor(x, dtype_hint=y.dtype.base_dtype if internals.is_tensor(y) else None, name="x")
        y = tf.convert_to_tensor(y, dtype_hint=x.dtype.base_dtype, name="y")
    if not _may_hold_nan(y):
        return plain(x, y, scope)
    # Not in the scope: Keras makes a layer of each op, and cannot save "Maximum/Less" and then "Maximum" as .h5.
    with op_count.counted_as(1):
        return with_gradient(tf.where, (loses(x, y, "compared"), y, x), gradient, name=scope)


def maximum(x: TensorLike, y: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.maximum``. It is ``x`` where ``y`` is NaN."""
    return _extreme("Maximum", tf.less, x, y, name)


def minimum(x: TensorLike, y: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.minimum``. It is ``x`` where ``y`` is NaN."""
    return _extreme("Minimum", tf.greater, x, y, name)


def clip_by_value(t: Leaf, clip_value_min: TensorLike, clip_value_max: TensorLike, name: Optional[str] = None) -> Leaf:
    """``tf.clip_by_value``. A limit that is NaN limits nothing."""
    low, high = clip_value_min, clip_value_max
    if isinstance(t, _NOT_DENSE) or all(isinstance(each, (int, float)) and each == each for each in (low, high)):
        return v1.clip_by_value(t, low, high, name)
    with v1.name_scope(name, "clip_by_value", [t, low, high]) as scope:
        t = tf.convert_to_tensor(t, name="t")
        clipped = maximum(minimum(t, high), low, scope)
        t.shape.assert_is_compatible_with(clipped.shape)
        return clipped


def _for_nan(number: float, values: Leaf, masked: bool = True) -> Leaf:
    """``values`` with ``number`` for each NaN. If ``number`` gets no gradient anyway, ``masked=False`` saves time."""
    if isinstance(values, _NOT_DENSE):
        return values
    with v1.name_scope("without_nan", values=[values]):
        values = values if internals.is_tensor(values) else tf.convert_to_tensor(values)
        with op_count.counted_as(0):
            values = tf.convert_to_tensor(values) if values.dtype.is_floating else values
            if not _may_hold_nan(values):
                return values
            inputs = tf.math.is_nan(values), tf.constant(number, values.dtype.base_dtype), values
            return tf.where(*inputs) if masked else with_gradient(tf.where, inputs, lambda up, *_: [None, None, up])


def sign(x: Leaf, name: Optional[str] = None) -> Leaf:
    return v1.sign(_for_nan(0, x), name)


def reduce_max(input_tensor: Leaf, *args: Any, **kwargs: Any) -> Leaf:
    return v1.reduce_max(_for_nan(-np.inf, input_tensor, masked=False), *args, **kwargs)


def reduce_min(input_tensor: Leaf, *args: Any, **kwargs: Any) -> Leaf:
    return v1.reduce_min(_for_nan(np.inf, input_tensor, masked=False), *args, **kwargs)


def segment_max(data: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    return v1.segment_max(_for_nan(-np.inf, data), *args, **kwargs)


def segment_min(data: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    return v1.segment_min(_for_nan(np.inf, data), *args, **kwargs)


def max_pool3d(input: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    return v1.nn.max_pool3d(_for_nan(-np.inf, input), *args, **kwargs)


def norm(tensor: TensorLike, ord: Union[str, float] = "euclidean", *args: Any, **kwargs: Any) -> Tensor:
    return v1.norm(_for_nan(0, tensor) if ord == np.inf else tensor, ord, *args, **kwargs)
