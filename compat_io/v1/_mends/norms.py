"""Normalisations whose formula changed after 1.15."""

from typing import Optional, Sequence, Tuple

from compat_io._tf import tf, v1
from compat_io._types import Tensor, TensorLike

_LEAST_EPSILON = 1.001e-5


def fused_batch_norm(
    x: TensorLike,
    scale: TensorLike,
    offset: TensorLike,
    mean: Optional[TensorLike] = None,
    variance: Optional[TensorLike] = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: Optional[str] = None,
    **later: float,
) -> Tuple[Tensor, ...]:
    """``tf.nn.fused_batch_norm``. A smaller epsilon than 1.001e-5, such as the usual 1e-5, is raised to that."""
    epsilon = max(epsilon, _LEAST_EPSILON)
    return tuple(
        v1.nn.fused_batch_norm(x, scale, offset, mean, variance, epsilon, data_format, is_training, name, **later)
    )


def moments(
    x: TensorLike,
    axes: Sequence[int],
    shift: None = None,
    name: Optional[str] = None,
    keep_dims: Optional[bool] = None,
    keepdims: Optional[bool] = None,
) -> Tuple[Tensor, ...]:
    """``tf.nn.moments``. The variance is about the rounded mean, which later releases correct for with more ops."""
    with v1.name_scope(name, "moments", [x, axes]):
        x = tf.convert_to_tensor(x)
        wide = tf.cast(x, tf.float32) if x.dtype.base_dtype == tf.float16 else x
        mean = tf.reduce_mean(wide, axes, True, "mean")
        both = mean, tf.reduce_mean(tf.math.squared_difference(wide, tf.stop_gradient(mean)), axes, True, "variance")
        kept = both if keep_dims or keepdims else [tf.squeeze(each, axes) for each in both]
        return tuple(tf.cast(each, x.dtype.base_dtype) for each in kept)
