"""What reading every step once shows of a field: dtypes, sizes, range and commonest values."""

import collections
import math
from typing import Any, Counter, Dict, List, Optional, Sequence, Set, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import examples
from compat_io.verify.fields import Field, Path
from compat_io.verify.recording import Recording

#: How many different values are counted, how many of a step's values are looked at for that, and how much of a string.
COUNTED, _LOOKED_AT, _LETTERS = 2000, 4096, 200


def keys(values: Array) -> List[Any]:
    """Returns the values as keys for a Counter. Long strings are cut short."""
    return [value[:_LETTERS] for value in values.flat] if values.dtype == object else list(values.ravel().tolist())


def _is_one_hot(rows: Array) -> bool:
    """Whether the rows are one-hot. Smoothed labels count, and so does a row of zeros, from a class out of range."""
    if rows.ndim != 2 or rows.shape[1] < 2:
        return False
    hot = rows != rows.min()
    return bool((hot.sum(axis=1) <= 1).all() and (rows[hot] == rows.max()).all())


class Survey:
    def __init__(self) -> None:
        self.steps = self.examples = self.not_finite = 0
        self.dtypes: Set[str] = set()
        #: By number of axes, the sizes seen along each: the smallest, the largest, and one between if there is one.
        self._sizes: Dict[int, List[List[int]]] = {}
        self.low, self.high = math.inf, -math.inf
        self.counts: Counter[Any] = collections.Counter()
        self._hot: Counter[Any] = collections.Counter()
        #: Whether the field has each property in every step. ``single`` is one value per example; strings and whole
        #: numbers are discrete.
        self.discrete = self.one_hot = self.single = self.pictures = True

    def add(self, field: Field, batched: bool) -> None:
        self.steps += 1
        self.examples += examples.count(field, batched)
        self.dtypes.add(field.dtype if field.kind == "dense" else f"{field.kind} {field.dtype}")
        for seen, size in zip(self._sizes.setdefault(len(field.shape), [[] for _ in field.shape]), field.shape):
            if size is not None and size not in seen:
                seen[:] = sorted([*seen, size])
                del seen[2:-1]
        if field.kind != "dense":
            self.one_hot = self.single = self.pictures = False
        if not field.values.size:
            return
        if field.kind == "dense":
            rows = examples.dense(field, batched)
            self.single &= rows.size == len(rows)
            self.pictures &= examples.pictures(rows) is not None
            self.one_hot = self.one_hot and rows.dtype.kind in "buif" and _is_one_hot(rows)
            if self.one_hot:
                self._hot.update(rows.argmax(axis=1).tolist())
        self._add_values(field.values.ravel())

    def _add_values(self, values: Array) -> None:
        if values.dtype.kind == "c":
            values = np.abs(values)
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            size, values = len(values), values[np.isfinite(values)]
            self.not_finite += size - len(values)
        if values.dtype != object and len(values):
            self.low, self.high = min(self.low, float(values.min())), max(self.high, float(values.max()))
        if not self.discrete:
            return
        if len(values) > _LOOKED_AT:
            values = values[np.random.RandomState(self.steps).randint(len(values), size=_LOOKED_AT)]
        self.discrete = values.dtype.kind != "f" or bool((values == np.round(values)).all())
        self.counts.update(keys(values))
        if len(self.counts) > 2 * COUNTED:
            self.counts = collections.Counter(dict(self.counts.most_common(COUNTED)))

    @property
    def classes(self) -> Counter[Any]:
        """The examples in each class, if the field is a label or a one-hot row with few enough classes to count."""
        found = self.counts if self.single and self.discrete else self._hot if self.one_hot else None
        return found if found and len(found) < COUNTED else collections.Counter()

    @property
    def ranks(self) -> List[int]:
        return sorted(self._sizes)

    @property
    def axes(self) -> List[List[int]]:
        return self._sizes[self.ranks[-1]]

    @property
    def dtype(self) -> str:
        return " or ".join(sorted(self.dtypes))

    @property
    def shape(self) -> str:
        def axis(seen: List[int]) -> str:
            return f"{seen[0]} to {seen[-1]}" if len(seen) > 1 else str(seen[0] if seen else None)

        return " or ".join(f"[{', '.join(map(axis, self._sizes[rank]))}]" for rank in self.ranks)

    @property
    def range(self) -> Optional[Tuple[float, float]]:
        return (self.low, self.high) if self.low <= self.high else None

    def __str__(self) -> str:
        text = f"{self.dtype} {self.shape}" + (f", {self.low:.4g} to {self.high:.4g}" if self.range else "")
        return text + (f", {self.not_finite:,} NaN or infinite" if self.not_finite else "")

    def as_json(self) -> Dict[str, object]:
        return {"dtype": self.dtype, "shape": self.shape, "range": self.range, "not_finite": self.not_finite}


def surveys(source: Recording, paths: Sequence[Path], batched: bool) -> List[Survey]:
    found = [Survey() for _ in paths]
    for step in source:
        for survey, path in zip(found, paths):
            if path in step:
                survey.add(step[path], batched)
    return found
