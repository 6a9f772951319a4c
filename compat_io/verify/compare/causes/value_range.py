"""``value-range``: the same pictures, scaled by two of the usual conventions. Other gains are not this cause."""

import itertools
from typing import Dict, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes.finding import Finding

_MEAN, _DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
#: Each convention as the gain and offset that it applies to 8-bit levels.
_RANGES: Dict[str, Tuple[Array, Array]] = {
    "[0, 255]": (1.0, 0.0),
    "[0, 1]": (1 / 255, 0.0),
    "[-1, 1]": (2 / 255, -1.0),
    "[-0.5, 0.5]": (1 / 255, -0.5),
    "[0, 255/256]": (1 / 256, 0.0),
    "[-1, 127/128]": (1 / 128, -1.0),
    "[-128, 127]": (1.0, -128.0),
    "[0, 65535]": (257.0, 0.0),
    "[0, 255] less ImageNet's mean": (1.0, -np.array([123.68, 116.779, 103.939])),
    "ImageNet's mean and deviation": (1 / 255 / _DEVIATION, -_MEAN / _DEVIATION),
}
_COMMON = ("[0, 255]", "[0, 1]", "[-1, 1]")


def undo(old: Array, new: Array) -> Optional[Tuple[Finding, Array, Array]]:
    """Detects another value range. Returns the finding, and both arrays as 8-bit levels for the other rules."""
    if old.size < 4 or not np.ptp(old) or not np.ptp(new):
        return None
    channels = 3 if old.shape[-1] == 3 else 1
    samples = [each.reshape(-1, channels)[:: 1 + old.size // 30000] for each in (old, new)]
    olds, news = (
        {name: (sample - offset) / gain for name, (gain, offset) in _RANGES.items() if np.size(offset) <= channels}
        for sample in samples
    )
    fits = []
    for before, after in itertools.product(olds, news):
        one, other = olds[before], news[after]
        # Bicubic resizing overshoots. A range that the values barely use says nothing.
        spread = one.std(axis=0).mean()
        if one.min() > -64 and one.max() < 320 and spread > 4 and abs(other.std(axis=0).mean() / spread - 1) < 0.1:
            error, bias = np.abs(other - one).mean(), np.abs((other - one).mean(axis=0)).max()
            # What another cause leaves must be small, and centred on zero.
            if error < 1e-3 or (error < 0.5 * spread and bias < min(3, 1.5 * error)):
                rare = sum(name not in _COMMON for name in (before, after))
                fits.append((error / spread + 1e-5, before, after, rare))
    # Near twins such as 1/255 and 1/256 can be told apart only where nothing else differs.
    fits.sort(key=lambda fit: fit[0] * (1 + fit[3]))
    if not fits or np.abs(samples[1] - samples[0]).mean() / samples[0].std(axis=0).mean() < 4 * fits[0][0]:
        return None
    best = fits[0][1:3]
    (old_gain, old_offset), (new_gain, new_offset) = _RANGES[best[0]], _RANGES[best[1]]
    finding = Finding(
        "value-range",
        f"old is scaled to {best[0]} and new to {best[1]}",
        "scale both alike (convert_dtype rescales, while cast and resize do not)",
    )
    return finding, (old - old_offset) / old_gain, (new - new_offset) / new_gain
