"""Carries out one ``Session.run`` of a script, and records it."""

import contextlib
import threading
from typing import Any, Callable, Dict, List, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import tf
from compat_io._types import Array, Operation, Session, Tensor
from compat_io.verify.capture import plans, trace
from compat_io.verify.capture.lockstep import Values
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.capture.plans import Plan
from compat_io.verify.capture.process import Process, in_main_thread
from compat_io.verify.capture.remote import Remote
from compat_io.verify.capture.session_runs import EachRun
from compat_io.verify.capture.tape import Tape
from compat_io.verify.pin.queues import Queues

#: Takes the tensors to fetch, and feeds to add to the script's own. It runs the script's targets too.
Execute = Callable[[List[Tensor], List[Tuple[Tensor, Array]]], List[Array]]


class Runs:
    def __init__(self, process: Process, tape: Tape, queues: Queues, remote: Remote, judge: EachRun) -> None:
        self._job, self._own_work = process.job, process.leaving_on_error
        self._tape, self._queues, self._remote, self._judge = tape, queues, remote, judge
        #: Held during a run that is judged. Such runs are compared in their order, so they must have one.
        self._turn = threading.Lock()
        #: The error that the last run to read data ended in, other than the end of the data.
        self.error: Optional[Exception] = None

    def _judged(self, plan: Plan, stack: contextlib.ExitStack) -> Optional[Outputs]:
        """What to judge of a run that starts now. A thread that only prepares data runs at no fixed time."""
        in_main = in_main_thread()
        if not in_main and (plan.outputs or plan.fills):
            self._tape.remarks["the timing of the script's own threads"] = None
        if self._job.probe and in_main and plan.outputs and plan.outputs.variables:
            self._tape.stop("graph")
        if not plan.outputs or self._job.inputs_only or not (in_main or plan.outputs.variables):
            return None
        if not self._judge.judges(plan):
            return None
        if not self._turn.acquire(blocking=False):
            self._tape.remarks["the results of a run that starts while another is under way"] = None
            return None
        stack.callback(self._turn.release)
        return plan.outputs

    def run(
        self,
        session: Session,
        targets: Sequence[Operation],
        fetches: Sequence[Tensor],
        feeds: List[Tuple[Tensor, Array]],
        execute: Execute,
        joined: Sequence[Tensor] = (),
    ) -> List[Array]:
        """Returns the values of ``fetches``. ``joined`` are tensors that are fed with other tensors."""
        values = {tensor.name: value for tensor, value in feeds}
        with self._own_work():
            plan = plans.plan(session.graph, targets, fetches, [*(tensor for tensor, _ in feeds), *joined])
            if plan.saves:
                self._remote.check(*(np.asarray(value).item() for value in values.values() if not np.ndim(value)))
        self._queues.wait_for_room(session, plan.fills, plan.closes)
        with contextlib.ExitStack() as stack:
            outputs, error = self._judged(plan, stack), None
            wanted, more = [*fetches, *plan.batch], []
            if outputs:
                with self._own_work():
                    self._judge.before(session, plan, outputs)
                    more = self._judge.settled_reads(session, outputs)
                values.update((read.name, value) for read, value in more)
                wanted += [*outputs.needed(), *(trace.tensors(plan.flow) if self._is_traced else [])]
            wanted = list({tensor.name: tensor for tensor in wanted if tensor.name not in values}.values())
            try:
                with self._queues.supplying(session, plan.takes, dict(values)):
                    values.update(zip([tensor.name for tensor in wanted], execute(wanted, more)))
            except tf.errors.OpError as raised:
                error = raised
            with self._own_work():
                self._judge.wrote(session, plan)
                if plan.outputs:
                    self._keep(session, plan, outputs, values, error)
        if error:
            raise error
        return [values[tensor.name] for tensor in fetches]

    @property
    def _is_traced(self) -> bool:
        return self._tape.runs == self._job.trace

    def _keep(
        self, session: Session, plan: Plan, outputs: Optional[Outputs], values: Values, error: Optional[Exception]
    ) -> None:
        tape = self._tape
        if plan.sources or plan.inputs:
            self.error = None if isinstance(error, (tf.errors.OutOfRangeError, tf.errors.CancelledError)) else error
        is_traced = outputs and not error and self._is_traced
        with tape.lock:
            tape.note_activity()
            if not error:
                self._keep_inputs(plan, values)
            if outputs and is_traced:
                tape.add("trace", trace.record(plan.flow, outputs, values))
        if outputs:
            self._judge.after(session, plan, outputs, values, error)
        elif plan.trains and not error and not self._job.port:
            tape.count_training_step()
        if is_traced:
            tape.stop("trace")

    def _keep_inputs(self, plan: Plan, values: Dict[str, Any]) -> None:
        for op, element in plan.elements(values):
            self._tape.read(str(plans.kind_of(op)), op, plan.trains, element)
        inputs = [(tensor, np.asarray(values[tensor.name])) for tensor in plan.inputs if tensor.name in values]
        if inputs:
            self._tape.fed(inputs, plan.trains)
        for what, ops in (("the source inside a cond or a loop", plan.unfetchable), ("the unseeded op", plan.unseeded)):
            self._tape.remarks.update((f"{what} at {self._tape.site_of(op).where}", None) for op in ops)
        if plan.has_other_summaries:
            self._tape.remarks["summaries other than scalars"] = None
