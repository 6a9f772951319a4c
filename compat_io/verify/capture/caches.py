"""Keeps what ``Dataset.cache(path)`` and ``snapshot(path)`` store on disk from standing in for a pipeline.

Given such files, TensorFlow runs nothing that comes before them, whichever code wrote them. So a recording refuses
files that are there already, and removes those that it made. The ops are seen through Python's profiling hook, which
patches nothing, and finds them in a generator's own Session and in traced functions too.
"""

import contextlib
import glob
import os
import re
import shutil
import sys
from types import FrameType
from typing import Iterator, List, NamedTuple, Optional, Set

from compat_io._imports import after_import
from compat_io._types import Nest, Tensor
from compat_io.errors import CannotRun

#: The functions that make the ops, and their argument that holds the path.
_MAKERS = {
    **dict.fromkeys(["cache_dataset", "cache_dataset_v2"], "filename"),
    **dict.fromkeys(["snapshot_dataset", "snapshot_dataset_v2"], "path"),
}
_CACHE_FILE = re.compile(r"(_\d+)?\.(index|lockfile|data-\d+-of-\d+)(\.tempstate\d+)?")


class _Store(NamedTuple):
    kind: str
    path: str

    def contents(self) -> List[str]:
        if self.kind == "snapshot":
            found = glob.glob(os.path.join(glob.escape(self.path), "*", "snapshot.metadata"))
            return sorted(map(os.path.dirname, found))
        folder, prefix = os.path.split(self.path)
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        ours = [name for name in names if name.startswith(prefix) and _CACHE_FILE.fullmatch(name[len(prefix) :])]
        return [os.path.join(folder, name) for name in ours]


class Caches:
    """A context manager around the building and the reading of one pipeline. It raises CannotRun as it ends."""

    def __init__(self) -> None:
        self._fresh: Set[_Store] = set()
        self._problem: Optional[str] = None
        self._profiler = sys.getprofile()
        self._is_open = False

    def __enter__(self) -> "Caches":
        self._is_open = True
        after_import("tensorflow", self._watch)  # the hook would slow that import
        return self

    def _watch(self) -> None:
        if self._is_open:
            sys.setprofile(self._on_event)

    def _rest(self) -> None:
        if callable(self._profiler) or self._profiler is None:
            sys.setprofile(self._profiler)
        else:  # cProfile's
            self._profiler.enable()

    def _on_event(self, frame: FrameType, event: str, _: object) -> None:
        name = frame.f_code.co_name
        if name in _MAKERS and event == "call" and frame.f_globals.get("__name__", "").startswith("tensorflow"):
            self._saw(name.partition("_")[0], frame.f_locals[_MAKERS[name]])

    def _saw(self, kind: str, tensor: Tensor) -> None:
        from compat_io._tf import internals

        value = internals.constant_value(tensor) if internals.is_tensor(tensor) else tensor
        path = None if value is None else re.sub("^file://", "", os.fsdecode(getattr(value, "item", lambda: value)()))
        if path is None or "://" in path:
            self._problem = (
                f"the pipeline has a {kind} whose path is not a constant on this machine, so an earlier run's data "
                f"could stand in for it unseen: leave the {kind} out while you record"
            )
        elif path:  # an empty one is in memory
            store = _Store(kind, os.path.join(os.getcwd(), path))
            if store in self._fresh or not store.contents():
                self._fresh.add(store)
            else:
                self._problem = (
                    f"the pipeline would read the {kind} at {path}, which an earlier run wrote, and skip the steps "
                    f"before it: move {', '.join(store.contents())} away, or give the {kind} another path"
                )

    def reading(self, elements: Iterator[Nest], builds: bool) -> Iterator[Nest]:
        """Yields ``elements``. The hook is costly, so after the first it is on only if reading ``builds`` datasets."""
        try:
            for element in elements:
                self._rest()
                yield element
                if builds:
                    self._watch()
        finally:
            getattr(elements, "close", lambda: None)()

    def __exit__(self, *error: object) -> None:
        self._is_open = False
        self._rest()
        for path in (path for store in self._fresh for path in store.contents()):
            with contextlib.suppress(FileNotFoundError):  # TensorFlow removes a part-written cache too
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
        if self._problem:
            raise CannotRun(self._problem)
