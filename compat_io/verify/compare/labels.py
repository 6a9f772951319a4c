"""Which differences no tolerance may excuse. In a label, an id or a mask, the next number is another thing altogether.

Nothing in a recording says what a field means, so it is told from the values. In doubt, it is a label.
"""

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.pictures import as_pictures
from compat_io.verify.fields import Field, Step

#: One mask has at most this many classes, and one photograph has more levels.
_CLASSES = 32
#: Beside pictures, how far another field may be off, as a share of its largest value. It lets any rounding pass.
_SHARE = 0.02


def _has_many_levels(pictures: Array) -> bool:
    return any(len(np.unique(picture)) > _CLASSES for picture in pictures)


def _is_smooth(rows: Array) -> bool:
    """Whether neighbours along the rows are alike. Independent values are further apart than each is from the mean."""
    rows = rows.astype(np.float64)
    steps, spread = np.diff(rows), np.abs(rows - rows.mean()).mean()
    # Sorted labels and positions are smooth too, but they climb, and fall only to start again.
    wanders = min((steps > 0).sum(), (steps < 0).sum()) > 0.1 * (steps != 0).sum()
    return rows.shape[-1] > _CLASSES // 2 and bool(wanders and np.abs(steps).mean() < 0.7 * spread)


def _is_in_colour(values: Array) -> bool:
    if values.ndim < 3 or values.shape[-1] not in (3, 4):
        return False
    if values.dtype not in (np.uint8, np.uint16):
        is_few = values.dtype.kind != "f" and values.max() <= _CLASSES
        if is_few or as_pictures(values) is None or values.min() < 0 or values.max() > 255:
            return False
    # Decoded with three channels, a mask has the same in each.
    is_gray = (values[..., 0] == values[..., 1]).all() and (values[..., 0] == values[..., 2]).all()
    return not is_gray or values.min() == values.max() or _has_many_levels(values.reshape(-1, *values.shape[-3:]))


def _is_signal(values: Array) -> bool:
    """Whether these are pixels, or the samples of a sound."""
    if _is_in_colour(values):
        return True
    if values.dtype.kind in "iu" and values.dtype.itemsize > 2:
        return False
    pictures = as_pictures(values)
    if pictures is None:
        return _is_smooth(values.ravel()) and _has_many_levels(values[None])
    is_gray = values.dtype == np.uint8 and values.ndim > 2
    return _has_many_levels(pictures) and (is_gray or _is_smooth(pictures.swapaxes(-1, -2)))


def _is_whole(values: Array) -> Array:
    """Large floats are all whole, and so say nothing by it."""
    if values.dtype.kind != "f":
        return np.full(values.shape, values.dtype.kind != "c")
    return np.asarray((values == np.round(values)) & (np.abs(values) < 2.0 ** np.finfo(values.dtype).nmant))


def relabelled(old: Array, new: Array, gaps: Array) -> Array:
    """A mask of the values that have become another label. ``gaps`` holds the size of each difference."""
    with np.errstate(all="ignore"):
        if gaps.max() <= 0.5 or not any((np.abs(side[np.isfinite(side)]) > 1).any() for side in (old, new)):
            return np.asarray(gaps > 0.5)  # bools, and one-hot rows, smoothed or not
        whole = np.asarray((gaps > 0) & _is_whole(old) & _is_whole(new))
        return whole & (not whole.any() or not (_is_signal(old) or _is_signal(new)))


def _is_photo(field: Field) -> bool:
    """A batch of boxes or of points has the shape of a picture with four channels or two."""
    pictures = as_pictures(field.values) if field.values.ndim > 2 else None
    return (
        pictures is not None
        and min(pictures.shape[1:3]) >= 16
        and (pictures.shape[3] in (1, 3) or field.dtype == "uint8")
    )


def allowed(atol: float, field: Field, step: Step) -> float:
    """How much of ``atol`` is for ``field``. Two levels of a pixel exceed the whole range of a box."""
    if atol <= _SHARE or field.dtype == "string" or _is_photo(field):
        return atol
    largest = max(step.values(), key=lambda each: each.values.size)
    if largest is field or largest.values.ndim < 3 or as_pictures(largest.values) is None:
        return atol
    sizes = np.abs(field.values[np.isfinite(field.values)].astype(np.complex128))
    return min(atol, _SHARE * max(1.0, float(sizes.max()) if sizes.size else 0.0))
