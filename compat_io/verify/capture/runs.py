"""Carries out one ``Session.run`` of a script, and records it."""

import contextlib
import threading
import time
from typing import Any, Callable, Dict, List, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import tf
from compat_io._types import Array, Operation, Session, Tensor
from compat_io.verify.capture import plans, trace
from compat_io.verify.capture.lockstep import Leader, Lockstep, Values
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.capture.plans import Plan
from compat_io.verify.capture.process import Process
from compat_io.verify.capture.remote import Remote
from compat_io.verify.capture.tape import Tape
from compat_io.verify.pin.queues import Queues, Run
from compat_io.verify.recording import Recording

#: Takes the tensors to fetch, and feeds to add to the script's own. It runs the script's targets too.
Execute = Callable[[List[Tensor], List[Tuple[Tensor, Array]]], List[Array]]


class Runs:
    def __init__(
        self, process: Process, tape: Tape, queues: Queues, remote: Remote, unseen: Run, old: Optional[Recording]
    ) -> None:
        self._job, self._own_work = process.job, process.leaving_on_error
        self._tape, self._queues, self._remote = tape, queues, remote
        self._lockstep = Lockstep(tape, unseen, Leader(old) if old else None)
        #: Held during a run that is judged. Such runs are compared in their order, so they must have one.
        self._turn = threading.Lock()
        #: The error that the last run to read data ended in, other than the end of the data.
        self.error: Optional[Exception] = None

    def _judged(self, plan: Plan, stack: contextlib.ExitStack) -> Optional[Outputs]:
        """What to judge of a run that starts now. A thread that only prepares data runs at no fixed time."""
        in_main = threading.current_thread() is threading.main_thread()
        if not in_main and (plan.outputs or plan.fills):
            self._tape.remarks["the timing of the script's own threads"] = None
        if not plan.outputs or self._job.inputs_only or not (in_main or plan.outputs.variables):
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
                    values.update(self._lockstep.before(session, plan, outputs))
                more = [(read, values[read.name]) for read, _ in outputs.races if read.name in values]
                wanted += [*outputs.needed(), *(trace.tensors(plan.flow) if self._is_traced else [])]
            wanted = list({tensor.name: tensor for tensor in wanted if tensor.name not in values}.values())
            try:
                with self._queues.supplying(session, plan.takes, dict(values)):
                    values.update(zip([tensor.name for tensor in wanted], execute(wanted, more)))
            except tf.errors.OpError as raised:
                error = raised
            self._lockstep.variables(session).stale.update(plan.flow.writes)
            if plan.outputs:
                with self._own_work():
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
        traced = trace.record(plan.flow, outputs, values) if outputs and not error and self._is_traced else None
        record = self._lockstep.after(session, outputs, values, error) if outputs else None
        with tape.lock:
            tape.activity = time.monotonic()
            if not error:
                self._keep_inputs(plan, values)
            if record:
                tape.add("runs", record)
                tape.runs += 1
            if traced:
                tape.add("trace", traced)
                tape.stop("trace")
            if plan.trains and not error and tape.count_training_step():
                tape.stop("steps")
            leader = self._lockstep.leader
            if record and leader and leader.next:
                tape.progress = tape.activity
            elif record and leader and leader.header["stopped"] != "end":
                tape.stop(leader.header["stopped"])

    def _keep_inputs(self, plan: Plan, values: Dict[str, Any]) -> None:
        from compat_io.runtime import values as nests

        for op, element in plan.sources:
            arrays = (values[tensor.name] for tensor in nests.components(element))
            self._tape.read(str(plans.kind_of(op)), op, plan.trains, nests.rebuild_numpy(element, arrays))
        inputs = [(tensor, np.asarray(values[tensor.name])) for tensor in plan.inputs if tensor.name in values]
        if inputs:
            self._tape.fed(inputs, plan.trains)
        for what, ops in (("the source inside a cond or a loop", plan.unfetchable), ("the unseeded op", plan.unseeded)):
            self._tape.remarks.update((f"{what} at {self._tape.site_of(op).where}", None) for op in ops)
        if plan.has_other_summaries:
            self._tape.remarks["summaries other than scalars"] = None
