"""Makes queue runners repeatable. They get no threads: a queue is filled just before a run takes from it.

A shuffle queue's draw depends on how full it is, which is then the same each time. Queues are made with no limit, so
that a large ``enqueue_many`` or ``dequeue_many`` cannot block the one thread that there is.
"""

import contextlib
import threading
import time
import weakref
from typing import Any, Callable, Dict, Iterator, List, MutableMapping, NamedTuple, Optional, Set

from compat_io._tf import op_count, tf, v1
from compat_io._types import Feeds, Operation, Session, Symbol, Tensor
from compat_io.verify._private import patch_points
from compat_io.verify.patching import Plain, around

QUEUE_TYPES = {"FIFOQueueV2", "PaddingFIFOQueueV2", "PriorityQueueV2", "RandomShuffleQueueV2"}
#: Runs fetches in a session, unseen by the recorder.
Run = Callable[[Session, Any, Feeds], Any]
#: How many elements a run takes from each queue.
Needs = Dict[Operation, int]


class _Queue(NamedTuple):
    size: Tensor
    capacity: int
    #: A shuffle queue's ``min_after_dequeue``.
    reserve: int


class _Job(NamedTuple):
    """The work of one of a queue runner's threads, which is done here without the thread."""

    runner: Symbol
    enqueue: Operation
    feed: Optional[Callable[[], Feeds]]
    fills: Set[Operation]
    takes: List[Operation]


def takers(ops: Set[Operation]) -> List[Operation]:
    return [op for op in ops if op.type.startswith(("QueueDequeue", "ReaderRead"))]


class Queues:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._made: Dict[Operation, _Queue] = {}
        self._closed: Set[Operation] = set()
        self._jobs: MutableMapping[Session, List[_Job]] = weakref.WeakKeyDictionary()
        self._lock = threading.RLock()

    def make(self, keywords: Dict[str, Any], make: Callable[[], Tensor]) -> Tensor:
        capacity, keywords["capacity"] = keywords.get("capacity") or -1, -1
        handle = make()
        with op_count.counted_as(0):
            size = patch_points.queue_size(handle, name="recorded_size")
        self._made[handle.op] = _Queue(size, int(capacity), int(keywords.get("min_after_dequeue") or 0))
        return handle

    def take_over_runners(self) -> None:
        @around(*patch_points.NEW_RUNNER)
        def new_runner(plain: Plain, runner: Symbol, *args: Any, **kwargs: Any) -> None:
            plain(runner, *args, **kwargs)
            around(runner, "create_threads")(lambda *args, **kwargs: self._start(runner, *args, **kwargs))

    def _start(self, runner: Symbol, plain: Plain, sess: Session, *args: Any, **kwargs: Any) -> List[threading.Thread]:
        from compat_io.bridge import reading
        from compat_io.runtime.graph import ancestors

        ours = runner.queue.queue_ref.op in self._made and isinstance(sess, patch_points.Session)
        if not ours or patch_points.has_own_loop(runner):
            return plain(sess, *args, **kwargs)
        jobs = self._jobs.setdefault(sess, [])
        if not any(job.runner is runner for job in jobs):
            for enqueue, feed in zip(runner.enqueue_ops, patch_points.feed_functions(runner)):
                ops = ancestors([enqueue])
                jobs.append(_Job(runner, enqueue, feed, reading.filled(ops), takers(ops)))
        return []

    def _needs(self, session: Session, takes: List[Operation], feeds: Feeds) -> Needs:
        from compat_io.bridge import reading

        needs: Needs = {}
        for op in sorted(takes, key=lambda op: op.name):
            for queue in reading.drained([op]) & set(self._made):
                count = self._count(session, op, feeds) or max(self._made[queue].capacity, 32)
                needs[queue] = needs.get(queue, self._made[queue].reserve) + count
        return needs

    def _count(self, session: Session, op: Operation, feeds: Feeds) -> Optional[int]:
        """Returns how many elements ``op`` takes, or None: a reader may skip empty files, and a loop has any length."""
        if op.type.startswith("ReaderRead") or op.inputs[0].op.type == "Enter":
            return None
        if len(op.inputs) == 1:
            return 1
        count = op.inputs[1]
        if count.op.type == "Const":
            return int(v1.make_ndarray(count.op.get_attr("value")))
        return int(self._run(session, count, feeds)) if op.graph.is_fetchable(count) else None

    def _short(self, session: Session, needs: Needs) -> List[Operation]:
        """The queues that hold too little, and that a runner can still add to."""
        queues = [queue for queue in needs if any(queue in job.fills for job in self._jobs[session])]
        sizes = self._run(session, [self._made[queue].size for queue in queues], None) if queues else []
        return [queue for queue, size in zip(queues, sizes) if size < needs[queue]]

    def _advance(self, session: Session, queue: Operation, waiting: Set[Operation]) -> bool:
        """Runs one job that fills ``queue`` or, if none is ready, one that those are waiting for."""
        upstream: List[Operation] = []
        for job in [job for job in self._jobs[session] if queue in job.fills]:
            short = self._short(session, self._needs(session, job.takes, None))
            if not short:
                self._work(session, job)
                return True
            upstream += short
        return any(self._advance(session, other, waiting | {queue}) for other in upstream if other not in waiting)

    def _work(self, session: Session, job: _Job) -> None:
        jobs = self._jobs[session]
        jobs.pop(next(place for place, other in enumerate(jobs) if other is job))
        try:
            self._run(session, job.enqueue, job.feed() if job.feed else None)
            jobs.append(job)  # the jobs take turns
        except (tf.errors.CancelledError, *job.runner.queue_closed_exception_types):
            if not any(other.runner is job.runner for other in jobs):
                self._run(session, job.runner.close_op, None)

    @contextlib.contextmanager
    def supplying(self, session: Session, takes: List[Operation], feeds: Feeds) -> Iterator[None]:
        """Fills the queues with enough for the ops ``takes``, for the run that happens inside the block."""
        with contextlib.ExitStack() as stack:
            needs = self._needs(session, takes, feeds) if self._jobs.get(session) else {}
            if any(queue in job.fills for queue in needs for job in self._jobs[session]):
                stack.enter_context(self._lock)  # until the run has ended, or another thread could take its elements
                while any(self._advance(session, queue, set()) for queue in self._short(session, needs)):
                    pass
            yield

    def wait_for_room(self, session: Session, fills: Set[Operation], closes: Set[Operation]) -> None:
        """Blocks a thread of the user's that is about to add to a full queue, as the queue's capacity would have."""
        self._closed = (self._closed - fills if not closes else self._closed) | closes
        for queue in fills & set(self._made):
            size, capacity, _ = self._made[queue]
            while queue not in self._closed and 0 < capacity <= self._run(session, size, None):
                time.sleep(0.002)
