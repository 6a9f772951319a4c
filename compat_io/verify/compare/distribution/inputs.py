"""Comparing one input of the old side with its partner on the new."""

import itertools
import math
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

import numpy as np

from compat_io.verify.compare.distribution import chance, links, measures, sample
from compat_io.verify.compare.distribution.checks import RARE, Both, Check
from compat_io.verify.compare.distribution.pairing import Pair
from compat_io.verify.compare.distribution.survey import Survey, surveys
from compat_io.verify.recording import Stream, counted

#: What each side needs for "consistent". Correlated examples must also be worth ``_WORTH`` independent ones.
EXAMPLES, STEPS, _WORTH = 256, 10, 128
#: With fewer steps, nothing shows whether a size is fixed or whether a batch shares a draw.
_STEPS_FOR_CHECKS = 5
#: Pictures whose ranges are this many times apart differ in scale, however few they are.
_SCALE = 20
#: Links are looked for among this many fields, labels first.
_LINKED = 8
#: Up to this many classes, each must be seen on both sides if they are about equally common.
_ALL_SEEN = 200


class Difference(NamedTuple):
    cause: str
    statistic: str
    old: object
    new: object
    text: str


def _plain(cause: str, old: object, new: object, texts: Optional[List[object]] = None) -> Difference:
    return Difference(cause, cause, old, new, "the {} is {} in old and {} in new".format(cause, *(texts or [old, new])))


