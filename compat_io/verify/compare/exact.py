"""The verdict on two recordings that should hold the same numbers: of two functions, or of two scripts."""

from typing import Any, Dict, Iterator, List, Optional

from compat_io.errors import CannotRun
from compat_io.verify.compare import summary, trace, version2
from compat_io.verify.compare.causes import length, own_seeds, shuffle
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.inputs import Comparison, one_of_each, with_tolerance
from compat_io.verify.compare.results import DEFAULT_RTOL
from compat_io.verify.compare.runs import Runs
from compat_io.verify.compare.tolerance import Tolerance
from compat_io.verify.compare.verdict import Verdict
from compat_io.verify.recording import Recording, Stream, counted

#: The causes that show neither a match nor a difference, with the reason that the verdict gives.
_DOUBTS = {
    "not-repeatable": "the script does not repeat itself, so the difference says nothing about the releases",
    "timeout": "the script was stopped before training had had its steps",
    "not-in-step": "the runs were not kept in step, so rounding may have grown into this difference",
    "nothing-judged": "the script computed no number that could be compared",
    "not-a-port": "one script runs eagerly and the other in a Session, and they were not recorded as a port",
    "not-handed": "the port was not given the old batches, so its results cannot be expected to agree",
    "own-draws": "the old script makes random draws that a port cannot be given",
}
_NOT_IN_STEP = Finding(
    "not-in-step", "each recording was made on its own", "record the old code anew, and the new with --against OLD.npz"
)
_NOT_A_PORT = Finding(
    "not-a-port",
    "a port is proved by its training, with a GradientTape or fit",
    "if it trains, record the old script with --for-port; if it only predicts, compare two functions that yield that",
)


def _alone(own: Recording, other: Recording) -> List[Stream]:
    return [stream for stream in own.inputs if stream.id not in {each.id for each in other.inputs}]


