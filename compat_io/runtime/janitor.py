"""The *janitor*: a background thread that destroys iterators for threads that must not do so themselves.

Destroying an iterator waits for its threads, so on one of those threads it would never return.
"""

import _thread
import collections
import contextlib
import gc
import os
import sys
import threading
import weakref
from typing import Any, Callable, Deque, Dict, List, Optional, TypeVar

T = TypeVar("T")


def is_foreign(thread: Optional[threading.Thread]) -> bool:
    """Whether ``thread`` was not started by ``threading``, and so may be one of TensorFlow's."""
    private: Any = threading
    return thread is None or isinstance(thread, private._DummyThread)


class _Janitor:
    def __init__(self) -> None:
        self._pid: Optional[int] = None
        self._jobs: Deque[Callable[[], object]] = collections.deque()
        self._bell = threading.Lock()
        self._guarded: "Dict[int, weakref.ref[Any]]" = {}  # noqa: UP037
        self._spared: List[object] = []

    @property
    def guards_any(self) -> bool:
        return bool(self._guarded)

    def start(self) -> bool:
        """Starts the thread once, and says if it runs. Call it early: Python 3.12 starts no thread during exit."""
        if self._pid is None:
            with contextlib.suppress(RuntimeError):
                _thread.start_new_thread(self._work, ())  # not a Thread, which the program would find among its own
                self._pid = os.getpid()
            if self._on_collection not in gc.callbacks:
                gc.callbacks.append(self._on_collection)
        return self._pid == os.getpid()  # A fork has no janitor, and cannot end its inherited iterators' threads.

    def post(self, job: Callable[[], object]) -> None:
        """Queues ``job`` for the janitor's thread. It takes no lock, so that the garbage collector may call it."""
        self._jobs.append(job)
        with contextlib.suppress(RuntimeError):
            self._bell.release()

    def _work(self) -> None:
        while self._bell.acquire():
            while self._jobs:
                self._jobs.popleft()()

    def guard(self, reader: T) -> T:
        """Keeps the collector from destroying ``reader`` on a TensorFlow thread, which would wait for itself."""
        self.start()
        key, forget = id(reader), self._guarded.pop
        self._guarded[key] = weakref.ref(reader, lambda _: forget(key, None))
        return reader

    def _on_collection(self, phase: str, _: object, exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if exiting():
            return
        private: Any = threading
        if phase == "start" and self._guarded and is_foreign(private._active.get(threading.get_ident())):
            self._spared = [ref() for ref in self._guarded.copy().values()]
        while phase == "stop" and self._spared:
            last = [self._spared.pop()]
            if sys.getrefcount(last[0]) <= 2:  # All else that held it has just been collected.
                self.post(last.clear)


JANITOR = _Janitor()
