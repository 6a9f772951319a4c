"""Whether the gap between the two sides' means of a score is too large for chance.

Examples are seldom independent: a batch may share a draw, and a small shuffle buffer lets neighbours through together.
So each side is cut into *stretches*, runs of consecutive steps, and the gap is also taken stretch by stretch. What both
sides do at the same point of a run, such as going through sorted data, cancels there. How much the gap still varies
from stretch to stretch is its *wander*. A *score* is any number that is computed for each example.
"""

import functools
import math
from typing import NamedTuple, Optional, Sequence, Tuple

import numpy as np

from compat_io._types import Array

#: How often two runs of one pipeline may be called different. All the checks of a comparison share it equally.
FALSE_ALARMS = 0.01
STRETCHES = 20
#: How often independent examples may be taken for correlated ones, which only makes the checks more cautious.
_FALSE_CAUTION = 0.01
#: So many degrees of freedom that Student's t is the normal distribution.
_MANY = 1000
#: Correlation is slow, and outlasts a step, where a stretch is at least this much like the one before.
_SLOW = 0.15


class Wander(NamedTuple):
    """How a mean, or the gap between two, moves over a run."""

    #: What each stretch adds to that mean or gap, beyond an equal share.
    parts: Array
    #: Its variance, if the examples are independent.
    variance: float

    def variance_over(self, count: int) -> float:
        """Its variance as it shows between ``count`` longer stretches."""
        count = min(count, len(self.parts))
        sums = np.bincount(np.arange(len(self.parts)) * count // len(self.parts), self.parts)
        return float(np.square(sums).sum() * count / max(count - 1, 1))

    @property
    def likeness(self) -> float:
        return float((self.parts[1:] * self.parts[:-1]).sum() / (np.square(self.parts).sum() or 1))

    @property
    def cautious_variance(self) -> float:
        """The variance, enlarged to allow for correlation between each stretch and the one before."""
        likeness = min(max(self.likeness, 0), 0.9)
        return max(self.variance, self.variance_over(STRETCHES) * (1 + likeness) / (1 - likeness))

    def is_correlated(self, probability: float) -> bool:
        """A chi-squared test of the variance between stretches, through its cube root, which is nearly normal."""
        for count in {min(count, len(self.parts)) for count in (STRETCHES, 5, 2)} - {1}:
            spread = 2 / (9 * (count - 1))
            ratio = self.variance_over(count) / self.variance if self.variance else 0
            if (ratio ** (1 / 3) - 1 + spread) / spread**0.5 > critical(probability, _MANY):
                return True
        return False


class Gap(NamedTuple):
    size: float
    #: Its variance, if the examples are independent and both sides draw them alike.
    variance: float
    wander: Wander
    sides: Tuple[Wander, Wander]
    #: The examples on a side.
    examples: float


def gap(scores: Array, old_times: Array, new_times: Array, inflation: float = 1) -> Optional[Gap]:
    """Measures the gap in mean ``scores``, which has old's examples and then new's. None if all are equal."""
    if not len(old_times) or not len(new_times) or scores.min() == scores.max():
        return None
    sides = [(scores[: len(old_times)], old_times), (scores[len(old_times) :], new_times)]
    parts = min(STRETCHES, *(1 + int(np.count_nonzero(np.diff(times))) for _, times in sides))
    old, new = (
        Wander(
            np.bincount((times * parts).astype(int), own - own.mean(), parts) / len(own) * inflation**0.5,
            float(own.var()) / len(own) * inflation * bool(np.ptp(own)),
        )
        for own, times in sides
    )
    weight = 1 / len(old_times) + 1 / len(new_times)
    size = float(sides[1][0].mean() - sides[0][0].mean())
    wander = Wander(new.parts - old.parts, new.variance + old.variance)
    return Gap(size, float(scores.var()) * weight * inflation, wander, (old, new), 2 / weight)


@functools.lru_cache(maxsize=256)
def critical(probability: float, freedom: int) -> float:
    """The value that Student's t exceeds in size with this probability.

    With t = sqrt(freedom) / tan(a), the density of the angle is proportional to sin(a) ** (freedom - 1).
    """
    angles = np.geomspace(1e-9, math.pi / 2, 20_000)
    density = np.sin(angles) ** (freedom - 1)
    tail = np.r_[0, np.cumsum((density[1:] + density[:-1]) * np.diff(angles))]
    return math.sqrt(freedom) / math.tan(float(np.interp(probability, tail / tail[-1], angles)))


def any_correlated(wanders: Sequence[Wander]) -> bool:
    return any(each.is_correlated(_FALSE_CAUTION / len(wanders)) for each in wanders)


class Correlation(NamedTuple):
    #: How many independent examples would tell as much as one side's correlated ones.
    worth: float
    #: Whether the sides may have read different parts of their data, as they do where files are shuffled.
    slow: bool


def correlation(gaps: Sequence[Gap]) -> Optional[Correlation]:
    """Estimates how strongly neighbouring examples are correlated. Returns None if nothing shows that they are."""
    found = [each for each in gaps if each.wander.is_correlated(_FALSE_CAUTION / len(gaps))]
    if not found:
        return None
    worth = [each.examples * each.wander.variance / each.wander.cautious_variance for each in found]
    return Correlation(float(np.percentile(worth, 25)), bool(np.mean([each.wander.likeness for each in found]) > _SLOW))


class Strength(NamedTuple):
    """A gap as a multiple of the largest that chance explains. Above 1 it is a difference, or suspected to be one."""

    sure: float
    suspected: float


def strength(each: Gap, checks: int, correlated: Optional[Correlation]) -> Strength:
    def against(variance: float, freedom: float) -> float:
        limit = critical(FALSE_ALARMS / checks, max(1, int(freedom)))
        return abs(each.size) / math.sqrt(max(variance, each.variance)) / limit

    if correlated is None:
        plain = against(each.wander.variance_over(STRETCHES), _MANY)
        return Strength(plain, plain)
    variance, freedom = each.wander.cautious_variance, min(correlated.worth, len(each.wander.parts)) - 1
    if not correlated.slow:
        return Strength(against(variance, freedom), against(variance, freedom))
    # A short run hides the slowest part of its wander. The factors are from the trials in benchmarks/ports.py.
    worst = 2 * each.variance * each.examples / correlated.worth
    return Strength(against(max(3 * variance, worst), freedom), against(2 * variance, len(each.wander.parts) - 1))
