"""What is judged of the runs of a Session: each by itself, or for a port, each that trains with all that follows it."""

import weakref
from typing import Dict, List, MutableMapping, Optional, Set, Tuple

import numpy as np

from compat_io._types import Array, Operation, Session, Tensor
from compat_io.verify import sketches
from compat_io.verify.capture.lockstep import Lockstep, Values
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.capture.plans import Plan
from compat_io.verify.capture.steps import Steps
from compat_io.verify.capture.tape import Tape
from compat_io.verify.capture.variables import Variables
from compat_io.verify.fields import flatten
from compat_io.verify.graphs import Gradient, root
from compat_io.verify.pairing import About
from compat_io.verify.pin.queues import Run


def _dense(parts: List[Gradient], values: Values, like: Array) -> Array:
    arrays = [(values[each.values.name], None if each.indices is None else values[each.indices.name]) for each in parts]
    return sketches.total(arrays, like.shape)


def _gradients(outputs: Outputs, values: Values, last: Values) -> Values:
    """By the name of a variable. Those that follow one gradient share one array."""
    sums = {id(parts): (parts, last[op.name]) for op, parts in outputs.gradients.items() if op.name in last}
    dense = {key: _dense(parts, values, like) for key, (parts, like) in sums.items()}
    return {op.name: dense[id(parts)] for op, parts in outputs.gradients.items() if id(parts) in dense}


def _squashed(value: Array) -> Array:
    """The sketch of a choice's input or output. A mask of -1e9 must not drown the scores beside it."""
    return sketches.sketch(np.arcsinh(value) if np.asarray(value).dtype.kind == "f" else value)


class EachRun:
    def __init__(self, tape: Tape, run: Run, lockstep: Lockstep) -> None:
        self._tape, self._run, self._lockstep = tape, run, lockstep
        self._sessions: MutableMapping[Session, Variables] = weakref.WeakKeyDictionary()
        self._numbers: Dict[Plan, int] = {}

    def variables(self, session: Session) -> Variables:
        if session not in self._sessions:
            self._sessions[session] = Variables(self._run)
        return self._sessions[session]

    def judges(self, plan: Plan) -> bool:
        return True

    def before(self, session: Session, plan: Plan, outputs: Outputs) -> None:
        """Starts a run that is judged, and brings the ``last`` values of its variables up to date."""
        if plan not in self._numbers:
            about: About = {"does": str(plan), "trains": plan.trains, "where": self._tape.sites.here().where}
            self._numbers[plan] = self._lockstep.number({**about, **outputs.describe(self._tape.site_of)})
        variables, written = self.variables(session), [op.name for op in outputs.written]
        now = variables.read(session, outputs.variables)
        variables.write(session, self._lockstep.before(self._numbers[plan], variables.last, now, written))

    def settled_reads(self, session: Session, outputs: Outputs) -> List[Tuple[Tensor, Array]]:
        """The feeds that settle a run's races."""
        last = self.variables(session).last
        return [(read, last[op.name]) for read, op in outputs.races if op.name in last]

    def wrote(self, session: Session, plan: Plan) -> None:
        """Ends any run, judged or not."""
        self.variables(session).stale.update(plan.flow.writes)

    def after(self, session: Session, plan: Plan, outputs: Outputs, values: Values, error: Optional[Exception]) -> None:
        """Ends a run that is judged. On the new side, it puts the old side's results in ``values``."""
        variables, keys = self.variables(session), outputs.keys
        now = variables.read(session, outputs.written)
        if error:
            wanted = self._lockstep.after(now, {}, raised=type(error).__name__)
        else:
            results = {keys[each.name]: values[each.name] for each in outputs.results}
            ends = {op: [_squashed(values[each.name]) for each in outputs.ends_of(op)] for op in outputs.choices}
            choices = {keys[op.name]: each for op, each in ends.items()}
            wanted = self._lockstep.after(now, _gradients(outputs, values, now), result=results, choice=choices)
        variables.write(session, wanted)
        self._hand_over(outputs, values)
        self._lockstep.keep()

    def _hand_over(self, outputs: Outputs, values: Values) -> None:
        for tensor in outputs.results:
            field = self._lockstep.old_result(outputs.keys[tensor.name])
            if field and tensor.name in values and field.dtype == flatten([values[tensor.name]])[0,].dtype:
                array = self._tape.local(field).values.astype(tensor.dtype.as_numpy_dtype)
                # Only a choice, such as which boxes to keep, can rightly give another shape.
                if array.shape == np.shape(values[tensor.name]) or outputs.choices:
                    values[tensor.name] = array[()]


