"""The checks of one field: has each statistic the same average, spread and extremes on both sides?"""

from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import chance, measures
from compat_io.verify.compare.distribution.sample import Table

#: The shares of all examples, at each end of a statistic, that are counted by side.
_TAILS = (0.03, 0.1)
#: With fewer examples than this on both sides together, a class could be missing from one and not be noticed.
RARE = 16
#: Statistics that are in the field's own units are rounded to this share of its size, which hides float rounding.
_GRAIN = 2.0**-12
#: The statistic that stands for a field where only one is wanted: the first of these that varies.
_LEADING = (measures.VALUE, measures.CLASS, measures.LENGTH, measures.MEAN, "length in bytes")


class Check(NamedTuple):
    cause: str
    #: The measure that it is about, and the figure of it that is given for each side.
    measure: str
    statistic: str
    old: Optional[float]
    new: Optional[float]
    is_share: bool
    gap: chance.Gap

    def figures(self) -> str:
        def text(value: Optional[float]) -> str:
            return "none" if value is None else f"{value:.1%}" if self.is_share else f"{value:.4g}"

        return f"{self.statistic} is {text(self.old)} in old and {text(self.new)} in new"


def ranks(values: Array) -> Array:
    """From 0 to 1, with a mean of a half. Equal values share a rank, and NaN is lowest."""
    _, places, counts = np.unique(np.where(np.isnan(values), -np.inf, values), return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[places]


def _finite(values: Array) -> Array:
    return values[np.isfinite(values)]


class Both:
    """The two sides' tables of one field. Its arrays have the old side's examples and then the new side's."""

    def __init__(self, old: Table, new: Table, is_float: bool = False) -> None:
        self.old, self.new = old, new
        self.values = {
            name: np.concatenate([old.column(name), new.column(name)]) for name in {**old.measures, **new.measures}
        }
        found = {name: ranks(self._rounded(name) if is_float else each) for name, each in self.values.items()}
        #: The examples' ranks for each measure that varies.
        self.ranks: Dict[str, Array] = {name: each for name, each in found.items() if len(each) and np.ptp(each)}
        self.leading = next((name for name in _LEADING if name in self.ranks), None)

    def _rounded(self, name: str) -> Array:
        values = self.values[name]
        if name in (measures.CLASS, measures.LENGTH) or name.startswith("share"):
            return values
        own = name.startswith("column") or "highest value" not in self.values
        sizes = values if own else np.fmax(np.abs(self.values["highest value"]), np.abs(self.values["lowest value"]))
        sizes = np.abs(_finite(sizes[sizes != 0]))
        # The odd offset keeps round numbers away from the edges between two grains.
        return np.floor(values / (np.median(sizes) * _GRAIN) + 0.382) if len(sizes) else values

    def sides(self, values: Array) -> Tuple[Array, Array]:
        return values[: len(self.old.times)], values[len(self.old.times) :]

    def check(
        self, cause: str, measure: str, statistic: str, scores: Array, shown: Array = None, inflation: float = 1
    ) -> Iterator[Check]:
        """Yields a check of the mean of ``scores``. ``shown`` is the two figures to report, if not those means."""
        gap = chance.gap(scores.astype(float), self.old.times, self.new.times, inflation)
        if gap:
            figures = [side.mean() for side in self.sides(scores)] if shown is None else shown
            old, new = (float(each) if np.isfinite(each) else None for each in figures)
            yield Check(cause, measure, statistic, old, new, shown is None, gap)

    def spread(self, name: str, cause: str = "spread", of: str = "an example's") -> Iterator[Check]:
        rank, values = self.ranks[name], self.values[name]
        if name == measures.NOT_FINITE:
            yield from self.check("nan", name, "the share of examples with NaN or infinity", values > 0)
            return
        sides = [side if len(side) else np.array([np.nan]) for side in map(_finite, self.sides(values))]
        yield from self.check(cause, name, f"the average of {of} {name}", rank, [side.mean() for side in sides])
        if len(np.unique(rank)) < 3:
            return
        distance = np.abs(np.log(rank / (1 - rank)))
        yield from self.check(cause, name, f"the spread of {of} {name}", distance, [side.std() for side in sides])
        for share in _TAILS:
            for inside, word, edge in ((rank < share, "most", np.max), (rank > 1 - share, "least", np.min)):
                if inside.sum() >= RARE and cause == "spread":
                    known = _finite(values[inside])
                    bound = f"at {word} {edge(known):.4g}" if len(known) else "missing"
                    yield from self.check("range", name, f"the share of examples whose {name} is {bound}", inside)

    def class_counts(self) -> Array:
        return np.bincount(_finite(self.values.get(measures.CLASS, np.zeros(0))).astype(int))

    def checks(self, classes: List[str]) -> Iterator[Check]:
        for name in self.ranks:
            if name != measures.CLASS:
                yield from self.spread(name)
        for number in np.flatnonzero(self.class_counts() >= RARE):
            statistic = f"the share of examples in class {classes[number]}"
            yield from self.check("class", f"class {classes[number]}", statistic, self.values[measures.CLASS] == number)
        if self.leading:
            yield from self._mixing(self.leading)

    def _mixing(self, name: str) -> Iterator[Check]:
        """Checks how alike neighbours are: if only one side shuffles sorted data, nothing else shows it."""
        changes = np.concatenate([np.abs(side - np.roll(side, 1)) for side in self.sides(self.ranks[name])])
        if np.count_nonzero(self.class_counts() >= RARE) > 1:
            yield from self.check(
                "shuffle", "order", "the share of examples in the class of the one before", changes == 0
            )
        else:
            statistic = f"the step in {name} from one example to the next, as a share of all examples in between,"
            yield from self.check("shuffle", "order", statistic, changes)
