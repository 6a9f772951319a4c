"""Sees each op as it is made, and each ``Session.run``."""

import contextlib
import threading
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import has, internals, tf, v1
from compat_io._types import Array, Feeds, Nest, Operation, Proto, Session, Symbol, Tensor
from compat_io.verify._private import patch_points
from compat_io.verify.record.script import datasets, losses, plans
from compat_io.verify.record.script.guards import Guards
from compat_io.verify.record.script.patching import Plain, around
from compat_io.verify.record.script.queues import QUEUE_TYPES, Queues
from compat_io.verify.record.script.seeds import Seeds
from compat_io.verify.record.script.sites import Sites
from compat_io.verify.record.script.tape import Made, Tape
from compat_io.verify.record.script.weights import Weights

#: Runs the user's fetches and then some more, with the feeds' values in their order, and returns all the values.
Execute = Callable[[List[Tensor], List[Array]], List[Array]]


def _constant(value: Any) -> Any:
    """The value of a keyword of a new op, if it is plain to see."""
    if not internals.is_tensor(value):
        return value
    return v1.make_ndarray(value.op.get_attr("value")).tolist() if value.op.type == "Const" else None


class Watch:
    def __init__(
        self, sites: Sites, seeds: Seeds, tape: Tape, guards: Guards, stop: Callable[[str], None], nudge: bool
    ) -> None:
        self._sites, self._seeds, self._tape, self._guards, self._stop = sites, seeds, tape, guards, stop
        self._queues = Queues(self._run_unseen)
        self._weights = Weights(self._run_unseen, tape.updates, nudge)
        self._own = threading.local()
        #: The error that the last run to read data ended in, other than the end of the data.
        self.error: Optional[Exception] = None

    def install(self) -> None:
        around(*patch_points.NEW_OP)(self._new_op)
        for point in patch_points.GET_SEED:
            around(*point)(self._seeds.get_seed)
        around(*patch_points.GET_NEXT)(self._get_next)
        around(*patch_points.RUN)(self._do_run)
        around(*patch_points.MAKE_CALLABLE)(_callable_through_run)
        for point in patch_points.CALLABLE_FROM_OPTIONS:
            around(*point)(self._callable_from_options)
        for point in patch_points.GRADIENTS:
            around(*point)(losses.gradients)
        for point in patch_points.EAGER_WORK:
            around(*point)(self._refuse_eager)
        # A timed summary could use up a batch at any moment. So each timer fires at its start, and not again.
        around(*patch_points.SUPERVISOR_THREADS)(lambda plain, supervisor, sess: [])
        around(*patch_points.NEW_TIMER)(_timer_that_fires_once)
        self._queues.take_over_runners()
        datasets.stop_reading_ahead()

    def _refuse_eager(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        if patch_points.is_eager_program():
            self._stop("eager")
        return plain(*args, **kwargs)

    def _new_op(self, plain: Plain, *args: Any, **keywords: Any) -> Any:
        op_type = next(each for each in args if isinstance(each, str))

        def make() -> Any:
            result = plain(*args, **keywords)
            op = patch_points.op_made(result)
            plans.notes(op.graph).sites[op.name] = self._sites.here()
            return result

        def output() -> Tensor:
            return patch_points.op_made(make()).outputs[0]

        self._seeds.pin_op(op_type, keywords)
        self._guards.divert_op(op_type, keywords, _constant)
        self._note_shuffle(op_type, keywords)
        if "parallel_iterations" in keywords:  # the turns of a loop would race for a random op's draws
            keywords["parallel_iterations"] = 1
        if op_type in QUEUE_TYPES:
            return patch_points.as_result(self._queues.make(keywords, output))
        other = datasets.rewritten(op_type, keywords, output) if "Dataset" in op_type else None
        return make() if other is None else patch_points.as_result(other)

    def _note_shuffle(self, op_type: str, keywords: Dict[str, Any]) -> None:
        if op_type.startswith("RandomShuffleQueue"):
            found = {"buffer": int(keywords["min_after_dequeue"]), "capacity": int(keywords["capacity"])}
        elif op_type.startswith("ShuffleDataset") and _constant(keywords["buffer_size"]) is not None:
            found = {"buffer": int(_constant(keywords["buffer_size"]))}
            found.update({} if has("lasting_shuffle") else {"early_order": True})
        else:
            return
        if not any(found.items() <= each.items() for each in self._tape.shuffles):
            self._tape.shuffles.append({**found, "where": self._sites.here().where})

    def _get_next(self, plain: Plain, iterator: Symbol, *args: Any, **kwargs: Any) -> Nest:
        sites = plans.notes(v1.get_default_graph()).sites
        before = set(sites)
        element = plain(iterator, *args, **kwargs)
        notes = plans.notes(v1.get_default_graph())
        for name in set(sites) - before:
            if v1.get_default_graph().get_operation_by_name(name).type.startswith("IteratorGetNext"):
                notes.elements[name] = _copied(element)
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

    def _do_run(self, plain: Plain, session: Session, handle: object, *rest: Any) -> List[Array]:
        targets, fetches, feeds, *options = rest
        if getattr(self._own, "run", False):
            return plain(session, handle, *rest)
        if handle is not None:
            self._tape.remarks["what Session.partial_run reads"] = None
            return plain(session, handle, *rest)
        keys = list(feeds)

        def execute(more: List[Tensor], values: List[Array]) -> List[Array]:
            for key, value in zip(keys, values):
                feeds[key] = value
            return plain(session, handle, targets, [*fetches, *more], feeds, *options)

        fed = [(patch_points.fed_tensor(key), feeds[key]) for key in keys]
        return self._watch(session, targets, fetches, fed, execute)

    def _callable_from_options(self, plain: Plain, session: Session, options: Proto) -> Callable[..., List[Array]]:
        named = session.graph.as_graph_element
        fetches, fed = list(map(named, options.fetch)), list(map(named, options.feed))
        joined = [(named(each.from_tensor), named(each.to_tensor)) for each in options.tensor_connection]
        targets = [*map(named, options.target), *(source.op for source, _ in joined)]
        made: Dict[int, Callable[..., List[Array]]] = {}

        def call(*values: Array, **kwargs: Any) -> List[Array]:
            def execute(more: List[Tensor], values: List[Array]) -> List[Array]:
                if len(more) not in made:
                    wider = type(options)()
                    wider.CopyFrom(options)
                    wider.fetch.extend(tensor.name for tensor in more)
                    made[len(more)] = plain(session, wider)
                return made[len(more)](*values, **kwargs)

            return self._watch(session, targets, fetches, list(zip(fed, values)), execute, [to for _, to in joined])

        return call

    def _watch(
        self,
        session: Session,
        targets: Sequence[Operation],
        fetches: Sequence[Tensor],
        feeds: List[Tuple[Tensor, Array]],
        execute: Execute,
        joined: Sequence[Tensor] = (),
    ) -> List[Array]:
        from compat_io.runtime import values as nests

        plan = plans.plan(session.graph, targets, fetches, [*(tensor for tensor, _ in feeds), *joined])
        given = {tensor.name: value for tensor, value in feeds}
        if plan.saves or plan.restores:
            given = self._guards.divert_checkpoint(
                plan.saves, given, lambda paths: self._run_unseen(session, paths, given)
            )
        wanted = [*(each for source in plan.sources for each in nests.components(source.element)), *plan.results]
        known = {*given, *(tensor.name for tensor in fetches)}
        more = list({tensor.name: tensor for tensor in wanted if tensor.name not in known}.values())
        self._queues.wait_for_room(session, plan.fills, plan.closes)
        reads = bool(plan.sources or plan.inputs)
        if (reads or plan.fills) and threading.current_thread() is not threading.main_thread():
            self._tape.remarks["the timing of the script's own threads, which read or fill its sources"] = None
        try:
            with self._weights.updating(session, plan.weights), self._queues.supplying(session, plan.takes, given):
                results = list(execute(more, list(given.values())))
        except tf.errors.OpError as error:
            if reads and not isinstance(error, (tf.errors.OutOfRangeError, tf.errors.CancelledError)):
                self.error = error
            raise
        if reads or plan.trains or plan.unfetchable:
            self.error = None
            values = {**given, **{tensor.name: value for tensor, value in zip([*fetches, *more], results)}}
            with self._tape.lock:
                self._keep(plan, values)
                self._tape.computed(results[: len(fetches)] if plan.uses_model else [])
                if plan.trains and self._tape.count_training_step():
                    self._stop("steps")
        return results[: len(fetches)]

    def _keep(self, plan: plans.Plan, values: Dict[str, Array]) -> None:
        from compat_io.runtime import values as nests

        def made(thing: Tensor) -> Made:
            op: Operation = getattr(thing, "op", thing)
            return Made(plans.notes(op.graph).sites.get(op.name) or self._sites.here(), thing.name)

        for op, element in plan.sources:
            arrays = (values[tensor.name] for tensor in nests.components(element))
            self._tape.read(str(plans.kind_of(op)), made(op), plan.trains, nests.rebuild_numpy(element, arrays))
        inputs = [(made(tensor), np.asarray(values[tensor.name])) for tensor in plan.inputs if tensor.name in values]
        if inputs:
            self._tape.fed(inputs, plan.trains)
        for tensor in plan.results:
            if np.ndim(values[tensor.name]) == 0:
                role = "loss" if tensor.name in plan.losses else "result"
                self._tape.result(made(tensor), plan.trains, values[tensor.name], role)
        for what, ops in (("the source inside a cond or a loop", plan.unfetchable), ("the unseeded op", plan.unseeded)):
            self._tape.remarks.update((f"{what} at {made(op).site.where}", None) for op in ops)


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
