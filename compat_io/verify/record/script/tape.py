"""Keeps the first reads of each source and the first values of each result, and says when there are enough."""

import hashlib
import os
import threading
import time
from typing import Any, Callable, Dict, List, NamedTuple, Sequence, Set, Tuple

import numpy as np

from compat_io._types import Array, Nest
from compat_io.verify.fields import Field, flatten
from compat_io.verify.record.script.sites import Site, Sites
from compat_io.verify.recording import Writer

#: Training is stopped after this many times ``--steps`` even if a source lags, as a GAN's may.
_PATIENCE = 5


class Made(NamedTuple):
    """Identifies a tensor or an op by site and name, which stay equal when a graph is rebuilt, as an Estimator's is."""

    site: Site
    name: str


def _rows(array: Array) -> List[bytes]:
    """Returns a digest of each row of floats; b"" for a constant row, which could match another by coincidence."""
    rows = array.reshape(len(array) if array.ndim > 1 else 1, -1) if array.size else []
    return [hashlib.sha1(row.tobytes()).digest() if row.min() < row.max() else b"" for row in rows]


class Tape:
    def __init__(self, writer: Writer, steps: int, sites: Sites, temporary: str) -> None:
        self._writer, self._limit, self._sites = writer, steps, sites
        self._temporary = os.fsencode(temporary)
        self._pid = os.getpid()
        self.lock = threading.RLock()
        self._keys: Dict[Tuple[str, Made], str] = {}
        self._streams: Dict[Tuple[str, str, bool], Writer] = {}
        self._computed: Set[bytes] = set()
        self.trained = 0
        #: How far each of the first updates moved the weights.
        self.updates: List[float] = []
        #: When a step was last worth recording.
        self.progress = time.monotonic()
        #: The shuffle buffers, and remarks on what the recording does not cover.
        self.shuffles: List[Dict[str, Any]] = []
        self.remarks: Dict[str, None] = {}

    def _key(self, kind: str, made: Made) -> str:
        if (kind, made) not in self._keys:
            self._keys[kind, made] = self._sites.numbered("key of " + kind, made.site)
        return self._keys[kind, made]

    def _add(self, kind: str, key: str, trains: bool, element: Callable[[], Nest], **about: object) -> None:
        if os.getpid() != self._pid:  # a worker that the script forked shares the open file
            return
        if (kind, key, trains) not in self._streams:
            self._streams[kind, key, trains] = self._writer.stream(kind=kind, key=key, trains=trains, **about)
        stream = self._streams[kind, key, trains]
        if stream.steps < self._limit:
            stream.add({path: self._portable(field) for path, field in flatten(element()).items()})
            self.progress = time.monotonic()

    def _portable(self, field: Field) -> Field:
        """Replaces the run's temporary folder in strings by ``{tmp}``, because each side has a different one."""
        if field.dtype != "string":
            return field
        items = [item.replace(self._temporary, b"{tmp}") for item in field.values.flat]
        return field._replace(values=np.array(items, object).reshape(field.values.shape))

    def read(self, kind: str, made: Made, trains: bool, element: Nest) -> None:
        self._add(kind, self._key(kind, made), trains, lambda: element, where=made.site.where)

    def fed(self, feeds: Sequence[Tuple[Made, Array]], trains: bool) -> None:
        """Records the feeds of one run as one source, so that an example stays with its label."""
        keys = [self._key("feed", made) for made, _ in feeds]
        names = {key: made.site.where for key, (made, _) in zip(keys, feeds)}

        def element() -> Nest:
            return {key: self._own_part(made, value, trains) for key, (made, value) in zip(keys, feeds)}

        self._add("feed", " ".join(sorted(keys)), trains, element, where=feeds[0][0].site.where, fields=names)

    def _own_part(self, made: Made, value: Array, trains: bool) -> Array:
        """Zeroes the fed rows that the model computed, such as an RNN's state, and records their size as a result.

        Such rows differ by rounding, as results do, so they cannot be compared exactly as inputs are.
        """
        computed = [digest in self._computed for digest in _rows(value)] if value.dtype.kind == "f" else []
        if not any(computed):
            return value
        rows = value.reshape(len(computed), -1).copy()
        self.result(made, trains, np.sqrt(np.mean(np.square(rows[computed], dtype=np.float64))), "value fed back")
        rows[computed] = 0
        return rows.reshape(value.shape)

    def computed(self, values: Sequence[Array]) -> None:
        """Remembers the rows that the model returned, up to a limit, to recognise them if they are fed back."""
        for value in values:
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and len(self._computed) < 1_000_000:
                self._computed.update(filter(None, _rows(value)))

    def result(self, made: Made, trains: bool, value: Array, role: str) -> None:
        element = {"value": np.float64(value), "trained": np.int64(self.trained)}
        self._add("result", self._key("result", made), trains, lambda: element, where=made.site.where, role=role)

    def count_training_step(self) -> bool:
        """Counts one training step, and says whether enough have been recorded to stop the script."""
        self.trained += 1
        self.progress = time.monotonic()
        reads = [stream.steps for (kind, _, trains), stream in self._streams.items() if trains and kind != "result"]
        return self.trained >= self._limit * (1 if min(reads, default=self._limit) == self._limit else _PATIENCE)
