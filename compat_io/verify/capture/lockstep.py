"""Records what each run of the model computed and what it did to the variables, and keeps the new side in step.

The old side also records every new value of a variable. The new side records only what it did itself. Then it takes
the old side's variables, and hands the script the old side's results. So each run starts from the same numbers on both
sides: rounding cannot add up, and what the script computes from the results comes out identical.

All of it is NumPy. ``session_runs`` brings it the runs of a Session, and ``steps`` those of eager code.
"""

import itertools
import json
from typing import Any, Dict, Iterable, Iterator, List, NamedTuple, Optional

import numpy as np

from compat_io._types import Array
from compat_io.verify import sketches
from compat_io.verify.capture.tape import Tape
from compat_io.verify.fields import Field, Step
from compat_io.verify.pairing import About, paired
from compat_io.verify.recording import Recording

#: By the name of a tensor or a variable, its value.
Values = Dict[str, Array]


class Leader:
    """The old side's recording, read one run ahead."""

    def __init__(self, recording: Recording) -> None:
        self.header = recording.header
        self._runs, self._state = recording.steps_of("runs"), recording.steps_of("state")
        self.next: Optional[Step] = next(self._runs, None)

    def advance(self) -> None:
        self.next = next(self._runs, None)

    @property
    def plan(self) -> int:
        """The position of the next run's description."""
        return int(self.next["plan",].values) if self.next else -1

    @property
    def about(self) -> About:
        """The next run's description. It is empty after the last."""
        return self.header["plans"][self.plan] if self.next else {}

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


def _change(value: Array, last: Optional[Array]) -> Dict[str, Array]:
    last = last if last is not None and last.shape == value.shape else None
    row = sketches.flat(value).astype(np.float64, copy=False) if value.dtype.itemsize < 4 else sketches.flat(value)
    with np.errstate(all="ignore"):
        size = np.sqrt(np.dot(row, row)) if value.dtype.kind in "fc" else 0
    return {"change": sketches.sketch(value, last), "size": np.array([size, value.size], np.float64)}


def changed(now: Values, last: Values) -> List[str]:
    return [name for name, value in now.items() if name not in last or not np.array_equal(value, last[name])]


def _updates(now: Values, last: Values, gradients: Values) -> Iterator[Any]:
    seen: Dict[int, Dict[str, Array]] = {}  # an optimiser's variables share the gradient of their weight
    for name, value in now.items():
        entry, gradient = _change(value, last.get(name)), gradients.get(name)
        if gradient is not None and name in last and last[name].shape == value.shape:
            if id(gradient) not in seen:
                places = sketches.picks(gradient)
                slopes = sketches.flat(gradient)[places]
                seen[id(gradient)] = {"gradient": sketches.sketch(gradient), "places": places, "slopes": slopes}
            entry.update(seen[id(gradient)])
            entry["picked"] = np.stack([sketches.flat(each)[entry["places"]] for each in (last[name], value)])
        yield name, entry


class Lockstep:
    """A run is ``before``, ``after`` and ``keep``. The first two return the values to put into the variables."""

    def __init__(self, tape: Tape, leader: Optional[Leader]) -> None:
        self._tape, self.leader = tape, leader
        self._keeps_state = leader is None
        self._described: Dict[str, int] = {}
        self._pairs: Dict[Any, List[Dict[str, str]]] = {}
        #: The run that is under way, and its variables' values when they were last recorded.
        self._partner: Optional[_Partner] = None
        self._record: Dict[str, Any] = {}
        self._last: Values = {}

    def number(self, about: About) -> int:
        """The position of a kind of run among the tape's descriptions. Rebuilt graphs share one."""
        number = self._described.setdefault(json.dumps(about), len(self._described))
        if len(self._described) > len(self._tape.plans):
            self._tape.plans.append(about)
        return number

    def _find_partner(self, number: int) -> Optional[_Partner]:
        """If the old side did something else at this point, the rest of the script runs on its own."""
        record = self.leader.next if self.leader else None
        if self.leader is None or record is None:
            return None
        theirs = self.leader.plan
        old, new = self.leader.about, self._tape.plans[number]
        if old["does"] != new["does"]:
            self.leader = None
            return None
        if (theirs, number) not in self._pairs:
            self._pairs[theirs, number] = [paired(old[part], new[part]) for part in ("results", "variables")]
        return _Partner(record, *self._pairs[theirs, number])

    def _settle(self, now: Values, phase: str) -> Values:
        """On the old side, records the values that have changed. On the new, gives the old side's."""
        last, wanted = self._last, {}
        stored = changed(now, last) if self._keeps_state else []
        for name in stored:
            self._tape.add("state", {name: now[name]})
        self._record["stored"][phase] = len(stored)
        if self._partner and self.leader:
            theirs = self.leader.values(int(self._partner.record["stored", phase].values))
            for name, other in self._partner.variables.items():
                value, own = theirs.get(other, last.get(name)), now.get(name, last.get(name))
                if value is not None and own is not None and value is not own:
                    wanted[name] = np.asarray(value, own.dtype)
        last.update({**now, **wanted})
        return wanted

    def before(self, number: int, last: Values, now: Values, written: Iterable[str]) -> Values:
        """Starts a run. ``now`` has the variables that may have changed since ``last``, which is kept up to date."""
        self._partner, self._last = self._find_partner(number), last
        new = changed(now, last)
        if not self._partner:
            known = {**last, **now}
            size = sum(known[name].nbytes for name in [*new, *written] if name in known)
            self._tape.make_room(size, self._tape.plans[number]["trains"])
        entries = {name: _change(now[name], last.get(name)) for name in new}
        self._record = {"plan": number, "stored": {}, "before": entries}
        return self._settle(now, "before")

    def after(self, now: Values, gradients: Values, **found: Any) -> Values:
        """Ends a run. ``found`` is its ``result`` and ``choice``, or what it ``raised``."""
        self._record.update(found)
        if "raised" not in found:  # which of the writes came before an error is a matter of timing
            self._record["update"] = dict(_updates(now, self._last, gradients))
        return self._settle(now, "after")

    def old_result(self, key: str) -> Optional[Field]:
        """What the old side got for a result of the run that has just ended."""
        return self._partner.record.get(("result", self._partner.results.get(key, ""))) if self._partner else None

    def keep(self) -> None:
        """Writes the run. Stops the script if it has trained enough, or has come to where the old side was stopped."""
        tape, leader = self._tape, self.leader
        with tape.lock:
            tape.add("runs", self._record)
            tape.runs += 1
            if tape.plans[self._record["plan"]]["trains"] and "raised" not in self._record:
                tape.count_training_step()
            if leader and self._partner:
                leader.advance()
            if leader and leader.next:
                tape.note_progress()
            elif leader and (leader.header["stopped"] != "end" or leader.header.get("port")):
                tape.stop(leader.header["stopped"])
