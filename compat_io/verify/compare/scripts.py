"""Comparing the recordings of two runs of a script: what the model was given, and what it computed."""

from typing import Any, Dict, Iterator, List, Optional, Set, Tuple

from compat_io.verify.compare.causes import length, shuffle
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.comparison import Comparison, one_of_each, with_tolerance
from compat_io.verify.compare.results import DEFAULT_RTOL, JUDGED_UPDATES, Curves, rounded_up
from compat_io.verify.recording import Recording, Stream, StreamId, counted

_PINNED = (
    "the seeds of TensorFlow's ops, of Python and of NumPy, and the timing of tf.data, queue runners and timed hooks"
)
#: How far the lengths of two updates may differ. A gradient is less steady than a loss.
_UPDATE_RTOL = 0.02


def _pairs(olds: List[Stream], news: List[Stream]) -> List[Tuple[Stream, Stream]]:
    return [(old, new) for old in olds for new in news if old.id == new.id]


def _alone(streams: List[Stream], others: List[Stream]) -> List[Stream]:
    return [stream for stream in streams if stream.id not in {other.id for other in others}]


class ScriptComparison:
    """The outcome of comparing two script recordings. Sources and results are paired by where the code made them."""

    def __init__(self, old: Recording, new: Recording, atol: float = 0.0, rtol: Optional[float] = None) -> None:
        self.old, self.new, self.atol = old, new, atol
        self.rtol = DEFAULT_RTOL if rtol is None else rtol
        self.inputs = [Comparison(*pair, atol, pair[0].name_of) for pair in _pairs(old.inputs, new.inputs)]
        self.results = [Curves(*pair, self.rtol) for pair in _pairs(old.results, new.results)]
        self.fields = [field for each in self.inputs for field in each.fields]
        self._updates = JUDGED_UPDATES
        #: By side, what came out otherwise when that side was run again.
        self._unsteady: Dict[str, Set[StreamId]] = {}

    def differing(self) -> Set[StreamId]:
        """The inputs that differ or, if none does, the results."""
        inputs = [each.old for each in self.inputs if not each.match]
        inputs += [*_alone(self.old.inputs, self.new.inputs), *_alone(self.new.inputs, self.old.inputs)]
        return {stream.id for stream in inputs or [each.stream for each in self.results if not each.agree]}

    def set_aside(self, side: str, repeat: "ScriptComparison") -> None:
        """``repeat`` compares a side with itself. What differs there says nothing about the releases."""
        if repeat.differing():
            self._unsteady[side] = repeat.differing()

    @property
    def _updates_agreed(self) -> int:
        """How many updates had been made when a result first differed."""
        return min((each.updates_within(self.rtol) for each in self.results), default=JUDGED_UPDATES)

    @property
    def may_be_rounding(self) -> bool:
        """Whether only results differ, and only after updates that moved the weights equally far on both sides."""
        olds, news = (side.header.get("updates", [])[: self._updates_agreed] for side in (self.old, self.new))
        alike = all(0 <= old * (1 - _UPDATE_RTOL) <= new <= old * (1 + _UPDATE_RTOL) for old, new in zip(olds, news))
        return self.differs == "results" and 0 < len(olds) == len(news) and alike

    def allow_for_rounding(self, control: "ScriptComparison") -> None:
        """``control`` compares the old side with itself, its weights one rounding step away.

        Results are not judged from the update at which that alone moves one by a tenth of the tolerance. Those from
        before the first update always are.
        """
        if all(each.match for each in control.inputs):
            steady = [each.updates_within(self.rtol / 10) for each in control.results]
            self._updates = max(1, min(steady, default=JUDGED_UPDATES))
            pairs = _pairs(self.old.results, self.new.results)
            self.results = [Curves(*pair, self.rtol, self._updates) for pair in pairs]

    @property
    def is_explained(self) -> bool:
        """Whether all that differs does so between two runs of one side too."""
        unsteady = {each for found in self._unsteady.values() for each in found}
        wandering_inputs = any(kind != "result" for kind, _, _ in unsteady)
        return bool(unsteady) and all(
            each in unsteady or (each[0] == "result" and wandering_inputs) for each in self.differing()
        )

    def _input_findings(self) -> Iterator[Finding]:
        if self.old.header["seed"] != self.new.header["seed"]:
            yield Finding("seed", "the sides were recorded with different seeds", "use one --seed, or --distribution")
        for side, own, other in (("old", self.old, self.new), ("new", self.new, self.old)):
            for stream in _alone(own.inputs, other.inputs)[:1]:
                fix = "if the code was rewritten, compare with --distribution"
                yield Finding("source", f"only the {side} side reads {stream}", fix)
        yield from filter(None, [shuffle.explain(self.old, self.new)])
        if not all(each.match for each in self.inputs):
            yield from filter(None, [shuffle.early_order(self.old, self.new)])
        unsteady = {each for found in self._unsteady.values() for each in found}
        yield from (finding for each in self.inputs if each.old.id not in unsteady for finding in each.findings)
        if self.inputs and all(each.match and each.is_empty for each in self.inputs):
            yield length.EMPTY
        steps = [each.header["trained"] for each in (self.old, self.new)]
        if steps[0] != steps[1]:
            yield Finding("length", "old trains for {} steps and new for {}".format(*steps), "check where each stops")

    @property
    def findings(self) -> List[Finding]:
        found = [] if self.is_explained else list(self._input_findings())
        if not found and not self.is_explained and self.differing():
            fix = "look at the steps after the batch, the model, the initialisers and any checkpoint that is restored"
            if self._updates_agreed:
                fix = "look at the optimiser and its rate; `verify` also tests whether rounding alone does that"
            found.append(Finding("results", "the model was given the same and computed otherwise", fix))
        for side, unsteady in self._unsteady.items():
            streams = (self.old if side == "old" else self.new).streams
            which = ", ".join(str(stream) for stream in streams if stream.id in unsteady) or "what it reads"
            fix = "look for a clock, a thread of your own, a file that it rewrites, or a loop over a set"
            found.append(Finding("not-repeatable", f"two runs of the {side} side differ in {which}", fix))
        for side, each in (("old", self.old), ("new", self.new)):
            if each.header["stopped"] == "timeout":
                evidence = f"the timeout stopped {side} after {counted(each.header['trained'], 'training step')}"
                found.append(Finding("timeout", evidence, "if it would have gone on to train, raise --timeout"))
        return with_tolerance(one_of_each(found), self.fields)

    @property
    def match(self) -> bool:
        return not self.findings

    @property
    def has_verdict(self) -> bool:
        """False where neither a match nor a difference has been shown."""
        causes = {finding.cause for finding in self.findings}
        cut_short = {"timeout", "length", "source"} if "timeout" in causes else set()
        return not causes or bool(causes - {"not-repeatable", *cut_short})

    @property
    def differs(self) -> Optional[str]:
        if self.match or not self.has_verdict:
            return None
        return "results" if self.findings[0].cause == "results" else "inputs"

    @property
    def steps(self) -> int:
        return max((each.steps for each in self.inputs), default=0)

    def _inputs_agree(self) -> str:
        count = len({each.old.id[:2] for each in self.inputs})
        one = self.steps == 1
        how = f"agree{'s' * one} within {self.atol:g}" if self.atol else ("is" if one else "are") + " identical"
        return f"{counted(self.steps, 'step')} of {counted(count, 'input')} {how}"

    def _results_agree(self) -> str:
        judged = [each for each in self.results if each.judged]
        if not judged:
            return "No loss or other result could be judged."
        losses = sum(each.stream.header["role"] == "loss" for each in judged)
        subject = "The loss" if losses == 1 else f"The {losses} losses" if losses else ""
        others = counted(len(judged) - losses, "other result" if losses else "result")
        subject = " and ".join(filter(None, [subject, others * (len(judged) > losses)]))
        gap, verb = max(each.largest for each in judged), "agree" + "s" * (len(judged) == 1)
        how = f"within {rounded_up(gap)}" if gap else "exactly"
        until = f" before update {self._updates}, after which rounding alone parts the runs"
        return f"{subject} {verb} {how}{until * (self._updates < JUDGED_UPDATES)}."

    def verdict(self) -> str:
        if self.match:
            idle = "" if self.old.header["trained"] else " The script did not train."
            return f"Match: {self._inputs_agree()}, shuffling and augmentation included. {self._results_agree()}{idle}"
        if not self.has_verdict:
            if self._unsteady:
                return (
                    "No verdict: the script does not repeat itself, so the difference says nothing about the releases."
                )
            return "No verdict: the script was stopped before training had had its steps."
        if self.differs == "results":
            return f"No match: {self._inputs_agree()}, but the results differ by more than {self.rtol:g} of their size."
        if self.findings == [length.EMPTY]:
            return "No match: there is no value to compare."
        first = min((each.first for each in self.inputs if each.first and each.first[1]), default=None)
        return "No match: the inputs differ" + (", first at step {} in {}.".format(*first) if first else ".")

    def coverage(self) -> str:
        lone = [*_alone(self.old.results, self.new.results), *_alone(self.new.results, self.old.results)]
        left = [*self.old.header["not_covered"], *self.new.header["not_covered"]]
        left += [f"{stream}, which only one side has" for stream in lone]
        left += ["later steps"] * (not self.old.ended or any(not each.ended for each in self.old.inputs))
        later = f"results after update {self._updates}, which are shown and not judged"
        left += ["the optimiser, but for the length of its first update"] * (self._updates == 1)
        left += [later] * any(each.judged < len(each.gaps) for each in self.results)
        return f"Pinned: {_PINNED}. Not covered: {'; '.join(dict.fromkeys(left)) or 'nothing that the script read'}."

    def details(self) -> List[str]:
        lines = []
        for each in self.inputs:
            lines.append(f"{each.old}: {counted(each.steps, 'step')}, {each.steps_differing or 'none'} different")
            lines += [f"  {field.name}: {field.figures()}" for field in each.fields[:10]]
            lines += [f"  {name}: within --atol, largest difference {size:.6g}" for name, size in each.excused.items()]
        return lines + [f"{each.stream}: {each.figures()}" for each in self.results if self.differs != "inputs"]

    def __str__(self) -> str:
        lines = [f"old: {self.old}", f"new: {self.new}", self.verdict(), *("  " + line for line in self.details())]
        return "\n".join([*lines, *(f"[{each.cause}] {each}" for each in self.findings), self.coverage()])

    def as_json(self) -> Dict[str, Any]:
        parts = [each.as_json() for each in self.inputs]
        step, field = min(
            (each.first for each in self.inputs if each.first), key=lambda at: at[0], default=(None, None)
        )
        return {
            "match": self.match,
            "differs": self.differs,
            "causes": [finding.cause for finding in self.findings],
            "findings": [finding._asdict() for finding in self.findings],
            "first_step": step,
            "first_field": field,
            "steps_compared": self.steps,
            "steps_differing": max((each.steps_differing for each in self.inputs), default=0),
            "atol": self.atol,
            "excused": {name: size for each in self.inputs for name, size in each.excused.items()},
            "rtol": self.rtol,
            "updates_judged": self._updates,
            "fields": [field for part in parts for field in part["fields"]],
            "inputs": [
                {"input": str(each.old), "where": each.old.header["where"], "match": each.match, "steps": each.steps}
                for each in self.inputs
            ],
            "results": [each.as_json() for each in self.results],
            "coverage": self.coverage(),
            "old": self.old.header,
            "new": self.new.header,
        }
