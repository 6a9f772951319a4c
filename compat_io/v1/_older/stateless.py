"""tf.contrib.stateless up to 1.12, where ``dtype`` and ``name`` came straight after the seed."""

import functools
from typing import Any

from compat_io._tf import internals, tf
from compat_io._types import Symbol, Tensor, TensorLike
from compat_io.v1._private import dropin


@functools.lru_cache(maxsize=None)
def draw(name: str) -> Symbol:
    original = getattr(dropin.stateless_ops, name)

    @functools.wraps(original)
    def call(shape: TensorLike, seed: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
        if args and isinstance(args[0], (tf.DType, type)):  # a minval or a mean is never a dtype
            return original(shape, seed, **dict(zip(("dtype", "name"), args)), **kwargs)
        return original(shape, seed, *args, **kwargs)

    call.__module__, call.__name__, call.__qualname__ = "compat_io.v1.contrib.stateless", name, name
    return internals.no_autograph(call)
