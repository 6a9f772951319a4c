"""The stateless functions of tf.random, over tf.contrib.stateless."""

from typing import Optional

from compat_io._tf import names, tf
from compat_io._types import DType, Tensor, TensorLike
from compat_io.v1._resolve import resolve


def stateless_uniform(
    shape: TensorLike,
    seed: TensorLike,
    minval: TensorLike = 0,
    maxval: Optional[TensorLike] = None,
    dtype: DType = tf.float32,
) -> Tensor:
    return names.stateless_uniform(shape, seed, dtype) * ((1 if maxval is None else maxval) - minval) + minval


def stateless_normal(
    shape: TensorLike, seed: TensorLike, mean: TensorLike = 0.0, stddev: TensorLike = 1.0, dtype: DType = tf.float32
) -> Tensor:
    return resolve("contrib.stateless.stateless_random_normal")(shape, seed, dtype=dtype) * stddev + mean
