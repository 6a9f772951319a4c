"""Puts in all the patches of TensorFlow. Those here see each op as it is made, and each ``Session.run``."""

import contextlib
import sys
import threading
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

from compat_io._tf import has, internals, op_count, v1
from compat_io._types import Array, Feeds, Nest, Proto, Session, Symbol, Tensor
from compat_io.verify._private import kernels, patch_points
from compat_io.verify.capture.eager.hooks import Hooks
from compat_io.verify.capture.eager.reading import Reading
from compat_io.verify.capture.eager.training import Training
from compat_io.verify.capture.lockstep import Leader, Lockstep
from compat_io.verify.capture.own_seeds import OwnSeeds
from compat_io.verify.capture.port import Port
from compat_io.verify.capture.process import Process
from compat_io.verify.capture.remote import Remote
from compat_io.verify.capture.runs import Runs
from compat_io.verify.capture.session_runs import EachRun, ForPort
from compat_io.verify.capture.steps import Steps
from compat_io.verify.capture.tape import Tape
from compat_io.verify.graphs import constant, notes
from compat_io.verify.patching import Plain, around
from compat_io.verify.pin import datasets, gradients, shared_draws
from compat_io.verify.pin.queues import QUEUE_TYPES, Queues
from compat_io.verify.pin.seeds import Seeds
from compat_io.verify.recording import Recording


