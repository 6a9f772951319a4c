"""Records what each run of the model computed and what it did to the variables, and keeps the new side in step.

The old side also records every new value of a variable. The new side records only what it did itself. Then it takes
the old side's variables, and hands the script the old side's results. So each run starts from the same numbers on both
sides: rounding cannot add up, and what the script computes from the results comes out identical.
"""

import itertools
import json
import weakref
from typing import Any, Dict, Iterator, List, MutableMapping, NamedTuple, Optional

import numpy as np

from compat_io._types import Array, Operation, Session
from compat_io.verify import sketches
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.capture.plans import Plan
from compat_io.verify.capture.tape import Tape
from compat_io.verify.capture.variables import Variables
from compat_io.verify.fields import Step, flatten
from compat_io.verify.graphs import Gradient
from compat_io.verify.pairing import About, paired
from compat_io.verify.pin.queues import Run
from compat_io.verify.recording import Recording

#: By the name of a tensor, its value in one run.
Values = Dict[str, Array]


class Leader:
    """The old side's recording, read one run ahead."""

    def __init__(self, recording: Recording) -> None:
        self.header = recording.header
        self._runs, self._state = recording.steps_of("runs"), recording.steps_of("state")
        self.next: Optional[Step] = next(self._runs, None)

    def advance(self) -> None:
        self.next = next(self._runs, None)

    def values(self, count: int) -> Values:
        """The next ``count`` values of variables."""
        return {
            str(path[0]): field.values for step in itertools.islice(self._state, count) for path, field in step.items()
        }


class _Partner(NamedTuple):
    """The old side's record of the run that is under way, and its keys for this side's results and variables."""

    record: Step
    results: Dict[str, str]
    variables: Dict[str, str]


def _dense(gradients: List[Gradient], values: Values, like: Array) -> Array:
    if len(gradients) == 1 and gradients[0].indices is None:
        return values[gradients[0].values.name]
    total = np.zeros(like.shape, like.dtype)
    for each in gradients:
        if each.indices is None:
            total += values[each.values.name]
        else:
            np.add.at(total, values[each.indices.name], values[each.values.name])
    return total


def _change(value: Array, last: Optional[Array]) -> Dict[str, Array]:
    last = last if last is not None and last.shape == value.shape else None
    row = sketches.flat(value).astype(np.float64, copy=False) if value.dtype.itemsize < 4 else sketches.flat(value)
    with np.errstate(all="ignore"):
        size = np.sqrt(np.dot(row, row)) if value.dtype.kind in "fc" else 0
    return {"change": sketches.sketch(value, last), "size": np.array([size, value.size], np.float64)}


def _squashed(value: Array) -> Array:
    """The sketch of a choice's input or output. A mask of -1e9 must not drown the scores beside it."""
    return sketches.sketch(np.arcsinh(value) if np.asarray(value).dtype.kind == "f" else value)


