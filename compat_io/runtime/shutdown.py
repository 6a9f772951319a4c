"""Stops tf.data's threads at exit, before the interpreter shuts down, so that the process does not hang.

Once Python has begun to finalise, it ends any other thread that asks for the GIL. If that is one of tf.data's, the
destructor of its iterator waits for it for ever. So no iterator or session is left for the finalisation to destroy:

1. After the last atexit handler, while Python still works, another thread destroys them all.
2. If that takes too long, or a daemon thread may still be reading, they are abandoned: calls into Python stop where
   they are, and what would wait for them is never destroyed.

A stopped call never returns. An error or an early end would reach the steps after it: ``ignore_errors`` would spin,
and ``cache`` would keep a part of the data as if it were all.
"""

import atexit
import contextlib
import ctypes
import gc
import io
import sys
import threading
import time
from typing import Callable, Iterator, List, Set

from compat_io._tf import has
from compat_io.runtime._private import owners
from compat_io.runtime.janitor import JANITOR, is_foreign

#: Seconds for which calls still reach their functions at exit, and for which the exit waits for native work.
_GRACE, _PATIENCE = 1.0, 5.0
_TICK = 0.01
_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def _wait(until: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not until() and time.monotonic() < deadline:
        time.sleep(_TICK)


def _is_at_rest() -> bool:
    before = time.process_time()
    time.sleep(5 * _TICK)
    return time.process_time() - before < _TICK / 10


def _may_be_reading() -> bool:
    """Whether a daemon thread is at work. One that waits, as a progress bar's or a log writer's does, is not."""
    frames = sys._current_frames()
    return any(
        thread.ident in frames and frames[thread.ident].f_code is not threading.Condition.wait.__code__
        for thread in threading.enumerate()
        if thread is not threading.main_thread() and not is_foreign(thread)
    )


def _flush_files() -> None:
    """Flushes open files. A dataset's function keeps its module's files alive, and their buffers could be lost."""
    for file in [each for each in gc.get_objects() if type(each) in _FILES]:
        with contextlib.suppress(OSError, ValueError):
            if file.writable() and file.seekable():  # A pipe could block.
                file.flush()


class _Exit:
    def __init__(self) -> None:
        self.begun = False
        self._expected = not has("string_ops")  # Without them our stand-ins are Python ops, in any pipeline.
        self._shut = False
        #: A token for each call that is under way, and the threads that have been stopped.
        self._calls: Set[object] = set()
        self._stopped: Set[int] = set()

    def expect_calls(self) -> None:
        """Says that a TensorFlow thread may call Python. A program that never does is left to end by itself."""
        self._expected = True
        JANITOR.start()

    def stop_here(self) -> None:
        """Blocks the calling thread for ever if the exit has begun. The main thread is never blocked."""
        if self.begun and threading.get_ident() != threading.main_thread().ident:
            self._stopped.add(threading.get_ident())
            threading.Event().wait()

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        token = object()
        self._calls.add(token)
        try:
            if self._shut:
                self.stop_here()
            yield
            if self._shut:
                self.stop_here()
        except Exception as error:
            if not isinstance(error, StopIteration):
                self.stop_here()  # An atexit handler has probably removed what the function needs.
            raise
        finally:
            self._calls.discard(token)

    def run(self) -> None:
        if not self._expected and not JANITOR.guards_any:  # Our readers may be reading the user's own py_func.
            return
        self.begun = True
        held = owners.alive()
        destroyed = False
        try:
            destroyed = not _may_be_reading() and self._destroy(held) and not owners.iterator_handles()
            if not destroyed:
                # A thread that is busy in TensorFlow should reach its stop while there still is a Python to stop it.
                self._shut = True
                _wait(_is_at_rest, _GRACE)
        finally:  # also at a second Ctrl-C
            if not destroyed:
                self._abandon(held)
            _flush_files()

    def _destroy(self, held: List[object]) -> bool:
        """Has the janitor destroy ``held``, and says if it did so in time. Surviving handles are added to it."""
        count, done, doomed = len(held), threading.Event(), owners.in_order(held)
        if doomed is None or not JANITOR.start():
            return False

        def job() -> None:
            for owner in doomed:
                held.extend(owners.destroy(owner))
                if len(held) > count:
                    break
            done.set()

        JANITOR.post(job)
        done.wait(_TICK)
        _wait(lambda: done.is_set() or self._stopped, _GRACE)
        self._shut = not done.is_set()
        _wait(lambda: done.is_set() or self._calls or self._stopped, _PATIENCE - _GRACE)
        return done.is_set() and len(held) == count and not self._stopped

    def _abandon(self, held: List[object]) -> None:
        self._shut = True
        # These objects are leaked on purpose. They refer to the program's functions, whose globals would then never be
        # released. But Python empties a module that outlives the others, so leaking __main__ too closes its files.
        kept = [held, owners.alive(), owners.iterator_handles(), owners.eager_runtime(), sys.modules.get("__main__")]
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(kept))


class _AfterAllHandlers:
    """Calls ``action`` after the last atexit handler, when atexit drops this. So any handler may read a dataset."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action, self._due = action, False

    def __call__(self) -> None:
        self._due = True

    def __del__(self) -> None:
        if self._due:
            self._action()


EXIT = _Exit()
atexit.register(_AfterAllHandlers(EXIT.run))

#: Marks a block, or as a decorator a function, as a call from TensorFlow into Python.
called_by_tensorflow = EXIT.call