class Watch:
    def __init__(self, process: Process, seeds: Seeds, tape: Tape, old: Optional[Recording]) -> None:
        self._process, self._sites, self._seeds, self._tape = process, tape.sites, seeds, tape
        self._queues, self._remote = Queues(self._run_unseen), Remote(lambda problem: process.leave(1, problem))
        self._job, lockstep = process.job, Lockstep(tape, Leader(old) if old else None)
        steps = Steps(tape, lockstep, Port(old, tape.port) if old and tape.port else None)
        parts = tape, self._run_unseen, lockstep
        judge = ForPort(*parts, steps) if tape.port else EachRun(*parts)
        self.runs, self.hooks = Runs(process, tape, self._queues, self._remote, judge), Hooks(process, tape)
        self._reading = Reading(self.hooks, steps)
        self.training = Training(self.hooks, steps, self._reading)
        self._own, self._own_seeds = threading.local(), OwnSeeds(tape.own_seeds)

    def install(self) -> None:
        around(*patch_points.NEW_OP)(self._new_op)
        for point in patch_points.GET_SEED:
            around(*point)(self._get_seed)
        around(*patch_points.GET_NEXT)(self._get_next)
        around(*patch_points.RUN)(self._do_run)
        around(*patch_points.MAKE_CALLABLE)(_callable_through_run)
        for point in patch_points.CALLABLE_FROM_OPTIONS:
            around(*point)(self._callable_from_options)
        for point in patch_points.GRADIENTS:
            around(*point)(gradients.gradients)
        for point in kernels.eager_ops():
            around(*point)(self._eager_op)
        self._reading.install()
        self.training.install()
        if self._job.port:
            shared_draws.install(self._job.seed)
        # A timed summary could use up a batch at any moment. So each timer fires at its start, and not again.
        around(*patch_points.SUPERVISOR_THREADS)(lambda plain, supervisor, sess: [])
        around(*patch_points.NEW_TIMER)(_timer_that_fires_once)
        self._queues.take_over_runners()
        self._remote.install()
        datasets.stop_reading_ahead()

    def _get_seed(self, plain: Plain, op_seed: Any) -> Tuple[Optional[int], Any]:
        pinned = self._seeds.get_seed(op_seed, caller=sys._getframe(2))
        if not patch_points.is_eager_program():
            self._own_seeds.asked(plain, op_seed, pinned[1])
        elif not self._job.port and plain(op_seed)[0] is not None:
            self._tape.remarks["the draws that the script's own seeds give in eager mode"] = None
        return pinned

    def _pin(self, op_type: str, keywords: Dict[str, Any], shape: object = "") -> bool:
        """Changes the arguments of an op in either mode. Says whether it had no seeds, and got some."""
        if op_type == "CreateSummaryFileWriter":
            self._remote.check(constant(keywords["logdir"]))
        if "use_locking" in keywords:  # or one of two writes to a variable could be lost
            keywords["use_locking"] = True
        self._note_shuffle(op_type, keywords)
        if "parallel_iterations" in keywords:  # the turns of a loop would race for a random op's draws
            keywords["parallel_iterations"] = 1
        return self._seeds.pin_op(op_type, keywords, shape)

    def _eager_op(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        if not internals.executing_eagerly():
            return plain(*args, **kwargs)
        op_type, keywords = plain.__name__.title().replace("_", ""), kernels.arguments(plain, args, kwargs)
        if op_type.startswith(("Save", "WriteFile")):
            self._remote.check(constant(next(iter(keywords.values()))))
        # Whether a layer draws its weights before the first call of the model, or in it, depends on the release.
        self._pin(op_type, keywords, constant(keywords.get("shape", "")))
        other = datasets.rewritten(op_type, keywords, lambda: plain(**keywords)) if "Dataset" in op_type else None
        return plain(**keywords) if other is None else other

    def _new_op(self, plain: Plain, *args: Any, **keywords: Any) -> Any:
        op_type = next(each for each in args if isinstance(each, str))

        def make() -> Any:
            result = plain(*args, **keywords)
            op = patch_points.op_made(result)
            notes(op.graph).sites[op.name] = site = self._sites.here()
            self._own_seeds.made(op, site.where, is_pinned_late)
            return result

        def output() -> Tensor:
            return patch_points.op_made(make()).outputs[0]

        is_pinned_late = self._pin(op_type, keywords)
        if op_type in QUEUE_TYPES:
            return patch_points.as_result(self._queues.make(keywords, output))
        if "Dataset" not in op_type:
            return make()
        asked = dict(keywords)
        with op_count.counted_as(0):
            other = datasets.rewritten(op_type, keywords, output)
        if other is None:
            return make()
        plain(*args, **asked)  # which nothing reads, so that the script's ops count as they do outside the recorder
        return patch_points.as_result(other)

    def _note_shuffle(self, op_type: str, keywords: Dict[str, Any]) -> None:
        if op_type.startswith("RandomShuffleQueue"):
            found = {"buffer": int(keywords["min_after_dequeue"]), "capacity": int(keywords["capacity"])}
        elif op_type.startswith("ShuffleDataset") and constant(keywords["buffer_size"]) is not None:
            found = {"buffer": int(constant(keywords["buffer_size"]))}
            found.update({} if has("lasting_shuffle") else {"early_order": True})
        else:
            return
        if not any(found.items() <= each.items() for each in self._tape.shuffles):
            self._tape.shuffles.append({**found, "where": self._sites.here().where})

    def _get_next(self, plain: Plain, iterator: Symbol, *args: Any, **kwargs: Any) -> Nest:
        graph = v1.get_default_graph()
        before = set(notes(graph).sites)
        element = plain(iterator, *args, **kwargs)
        for name in set(notes(graph).sites) - before:
            if graph.get_operation_by_name(name).type.startswith("IteratorGetNext"):
                notes(graph).elements[name] = _copied(element)
        return element

    @contextlib.contextmanager
    def _unseen(self) -> Iterator[None]:
        self._own.run = True
        try:
            yield
        finally:
            self._own.run = False

    def _run_unseen(self, session: Session, fetches: Nest, feeds: Feeds) -> Any:
        with self._unseen():
            return patch_points.Session.run(session, fetches, feeds)

    def _is_unseen(self) -> bool:
        """Whether a run is the recorder's own, or that of a worker that the script forked."""
        return getattr(self._own, "run", False) or not self._process.is_own

    def _do_run(self, plain: Plain, session: Session, handle: object, *rest: Any) -> List[Array]:
        targets, fetches, feeds, *options = rest
        if handle is not None:
            self._tape.remarks["what Session.partial_run reads and computes"] = None
        if handle is not None or self._is_unseen():
            return plain(session, handle, *rest)

        def execute(wanted: List[Tensor], more: List[Tuple[Tensor, Array]]) -> List[Array]:
            given = {**feeds, **{patch_points.FeedKey(tensor): value for tensor, value in more}}
            return plain(session, handle, targets, wanted, given, *options)

        fed = [(patch_points.fed_tensor(key), value) for key, value in feeds.items()]
        return self.runs.run(session, targets, fetches, fed, execute)

    def _callable_from_options(self, plain: Plain, session: Session, options: Proto) -> Callable[..., List[Array]]:
        named = session.graph.as_graph_element
        fetches, fed = list(map(named, options.fetch)), list(map(named, options.feed))
        joined = [(named(each.from_tensor), named(each.to_tensor)) for each in options.tensor_connection]
        targets = [*map(named, options.target), *(source.op for source, _ in joined)]
        made: Dict[Tuple[int, int], Callable[..., List[Array]]] = {}

        def call(*values: Array, **kwargs: Any) -> List[Array]:
            def execute(wanted: List[Tensor], more: List[Tuple[Tensor, Array]]) -> List[Array]:
                key = len(wanted), len(more)
                if key not in made:
                    wider = type(options)()
                    wider.CopyFrom(options)
                    wider.fetch[:] = [tensor.name for tensor in wanted]
                    wider.feed.extend(tensor.name for tensor, _ in more)
                    made[key] = plain(session, wider)
                return made[key](*values, *(value for _, value in more), **kwargs)

            if self._is_unseen():
                return execute(fetches, [])
            return self.runs.run(session, targets, fetches, list(zip(fed, values)), execute, [to for _, to in joined])

        return call


def _copied(element: Nest) -> Nest:
    """Copies the dicts and tuples of a nest, because the user's code may go on to change the one that it was given."""
    if isinstance(element, dict):
        return {key: _copied(value) for key, value in element.items()}
    if isinstance(element, tuple):
        return getattr(element, "_make", tuple)(map(_copied, element))
    return element


def _callable_through_run(
    plain: Plain,
    session: Session,
    fetches: Nest,
    feed_list: Optional[Sequence[Tensor]] = None,
    accept_options: bool = False,
) -> Callable[..., Nest]:
    return lambda *values, **options: session.run(fetches, dict(zip(feed_list or (), values)), **options)


def _timer_that_fires_once(
    plain: Plain, timer: Symbol, every_secs: Optional[float] = None, every_steps: Optional[int] = None
) -> None:
    plain(timer, every_secs and 1e9, every_steps)
