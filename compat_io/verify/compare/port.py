"""The verdict on an eager port, which was handed the old script's batches and is judged by its training steps."""

from typing import Any, Dict, Iterator, List, Optional

from compat_io.errors import CannotRun
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.exact import Exact
from compat_io.verify.compare.tolerance import Tolerance
from compat_io.verify.recording import Recording, counted

_FIXES = {
    "results": "look at the model, its weights, `training=True`, the regularisers and the shapes that dropout draws in",
    "updates": "look at the optimiser, its rate and its restored state, and at the updates of batch norm",
    "variables": "start both from one checkpoint, or with the same initialisers",
}
_PIPELINE = (
    "The port's own pipeline was not judged. Check it with `verify OLD.py:FUNC NEW.py:FUNC`, or if it draws at random, "
    "add --distribution to this command."
)


class PortProof(Exact):
    def __init__(self, old: Recording, new: Recording, atol: Tolerance, rtol: Optional[float] = None) -> None:
        if not old.header.get("port") or new.header.get("against") != old.header["id"]:
            raise CannotRun("record the old script with --for-port, and then the port with --against that recording")
        self._port = new.header["port"]
        super().__init__(old, new, atol, rtol)

    def _input_findings(self) -> Iterator[Finding]:
        return iter(())

    def run_findings(self) -> Iterator[Finding]:
        first = self.runs.first
        # Equal losses show that the port had the same batch and the same draws.
        is_doubtful = first and (first.what == "results" or (first.what == "updates" and not self.runs.results))
        doubts = list(self._doubts(first.trained)) if first and is_doubtful else []
        fixes, between = dict(_FIXES), self.old.header["port"]["changed_between"]
        if first and all(key in between for key in first.keys):
            fixes["updates"] = f"the old script also changes these at {between[first.keys[0]]}, and so must the port"
        yield from doubts or (each._replace(fix=fixes.get(each.cause, each.fix)) for each in super().run_findings())

    def _doubts(self, step: int) -> Iterator[Finding]:
        """Why a port that is right might compute other numbers."""
        missed = self._port["missed"]
        reason = missed.get(str(step))
        if not self._port["handed"] and any(len(each) > 1 for each in self.old.steps_of("batch")):
            reason = next(iter(missed.values()), "it reads no batch from a tf.data dataset")
        if reason:
            yield Finding("not-handed", reason, "let the port's dataset give what the old model was fed or dequeued")
        for draw in self.old.header["port"]["unshared"][:1]:
            yield Finding("own-draws", f"{draw} draws otherwise in the port", "turn it off in both for the proof")

    def _inputs_agree(self) -> str:
        return "the port ran on the old script's batches" if self._port["handed"] else "the port ran on its own batches"

    def _unpaired(self) -> List[str]:
        """The old script's arrays that no variable of the port stands for. Counters are each optimiser's own."""
        old, new = (
            {name: each for plan in side.header["plans"] for name, each in plan["variables"].items()}
            for side in (self.old, self.new)
        )
        return [
            name for name, each in old.items() if name not in new and (each["trainable"] or "[]" not in each["form"])
        ]

    def left_out(self) -> List[str]:
        left, names = super().left_out(), self._unpaired()
        if names:
            left.append(
                f"the updates of {counted(len(names), 'variable')} with no partner in the port, such as {names[0]}"
            )
        raced = [each.name for each in self.runs.variables.values() if each.about.get("raced")]
        if raced:
            left.append(f"to better than a third, the averages that one run updates twice, such as {raced[0]}")
        return [*left, "what either script computes outside training", "whether the port draws anew at each step"]

    def details(self) -> List[str]:
        handed = self._port["handed"]
        lines = [f"  {new} was handed {old}" for new, old in handed.items()]
        lines += [
            f"  the port was not handed {each}"
            for key, each in self._port["offered"].items()
            if key not in handed.values()
        ]
        return [*lines, *super().details(), _PIPELINE]

    def figures(self) -> Dict[str, Any]:
        return {**super().figures(), "handed": self._port["handed"], "unpaired": self._unpaired()}
