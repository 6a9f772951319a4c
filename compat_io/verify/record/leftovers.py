"""Notices the new side of ``verify`` reading a file that the old side has just written, such as a home-made cache."""

import contextlib
import glob
import itertools
import os
import sys
import time
from typing import Iterator, Optional, Set, Tuple

#: Tells the new side's process when the old side began and when it ended.
_VARIABLE = "COMPAT_IO_OLD_SIDE_RAN"
#: How many strings of one list are tried as paths. The list may be a whole corpus.
_TRIED = 1000


@contextlib.contextmanager
def since(started: float) -> Iterator[None]:
    """A process that is started in this block must not read what has been written since the time ``started``."""
    os.environ[_VARIABLE] = f"{started} {time.time()}"
    try:
        yield
    finally:
        del os.environ[_VARIABLE]


def _is_data(path: str) -> bool:
    """Python and libraries keep caches and settings of their own, and the kernel's files are always new."""
    others = ("/proc/", "/sys/", os.path.expanduser(os.path.join("~", ".")))
    return "__pycache__" not in path and not path.startswith(others)


class Leftovers:
    """Sees what Python opens, from Python 3.8 on, and is told of the strings that TensorFlow is given."""

    def __init__(self) -> None:
        self._times = [float(each) for each in os.environ.get(_VARIABLE, "").split()]
        self._seen: Set[str] = set()
        if self._times and sys.version_info >= (3, 8):
            sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: Tuple[object, ...]) -> None:
        if event == "open" and isinstance(arguments[0], (str, bytes, os.PathLike)):
            self._saw_file(os.fsdecode(arguments[0]))

    def _is_left_over(self, path: str) -> bool:
        return os.path.isfile(path) and self._times[0] <= os.path.getmtime(path) <= self._times[1]

    def _saw_file(self, path: str) -> None:
        if self._is_left_over(path) and _is_data(os.path.abspath(path)):
            self._seen.add(os.path.abspath(path))

    def saw(self, value: object) -> None:
        """Takes any value, and looks at those that may be paths or patterns, or lists or arrays of them."""
        if not self._times:
            return
        items = value if isinstance(value, (list, tuple)) else [value]
        if isinstance(value, sys.modules["numpy"].ndarray) and value.dtype.kind in "OSU":
            items = value.flat
        for item in itertools.islice(items, _TRIED):
            if isinstance(item, (str, bytes, os.PathLike)):
                with contextlib.suppress(OSError, ValueError):  # not a path, then
                    text = os.fsdecode(item)
                    for path in [text, *(glob.glob(text) if len(items) == 1 and len(text) < _TRIED else [])]:
                        self._saw_file(path)

    def problem(self) -> Optional[str]:
        """Asked at the end, when a file that this side wrote for itself no longer counts."""
        path = min(filter(self._is_left_over, self._seen), default=None)
        return path and (
            f"the new side read {path}, which was written while the old side ran, and so may have skipped steps of "
            "its own. If the pipeline computes that file, delete it and give each side its own path. If it is only "
            "a download, run the command again"
        )
