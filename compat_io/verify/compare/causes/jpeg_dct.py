"""``jpeg-dct``: one side decoded JPEG with the fast DCT, the other with the accurate one.

The fast DCT rounds down, so it loses half a level on average in each of Y, Cb and Cr. In RGB that is a lopsided
1.2, 0.0 and 1.4 levels, which neither noise nor a cast gives, and which outlasts a resize. A gray picture has Y
alone, so it must also show the 8x8 blocks of JPEG.
"""

from typing import Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.pictures import as_pictures

_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]])
_COSINES = np.cos(np.outer(np.arange(8), np.arange(8) + 0.5) * np.pi / 8) / 2
#: A level's size and black's value, where pictures run over [0, 255], [0, 1] and [-1, 1].
_RANGES = ((1.0, 0.0), (1 / 255, 0.0), (2 / 255, -1.0))


def _has_blocks(gray: Array) -> bool:
    """Whether quantising has zeroed far more DCT coefficients on the 8x8 grid than off it."""

    def live(offset: int) -> float:
        down, across = ((size - 4) // 8 for size in gray.shape[1:])
        blocks = gray[:, offset:, offset:][:, : down * 8, : across * 8].reshape(-1, down, 8, across, 8).swapaxes(2, 3)
        return float((np.abs(_COSINES @ blocks @ _COSINES.T) > 1).mean())

    return min(gray.shape[1:]) >= 12 and live(0) < 0.8 * live(4)


def _bias(old: Array, new: Array) -> int:
    """Returns 1 if ``old`` used the fast DCT, -1 if ``new`` did, else 0. Both are in levels from 0 to 255."""
    difference = new - old
    if np.abs(difference).max() > 40:
        return 0
    gray = old.shape[-1] == 1 or not (np.ptp(old, axis=-1).any() or np.ptp(new, axis=-1).any())
    unclipped = ((np.minimum(old, new) > 0.5) & (np.maximum(old, new) < 254.5)).all(axis=-1)
    if unclipped.sum() < 48:
        return 0
    errors = difference[unclipped][:, :1] if gray else difference[unclipped] @ _TO_YCC.T
    sign = 1 if errors.mean() > 0 else -1
    means, spreads = sign * errors.mean(axis=0), errors.std(axis=0)
    # Flat blocks lose nothing, so a smooth picture stays under the half.
    chance = 6 * spreads / np.sqrt(len(errors))
    fits = ((means > np.maximum(0.08, chance)) & (means < 0.9) & (spreads > 0.1) & (spreads < 3)).all()
    return sign if fits and (not gray or _has_blocks((new if sign > 0 else old)[..., 0])) else 0


def explain(old: Array, new: Array) -> Optional[Finding]:
    olds, news = as_pictures(old), as_pictures(new)
    if olds is None or news is None or olds.shape[-1] not in (1, 3):
        return None
    for level, black in _RANGES:
        sign = _bias((olds - black) / level, (news - black) / level)
        if sign:
            before, after = ("fast", "accurate")[::sign]
            return Finding(
                "jpeg-dct",
                f"old decoded JPEG with the {before} DCT and new with the {after} one",
                f"use compat_io.decode_image(dct={before!r})",
            )
    return None
