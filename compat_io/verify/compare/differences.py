"""Where and how far two arrays of one shape differ."""

import numpy as np

from compat_io._types import Array


def _differ(old: Array, new: Array) -> Array:
    different = np.asarray(old != new)
    if old.dtype.kind in "fc" and new.dtype.kind in "fc" and different.any():
        return different & ~(np.isnan(old) & np.isnan(new))
    return different


def gaps(old: Array, new: Array) -> Array:
    """The size of each difference as float64: 0 from NaN to NaN, and infinite from NaN to a number."""
    common = np.result_type(old, new)
    with np.errstate(all="ignore"):
        if common.kind in "iu":  # exact where float64 is not, and safe from overflow
            high, low = np.maximum(old, new).astype(np.uint64), np.minimum(old, new).astype(np.uint64)
            return np.asarray(high - low, np.float64)
        sizes = np.abs(np.subtract(old, new, dtype=np.result_type(common, np.float64)))
    return np.where(_differ(old, new), np.where(np.isnan(sizes), np.inf, sizes), 0.0)


def unequal(old: Array, new: Array, atol: float = 0.0) -> Array:
    """A mask of the values that are more than ``atol`` apart. NaN equals NaN."""
    different = _differ(old, new)
    if not atol or old.dtype == object or not different.any():
        return different
    return np.asarray(gaps(old, new) > atol)
