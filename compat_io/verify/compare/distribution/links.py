"""The checks of two fields together, called *links*: has a label, a mask or a target stayed with its example?"""

from typing import Callable, Iterator

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import chance, measures
from compat_io.verify.compare.distribution.checks import Both, Check

#: The commonest classes that are looked at.
_CLASSES = 200
#: The examples that the classes' averages come from are scored too. That adds up to half to the gap's variance.
_REUSE = 1.5
#: A flip changes the sign of these. Classes that lean opposite ways hide that from a check of all examples together.
_MIRRORED = (measures.ACROSS, measures.SLANT, measures.CORNERS)
#: Takes some examples, the averages of the classes, and which average is each example's own. Gives their scores.
Scoring = Callable[[Array, Array, Array], Array]


def are_aligned(one: Both, other: Both) -> bool:
    return np.array_equal(one.old.times, other.old.times) and np.array_equal(one.new.times, other.new.times)


def _nearness(points: Array, averages: Array, own: Array) -> Array:
    """The share of other classes whose average is farther from the example than that of its own, less a half."""
    distances = np.square(averages).sum(axis=1) - 2 * points @ averages.T
    margins = distances - distances[np.arange(len(points)), own][:, None]
    return np.sign(np.round(margins, 9)).sum(axis=1) / (2 * (len(averages) - 1))


def _leaning(points: Array, averages: Array, own: Array) -> Array:
    return (points * averages[own]).mean(axis=1)


def _scores(scoring: Scoring, points: Array, classes: Array, stretches: Array, teaches: Array) -> Array:
    """Scores each example against the class averages of the examples marked in ``teaches``, outside its stretch."""
    scores = np.zeros(len(points))
    for stretch in np.unique(stretches):
        others = teaches & (stretches != stretch) & (classes >= 0)
        known, places, counts = np.unique(classes[others], return_inverse=True, return_counts=True)
        rows = (stretches == stretch) & np.isin(classes, known)
        if len(known) > 1 and rows.any():
            averages = np.stack([np.bincount(places, column) / counts for column in points[others].T], axis=1)
            scores[rows] = scoring(points[rows], averages, np.searchsorted(known, classes[rows]))
    return scores


def by_class(label: Both, data: Both, name: str) -> Iterator[Check]:
    """Yields checks that detect labels shuffled apart from the field ``name``, and classes numbered differently."""
    counts = label.class_counts()
    common = np.sort(np.argsort(-counts, kind="mergesort")[: min(_CLASSES, int(np.count_nonzero(counts > 3)))])
    if len(common) < 2:
        return
    codes = label.values[measures.CLASS]
    classes = np.where(np.isin(codes, common), np.searchsorted(common, codes), -1)
    points = np.stack([(rank - 0.5) / rank.std() for rank in data.ranks.values()], axis=1)
    mirrored = points[:, [measure in _MIRRORED for measure in data.ranks]]
    stretches = (np.concatenate([label.old.times, label.new.times]) * chance.STRETCHES).astype(int)
    is_old = np.arange(len(codes)) < len(label.old.times)
    for side, teaches in (("old", is_old), ("new", ~is_old)):
        statistic = f"how often {name} is more like its own class in {side} than like another (50% is chance)"
        scores = 0.5 + _scores(_nearness, points, classes, stretches, teaches)
        yield from label.check("link", f"link to {name}", statistic, scores, inflation=_REUSE)
        if mirrored.size:
            statistic = f"how far {name} is lopsided in the same way as its class in {side} (0 is not at all)"
            scores = _scores(_leaning, mirrored, classes, stretches, teaches)
            shown = [part.mean() for part in label.sides(scores)]
            yield from label.check("link", f"leaning of {name}", statistic, scores, shown, _REUSE)


def correlations(one: Both, other: Both, name: str) -> Iterator[Check]:
    """Yields checks that detect a mask not flipped with its picture, or a target separated from its source."""
    pairs = [(one.leading, other.leading), (measures.ACROSS, measures.ACROSS), (measures.DOWN, measures.DOWN)]
    for own, others in pairs:
        if own in one.ranks and others in other.ranks and measures.CLASS not in (own, others):
            first, second = (
                np.concatenate([(side - side.mean()) / (side.std() or 1) for side in one.sides(rank)])
                for rank in (one.ranks[own], other.ranks[others])
            )
            scores = np.round(first * second, 9)
            statistic = f"the rank correlation of its {own} with the {others} of {name}"
            shown = [side.mean() for side in one.sides(scores)]
            yield from one.check("link", f"link to {name}", statistic, scores, shown)
