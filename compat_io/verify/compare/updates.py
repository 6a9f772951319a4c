"""Judges what happened to one variable in one run, or between two runs, from the sketches in two recordings."""

import math
from typing import Dict, NamedTuple, Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify import sketches
from compat_io.verify.compare.results import GRADIENT_FACTOR, RESIDUE, precision
from compat_io.verify.pairing import About

#: One side's record of a variable's change. It is empty if the variable did not change.
Entry = Dict[str, Array]


class Gradients(NamedTuple):
    """All the gradients of one run together: their length, and the share of it by which the sides differ."""

    length: float = 0.0
    gap: float = 0.0


class Judgement(NamedTuple):
    #: The difference, as a share of what rounding can explain. Above 1 it is a real one.
    strain: float
    evidence: str


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.inf if part else 0.0


def _by_picks(old: Entry, new: Entry, about: About, noise: float, rtol: float, step: float) -> float:
    """An optimiser treats each value alike. So where the gradients agree, the updates must agree as closely.

    Where they do not, the gradient is rounding noise, as for a bias before batch norm, and Adam scales that up.
    """
    slopes = np.maximum(np.abs(old["slopes"]), np.abs(new["slopes"]))
    apart = np.abs(old["slopes"] - new["slopes"]) / np.where(slopes > 0, slopes, 1)
    changes = [np.diff(each["picked"].astype(np.float64), axis=0)[0] for each in (old, new)]
    values = np.abs(old["picked"]).max(axis=0)
    steady = (old["places"] == new["places"]) & (apart <= 0.01 + noise)
    if (np.isfinite(changes[0]) != np.isfinite(changes[1])).any():
        return math.inf
    steady &= np.isfinite(changes[0])
    sizes = np.maximum(*np.abs(changes))
    # A running average of gradients may hardly move, and still has the error of the gradient.
    exposed = sizes if about["trainable"] else np.maximum(sizes, values)
    allowed = rtol * sizes + 4 * (apart + noise) * exposed + 2 * step * values + 1e-30
    return _share(*(float(np.linalg.norm(each[steady])) for each in (changes[0] - changes[1], allowed)))


def judged(old: Entry, new: Entry, about: About, whole: Gradients, rtol: float) -> Judgement:
    some = old or new
    changes = [each.get("change", np.zeros_like(some["change"])) for each in (old, new)]
    lengths = [sketches.length(each) for each in changes]
    apart, longer = sketches.distance(*changes)
    evidence = f"differs by {_share(apart, longer):.2g} of its length"
    if not math.isfinite(apart):
        return Judgement(math.inf, "has NaN, infinity or another shape on one side")
    if not all(lengths):
        evidence = f"is made by the {'old' if lengths[0] else 'new'} code only"
    elif not 0.9 < lengths[1] / lengths[0] < 1.1:
        evidence = f"goes {lengths[1] / lengths[0]:.2g} times as far"
    step = precision(about["form"].split()[0])
    if not step:
        return Judgement(_share(apart, 0), evidence)
    rtol = max(rtol, 8 * step)
    if "gradient" in old and "gradient" in new:
        gap, length = sketches.distance(old["gradient"], new["gradient"])
        # A gradient that is tiny beside the whole one is mostly rounding.
        strain = _share(gap, GRADIENT_FACTOR * rtol * length + rtol / 10 * whole.length)
        if strain > 1:
            return Judgement(strain, f"follows a gradient that differs by {_share(gap, length):.2g} of its length")
        with np.errstate(all="ignore"):
            noise = _share(gap, length) + whole.gap
            return Judgement(max(strain, _by_picks(old, new, about, noise, rtol, step)), evidence)
    size, count = np.nan_to_num(some["size"]) if np.isfinite(some["size"]).all() else (0, some["size"][1])
    allowed = rtol * (GRADIENT_FACTOR if about["from_gradient"] else 1) * longer + 2 * step * size
    if not about["trainable"]:  # such as the moving mean of what has none
        allowed += RESIDUE / 10 * math.sqrt(count)
    return Judgement(_share(apart, allowed), evidence)


class Variable:
    """How one variable compares, over all runs."""

    def __init__(self, name: str, about: About) -> None:
        self.name, self.about = name, about
        #: In how many runs it was written and judged.
        self.updates = 0
        self.strain = 0.0
        #: The number of the first run in which it differs, and what was seen there.
        self.run: Optional[int] = None
        self.difference: Optional[str] = None

    def add(self, run: int, what: str, judgement: Judgement) -> bool:
        self.strain = max(self.strain, judgement.strain)
        if judgement.strain > 1 and self.run is None:
            self.run, self.difference = run, f"{what} {judgement.evidence}"
        return judgement.strain > 1
