"""``channel-order``: the same colours, in another order."""

import itertools
from typing import Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes.finding import Finding


def undo(old: Array, new: Array) -> Optional[Tuple[Finding, Array, Array]]:
    """Detects swapped channels. Returns the finding, and both arrays with the swap undone for the other rules."""
    axis = next((axis for axis in (-1, -3) if old.ndim >= 3 and old.shape[axis] in (3, 4)), None)
    if axis is None:
        return None
    count = old.shape[axis]
    one, other = (np.moveaxis(each, axis, -1).reshape(-1, count)[:: 1 + old.size // 30000] for each in (old, new))
    if len(one) < 4:
        return None
    # A negative has the opposite colours too, but not the same light and shade.
    if not np.corrcoef(one.sum(axis=1), other.sum(axis=1))[0, 1] > 0.5 and np.ptp(one.sum(axis=1)):
        return None
    # Colour is what sets a channel apart from the pixel's mean. Scaled so, it is the same in any value range.
    one, other = (each - each.mean(axis=1, keepdims=True) for each in (one, other))
    if not one.any() or not other.any():
        return None
    one, other = one / one.std(), other / other.std()
    errors = {order: np.abs(other[:, order] - one).mean() for order in itertools.permutations(range(count))}
    order = min(errors, key=errors.__getitem__)
    if errors[order] > 0.6 or errors[order] >= 0.5 * errors[tuple(range(count))]:
        return None
    swap = (
        "red and blue are swapped (RGB against BGR)" if order[:3] == (2, 1, 0) else "the channels are in another order"
    )
    fix = f"use tf.gather(images, {list(order)}, axis={axis}) on the new side"
    return Finding("channel-order", swap, fix), old, np.take(new, order, axis)
