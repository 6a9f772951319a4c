"""Random ops that later releases build otherwise."""

from typing import Optional

from compat_io._tf import tf, v1
from compat_io._types import DType, Tensor, TensorLike


def random_uniform(
    shape: TensorLike,
    minval: TensorLike = 0,
    maxval: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
    seed: Optional[int] = None,
    name: Optional[str] = None,
) -> Tensor:
    """``tf.random_uniform``. From the integer 0 later releases make fewer ops, which would change the op's seed."""
    if isinstance(minval, int) and tf.as_dtype(dtype).is_floating:
        minval = float(minval)
    return v1.random_uniform(shape, minval, maxval, dtype, seed, name)