class ForPort(EachRun):
    """The old side of a port, which has no runs to compare. Only training is judged, in the terms of ``Steps``."""

    def __init__(self, tape: Tape, run: Run, lockstep: Lockstep, steps: Steps) -> None:
        super().__init__(tape, run, lockstep)
        self._steps = steps
        #: For each session, the variables that its training has used, without the optimiser's.
        self._used: MutableMapping[Session, Dict[str, Operation]] = weakref.WeakKeyDictionary()
        self._abouts: Dict[Plan, About] = {}
        #: The moving averages that one run updates twice, as a GAN's are for the real pictures and the made ones.
        self._raced: Set[str] = set()

    def judges(self, plan: Plan) -> bool:
        return plan.trains and self._steps.port is None

    def _refresh(self, session: Session, wanted: List[Operation]) -> Values:
        variables = self.variables(session)
        variables.last.update(variables.read(session, wanted))
        return {name: variables.last[name] for name in self._used[session] if name in variables.last}

    def before(self, session: Session, plan: Plan, outputs: Outputs) -> None:
        if plan not in self._abouts:
            self._abouts[plan] = outputs.describe(self._tape.site_of)["variables"]
            draws = (f"the {op.type} at {self._tape.site_of(op).where}" for op in plan.draws)
            self._tape.port["unshared"].extend(draws)
        used = self._used.setdefault(session, {})
        for op in outputs.variables:
            about = self._abouts[plan][op.name]
            if about["trainable"] or not about["from_gradient"]:
                used[op.name] = op
                if not about["trainable"] and len(plan.flow.writes.get(op, ())) > 1:
                    self._raced.add(op.name)
                facts = {key: about[key] for key in ("where", "trainable", "deep")}
                self._steps.describe(op.name, **facts, raced=op.name in self._raced)
        self._steps.close()
        self._steps.saw(self._refresh(session, [*outputs.variables, *used.values()]))

    def settled_reads(self, session: Session, outputs: Outputs) -> List[Tuple[Tensor, Array]]:
        """A port's second update of an average starts from its first, as the old script's usually did."""
        return [each for each in super().settled_reads(session, outputs) if root(each[0]).name not in self._raced]

    def wrote(self, session: Session, plan: Plan) -> None:
        """The session may be closed by the time that the step ends, so the variables are read now."""
        super().wrote(session, plan)
        if session in self._used and plan.flow.writes:
            self._steps.saw(self._refresh(session, list(self._used[session].values())))
            for op in plan.flow.writes if not plan.trains else ():
                self._tape.port["changed_between"].setdefault(op.name, self._tape.sites.here().where)

    def after(self, session: Session, plan: Plan, outputs: Outputs, values: Values, error: Optional[Exception]) -> None:
        if error:
            return
        for op, element in plan.elements(values):
            self._steps.read(self._tape.site_of(op).where, element)
        for tensor in (each for each in plan.inputs if each.name in values):
            self._steps.read(self._tape.site_of(tensor.op).where, {tensor.op.name: np.asarray(values[tensor.name])})
        losses = [(self._tape.site_of(each.op).where, values[each.name]) for each in outputs.losses]
        gradients = _gradients(outputs, values, self.variables(session).last)
        self._steps.gradients(self._tape.sites.here().where, losses, gradients)
