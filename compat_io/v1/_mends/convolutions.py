"""Transposed convolutions with the static shape that was asked for. Later releases take the input's batch size."""

import functools
import inspect
from typing import Any

from compat_io._tf import internals, tf, v1
from compat_io._types import Symbol, Tensor


def with_asked_shape(name: str) -> Symbol:
    plain = getattr(v1.nn, name)

    @functools.wraps(plain)
    def convolve(*args: Any, **kwargs: Any) -> Tensor:
        output = plain(*args, **kwargs)
        given = inspect.signature(plain).bind(*args, **kwargs).arguments
        asked = tf.convert_to_tensor(given["output_shape" if "output_shape" in given else "input_sizes"])
        shape = internals.constant_shape(asked)
        if shape.ndims == output.shape.ndims and shape.is_compatible_with(output.shape):
            output.set_shape(shape)
        return output

    convolve.__module__, convolve.__name__, convolve.__qualname__ = "compat_io.v1.nn", name, name
    return internals.no_autograph(convolve)
