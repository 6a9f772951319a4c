"""Looks at the model's weights: how far the first updates move them, and what rounding alone would do."""

import contextlib
from typing import Iterator, List, Sequence

import numpy as np

from compat_io._types import Array, Session, Symbol
from compat_io.verify.record.script.queues import Run

#: How many values of each variable are watched, and over how many updates.
_SAMPLE, _UPDATES = 4096, 2


class Weights:
    """Appends the length of each of the first updates to ``sizes``. ``nudge`` first moves each weight by one float."""

    def __init__(self, run: Run, sizes: List[float], nudge: bool) -> None:
        self._run, self._sizes, self._nudge = run, sizes, nudge

    def _sample(self, session: Session, variables: Sequence[Symbol]) -> Array:
        values = self._run(session, list(variables), None)
        return np.concatenate([np.zeros(0), *(np.ravel(each)[:: 1 + np.size(each) // _SAMPLE] for each in values)])

    def _move_by_one_float(self, session: Session, variables: Sequence[Symbol]) -> None:
        """Moves each weight to the next float, up or down. Feeding the initialisers adds no op to a finalised graph."""
        draws, feeds = np.random.RandomState(0), {}
        for variable, value in zip(variables, self._run(session, list(variables), None)):
            towards = value * draws.choice([0, 2], np.shape(value)).astype(value.dtype)
            feeds[variable.initializer.inputs[1]] = np.nextafter(value, towards)
        self._run(session, [variable.initializer for variable in variables], feeds)

    @contextlib.contextmanager
    def updating(self, session: Session, variables: Sequence[Symbol]) -> Iterator[None]:
        """Measures how far the run inside the block moves ``variables``, if it is one of the first updates."""
        if not variables or len(self._sizes) >= _UPDATES:
            yield
            return
        if self._nudge and not self._sizes:
            self._move_by_one_float(session, variables)
        before = self._sample(session, variables)
        yield
        size = float(np.linalg.norm(self._sample(session, variables) - before))
        self._sizes.append(size if np.isfinite(size) else -1.0)