class Exact(Verdict):
    """A function is one input. A script has any number, paired by where the code made them, and also has runs."""

    def __init__(self, old: Recording, new: Recording, atol: Tolerance, rtol: Optional[float] = None) -> None:
        super().__init__(old, new)
        self.is_script, self.atol, self.rtol = bool(old.streams), atol, DEFAULT_RTOL if rtol is None else rtol
        if self.is_script != bool(new.streams):
            raise CannotRun(
                "one recording is of a script and the other of a function: compare them with --distribution"
            )
        self.inputs = [] if self.is_script else [Comparison(old, new, atol)]
        for one, other in ((one, other) for one in old.inputs for other in new.inputs if one.id == other.id):
            withheld = version2.withheld(one, old) | version2.withheld(other, new)
            self.inputs.append(Comparison(one, other, atol, withheld))
        atol.require_known()
        self.fields = [field for each in self.inputs for field in each.fields]
        self.steps = max((each.steps for each in self.inputs), default=0)
        is_early = 2 in (old.header["version"], new.header["version"])
        self.runs = (version2.EarlyResults if is_early else Runs)(old, new, self.rtol)
        leaders = [side.header.get("against") or side.header.get("id") for side in (old, new)]
        #: Whether each run started from the same variables on both sides.
        self.in_step = leaders[0] is not None and leaders[0] == leaders[1]
        #: The first line of the new code whose tensors differ, if that was looked for and found.
        self.place: Optional[str] = None
        self.findings = self._findings()

    def _input_findings(self) -> Iterator[Finding]:
        old, new = self.old, self.new
        if self.is_script:
            if old.header["seed"] != new.header["seed"]:
                yield Finding("seed", "they were recorded with different seeds", "use one --seed, or --distribution")
            for side, streams in (("old", _alone(old, new)), ("new", _alone(new, old))):
                for stream in streams[:1]:
                    fix = "if the code was rewritten, compare with --distribution"
                    yield Finding("source", f"only the {side} code reads {stream}", fix)
            yield from filter(None, [shuffle.explain(old, new)])
            yield from own_seeds.explain(old, new)
            if any(each.findings for each in self.inputs):
                yield from filter(None, [shuffle.early_order(old, new)])
            if self.inputs and all(not each.findings and each.is_empty for each in self.inputs):
                yield length.EMPTY
        yield from (finding for each in self.inputs for finding in each.findings)

    def run_findings(self) -> Iterator[Finding]:
        first = self.runs.first
        if first:
            yield summary.finding(self.runs, first, self.place)
        steps = [each.header.get("trained") for each in (self.old, self.new)]
        if steps[0] != steps[1]:
            yield Finding("length", "old trains for {} steps and new for {}".format(*steps), "check where each stops")
        if self.runs.shorter:
            side = "old" if self.runs.shorter is self.old else "new"
            yield Finding("length", f"the {side} code ends first, after {counted(self.runs.count, 'run')}", "check why")

    def _is_drift(self) -> bool:
        """Whether what differs may have come from rounding in earlier runs: later results, and feeds made from them."""
        only_feeds = all(each.old.header["kind"] == "feed" for each in self.inputs if each.findings)
        has_rounded = self.runs.first.trained if self.runs.first else any(e.largest for e in self.runs.results.values())
        return bool(only_feeds and has_rounded)

    def _findings(self) -> List[Finding]:
        found, later = list(self._input_findings()), list(self.run_findings())
        stops = [side.header.get("stopped") for side in (self.old, self.new)]
        shorter = self.runs.shorter.header["stopped"] if self.runs.shorter else None
        if "timeout" in stops or shorter in ("time", "disk", "trace"):  # where one was cut off proves nothing
            found, later = (
                [each for each in part if each.cause not in ("length", "source")] for part in (found, later)
            )
        #: "inputs" or "results", whichever differs. Other inputs give other results, which is then not worth saying.
        self._differs = "inputs" if found else "results" if later else None
        found = found or later
        is_mixed = self.is_script and self.old.header["mode"] != self.new.header["mode"]
        if is_mixed and not self.old.header.get("port") and any(each.cause in ("source", "length") for each in found):
            return [_NOT_A_PORT]
        if (
            found
            and self.is_script
            and not self.in_step
            and self._is_drift()
            and found[0].cause not in ("seed", "shuffle", "split")
        ):
            return [_NOT_IN_STEP, *found]
        if not found and "timeout" in stops:
            side, steps = ("old", "new")[stops.index("timeout")], counted(self.runs.trained, "training step")
            return [
                Finding("timeout", f"the timeout stopped {side} after {steps}", "if it would go on, raise --timeout")
            ]
        if not found and self.is_script and not summary.has_judged(self.runs, bool(self.inputs)):
            return [Finding("nothing-judged", "its results are all NaN, infinite or empty", "give it other data")]
        return with_tolerance(one_of_each(found), self.fields)

    @property
    def outcome(self) -> str:
        return "match" if not self.findings else "undecided" if self.findings[0].cause in _DOUBTS else "different"

    @property
    def differs(self) -> Optional[str]:
        return self._differs if self.outcome == "different" else None

    @property
    def run_to_trace(self) -> Optional[int]:
        first = self.runs.first if self.new.header["mode"] == "graph" else None
        return first.run if first and self.differs == "results" and first.what in ("results", "updates") else None

    def locate(self, old: Recording, new: Recording) -> None:
        """Takes a trace of each side's ``run_to_trace``."""
        self.place = self.runs.first and trace.first_line(old, new, self.runs.first.keys, self.rtol)
        self.findings = self._findings()

    def set_aside(self, repeat: "Exact") -> None:
        """``repeat`` compares the old code with itself. What differs there says nothing about the releases."""
        unsteady = {str(each.old) for each in repeat.inputs if each.findings and repeat.differs == "inputs"}
        steady = [each for each in self.inputs if each.findings and str(each.old) not in unsteady]
        if repeat.differs and not (steady and unsteady):
            which = ", ".join(sorted(unsteady)) or repeat.findings[0].evidence
            fix = "look for a clock, a thread of your own, or a loop over a set"
            self.findings = [Finding("not-repeatable", f"two runs of the old code differ: {which}", fix)]

    def _first_input(self) -> Any:
        return min((each.first for each in self.inputs if each.first), key=lambda at: (not at[1], at[0]), default=None)

    def _inputs_agree(self) -> str:
        if not self.inputs:
            return "the script reads no data"
        count, one = len({getattr(each.old, "id", ())[:2] for each in self.inputs}), self.steps == 1
        how = f"agree{'s' if one else ''} within --atol" if self.atol else ("is" if one else "are") + " identical"
        return f"{counted(self.steps, 'step')} of {counted(count, 'input')} {how}"

    def line(self) -> str:
        if self.outcome == "undecided":
            return f"No verdict: {_DOUBTS[self.findings[0].cause]}."
        if not self.is_script:
            return self.inputs[0].line()
        if self.outcome == "match":
            return f"Match: {self._inputs_agree()}. {summary.agreement(self.runs, self.old, self.new)}"
        if self.differs == "results":
            return f"No match: {self._inputs_agree()}, but {summary.difference(self.runs.first, self.place)}."
        if self.findings == [length.EMPTY]:
            return "No match: there is no value to compare."
        first = self._first_input()
        if not first and self.findings[0].cause == "split":
            return "No match: by its own seeds, the script holds out other examples."
        return "No match: the inputs differ" + (
            ", first at step {} in {}.".format(*first) if first and first[1] else "."
        )

    def left_out(self) -> List[str]:
        return [*self.old.header["not_covered"], *self.new.header["not_covered"], *summary.not_judged(self.runs)]

    def coverage(self) -> str:
        left = self.left_out()
        left += [
            f"{each.old.name_of(path)}, which format version 2 lacks" for each in self.inputs for path in each.left
        ]
        if self.new.header.get("own_seeds") and "own_seeds" not in self.old.header:
            left.append("the script's own seeds, which the old recording lacks")
        if self.old.header["mode"] == "eager" and not self.old.header.get("port"):
            left.append("tensors that only NumPy or another library reads")
        if not self.old.ended:
            left.append("later steps")
        elif not all(each.ended for each in self.old.inputs):
            left.append(f"inputs after step {self.steps}, except through their results")
        return f"Not covered: {'; '.join(dict.fromkeys(left)) or 'nothing that the script read or fetched'}."

    def details(self) -> List[str]:
        lines, indent = [], "    " if self.is_script else "  "
        for each in self.inputs:
            if self.is_script:
                lines.append(f"  {each.old}: {counted(each.steps, 'step')}, {each.steps_differing or 'none'} different")
            lines += [indent + line for line in each.details()]
        lines += [f"  {line}" for line in summary.details(self.runs) if self.differs != "inputs"]
        lines += [f"  {line}" for line in own_seeds.remarks(self.old, self.new)]
        lines += [f"[{each.cause}] {each}" for each in self.findings]
        return [*lines, self.coverage()] if self.is_script else lines

    def figures(self) -> Dict[str, Any]:
        step, field = self._first_input() or (None, None)
        causes = [finding.cause for finding in self.findings]
        fields = [each.as_json() for each in self.fields]
        found = {
            "match": self.outcome == "match",
            "causes": causes,
            "findings": [finding._asdict() for finding in self.findings],
            "first_step": step,
            "first_field": field,
            "steps_compared": self.steps,
            "steps_differing": max((each.steps_differing for each in self.inputs), default=0),
            "atol": self.atol.bare,
            "excused": {name: size for each in self.inputs for name, size in each.excused.items()},
            "fields": [{**each, "causes": [cause for cause in each["causes"] if cause in causes]} for each in fields],
        }
        if self.is_script:
            inputs = [
                {
                    "input": str(each.old),
                    "where": each.old.header["where"],
                    "match": not each.findings,
                    "steps": each.steps,
                }
                for each in self.inputs
            ]
            found.update(summary.figures(self.runs), inputs=inputs, differs=self.differs, coverage=self.coverage())
            found.update(
                first_line=self.place, in_step=self.in_step, other_draws=own_seeds.differing(self.old, self.new)
            )
        return found