class Lockstep:
    def __init__(self, tape: Tape, run: Run, leader: Optional[Leader]) -> None:
        self._tape, self._run, self.leader = tape, run, leader
        self._keeps_state = leader is None
        self._sessions: MutableMapping[Session, Variables] = weakref.WeakKeyDictionary()
        #: For each plan, its position among the tape's descriptions. Rebuilt graphs share a description.
        self._numbers: Dict[Plan, int] = {}
        self._described: Dict[str, int] = {}
        self._pairs: Dict[Any, List[Dict[str, str]]] = {}
        #: The run that is under way.
        self._partner: Optional[_Partner] = None
        self._record: Dict[str, Any] = {}
        self._touched: List[Operation] = []

    def variables(self, session: Session) -> Variables:
        if session not in self._sessions:
            self._sessions[session] = Variables(self._run)
        return self._sessions[session]

    def _number(self, plan: Plan, outputs: Outputs) -> int:
        if plan not in self._numbers:
            about: About = {"does": str(plan), "trains": plan.trains, "where": self._tape.sites.here().where}
            about.update(outputs.describe(self._tape.site_of))
            self._numbers[plan] = self._described.setdefault(json.dumps(about), len(self._described))
            if len(self._described) > len(self._tape.plans):
                self._tape.plans.append(about)
        return self._numbers[plan]

    def _find_partner(self, number: int) -> Optional[_Partner]:
        """If the old side did something else at this point, the rest of the script runs on its own."""
        record = self.leader.next if self.leader else None
        if self.leader is None or record is None:
            return None
        theirs = int(record["plan",].values)
        old, new = self.leader.header["plans"][theirs], self._tape.plans[number]
        if old["does"] != new["does"]:
            self.leader = None
            return None
        if (theirs, number) not in self._pairs:
            self._pairs[theirs, number] = [paired(old[part], new[part]) for part in ("results", "variables")]
        return _Partner(record, *self._pairs[theirs, number])

    def _settle(self, session: Session, now: Dict[Operation, Array], changed: List[Operation], phase: str) -> None:
        """On the old side, records the values that have changed. On the new, puts the old side's in their place."""
        variables = self.variables(session)
        if self._partner and self.leader:
            theirs = self.leader.values(int(self._partner.record["stored", phase].values))
            names, last = self._partner.variables, variables.last
            wanted = {op: theirs.get(names[op.name], last.get(op)) for op in self._touched if op.name in names}
            wanted = {op: value for op, value in wanted.items() if op in now or value is not last.get(op)}
            last.update(now)
            dtypes = {op: op.get_attr("dtype").as_numpy_dtype for op in wanted}
            variables.write(session, {op: np.asarray(v, dtypes[op]) for op, v in wanted.items() if v is not None})
        else:
            variables.last.update(now)
        stored = changed if self._keeps_state else []
        for op in stored:
            self._tape.add("state", {op.name: now[op]})
        self._record["stored"][phase] = len(stored)

    def _changed(self, session: Session, now: Dict[Operation, Array]) -> List[Operation]:
        last = self.variables(session).last
        return [op for op, value in now.items() if op not in last or not np.array_equal(value, last[op])]

    def before(self, session: Session, plan: Plan, outputs: Outputs) -> Values:
        """Starts a run. Returns the feeds that settle its races."""
        number, variables = self._number(plan, outputs), self.variables(session)
        self._partner, self._touched = self._find_partner(number), outputs.variables
        self._record = {"plan": number, "stored": {}}
        now = variables.read(session, outputs.variables)
        changed = self._changed(session, now)
        if not self._partner:
            known = {**variables.last, **now}
            self._tape.make_room(
                sum(known[op].nbytes for op in [*changed, *outputs.written] if op in known), plan.trains
            )
        self._record["before"] = {op.name: _change(now[op], variables.last.get(op)) for op in changed}
        self._settle(session, now, changed, "before")
        return {read.name: variables.last[op] for read, op in outputs.races if op in variables.last}

    def _updates(
        self, outputs: Outputs, now: Dict[Operation, Array], last: Dict[Operation, Array], values: Values
    ) -> Iterator[Any]:
        seen: Dict[int, Dict[str, Array]] = {}
        for op, value in now.items():
            entry, gradients = _change(value, last.get(op)), outputs.gradients.get(op)
            if gradients and op in last and last[op].shape == value.shape:
                if id(gradients) not in seen:
                    gradient = _dense(gradients, values, value)
                    places = sketches.picks(gradient)
                    slopes = sketches.flat(gradient)[places]
                    seen[id(gradients)] = {"gradient": sketches.sketch(gradient), "places": places, "slopes": slopes}
                entry.update(seen[id(gradients)])
                entry["picked"] = np.stack([sketches.flat(each)[entry["places"]] for each in (last[op], value)])
            yield op.name, entry

    def after(self, session: Session, outputs: Outputs, values: Values, error: Optional[Exception]) -> Dict[str, Any]:
        """Ends a run, and returns its record. On the new side, it puts the old side's results in ``values``."""
        variables, record = self.variables(session), self._record
        variables.stale.update(outputs.written)
        now = variables.read(session, outputs.written)
        if error:  # which of the writes came before the error is a matter of timing
            record["raised"] = type(error).__name__
        else:
            keys = outputs.keys
            record["result"] = {keys[each.name]: values[each.name] for each in outputs.results}
            record["choice"] = {
                keys[op.name]: [_squashed(values[each.name]) for each in outputs.ends_of(op)] for op in outputs.choices
            }
            record["update"] = dict(self._updates(outputs, now, variables.last, values))
        self._settle(session, now, self._changed(session, now) if self._keeps_state else [], "after")
        if self._partner and self.leader:
            self._hand_over(outputs, self._partner, values)
            self.leader.advance()
        return record

    def _hand_over(self, outputs: Outputs, partner: _Partner, values: Values) -> None:
        for tensor in outputs.results:
            field = partner.record.get(("result", partner.results.get(outputs.keys[tensor.name], "")))
            if field and tensor.name in values and field.dtype == flatten([values[tensor.name]])[0,].dtype:
                array = self._tape.local(field).values.astype(tensor.dtype.as_numpy_dtype)
                # Only a choice, such as which boxes to keep, can rightly give another shape.
                if array.shape == np.shape(values[tensor.name]) or outputs.choices:
                    values[tensor.name] = array[()]
