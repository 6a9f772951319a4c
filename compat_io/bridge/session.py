"""Runs a legacy pipeline in a private session. Each pass, or loop over the data, has a new session."""

import contextlib
import logging
import threading
import time
from typing import Any, Callable, Dict, List, Optional, Union

from compat_io._tf import tf, v1
from compat_io._types import Array, Feeds, Nest, Operation, Session, Tensor
from compat_io.bridge._private import legacy_graphs
from compat_io.bridge.pipeline import Pipeline, as_fed
from compat_io.runtime.janitor import is_foreign
from compat_io.runtime.shutdown import EXIT

_GRACE_SECONDS = 10.0


class _RunnerSession:
    """The session as a queue runner sees it: every run gets the pipeline's feeds, and none starts during the exit.

    A thread that comes back from a run while Python finalises can abort the process.
    """

    def __init__(self, session: Session, feeds: Dict[Tensor, Array]) -> None:
        self._session, self._feeds = session, feeds

    def run(self, fetches: Nest, feed_dict: Optional[Feeds] = None) -> Nest:
        EXIT.stop_here()
        return self._session.run(fetches, {**self._feeds, **(feed_dict or {})})

    def make_callable(self, fetches: Nest) -> Callable[[], Nest]:
        if self._feeds:
            return lambda: self.run(fetches)
        run = self._session.make_callable(fetches)

        def call() -> Nest:
            EXIT.stop_here()
            return run()

        return call

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)


class Pass:
    """One pass over a pipeline. It starts on the first ``read``; any thread may ``close`` it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._coordinator = v1.train.Coordinator(clean_stop_exception_types=())
        self._lock = threading.Lock()
        self._session: Session = None
        self._threads: List[threading.Thread] = []
        self._fetch: Optional[Callable[[], List[Array]]] = None
        self._closed = False
        self._ended = False
        self._exit = EXIT  # A pass may be closed after this module has been cleared.
        self._failure: Optional[BaseException] = None

    def _feeds(self, fetches: List[Union[Tensor, Operation]], known: Dict[Tensor, Array]) -> Dict[Tensor, Array]:
        if not known:
            return {}
        read = {tensor for op in self._pipeline.ancestors(fetches) for tensor in op.inputs}
        return {key: value for key, value in known.items() if key in read}

    def _start(self) -> Callable[[], List[Array]]:
        pipeline = self._pipeline
        EXIT.stop_here()
        with self._lock:
            if self._closed:
                raise tf.errors.CancelledError(None, None, "from_legacy: the pipeline has been stopped")
            session = self._session = legacy_graphs.private_session(pipeline.graph)
        feeds = dict(pipeline.feeds)

        def run(steps: List[Operation]) -> None:
            for step in steps:
                session.run(step, self._feeds([step], feeds))

        run(pipeline.steps[: pipeline.steps_before_handles])
        for key, tensor in pipeline.computed.items():
            feeds[key] = as_fed(key, session.run(tensor, feeds))
        run(pipeline.steps[pipeline.steps_before_handles : pipeline.steps_before_threads])
        with self._lock:
            for runner in pipeline.runners:
                seen = _RunnerSession(session, self._feeds(runner.enqueue_ops, feeds))
                fresh = legacy_graphs.fresh_runner(runner)
                self._threads += fresh.create_threads(seen, coord=self._coordinator, daemon=True, start=True)
        _forget_foreign_thread()
        run(pipeline.steps[pipeline.steps_before_threads :] + pipeline.seal)
        return legacy_graphs.fed_fetcher(session, pipeline.fetches, self._feeds(pipeline.fetches, feeds))

    def read(self) -> Optional[List[Array]]:
        """The next element's components, or None at the end.

        A failure to start, or one in a queue thread, ends the pass and is raised by every later call too.
        An element that fails in the outputs' own ops is raised once, and reading may go on.
        """
        fetch = self._fetch
        try:
            if fetch is None:
                if self._ended:
                    return self._verdict()
                fetch = self._fetch = self._start()
            return fetch()
        except Exception as error:
            if self._ended:
                raise
            # A thread that fails has every queue closed, which from here looks like the end of the data.
            self._failure = self._thread_failure()
            if self._failure is None and self._closed:
                self._failure = tf.errors.CancelledError(None, None, "from_legacy: the pipeline has been stopped")
            elif self._failure is None and fetch is None:
                self._failure = _not_the_end(error)
            elif self._failure is None and not isinstance(error, tf.errors.OutOfRangeError):
                raise
        self._ended = True
        self.close()
        return self._verdict()

    def _thread_failure(self) -> Optional[BaseException]:
        try:
            self._coordinator.raise_requested_exception()
        except Exception as error:
            return None if self._closed else _not_the_end(error)
        return None

    def _verdict(self) -> Optional[List[Array]]:
        if self._failure is not None:
            raise self._failure.with_traceback(None)
        return None

    def close(self) -> None:
        """Stops and joins the queue threads, and closes the session. At exit, ``runtime.shutdown`` does it instead."""
        if self._exit.begun:
            return
        with self._lock:
            self._closed = True
            session, self._session, self._fetch = self._session, None, None
            if session is None:
                return
            self._coordinator.request_stop()
            if self._pipeline.cancel:
                with contextlib.suppress(tf.errors.OpError):
                    session.run(self._pipeline.cancel)
            session.close()
            deadline = time.monotonic() + _GRACE_SECONDS
            for thread in self._threads:
                if thread is not threading.current_thread():
                    thread.join(max(0.0, deadline - time.monotonic()))
                    if thread.is_alive():
                        logging.getLogger("compat_io").warning("from_legacy: %s did not stop", thread.name)
            self._threads.clear()
        _forget_foreign_thread()


def _forget_foreign_thread() -> None:
    """Removes a TensorFlow thread from ``threading.enumerate()``, where starting or joining a thread leaves it."""
    private: Any = threading
    if is_foreign(threading.current_thread()):
        with private._active_limbo_lock:
            private._active.pop(threading.get_ident(), None)


def _not_the_end(error: Exception) -> Exception:
    if isinstance(error, tf.errors.OutOfRangeError):
        message = f"from_legacy: the pipeline ran out of data while starting, or in a thread: {error.message}"
        return tf.errors.InvalidArgumentError(None, None, message)
    return error
