"""The verdict on two recordings, as text and as JSON."""

import math
from typing import Dict, Iterator, List, NamedTuple, Optional

import numpy as np

from compat_io.verify.compare.causes import error, shuffle
from compat_io.verify.compare.distribution import pairing
from compat_io.verify.compare.distribution.inputs import Difference, FieldPair, InputPair
from compat_io.verify.compare.verdict import Verdict
from compat_io.verify.recording import Recording, counted

#: How many differences of a field the text gives.
_SHOWN = 4


class Found(NamedTuple):
    #: None where it is not about one field.
    field: Optional[str]
    difference: Difference

    def __str__(self) -> str:
        return (f"{self.field}: " if self.field else "") + self.difference.text


def _buffers(recording: Recording) -> List[int]:
    return [int(each["buffer"]) for each in recording.header["shuffles"]]


def _shuffles_less(*sides: List[int]) -> bool:
    """Whether new's shuffle buffers are smaller, in total or largest against largest. One may replace several.

    A negative size stands for a buffer that holds all the data.
    """
    old, new = (sorted((size if size >= 0 else math.inf for size in side), reverse=True) for side in sides)
    return sum(new) < sum(old) or any(mine < theirs for mine, theirs in zip(new, old))


class DistributionComparison(Verdict):
    """Whether two recordings could be two runs of one pipeline. It never says that they are the same."""

    def __init__(self, old: Recording, new: Recording) -> None:
        super().__init__(old, new)
        self._sides = {"old": pairing.inputs(old), "new": pairing.inputs(new)}
        with np.errstate(all="ignore"):  # NaN, infinity and empty examples are data here
            self.inputs = [InputPair(pair) for pair in pairing.pair(*self._sides.values())]
        self.fields = [field for each in self.inputs for field in each.fields]
        self.checks = sum(len(field.checks) for field in self.fields)
        for each in self.inputs:
            each.judge(self.checks)
        data = [each for each in self.inputs if not each.is_settings]
        #: The inputs that need enough steps. An evaluation is often read just once.
        self._main = [each for each in data if each.old.trains and each.new.trains] or data
        self.found = [Found(field.name, each) for field in self.fields for each in field.differences]
        self.found += [*self._missing_fields(), *self._smaller_buffer(), *self._error()]
        #: Why there is no verdict though nothing differs. Reasons that more steps would not remove come first.
        self._obstacles = [] if self.found else list(self._obstacles_found())
        self.doubts = [] if self.found else self._obstacles or list(self._too_few_steps())

    @property
    def outcome(self) -> str:
        return "different" if self.found else "undecided" if self.doubts else "match"

    def _missing_fields(self) -> Iterator[Found]:
        """Yields the fields that only one side has, in inputs of the same id.

        Between sources of two kinds a spare field is usual, such as a queue's keys, and is only left out.
        """
        for old in self._sides["old"]:
            for new in self._sides["new"]:
                if old.id == new.id and old.first and new.first:
                    for side, own in (("old", old), ("new", new)):
                        for path in own.free:
                            text = f"only {side} has this field, {own.first[path]}"
                            difference = Difference("field", "presence", own is old, own is new, text)
                            yield Found(own.name_of(path), difference)

    @property
    def _knows_buffers(self) -> bool:
        """Whether the recordings show all shuffle buffers. A script that feeds its batches may shuffle in Python."""
        if not (self.old.streams and self.new.streams):
            return False
        return bool(self.new.header["shuffles"]) or not any(each.new.fed for each in self._main)

    def _smaller_buffer(self) -> Iterator[Found]:
        if self._knows_buffers and _shuffles_less(_buffers(self.old), _buffers(self.new)):
            text = f"old {shuffle.described(self.old)}, and new {shuffle.described(self.new)}"
            yield Found(None, Difference("shuffle", "shuffle buffers", _buffers(self.old), _buffers(self.new), text))

    def _error(self) -> Iterator[Found]:
        finding = error.explain(self.old, self.new)
        if finding:
            yield Found(None, Difference("error", "errors raised", self.old.raised, self.new.raised, str(finding)))

    def _obstacles_found(self) -> Iterator[str]:
        empty = [side for side, inputs in self._sides.items() if not any(each.first for each in inputs)]
        if empty:
            yield f"{empty[0]} has no steps: check that it reads its data"
        elif not self._main:
            yield "no field of old could be paired with one of new: check that both record the model's input"
        elif not any(field.old.counts or field.old.range for each in self._main for field in each.fields):
            yield "the fields hold no values to compare: check that both sides read their data"
        else:
            for side, inputs in self._sides.items():
                for each in pairing.training(inputs):
                    for name in map(each.name_of, filter(each.needs_partner, each.free)):
                        yield f"{name} in {side} has no partner: record the same fields on both sides"
        for side, recording in (("old", self.old), ("new", self.new)):
            if recording.header.get("stopped") == "timeout":
                yield f"the timeout stopped {side}: if it would have gone on to train, raise --timeout"
        if len({bool(each.header["trained"]) for each in (self.old, self.new) if each.streams}) > 1:
            yield "only one side trains: check where the other stops"

    def _too_few_steps(self) -> Iterator[str]:
        for each in self._main:
            where = f"in {each.old}, " if len(self._main) > 1 else ""
            yield from (f"{where}{doubt}: {fix}" for doubt, fix in each.doubts())

    def left_out(self) -> List[str]:
        found = []
        for side, inputs in self._sides.items():
            for each in inputs:
                whole = len(each.free) == len(each.first) and each.id[0] != "function"
                found += [f"{name} in {side}" for name in ([each] if whole else map(each.name_of, each.free))]
        return found

    def not_judged(self) -> List[str]:
        found = []
        for each in self.inputs:
            if each not in self._main and not each.is_settings and any(each.doubts()):
                found.append(f"small differences in {each.old}, which has too few steps")
            for side, own, steps in zip(("old", "new"), (each.old, each.new), each.steps):
                if steps < own.source.steps:
                    found.append(f"{side}'s steps after the first {steps:,}, but for dtype, shape and NaN")
        for each in self._main:
            ends = [(side, own) for side, own in (("old", each.old), ("new", each.new)) if own.source.ended]
            text = " and ".join(f"{side} ends after {counted(own.source.steps, 'step')}" for side, own in ends)
            if ends:
                found.append(f"the length of the data ({text})")
        for field in self.fields:
            if field.rare_classes():
                found.append(f"the share of each of {field.rare_classes():,} rare values of {field.name}")
        if self.old.streams or self.new.streams:
            found.append("results such as the loss")
        if not self._knows_buffers:
            found.append("the sizes of shuffle buffers")
        return list(dict.fromkeys(found))

    def line(self) -> str:
        if self.found:
            names = list(dict.fromkeys(each.field or "their " + each.difference.statistic for each in self.found))
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            return f"Not consistent: the sides differ in {', '.join(names[:3])}{more}."
        if self.doubts:
            return "No verdict: " + ("the sides cannot be compared." if self._obstacles else "too few steps to tell.")
        old, new = (sum(each.examples[side] for each in self._main) for side in (0, 1))
        fields = counted(len(self.fields), "field")
        text = f"Consistent: {old:,} old and {new:,} new examples are spread alike in {fields}."
        return text + (" Some fields were left out." if self.left_out() else "")

    @staticmethod
    def _field_lines(field: FieldPair) -> Iterator[str]:
        yield f"  old {field.names[0]}: {field.old}"
        yield f"  new {field.names[1]}: {field.new}"
        differences = field.differences
        yield from (f"    [{each.cause}] {each.text}" for each in differences[:_SHOWN])
        if len(differences) > _SHOWN:
            yield f"    and {counted(len(differences) - _SHOWN, 'more statistic')}, which --json and --html give"

    def remarks(self) -> List[str]:
        """Returns the lines of the report that follow those about the fields."""
        about_fields = {field.name for field in self.fields}
        lines = [f"[{each.difference.cause}] {each}" for each in self.found if each.field not in about_fields]
        lines += [doubt if self._obstacles else f"[too-few-steps] {doubt}" for doubt in self.doubts]
        for title, parts in (("Left out, with no partner", self.left_out()), ("Not judged", self.not_judged())):
            if parts:
                lines.append(f"{title}: {'; '.join(parts)}.")
        return lines

    def details(self) -> List[str]:
        lines = []
        for each in self.inputs:
            if self.old.streams or self.new.streams:
                lines.append(f"Paired: {each.old} with {each.new}")
            lines += [line for field in each.fields for line in self._field_lines(field)]
        return lines + self.remarks()

    def figures(self) -> Dict[str, object]:
        def described(pair: InputPair, side: int) -> Dict[str, object]:
            return {
                "input": str((pair.old, pair.new)[side]),
                "steps": pair.steps[side],
                "examples": pair.examples[side],
            }

        return {
            "verdict": "consistent" if self.outcome == "match" else self.outcome,
            "consistent": self.outcome == "match",
            "causes": list(dict.fromkeys(each.difference.cause for each in self.found)),
            "differences": [{"field": each.field, **each.difference._asdict()} for each in self.found],
            "doubts": self.doubts,
            "inputs": [
                {
                    "old": described(each, 0),
                    "new": described(each, 1),
                    "independent_examples": round(each.correlation.worth) if each.correlation else None,
                    "fields": [
                        {
                            "old": {"field": field.names[0], **field.old.as_json()},
                            "new": {"field": field.names[1], **field.new.as_json()},
                        }
                        for field in each.fields
                    ],
                }
                for each in self.inputs
            ],
            "left_out": self.left_out(),
            "not_judged": self.not_judged(),
            "checks": self.checks,
        }
