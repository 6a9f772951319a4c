"""Normalisations whose formula changed after 1.15."""

from typing import Optional, Tuple

from compat_io._tf import v1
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
