"""Resizing that keeps a picture's proportions."""

from typing import Callable, Optional

from compat_io._tf import backports, tf
from compat_io._types import Tensor
from compat_io.ops import flow

FITS = ("stretch", "crop", "pad")

#: Resizes a batch to a height and width.
Kernel = Callable[[Tensor, Tensor], Tensor]


def _cropped(batch: Tensor, size: Tensor) -> Tensor:
    """The largest middle part that has the proportions of ``size``, in whole pixels, as Keras cuts it."""
    old, new = tf.cast(tf.shape(batch)[1:3], tf.int64), tf.cast(size, tf.int64)
    kept = tf.maximum(tf.minimum(old[::-1] * new // new[::-1], old), 1)
    start = (old - kept) // 2
    return tf.slice(batch, tf.pad(start, [[1, 1]]), tf.pad(kept + 1, [[1, 1]]) - 1)


def _padded(kernel: Kernel, batch: Tensor, size: Tensor, picture_size: Optional[Tensor]) -> Tensor:
    """Resizes and pads to ``size`` in the float32 arithmetic of ``tf.image.resize_with_pad``, to match its pixels."""
    old = tf.shape(batch)[1:3] if picture_size is None else picture_size
    exact = backports.quotient(old, tf.reduce_max(backports.quotient(old, size)))
    inner = tf.maximum(tf.cast(exact, tf.int32), 1)
    before = tf.maximum(tf.cast((tf.cast(size, tf.float32) - exact) * 0.5, tf.int32), 0)
    return tf.pad(kernel(batch, inner), tf.pad(tf.stack([before, size - inner - before], 1), [[1, 1], [0, 0]]))


def _at_size_of(picture_size: Optional[Tensor], kernel: Kernel, batch: Tensor) -> Tensor:
    """Scales a mask to its picture's size, because a crop in a smaller mask's pixels would not line up with it."""
    if picture_size is None:
        return batch
    same = tf.reduce_all(tf.equal(tf.shape(batch)[1:3], picture_size))
    return flow.when(same, lambda: batch, lambda: kernel(batch, picture_size))


def fitted(kernel: Kernel, fit: str, picture_size: Optional[Tensor] = None) -> Kernel:
    """Wraps ``kernel`` to crop or pad as ``fit`` says. For a mask, ``picture_size`` is its picture's size."""
    if fit == "crop":
        return lambda batch, size: kernel(_cropped(_at_size_of(picture_size, kernel, batch), size), size)
    if fit == "pad":
        return lambda batch, size: _padded(kernel, batch, size, picture_size)
    return kernel
