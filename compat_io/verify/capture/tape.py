"""Writes the streams of a script's recording, and says when there is enough."""

import os
import threading
import time
from typing import Any, Callable, Dict, List, NamedTuple, NoReturn, Sequence, Tuple

import numpy as np

from compat_io._types import Array, Nest, Operation, Tensor
from compat_io.errors import CannotRun
from compat_io.verify.fields import Field, flatten, name_of
from compat_io.verify.graphs import notes
from compat_io.verify.job import Job
from compat_io.verify.pairing import About
from compat_io.verify.recording import Writer
from compat_io.verify.sites import Site, Sites

#: Training is stopped after this many times ``--steps`` even if a source lags, as a GAN's may.
_PATIENCE = 5


class _Made(NamedTuple):
    """Identifies a tensor or an op by site and name, which stay equal when a graph is rebuilt, as an Estimator's is."""

    site: Site
    name: str


def _replaced(field: Field, pairs: Sequence[Tuple[bytes, bytes]]) -> Field:
    if field.dtype != "string":
        return field
    items = list(field.values.flat)
    for old, new in pairs:
        items = [item.replace(old, new) for item in items]
    return field._replace(values=np.array(items, object).reshape(field.values.shape))


class Tape:
    """``folders`` pairs each folder that is another on each side with its name. ``stop`` ends the process."""

    def __init__(
        self, writer: Writer, job: Job, sites: Sites, folders: Dict[str, str], stop: Callable[[str], NoReturn]
    ) -> None:
        self._writer, self._job, self.sites, self.stop = writer, job, sites, stop
        self._folders = [(os.fsencode(path), os.fsencode(name)) for path, name in folders.items()]
        self.lock = threading.RLock()
        self._keys: Dict[Tuple[str, _Made], str] = {}
        self._inputs: Dict[Tuple[str, str, bool], Writer] = {}
        self._others: Dict[str, Writer] = {}
        self.trained = self.runs = 0
        #: When a step was last worth recording, and when the model last ran.
        self.progress = self.activity = time.monotonic()
        #: The description of each kind of run, the shuffle buffers, and remarks on what the recording does not cover.
        self.plans: List[About] = []
        self.shuffles: List[Dict[str, Any]] = []
        self.remarks: Dict[str, None] = {}
        self.own_seeds: Dict[str, About] = {}
        #: On each side of an eager port, what the header says of that. Otherwise it is empty.
        self.port: About = {"unshared": [], "changed_between": {}} if job.port else {}

    def note_activity(self) -> None:
        self.activity = time.monotonic()

    def note_progress(self) -> None:
        self.progress = time.monotonic()

    def site_of(self, op: Operation) -> Site:
        """Where an op was made, or for one that came from a file, where the script is now."""
        sites = notes(op.graph).sites
        if op.type == "Const" and op.name not in sites:  # Constants are made unseen. Their place is the next op's.
            ops = op.graph.get_operations()
            sites.update((op.name, sites[each.name]) for each in ops[ops.index(op) + 1 :][:1] if each.name in sites)
        return sites.get(op.name) or self.sites.here()

    def _key(self, kind: str, thing: Tensor) -> str:
        made = _Made(self.site_of(getattr(thing, "op", thing)), thing.name)
        if (kind, made) not in self._keys:
            self._keys[kind, made] = self.sites.numbered("key of " + kind, made.site)
        return self._keys[kind, made]

    def _write(self, stream: Writer, element: Nest) -> None:
        stream.add({path: _replaced(field, self._folders) for path, field in flatten(element).items()})

    def local(self, field: Field) -> Field:
        """A field of the other side's recording, with this side's temporary folder in its strings."""
        return _replaced(field, [(name, path) for path, name in self._folders[:1]])

    def add(self, kind: str, element: Nest) -> None:
        """Adds a step to the one stream of its kind."""
        with self.lock:
            if kind not in self._others:
                self._others[kind] = self._writer.stream(kind=kind)
            self._write(self._others[kind], element)

    def _add_input(self, kind: str, key: str, trains: bool, element: Nest, **about: object) -> None:
        if self.port:  # its pipeline is not judged
            return
        if (kind, key, trains) not in self._inputs:
            self._inputs[kind, key, trains] = self._writer.stream(kind=kind, key=key, trains=trains, **about)
        stream = self._inputs[kind, key, trains]
        if stream.steps < self._job.steps:
            self._write(stream, element)
            self.note_progress()

    def read(self, kind: str, op: Operation, trains: bool, element: Nest) -> None:
        self._add_input(kind, self._key(kind, op), trains, element, where=self.site_of(op).where)

    def read_eagerly(self, site: Site, trains: bool, element: Nest) -> None:
        """Eager code makes a new iterator for each epoch, so a source is a function and the fields that it reads."""
        fields = " ".join(f"{name_of(path)}:{field.dtype}" for path, field in flatten(element).items())
        self._add_input("iterator", f"{site.scope} {fields}", trains, element, where=site.where)

    def shown(self, key: str, where: str, value: Array) -> None:
        """Records a value that a line of eager code takes out of a tensor."""
        self._add_input("shown", key, False, {"value": value, "trained": self.trained}, where=where)

    def fed(self, feeds: Sequence[Tuple[Tensor, Array]], trains: bool) -> None:
        """Records the feeds of one run as one source, so that an example stays with its label."""
        keys = [self._key("feed", tensor) for tensor, _ in feeds]
        names = {key: self.site_of(tensor.op).where for key, (tensor, _) in zip(keys, feeds)}
        element = {key: value for key, (_, value) in zip(keys, feeds)}
        self._add_input("feed", " ".join(sorted(keys)), trains, element, where=names[keys[0]], fields=names)

    def make_room(self, size: int, trains: bool) -> None:
        """Stops the script if the next run's ``size`` bytes would take the recording past its limit."""
        total = (self._writer.size + size) / 1e9
        if total <= self._job.disk:
            return
        if not self.runs or (trains and not self.trained):
            raise CannotRun(
                f"recording its first step would take {total:.3g} GB, and the limit is {self._job.disk:.3g} GB: raise "
                "--disk, and see that the temporary folder has three times as much free"
            )
        self.stop("disk")

    def count_training_step(self) -> None:
        """Counts one training step, and stops the script if enough have been recorded."""
        with self.lock:
            self.trained += 1
            self.note_progress()
            limit, reads = self._job.steps, [each.steps for (_, _, trains), each in self._inputs.items() if trains]
            if self.trained >= limit * (1 if min(reads, default=limit) == limit else _PATIENCE):
                self.stop("steps")
