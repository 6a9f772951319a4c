"""Comparing one input of the old side with its partner of the new, a step at a time."""

import itertools
import math
from typing import Any, Collection, Container, Dict, List, NamedTuple, Optional, Tuple

import numpy as np

from compat_io.verify.compare.causes import diagnose, element_order, error, length, rounding, shape
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.differences import gaps, unequal
from compat_io.verify.compare.tolerance import Tolerance
from compat_io.verify.fields import Field, Path, Step, same_layout
from compat_io.verify.recording import Recording, Stream, counted

#: How many differing steps of a field are diagnosed, beside those where the difference grows.
_SAMPLES = 4
#: Causes that rest on statistics, and so can miss a picture that is flat or all fine detail.
_STATISTICAL = {"resize-convention", "jpeg-dct"}


class _Sample(NamedTuple):
    size: float
    findings: List[Finding]


class FieldDifference:
    """How one field differs, over all steps."""

    def __init__(self, name: str, atol: float) -> None:
        self.name, self.atol = name, atol
        self.steps = self.values = self.differing = 0
        #: None where no two numbers differ, and infinite where NaN or infinity meets something else.
        self.largest: Optional[float] = None
        #: The largest difference in the steps that the tolerance let pass.
        self.excused = 0.0
        self.first: Any = None  # the step's number, and the old and the new field
        self._samples: List[_Sample] = []
        self._forms: List[Tuple[bool, bool, str, str]] = []

    def add(self, step: int, old: Field, new: Field) -> bool:
        """Compares the field in one step, and says if it differs by more than its tolerance."""
        atol = self.atol
        lined_up = same_layout(old, new) and (old.dtype == "string") == (new.dtype == "string")
        count, size = 0, 0.0
        if lined_up:
            count = int(np.count_nonzero(unequal(old.values, new.values, atol)))
            self.values += old.values.size
            self.differing += count
            if count and old.dtype != "string":
                size = float(gaps(old.values, new.values).max())
                self.largest = max(size, self.largest or 0.0)
            elif atol and old.values.size and old.dtype != "string":
                self.excused = max(self.excused, float(gaps(old.values, new.values).max()))
        if lined_up and not count and old.dtype == new.dtype:
            return False
        self.steps += 1
        if not self.first:
            self.first = step, old, new
        # A harmless difference early on must not speak for a worse one later.
        form = (lined_up, bool(count), old.dtype, new.dtype)
        if len(self._samples) < _SAMPLES or form not in self._forms or size > 2 * self._worst(self._samples):
            self._samples.append(_Sample(size, diagnose(old, new, atol)))
            self._forms.append(form)
        return True

    @staticmethod
    def _worst(samples: List[_Sample]) -> float:
        return max((sample.size for sample in samples), default=0.0)

    @property
    def findings(self) -> List[Finding]:
        def showing(causes: Container[str]) -> List[_Sample]:
            return [each for each in self._samples if any(found.cause in causes for found in each.findings)]

        explained, unexplained = showing(_STATISTICAL), showing({"unknown"})
        missed = len(unexplained) <= len(explained) and self._worst(unexplained) <= 2 * self._worst(explained)
        found = [finding for sample in self._samples for finding in sample.findings]
        return one_of_each([finding for finding in found if not (missed and finding.cause == "unknown")])

    @property
    def share(self) -> Optional[float]:
        """The share of values that differ, in the steps where the two sides can be lined up."""
        return self.differing / self.values if self.differing or (self.values and self._forms[0][0]) else None

    def figures(self) -> str:
        _, old, new = self.first
        parts = [str(old) if str(old) == str(new) else f"{old} against {new}"]
        if self.differing:
            share = min(100 * self.differing / self.values, 100 if self.differing == self.values else 99.9)
            parts.append(f"{share:.3g}% of values differ ({self.differing:,} of {self.values:,})")
        if self.largest is not None:
            parts.append(f"largest difference {self.largest:.6g}")
        return ", ".join(parts)

    def as_json(self) -> Dict[str, Any]:
        step, old, new = self.first
        return {
            "field": self.name,
            "first_step": step,
            "steps_differing": self.steps,
            "largest_difference": self.largest if math.isfinite(self.largest or 0.0) else None,
            "share_differing": self.share,
            "causes": [finding.cause for finding in self.findings],
            **{side: {"kind": f.kind, "dtype": f.dtype, "shape": f.shape} for side, f in (("old", old), ("new", new))},
        }


def one_of_each(findings: List[Finding]) -> List[Finding]:
    """The first finding of each cause, with ``unknown`` last."""
    first: Dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.cause, finding)
    return sorted(first.values(), key=lambda finding: finding.cause == "unknown")


