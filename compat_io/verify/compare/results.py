"""Comparing one result of a script, such as its loss, between two runs."""

import math
from typing import Any, Dict, List, Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify.recording import Stream

#: A result is judged until the weights have been updated this often. Each update feeds rounding back into the next.
JUDGED_UPDATES = 3
#: docs/commands.md gives the measurements behind it.
DEFAULT_RTOL = 1e-3


def _column(stream: Stream, name: str) -> Array:
    return np.array([step[name,].values for step in stream], np.float64)


def _listed(values: Array) -> List[Optional[float]]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def rounded_up(gap: float) -> str:
    """To one digit, as in 2e-6."""
    if not 0 < gap < math.inf:
        return f"{gap:g}"
    power = math.floor(math.log10(gap))
    mantissa, _, exponent = f"{math.ceil(gap / 10.0**power) * 10.0**power:.0e}".partition("e")
    return f"{mantissa}e{int(exponent)}" if int(exponent) < -2 else f"{float(mantissa + 'e' + exponent):g}"


def _within(gap: float) -> str:
    return "within " + rounded_up(gap) if gap else "equal"


class Curves:
    """Both sides' values of a result, in the order in which they were computed."""

    def __init__(self, old: Stream, new: Stream, rtol: float, updates: int = JUDGED_UPDATES) -> None:
        self.stream, self.rtol, self._updates = old, rtol, updates
        self.old, self.new = _column(old, "value"), _column(new, "value")
        count = min(old.steps, new.steps)
        one, other = self.old[:count], self.new[:count]
        finite = np.abs(self.old[np.isfinite(self.old)])
        # A loss that passes through zero keeps the error of its usual size.
        sizes = np.maximum(np.maximum(np.abs(one), np.abs(other)), np.median(finite) if finite.size else 0)
        with np.errstate(all="ignore"):
            gaps = np.abs(one - other) / sizes
        alike = (one == other) | (np.isnan(one) & np.isnan(other))
        #: Each difference, as a share of the value.
        self.gaps: Array = np.where(alike, 0, np.where(np.isnan(gaps), np.inf, gaps))
        self._trained = _column(old, "trained")[:count]
        early = int(np.count_nonzero(self._trained < updates))
        #: How many values are judged. Two that are not numbers prove nothing.
        self.judged = early if np.isfinite(one[:early]).any() or self.gaps[:early].any() else 0
        self.largest = float(max(self.gaps[: self.judged], default=0))

    @property
    def agree(self) -> bool:
        return self.largest <= self.rtol

    def updates_within(self, gap: float) -> int:
        """How many updates had been made when the sides first differed by more than ``gap``."""
        return int(min([JUDGED_UPDATES, *self._trained[self.gaps > gap]]))

    def figures(self) -> str:
        later = f"{_within(float(self.gaps.max()))} over all {len(self.gaps)}"
        if not self.judged:
            return f"not judged, as it has no number from before update {self._updates}; {later}"
        if not self.agree:
            first = int(np.argmax(self.gaps > self.rtol))
            return f"{self.old[first]:.7g} against {self.new[first]:.7g} at step {first}"
        if self.judged == len(self.gaps):
            return later
        return f"{_within(self.largest)} over the first {self.judged if self.judged > 1 else 'value'}, and {later}"

    def as_json(self) -> Dict[str, Any]:
        return {
            "result": str(self.stream),
            "where": self.stream.header["where"],
            "match": self.agree,
            "steps_judged": self.judged,
            "largest_difference": self.largest if math.isfinite(self.largest) else None,
            "old": _listed(self.old),
            "new": _listed(self.new),
        }
