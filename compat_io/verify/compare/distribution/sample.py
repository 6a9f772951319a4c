"""A bounded sample of a side's examples, measured, and in the order in which they came."""

from typing import Dict, List, NamedTuple, Sequence, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import examples
from compat_io.verify.compare.distribution.measures import Gauge, Measures
from compat_io.verify.fields import Path
from compat_io.verify.recording import Recording

#: About the most examples that are measured on a side, and the most from one step.
LIMIT, _OF_A_STEP = 8000, 400


class Table(NamedTuple):
    measures: Measures
    #: For each row, how far through the sampled steps it came, from 0 up to 1.
    times: Array

    def column(self, name: str) -> Array:
        return self.measures[name] if name in self.measures else np.full(len(self.times), np.nan)


class _Rows:
    def __init__(self) -> None:
        self._parts: Dict[str, List[Tuple[int, Array]]] = {}
        self._times: List[float] = []

    def add(self, measures: Measures, count: int, time: float) -> None:
        for name, values in measures.items():
            self._parts.setdefault(name, []).append((len(self._times), values))
        self._times += [time] * count

    def table(self) -> Table:
        measures = {name: np.full(len(self._times), np.nan) for name in self._parts}
        for name, parts in self._parts.items():
            for start, values in parts:
                measures[name][start : start + len(values)] = values
        return Table(measures, np.array(self._times))


def _spread_over(count: int, most: int) -> Array:
    """Picks one number at random from each of ``most`` parts of ``range(count)``. A stride could match an epoch's."""
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    return edges[:-1] + (np.random.RandomState(0).rand(most) * np.diff(edges)).astype(int)


def tables(
    source: Recording, fields: Sequence[Tuple[Path, Gauge]], batched: bool, steps: int, batch: float
) -> List[Tuple[Table, Table]]:
    """Two tables of the first ``steps`` for each field: a row for each example, and a row of sizes for each step."""
    wanted = _spread_over(steps, min(int(LIMIT / min(max(batch, 1), _OF_A_STEP)), LIMIT // 4))
    times = {number: (place + 0.5) / len(wanted) for place, number in enumerate(wanted.tolist())}
    found = [(_Rows(), _Rows()) for _ in fields]
    for number, step in zip(range(steps), source):
        for (path, gauge), (rows, sizes) in zip(fields, found):
            if number in times and path in step:
                field = step[path]
                chosen = _spread_over(examples.count(field, batched), _OF_A_STEP)
                rows.add(gauge(field, chosen), len(chosen), times[number])
                shape = {f"size of axis {axis}": np.array([size], float) for axis, size in enumerate(field.shape)}
                sizes.add(shape, 1, times[number])
    return [(rows.table(), sizes.table()) for rows, sizes in found]