def with_tolerance(findings: List[Finding], fields: List[FieldDifference]) -> List[Finding]:
    """Where only the last bits differ, adds the ``--atol`` that excuses them in every step of all ``fields``."""
    rounded = [field for field in fields if any(each.cause == "rounding" for each in field.findings)]
    largest = max((field.largest or 0.0 for field in rounded), default=0.0)
    # A tolerance that would also let another kind of difference pass would be bad advice.
    causes = {each.cause for field in rounded for each in field.findings}
    fits = 0 < largest < math.inf and causes <= {"rounding", "dtype"}
    advice = rounding.accepted(largest) if fits else rounding.LAST_BITS
    return [advice if each.evidence == advice.evidence else each for each in findings]


class Comparison:
    """The outcome of comparing ``old`` with ``new``. Steps are counted from 0. The fields ``left`` are left out."""

    def __init__(self, old: Recording, new: Recording, atol: Tolerance, left: Collection[Path] = ()) -> None:
        self.old, self.new, self._atol, self.left, self._name = old, new, atol, left, old.name_of
        self.steps = min(old.steps, new.steps)
        self.steps_differing = 0
        #: The first step that differs, and the field, which is None where one side lacks the step.
        self.first: Optional[Tuple[int, Optional[str]]] = None
        self._fields: Dict[Path, FieldDifference] = {}
        self._nesting: Optional[Finding] = None
        # The longer one is read to its end too, so that damage is never taken for a difference.
        for number, (one, other) in enumerate(itertools.zip_longest(old, new)):
            if one is not None and other is not None:
                self._add(number, one, other)
        self.fields = sorted((each for each in self._fields.values() if each.steps), key=lambda each: each.first[0])
        self.findings = self._explain()
        if self.findings and not self.first:
            self.first = (self.steps, None)

    def _add(self, number: int, old: Step, new: Step) -> None:
        differing = []
        as_in_new = {path: path for path in new}
        for path in (path for path in {**old, **new} if path not in self.left):
            nesting = shape.names(path, as_in_new[path]) if path in old and path in new else shape.fields(old, new)
            if nesting:
                self._nesting = self._nesting or nesting
                differing.append(path)
                continue
            if path not in self._fields:
                self._fields[path] = FieldDifference(self._name(path), self._atol.of(self._name(path), path, old[path]))
            if self._fields[path].add(number, old[path], new[path]):
                differing.append(path)
        if differing:
            self.steps_differing += 1
            self.first = self.first or (number, self._name(differing[0]))

    def _explain(self) -> List[Finding]:
        found = [finding for field in self.fields for finding in field.findings]
        if any(finding.cause not in {*_STATISTICAL, "dtype", "rounding"} for finding in found):
            order = element_order.explain(self.old, self.new)
            if order:  # then steps do not hold the same examples, and what their fields showed means nothing
                found = [order, *(finding for finding in found if finding.cause == "dtype")]
        whole = [self._nesting, *found, error.explain(self.old, self.new), length.explain(self.old, self.new)]
        # One input of a script may be empty throughout, as long as another is not.
        if not any(whole) and self.is_empty and not isinstance(self.old, Stream):
            return [length.EMPTY]
        return with_tolerance(one_of_each([finding for finding in whole if finding]), self.fields)

    @property
    def is_empty(self) -> bool:
        """Whether not one value was compared."""
        return not any(field.values for field in self._fields.values())

    @property
    def excused(self) -> Dict[str, float]:
        """The fields that agree only thanks to the tolerance, each with its largest difference."""
        return {field.name: field.excused for field in self._fields.values() if field.excused and not field.steps}

    def line(self) -> str:
        """The verdict, where this input is all that there is."""
        if not self.first:
            how = "agree within --atol" if self._atol else "are identical"
            rest = "" if self.old.ended else "; later steps were not recorded"
            rest = f"; both then raise {self.old.raised.partition(':')[0]}" if self.old.raised else rest
            return f"Match: the recordings {how} over {counted(self.steps, 'step')}{rest}."
        step, field = self.first
        if field is None and self.findings[0].cause == "error":
            return f"No match: a pipeline fails, after {counted(step, 'equal step')}."
        if field is None and self.findings == [length.EMPTY]:
            return "No match: there is no value to compare."
        if field is None:
            return f"No match: the lengths differ, after {counted(step, 'equal step')}." if step else "No match."
        verb = "differs" if self.steps_differing == 1 else "differ"
        return (
            f"No match: first at step {step} in {field}; "
            f"{self.steps_differing:,} of {counted(self.steps, 'step')} {verb}."
        )

    def details(self) -> List[str]:
        lines = [f"{field.name}: {field.figures()}" for field in self.fields[:10]]
        if len(self.fields) > 10:
            lines.append(f"and {counted(len(self.fields) - 10, 'more field')}")
        if self._atol.bare and any(each.first[1].values.dtype.kind in "iub" and not each.atol for each in self.fields):
            lines.append("a bare --atol is for floats: name a field of integers, as in --atol FIELD=X")
        return lines + [f"{name}: within --atol, largest difference {size:.6g}" for name, size in self.excused.items()]
