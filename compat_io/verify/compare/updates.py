"""Judges what happened to one variable in one run, or between two runs, from the sketches in two recordings."""

import math
from typing import Dict, Iterable, NamedTuple, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify import sketches
from compat_io.verify.compare.results import GRADIENT_FACTOR, RESIDUE, precision, tolerance
from compat_io.verify.pairing import About

#: One side's record of a variable's change. It is empty if the variable did not change.
Entry = Dict[str, Array]


class Gradients(NamedTuple):
    """All the gradients of one run together."""

    length: float = 0.0
    #: The share of that length by which the sides differ.
    gap: float = 0.0
    #: How much rounding the model's output has shown, in this run or an earlier one.
    rounding: float = 0.0

    def followed_by(self, pairs: Iterable[Tuple[Entry, Entry]], rtol: float) -> "Gradients":
        """The gradient that agrees best, usually the last layer's, shows the rounding."""
        # The optimiser's variables repeat the gradient of their weight.
        both = {old["gradient"].tobytes(): (old, new) for old, new in pairs if "gradient" in old and "gradient" in new}
        found = [sketches.distance(old["gradient"], new["gradient"]) for old, new in both.values()]
        gap, length = (math.sqrt(sum(each[part] ** 2 for each in found)) for part in (0, 1))
        least = min((apart / own for apart, own in found if apart and own > length / 1000), default=0.0)
        return Gradients(length, _share(gap, length), max(self.rounding, least if least <= 3 * rtol else 0))

    def allowed(self, rtol: float) -> float:
        """The share of its own length by which one gradient may differ.

        Rounding takes its share of the ReLUs past zero, so earlier gradients differ by a multiple of its square root.
        """
        return GRADIENT_FACTOR * rtol + 100 * math.sqrt(self.rounding)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.inf if part else 0.0


class Variable:
    """How one variable compares, over all runs."""

    def __init__(self, name: str, about: About, rtol: float) -> None:
        self.name, self.about = name, about
        self._step = precision(about["form"].split()[0])
        self._given, self._rtol = rtol, max(rtol, 8 * self._step)
        #: In how many runs it was written, and in how many of them its gradient was too small to tell from rounding.
        self.updates = self.noisy = 0
        #: The largest difference, as a share of what rounding can explain. Above 1 it is a real one.
        self.strain = 0.0
        #: The number of the first run in which it differs, and what was seen there.
        self.run: Optional[int] = None
        self.difference: Optional[str] = None
        #: The size of its updates so far. One in which momentum and gradient cancel has the error of the others.
        self._usual = self._noise = 0.0

    def add(self, run: int, is_update: bool, old: Entry, new: Entry, whole: Gradients) -> bool:
        """Judges one change, in a run or before it, and says whether it differs."""
        with np.errstate(all="ignore"):
            strain, evidence = self._judged(old, new, whole)
        self.strain = max(self.strain, strain)
        if strain > 1 and self.run is None:
            self.run, self.difference = run, f"its update {evidence}" if is_update else "it starts with other values"
        return strain > 1

    def _judged(self, old: Entry, new: Entry, whole: Gradients) -> Tuple[float, str]:
        some = old or new
        changes = [each.get("change", np.zeros_like(some["change"])) for each in (old, new)]
        lengths = [sketches.length(each) for each in changes]
        apart, longer = sketches.distance(*changes)
        evidence = f"differs by {_share(apart, longer):.2g} of its length"
        if not math.isfinite(apart):
            return math.inf, "has NaN, infinity or another shape on one side"
        if not all(lengths):
            evidence = f"is made by the {'old' if lengths[0] else 'new'} code only"
        elif not 0.9 < lengths[1] / lengths[0] < 1.1:
            evidence = f"goes {lengths[1] / lengths[0]:.2g} times as far"
        if not self._step:
            return _share(apart, 0), evidence
        share = max(whole.allowed(self._given), 10 * self._rtol)
        if "gradient" in old and "gradient" in new:
            gap, length = sketches.distance(old["gradient"], new["gradient"])
            # A gradient that is tiny beside the whole one is mostly rounding.
            strain = _share(gap, share * length + (self._rtol / 50 + min(whole.gap, 1) / 10) * whole.length)
            self.noisy += gap > share * length
            if strain > 1 or not math.isfinite(gap):
                return max(2, strain), f"follows a gradient that differs by {_share(gap, length):.2g} of its length"
            noise = _share(gap, length) + whole.gap if self.about["clipped"] else 0.0
            # An optimiser whose own variables are not kept in step remembers how earlier gradients differed.
            self._noise = max(noise, self._noise if self.about.get("own_slots") else 0.0)
            return max(strain, self._by_picks(old, new, self._noise)), evidence
        size, count = some["size"]
        allowed = (share if self.about["from_gradient"] else self._rtol) * longer
        allowed += 2 * self._step * size if math.isfinite(size) else 0
        if not self.about["trainable"]:  # A moving variance squares the error, and a moving mean may be all residue.
            allowed += 4 * tolerance({"deep": self.about.get("deep")}, self._rtol) * longer
            allowed += RESIDUE / 10 * math.sqrt(count)
        allowed += longer / 3 if self.about.get("raced") else 0  # two updates in one run come in either order
        return _share(apart, allowed), evidence

    def _by_picks(self, old: Entry, new: Entry, noise: float) -> float:
        """An optimiser treats each value alike. So where the gradients agree, the updates must agree as closely.

        Where they do not, the gradient is rounding noise, as for a bias before batch norm, and Adam scales that up.
        ``noise`` is how far clipping passes the differences of other gradients on.
        """
        slopes = np.maximum(np.abs(old["slopes"]), np.abs(new["slopes"]))
        apart = np.abs(old["slopes"] - new["slopes"]) / np.where(slopes > 0, slopes, 1)
        changes = [np.diff(each["picked"].astype(np.float64), axis=0)[0] for each in (old, new)]
        steady = (old["places"] == new["places"]) & (apart <= max(0.01, self._rtol)) & np.isfinite(changes).all(axis=0)
        sizes, values = np.abs(changes).max(axis=0), np.abs(old["picked"]).max(axis=0)
        self._usual = max(self._usual, float(np.median(np.nan_to_num(sizes))) if sizes.size else 0.0)
        # A running average of gradients may hardly move, and still has the error of the gradient.
        exposed = np.maximum(sizes, self._usual if self.about["trainable"] else values)
        allowed = self._rtol * sizes + 4 * (apart + noise) * exposed + 2 * self._step * values + 1e-30
        return _share(*(float(np.linalg.norm(each[steady])) for each in (changes[0] - changes[1], allowed)))
