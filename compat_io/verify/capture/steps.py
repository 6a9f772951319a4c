"""Cuts a program that has no runs of its own into training steps, and records each as one run.

A step starts where the program starts to compute a loss, which in eager code is where it opens a ``GradientTape``. It
lasts until the next one starts. So all that the program does to its variables belongs to some step, however it does it.
"""

from typing import Dict, List, Optional, Tuple

import numpy as np

from compat_io._types import Array, Nest
from compat_io.verify.capture.lockstep import Lockstep, Values, changed
from compat_io.verify.capture.port import Port
from compat_io.verify.capture.tape import Tape
from compat_io.verify.pairing import About, form_of

#: Where a loss was made, and its value.
Loss = Tuple[str, Array]


class Steps:
    """``port`` is there on the new side of a port, whose variables are recorded under the old side's names."""

    def __init__(self, tape: Tape, lockstep: Lockstep, port: Optional[Port]) -> None:
        self._tape, self._lockstep, self.port = tape, lockstep, port
        self._abouts: Dict[str, About] = {}
        #: The variables as they were last recorded, as the step found them, and as they were last seen.
        self._last: Values = {}
        self._start: Values = {}
        self._now: Values = {}
        #: Each variable's latest gradient. An optimiser may apply it in a later step than the one that computed it.
        self._gradients: Values = {}
        self._fresh: Values = {}
        self._losses: List[Loss] = []
        self._batch: List[Nest] = []
        self._where = ""
        #: Whether gradients have been computed in this step.
        self.is_under_way = False

    @property
    def has_moved(self) -> bool:
        """Whether a weight has changed in this step."""
        return any(self._abouts[key]["trainable"] for key in changed(self._now, self._start))

    def describe(self, name: str, **facts: object) -> None:
        """Takes ``where`` a variable was made, whether it is ``trainable``, and what else a graph shows of it."""
        self._abouts[name] = facts

    def saw(self, now: Values) -> Values:
        """Takes the values of some variables, and changes none. A new one counts as there from the step's start."""
        self._now.update(now)
        self._start = {**now, **self._start}
        return {}

    def read(self, where: str, element: Nest) -> None:
        """Takes a part of the next training step's batch, to hand to a port."""
        self._batch.append({where: element})

    def gradients(self, where: str, losses: List[Loss], gradients: Values) -> None:
        if not self.is_under_way:
            self._where, self.is_under_way = where, True
            if self._tape.port and not self.port:
                self._tape.add("batch", [self._tape.trained, *self._batch])
            self._batch = []
        self._losses += losses
        for name, gradient in gradients.items():
            self._fresh[name] = self._fresh[name] + gradient if name in self._fresh else gradient
        self._tape.note_progress()

    def _old(self, part: str) -> Dict[str, About]:
        """The results or the variables of the old side's next step."""
        return self._lockstep.leader.about.get(part, {}) if self._lockstep.leader else {}

    def turn(self, now: Values) -> Values:
        """The next step may start here. Returns the values to put into the variables."""
        self.saw(now)
        # Where the old run had several losses, the port may take their gradients one by one before it applies any.
        lacks_losses = self.port is not None and len(self._losses) < len(self._old("results"))
        return {} if lacks_losses and not self.has_moved else self.close()

    def close(self, always: bool = False) -> Values:
        """Records the step, if it has trained or if ``always``."""
        if not self.is_under_way and not (always and self._now):
            return {}
        moved = set(changed(self._now, self._start))
        names = self.port.names(self._start, self._old("variables")) if self.port else {key: key for key in self._now}
        self._gradients.update(self._fresh)
        gradients = {key: each for key, each in self._gradients.items() if key in self._fresh or key in moved}
        # Sorted by size, the losses of two programs pair up whatever the order in which each computes them.
        losses = sorted(self._losses, key=lambda loss: float(loss[1])) if self._tape.port else self._losses
        results = {f"loss {number} of {len(losses)}": loss for number, loss in enumerate(losses, 1)}
        number = self._lockstep.number(self._about(names, results))

        def named(values: Values) -> Values:
            return {name: values[key] for key, name in names.items() if key in values}

        now = named({key: value for key, value in self._now.items() if key in moved or key in gradients})
        theirs = self._lockstep.before(number, self._last, named(self._start), now)
        found = {key: np.reshape(value, ()) for key, (_, value) in results.items()}
        theirs.update(self._lockstep.after(now, named(gradients), result=found))
        wanted = {key: theirs[name] for key, name in names.items() if name in theirs}
        self._now.update(wanted)
        self._start, self._fresh, self._losses, self.is_under_way = dict(self._now), {}, [], False
        self._lockstep.keep()
        return wanted

    def _about(self, names: Dict[str, str], results: Dict[str, Loss]) -> About:
        plain = {"choices": [], "deep": any(each.get("deep") for each in self._abouts.values()), "from_gradient": False}
        variables = {}
        for key, name in names.items():
            about = {**plain, **self._abouts[key], "form": form_of(self._start[key])}
            variables[name] = {**about, "from_gradient": about["trainable"], "clipped": True, "own_slots": True}
        return {
            "does": "trains" if self.is_under_way else "computes",
            "trains": self.is_under_way,
            "where": self._where,
            "choices": {},
            "results": {key: {**plain, "form": key, "role": "loss", "where": at} for key, (at, _) in results.items()},
            "variables": variables,
        }