class FieldPair:
    def __init__(self, names: Tuple[str, str], old: Survey, new: Survey, batched: bool) -> None:
        self.names, self.old, self.new, self._batched = names, old, new, batched
        self.name = names[0]
        #: The measured examples. Text and numbers, or fields with other numbers of axes, are not measured.
        self.both: Optional[Both] = None
        self.is_measured = old.ranks == new.ranks and ("string" in old.dtype) == ("string" in new.dtype)
        self.gauge = measures.Gauge(old, new, batched)
        self.checks: List[Check] = []
        self.strengths: List[chance.Strength] = []
        self._absent: List[Difference] = []

    def _is_fixed(self, axis: int) -> bool:
        """Whether an axis has one size within each side. The batch axis may have a second, for a short last batch."""
        most = 2 if self._batched and not axis else 1
        return all(0 < len(side.axes[axis]) <= most for side in (self.old, self.new))

    def measure(self, old: Tuple[sample.Table, sample.Table], new: Tuple[sample.Table, sample.Table]) -> None:
        is_float = any(word in self.old.dtype + self.new.dtype for word in ("float", "complex"))
        self.both = Both(old[0], new[0], is_float and not (self.old.discrete and self.new.discrete))
        self.checks += self.both.checks(self.gauge.classes)
        sizes = Both(old[1], new[1])
        for axis in range(len(self.old.axes)):
            if not self._is_fixed(axis) and f"size of axis {axis}" in sizes.ranks:
                self.checks += sizes.spread(f"size of axis {axis}", "shape", "a step's")

    def _outright(self) -> Iterator[Difference]:
        """Yields the differences that need no statistics: in dtype, in shape, or in the scale of pictures."""
        old, new = self.old, self.new
        if old.dtypes != new.dtypes:
            yield _plain("dtype", old.dtype, new.dtype)
        settled = min(old.steps, new.steps) >= _STEPS_FOR_CHECKS
        if old.ranks != new.ranks or any(
            settled and self._is_fixed(axis) and one[-1] != other[-1]
            for axis, (one, other) in enumerate(zip(old.axes, new.axes))
        ):
            yield _plain("shape", old.shape, new.shape)
        if old.pictures and new.pictures and old.range and new.range:
            narrow, wide = sorted(side.high - side.low for side in (old, new))
            if wide > _SCALE * narrow > 0:
                yield _plain("range", old.range, new.range, [f"{s.low:.4g} to {s.high:.4g}" for s in (old, new)])

    def find_absent_classes(self, side: int, fields: int) -> None:
        """Notes classes that only ``side`` has, over all steps, too often for chance if examples are independent."""
        own, other = (self.old.classes, self.new.classes)[:: 1 - 2 * side]
        totals = sum(own.values()), sum(other.values())
        for value, count in own.most_common() if other else ():
            by_chance = (totals[0] / sum(totals)) ** count * len(own) * 2 * fields
            if value not in other and by_chance < chance.FALSE_ALARMS / 2:
                old, new = (count, 0)[:: 1 - 2 * side]
                statistic = f"the number of examples in class {measures.spelled(value)}"
                text = f"{statistic} is {old:,} in old and {new:,} in new"
                self._absent.append(Difference("class", statistic, old, new, text))

    def unseen_class(self) -> Optional[str]:
        """Returns a class that old has and new has not shown, if a few more steps should bring every class."""
        counts = np.array(list(self.old.classes.values()) or [0])
        if len(counts) > _ALL_SEEN or counts.mean() < 1.5 or counts.var() > 2 * counts.mean():
            return None
        return next((measures.spelled(value) for value in self.old.classes if value not in self.new.classes), None)

    def strongest(self) -> List[Tuple[chance.Strength, Check]]:
        return sorted(zip(self.strengths, self.checks), key=lambda each: -each[0].sure)

    @property
    def differences(self) -> List[Difference]:
        """The differences found: the outright ones, then the strongest for each measure, from strong to weak."""
        found: Dict[str, Difference] = {}
        for strength, check in self.strongest():
            if strength.sure > 1:
                difference = Difference(check.cause, check.statistic, check.old, check.new, check.figures())
                found.setdefault(check.measure, difference)
        return [*self._outright(), *self._absent, *found.values()]

    def opens_apart(self, unmixed: List[bool]) -> bool:
        """Whether the sides' labels may differ only because each is still in its first file, with other classes."""
        if not self.both or measures.CLASS not in self.both.ranks or (self._batched and not self.old.axes):
            return False
        halves = [side[: len(side) // 2 + 1] for side in self.both.sides(self.both.values[measures.CLASS])]
        stays = [len(np.unique(half)) == 1 for half in halves]
        in_files = any(stays) and all(one or other for one, other in zip(stays, unmixed))
        return in_files and bool(np.median(halves[0]) != np.median(halves[1]))

    def rare_classes(self) -> int:
        """Counts the classes too rare to check. Ids, names and measurements, which seldom repeat, are not classes."""
        counts = self.both.class_counts() if self.both else np.zeros(0)
        is_label = self.gauge.one_hot or counts.sum() > 1.5 * np.count_nonzero(counts)
        return int(np.count_nonzero((counts > 0) & (counts < RARE))) * bool(is_label)


class InputPair:
    def __init__(self, pair: Pair) -> None:
        self.old, self.new = sides = pair.old, pair.new
        batched = pair.old.batched or pair.new.batched
        paths = [[both[side] for both in pair.paths] for side in (0, 1)]
        found = [surveys(side.source, own, batched) for side, own in zip(sides, paths)]
        self.fields = [
            FieldPair((pair.old.name_of(one), pair.new.name_of(other)), old, new, batched)
            for (one, other), old, new in zip(pair.paths, *found)
        ]
        self.is_settings = all(pair.old.is_setting(path) for path in paths[0])
        # The largest field says how many examples there are: a fed state may have another first axis.
        main = max(range(len(pair.paths)), key=lambda at: pair.old.first[paths[0][at]].values.size)
        self._batches = [own[main].examples / side.source.steps for side, own in zip(sides, found)]
        #: For each side, how many of its first steps are sampled, and how many examples they hold.
        self.steps = self._common_steps()
        self.examples = [round(steps * batch) for steps, batch in zip(self.steps, self._batches)]
        self.correlation: Optional[chance.Correlation] = None
        self._one_is_mixed = False
        if min(self.steps) < _STEPS_FOR_CHECKS:
            return
        measured = [(field, both) for field, both in zip(self.fields, pair.paths) if field.is_measured]
        tables = [
            sample.tables(side.source, [(both[at], field.gauge) for field, both in measured], batched, steps, batch)
            for at, (side, steps, batch) in enumerate(zip(sides, self.steps, self._batches))
        ]
        for (field, _), old, new in zip(measured, *tables):
            field.measure(old, new)
        self._link()
        self._weigh()

    def _common_steps(self) -> List[int]:
        """Returns the steps to compare on each side: equally much data, unless the shorter holds all its data."""
        sources = [self.old.source, self.new.source]
        totals = [source.steps * batch for source, batch in zip(sources, self._batches)]
        shorter = sources[totals.index(min(totals))]
        if all(source.ended for source in sources) or (shorter.ended and not isinstance(shorter, Stream)):
            return [source.steps for source in sources]
        return [
            max(1, round(source.steps * min(totals) / total)) if min(totals) else source.steps
            for source, total in zip(sources, totals)
        ]

    def _link(self) -> None:
        varying = [(field, field.both) for field in self.fields if field.both and field.both.ranks]
        labels_first = sorted(varying, key=lambda each: (not each[0].gauge.classes, len(each[1].class_counts())))
        rich = [each for each in labels_first if not each[0].gauge.classes][: _LINKED // 2]
        chosen = [*(each for each in labels_first if each not in rich)][: _LINKED - len(rich)] + rich
        for (field, one), (partner, other) in itertools.combinations(chosen, 2):
            if links.are_aligned(one, other):
                field.checks += links.by_class(one, other, partner.names[0])
                field.checks += links.correlations(one, other, partner.names[0])

    def _weigh(self) -> None:
        checks = [check for field in self.fields for check in field.checks if check.cause != "shape"]
        self.correlation = chance.correlation([check.gap for check in checks])
        unmixed = [chance.any_correlated([check.gap.sides[side] for check in checks]) for side in (0, 1)]
        if any(field.opens_apart(unmixed) for field in self.fields):
            self.correlation = chance.Correlation(1, True)
            return
        self._one_is_mixed = not all(unmixed)
        classes = [check.gap for check in checks if check.cause == "class"]
        in_one_order = chance.any_correlated([gap.sides[0] for gap in classes]) and not chance.correlation(classes)
        if self.correlation and in_one_order:
            self.correlation = self.correlation._replace(slow=False)

    def judge(self, checks: int) -> None:
        """Weighs each check's gap against chance. ``checks`` is the number of checks in all inputs together."""
        # That only one side is well mixed shows in every step, however slowly the other moves through its data.
        of_order = chance.Correlation(math.inf, False) if self.correlation and self._one_is_mixed else self.correlation
        for field in self.fields:
            field.strengths = [
                chance.strength(each.gap, checks, of_order if each.cause == "shuffle" else self.correlation)
                for each in field.checks
            ]
            for side, own in enumerate((self.old, self.new)):
                if field.both and not self.correlation and self.steps[side] == own.source.steps:
                    field.find_absent_classes(side, len(self.fields))
        if any(each.cause != "link" for field in self.fields for each in field.differences):
            # A field that has changed also relates differently to its label, so its links would only mislead.
            for field in self.fields:
                pairs = zip(field.strengths, field.checks)
                field.strengths = [chance.Strength(0, 0) if check.cause == "link" else own for own, check in pairs]

    def doubts(self) -> Iterator[Tuple[str, str]]:
        """Why the sides cannot be called consistent though nothing differs, and what would settle it."""
        if min(self.examples) < EXAMPLES or min(self.steps) < STEPS:
            side = int(self.new.source.steps * self._batches[1] < self.old.source.steps * self._batches[0])
            source = (self.old, self.new)[side].source
            needed = max(STEPS, math.ceil(2 * EXAMPLES / (min(self._batches) or 1)))
            has = f"{counted(self.examples[side], 'example')} in {counted(self.steps[side], 'step')}"
            fix = ("let it repeat its data, and " if source.ended else "") + f"record with --steps {needed} or more"
            yield f"{('old', 'new')[side]} has {has}, and it takes {EXAMPLES} examples and {STEPS} steps", fix
            return
        further = f"record with --steps {10 * max(self.steps)} or more"
        for field in self.fields:
            if field.new.not_finite and not field.old.not_finite:
                yield f"only new has NaN or infinity in {field.name}, too seldom to rule out chance", further
            if field.unseen_class():
                yield f"new has no example of class {field.unseen_class()} in {field.name}, perhaps by chance", further
        suspects = [(s.suspected, f"{f.name}: {check.figures()}") for f in self.fields for s, check in f.strongest()]
        strength, suspect = max(suspects, default=(0, ""))
        worth = self.correlation.worth if self.correlation else math.inf
        if self.correlation and (strength > 1 or worth < _WORTH):
            alike = f"neighbouring examples are so alike that a side is worth about {int(worth)} independent ones"
            chancy = f", and this may be chance ({suspect})" if strength > 1 else ""
            yield alike + chancy, further + ", or shuffle more on both sides"
