"""Lets a pass that is still reading ahead come to rest before Python exits.

A TensorFlow thread that calls Python during shutdown never returns, and its iterator then waits for it for ever.
"""

import atexit
import contextlib
import threading
import time
from typing import Iterator

#: Seconds without a call that show the buffers to be full, and the longest that an exit is put off.
_QUIET, _PATIENCE = 0.2, 10.0


class _Calls:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running, self._last = 0, float("-inf")

    def _count(self, change: int) -> None:
        with self._lock:
            self._running += change
            self._last = time.monotonic()

    @contextlib.contextmanager
    def one(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def wait_for_rest(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while (self._running or time.monotonic() < self._last + _QUIET) and time.monotonic() < deadline:
            time.sleep(_QUIET / 10)


_calls = _Calls()
atexit.register(_calls.wait_for_rest)

#: Marks a block as a call from TensorFlow into Python.
called_by_tensorflow = _calls.one
