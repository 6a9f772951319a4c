"""Seeing an array as pictures."""

from typing import Optional

from compat_io._types import Array

_CHANNELS = (1, 2, 3, 4)
_SMALLEST = 5


def as_pictures(array: Array) -> Optional[Array]:
    """A view of shape [pictures, height, width, channels], or None where the shape is no picture's."""
    if array.ndim < 2 or array.dtype.kind not in "buif" or not array.size:
        return None
    if array.ndim > 2 and array.shape[-1] in _CHANNELS:
        view = array
    elif array.ndim > 2 and array.shape[-3] == 3:
        view = array.swapaxes(-3, -2).swapaxes(-2, -1)
    else:
        view = array[..., None]
    return view.reshape(-1, *view.shape[-3:]) if min(view.shape[-3:-1]) >= _SMALLEST else None
