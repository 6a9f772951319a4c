"""Winds down before the interpreter does.

A thread that is still in ``Session.run`` at exit can abort the process. A TensorFlow thread that calls Python during
shutdown never returns, and its iterator then waits for it for ever. So the one exit handler closes what is running,
and lets whatever still reads ahead come to rest.
"""

import atexit
import contextlib
import threading
import time
import weakref
from typing import TYPE_CHECKING, Iterator

if TYPE_CHECKING:
    from typing import Protocol

    class Closable(Protocol):
        def close(self) -> None: ...


#: Seconds without a call that show the buffers to be full, and the longest that an exit is put off.
_QUIET, _PATIENCE = 0.2, 10.0


class _Exit:
    def __init__(self) -> None:
        #: What the handler is to close.
        self.open: "weakref.WeakSet[Closable]" = weakref.WeakSet()  # noqa: UP037
        #: Whether the handler has started, and whether it is still at work.
        self.begun = self.in_progress = False
        self._lock = threading.Lock()
        self._calls, self._last_call = 0, float("-inf")

    def _count(self, change: int) -> None:
        with self._lock:
            self._calls += change
            self._last_call = time.monotonic()

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def run(self) -> None:
        self.begun = self.in_progress = True
        for each in list(self.open):
            with self.call():  # A prefetch thread asks once more, and stops when it is told that the data has ended.
                each.close()
        deadline = time.monotonic() + _PATIENCE
        while (self._calls or time.monotonic() < self._last_call + _QUIET) and time.monotonic() < deadline:
            time.sleep(_QUIET / 10)
        self.in_progress = False


EXIT = _Exit()
atexit.register(EXIT.run)

#: Marks a block, or as a decorator a function, as a call from TensorFlow into Python.
called_by_tensorflow = EXIT.call
