"""The stateless functions of tf.random, over tf.contrib.stateless."""

from typing import Any

from compat_io._tf import names, tf
from compat_io.v1._resolve import resolve


def stateless_uniform(shape: Any, seed: Any, minval: Any = 0, maxval: Any = None, dtype: Any = tf.float32) -> Any:
    return names.stateless_uniform(shape, seed, dtype) * ((1 if maxval is None else maxval) - minval) + minval


def stateless_normal(shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = tf.float32) -> Any:
    return resolve("contrib.stateless.stateless_random_normal")(shape, seed, dtype=dtype) * stddev + mean
