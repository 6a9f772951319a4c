"""``rounding``: the last bits of floats, or a cast that truncates on one side and rounds on the other."""

from typing import Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.pictures import as_pictures

#: How far a short chain of operations can stray, as a share of the value: 256 steps of the last bit, or 2 of 16 bits.
_SLACK = {"bfloat16": 2.0**-6, "float16": 2.0**-9, "float32": 2.0**-15, "complex64": 2.0**-15}
_SLACK.update(float64=2.0**-44, complex128=2.0**-44)
LAST_BITS = Finding(
    "rounding",
    "only the last bits differ, as when the graph optimiser reorders arithmetic such as x / 255, or NumPy 2 keeps a "
    "scalar in float32",
    "scale with compat_io.convert_dtype",
)


def _whole(values: Array) -> bool:
    return bool((values == np.round(values)).all())


def last_bits(old: Array, new: Array, *dtypes: str) -> Optional[Finding]:
    slack = max(_SLACK.get(dtype, 0.0) for dtype in dtypes)
    differing = old != new
    old, new = old[differing], new[differing]
    size = np.maximum(np.abs(old), np.abs(new))
    if _whole(old) and _whole(new) and size.max() * slack < 256:  # ids and counts, which the type holds exactly
        return None
    # A value near zero keeps the error of the larger ones that it was made from.
    floor = min(np.sort(size)[(len(size) - 1) // 2], 256.0)
    largest = np.abs(new - old)
    if (largest > slack * np.maximum(size, floor)).any():
        return None
    return LAST_BITS


def accepted(largest: float) -> Finding:
    """``LAST_BITS``, with the power of ten that excuses a difference of ``largest``."""
    exponent = int(np.floor(np.log10(largest)))
    atol = next(each for each in (float(f"1e{exponent + more}") for more in range(3)) if each >= largest)
    return LAST_BITS._replace(fix=f"{LAST_BITS.fix}, or accept it with --atol {atol:g}")


def cast(old: Array, new: Array) -> Optional[Finding]:
    """Detects a cast: one side is the other made whole, or both are whole and one is sometimes a level above."""
    for whole, exact, side in ((old, new, "old"), (new, old, "new")):
        if _whole(whole) and (exact - whole).std() > 0.05 and not _whole(exact) and len(np.unique(whole)) >= 8:
            if np.array_equal(whole, np.trunc(exact)):
                return Finding("rounding", f"{side} is the other side truncated to whole numbers", "cast both alike")
            if np.abs(whole - exact).max() <= 0.5:
                return Finding("rounding", f"{side} is the other side rounded to whole numbers", "cast both alike")
    steps = as_pictures(new - old)
    if steps is None or not (_whole(old) and _whole(new)) or len(np.unique(old)) < 32:
        return None
    sign = steps.max() + steps.min()
    moved = steps != 0
    # Fractions are strewn over the picture and its levels, unlike a brighter patch or a relabelled class.
    strewn = 0.1 < moved.mean() < 0.65 and (moved[:, 1:] & moved[:, :-1]).sum() < 0.85 * moved[:, 1:].sum()
    levels = np.unique(old[new != old])
    if np.ptp(steps) != 1 or abs(sign) != 1 or not strewn or np.isin(levels, old[new == old]).mean() < 0.5:
        return None
    if sign > 0:
        return Finding("rounding", "old truncates where new rounds", "use tf.cast, not preserve_dtype or tf.round")
    return Finding(
        "rounding", "old rounds where new truncates", "use compat_io.resize(preserve_dtype=True) or tf.round"
    )
