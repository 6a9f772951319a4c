"""Judges the values of one result of a script, such as its loss or its predictions."""

import array
import math
from typing import Any, Dict, List, Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.differences import gaps, unequal
from compat_io.verify.fields import Field
from compat_io.verify.pairing import About

#: docs/commands.md gives the measurements behind these. A gradient jumps when rounding takes a ReLU past zero.
DEFAULT_RTOL = 1e-3
GRADIENT_FACTOR = 50
_DEEP_FACTOR = 10
#: What rounding leaves of numbers near 1 that cancel, as in the mean of standardised values.
RESIDUE = 1e-6
#: How many values of a number are kept, to show as a curve.
_CURVE = 1000


def rounded_up(gap: float) -> str:
    """To one digit, as in 2e-6."""
    if not 0 < gap < math.inf:
        return f"{gap:g}"
    power = math.floor(math.log10(gap))
    mantissa, _, exponent = f"{math.ceil(gap / 10.0**power) * 10.0**power:.0e}".partition("e")
    return f"{mantissa}e{int(exponent)}" if int(exponent) < -2 else f"{float(mantissa + 'e' + exponent):g}"


def precision(dtype: str) -> float:
    """The distance from 1 to the next float; 0 for a type that is exact."""
    steps = {"bfloat16": 2**-7, "float16": 2**-10, "float32": 2**-23, "complex64": 2**-23}
    return steps.get(dtype, 2**-52 if dtype in ("float64", "complex128") else 0.0)


def tolerance(about: About, rtol: float) -> float:
    """The share by which a result, or the input of a choice, may differ."""
    return rtol * (GRADIENT_FACTOR if about.get("from_gradient") else _DEEP_FACTOR if about.get("deep") else 1)


def _gap(old: Array, new: Array, usual: float, as_a_whole: bool) -> float:
    """The largest difference between two arrays of floats, as a share of the value.

    A value near zero keeps the error of the larger ones that it was made from. So the array's typical size counts too,
    and for a lone number its size in the run before, ``usual``.
    """
    differing = unequal(old, new)
    if not differing.any():
        return 0.0
    apart = gaps(old[differing], new[differing])
    sizes = np.maximum(np.abs(old[differing]), np.abs(new[differing])).astype(np.float64)
    if not np.isfinite(apart).all():
        return math.inf
    if as_a_whole and old.size > 1:
        return float(np.linalg.norm(apart) / np.linalg.norm(sizes))
    if old.size == 1:
        return float(max(0, apart[0] - RESIDUE * (apart[0] > 1e-4 * sizes[0])) / max(sizes[0], usual))
    residue = RESIDUE * min(1.0, float(np.abs(old[np.isfinite(old)]).max()))
    shares = apart / (sizes + np.median(sizes))
    return float(np.where(apart <= residue, np.minimum(shares, RESIDUE), shares).max())


class Result:
    """How one result compares, over all the runs that compute it."""

    def __init__(self, about: About, trains: bool, rtol: float) -> None:
        self.about, self.trains = about, trains
        self._rtol = tolerance(about, rtol)
        #: How many values were compared, how many were excused by a near tie, and how many held no number.
        self.judged = self.tied = self.void = 0
        self.largest = 0.0
        #: What was seen at the first value that differs.
        self.difference: Optional[str] = None
        self.old, self.new = array.array("d"), array.array("d")
        self._usual = 0.0

    def __str__(self) -> str:
        role = {"choice": "input of the choice"}.get(self.about["role"], self.about["role"])
        return f"the {role} at {self.about['where']}" + ("" if self.trains else ", outside training")

    def count(self, gap: float, dtype: str, evidence: str) -> bool:
        """Takes the difference in one run, and says whether it is past the tolerance."""
        differs = gap > max(self._rtol, 8 * precision(dtype)) if precision(dtype) else gap > 0
        self.judged, self.largest = self.judged + 1, max(self.largest, gap)
        if differs and not self.difference:
            self.difference = f"{evidence} at step {self.judged + self.tied + self.void - 1}"
        return differs

    def add(self, old: Field, new: Field, flipped: bool = False) -> bool:
        """Compares one run's values. ``flipped`` says that a choice behind them fell otherwise, on a near tie."""
        one, other, is_float = old.values, new.values, bool(precision(old.dtype))
        if old.dtype != new.dtype or (one.shape != other.shape and not flipped):
            return self.count(math.inf, old.dtype, f"{old} against {new}")
        if is_float and one.size == other.size == 1 and one.dtype.kind == "f" and len(self.old) < _CURVE:
            self.old.append(one.item())
            self.new.append(other.item())
        if one.shape != other.shape:
            self.tied += 1
            return False
        differing = unequal(one, other)
        if not differing.any() and not (np.isfinite(one).any() if is_float else one.size):
            self.void += 1
            return False
        gap = _gap(one, other, self._usual, self.about.get("from_gradient", False)) if is_float else differing.mean()
        self._usual = abs(one.item()) if is_float and one.size == 1 and np.isfinite(one).all() else 0.0
        if flipped and gap > self._rtol * is_float:
            wrong = unequal(one, other, self._rtol * np.abs(one).max()) if is_float else differing
            if wrong.size <= 100 or wrong.mean() <= 0.05:  # a few flips do not change most of a large array
                self.tied += 1
                return False
        return self.count(float(gap), old.dtype, _evidence(one, other, differing) if gap else "")

    def figures(self) -> str:
        if self.difference or not self.judged:
            return self.difference or "not judged"
        return f"{'within ' + rounded_up(self.largest) if self.largest else 'equal'} over {self.judged:,}"

    def as_json(self) -> Dict[str, Any]:
        def listed(values: "array.array[float]") -> List[Optional[float]]:
            return [value if math.isfinite(value) else None for value in values]

        return {
            "result": str(self),
            "where": self.about["where"],
            "match": not self.difference,
            "steps_judged": self.judged,
            "largest_difference": self.largest if math.isfinite(self.largest) else None,
            "old": listed(self.old),
            "new": listed(self.new),
        }


def _evidence(old: Array, new: Array, differing: Array) -> str:
    if old.dtype == object:
        return f"{np.count_nonzero(differing):,} of {old.size:,} strings differ"
    place = int(gaps(old, new).argmax())
    values = "{:.7g} against {:.7g}".format(*(each.flat[place].item() for each in (old, new)))
    return values if old.size == 1 else f"{values} in {[int(n) for n in np.unravel_index(place, old.shape)]}"
