"""Maxima and minima that pass over a NaN, as 1.15's did. Later kernels give NaN if they meet one."""

from typing import Callable, Optional

import numpy as np

from compat_io._tf import internals, tf, v1
from compat_io._types import Tensor, TensorLike
from compat_io.v1._private.gradients import Gradients, gradient_of, with_gradient

_NOT_DENSE = (tf.RaggedTensor, tf.SparseTensor)


def _may_hold_nan(tensor: Tensor) -> bool:
    if not tensor.dtype.is_floating:
        return False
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
        return with_gradient(tf.where, (loses(x, y), y, x), gradient, name=scope)


def maximum(x: TensorLike, y: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.maximum``. It is ``x`` where ``y`` is NaN."""
    return _extreme("Maximum", tf.less, x, y, name)


def minimum(x: TensorLike, y: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.minimum``. It is ``x`` where ``y`` is NaN."""
    return _extreme("Minimum", tf.greater, x, y, name)
