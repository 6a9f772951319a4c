"""Walks through the runs of two scripts together, and judges the results and the updates of each."""

import itertools
import math
from typing import Any, Dict, List, NamedTuple, Optional, Set, Tuple

from compat_io.verify import sketches
from compat_io.verify.compare.results import Result, precision, tolerance
from compat_io.verify.compare.updates import Entry, Gradients, Variable
from compat_io.verify.fields import Step
from compat_io.verify.pairing import About, paired
from compat_io.verify.recording import Recording

#: The choices whose input is the model's answer, so that it is judged even if the script fetches only the choice.
_ANSWERS = ("ArgMax", "ArgMin", "TopK", "InTopK", "Multinomial")
#: The results that are only handed over, because the variable's update or the loss itself is judged.
_UNJUDGED = ("variable", "copy")


class Parting(NamedTuple):
    """The first run that differs."""

    run: int
    #: How many training steps came before it.
    trained: int
    #: None for a value that eager code reads, which is in no run.
    trains: Optional[bool]
    #: "results", "updates", "variables" for their values as the run starts, or "runs" if it is another run altogether.
    what: str
    #: The new side's keys of the results and variables that differ in it. For "runs", what each side does.
    keys: List[str]


class _Pair:
    """Two kinds of run that stand for each other, and their results, choices and variables as pairs of keys."""

    def __init__(self, old: About, new: About) -> None:
        self.old, self.new = old, new
        self.keys = {part: paired(old[part], new[part]) for part in ("results", "choices", "variables")}

    def about(self, part: str, key: str) -> About:
        """The new side's description, with what only a graph shows, in case that side is a port."""
        theirs = self.old[part][self.keys[part][key]]
        return {**self.new[part][key], **{fact: True for fact in ("deep", "raced") if theirs.get(fact)}}

    def alone(self, part: str) -> List[Tuple[str, str, About]]:
        """The side, the key and the description of each that has no partner."""
        pairs = self.keys[part]
        olds = [("old", key, self.old[part][key]) for key in self.old[part].keys() - pairs.values()]
        return sorted(olds + [("new", key, self.new[part][key]) for key in self.new[part].keys() - pairs.keys()])


def _entries(step: Step, phase: str) -> Dict[str, Entry]:
    found: Dict[str, Entry] = {}
    for path, field in step.items():
        if path[0] == phase:
            found.setdefault(str(path[1]), {})[str(path[2])] = field.values
    return found


class Runs:
    def __init__(self, old: Recording, new: Recording, rtol: float) -> None:
        self.rtol = rtol
        self.results: Dict[Tuple[str, bool], Result] = {}
        self.variables: Dict[str, Variable] = {}
        #: How many runs were compared, and how many of them trained.
        self.count = self.trained = 0
        self.first: Optional[Parting] = None
        #: The side whose runs ended first, if one did.
        self.shorter: Optional[Recording] = None
        self.remarks: Dict[str, None] = {}
        #: The most by which the gradients of one run differ, as a share of their length.
        self.gradient_gap = 0.0
        self._gradients = Gradients()
        #: A port's variables that have no partner are its own affair.
        self._is_port = bool(old.header.get("port"))
        self._walk(old, new)
        self._shown(old, new)

    def _shown(self, old: Recording, new: Recording) -> None:
        """Judges the values that the lines of an eager script take out of tensors."""
        olds, news = ({each.id: each for each in side.of_kind("shown")} for side in (old, new))
        for key, stream in {**olds, **news}.items():
            about = {"role": "value", "where": stream.header["where"]}
            if key not in olds or key not in news:
                self.remarks[f"the value at {about['where']}, which only one side reads"] = None
                continue
            if not stream.ended and old.ended:
                self.remarks[f"values after the first {stream.steps} that a line reads"] = None
            result = self.result(key[1], about, True)
            for one, other in zip(olds[key], news[key]):
                trained = int(one["trained",].values)
                if result.add(one["value",], other["value",]) and (not self.first or trained < self.first.trained):
                    self.first = Parting(self.count, trained, None, "results", [key[1]])

    def _walk(self, old: Recording, new: Recording) -> None:
        pairs: Dict[Tuple[int, ...], _Pair] = {}
        for one, other in itertools.zip_longest(old.steps_of("runs"), new.steps_of("runs")):
            if one is None or other is None:
                self.shorter = old if one is None else new
                return
            numbers = tuple(int(each["plan",].values) for each in (one, other))
            if numbers not in pairs:
                pairs[numbers] = _Pair(old.header["plans"][numbers[0]], new.header["plans"][numbers[1]])
            pair = pairs[numbers]
            deeds = [_deed(pair.old, one), _deed(pair.new, other)]
            if deeds[0] != deeds[1]:
                places = pair.old["where"], pair.new["where"]
                self._differs(pair, "runs", [f"{deed} at {place}" for deed, place in zip(deeds, places)])
                return
            self._variables(pair, one, other, "before", set())
            if ("raised",) not in one:
                flipped = self._results(pair, one, other)
                self._variables(pair, one, other, "update", flipped)
                self.trained += pair.old["trains"]
            self.count += 1

    def _differs(self, pair: _Pair, what: str, keys: List[str]) -> None:
        if keys and not self.first:
            self.first = Parting(self.count, self.trained, pair.old["trains"], what, keys)

    def result(self, key: str, about: About, trains: bool) -> Result:
        key = f"{key} {about['where']}"
        if (key, trains) not in self.results:
            self.results[key, trains] = Result(about, trains, self.rtol)
        return self.results[key, trains]

    def _results(self, pair: _Pair, old: Step, new: Step) -> Set[str]:
        """Returns the choices that fell otherwise on a near tie."""
        differing, flipped, trains = [], set(), pair.old["trains"]
        for key, theirs in pair.keys["choices"].items():
            about, sides = pair.new["choices"][key], ((old, theirs), (new, key))
            ends = zip(*([f.values for path, f in step.items() if path[:2] == ("choice", k)] for step, k in sides))
            (change, _), *inputs = (sketches.distance(*each) for each in ends)
            gap, length = max(apart / size if size else apart for apart, size in inputs), inputs[0][1]
            rtol = tolerance(about, max(self.rtol, 8 * precision(about["dtype"])))
            if change and gap <= rtol and (gap or about["form"] in _ANSWERS):
                flipped.add(key)
            if about["form"] in _ANSWERS and length:
                result = self.result(key, {**about, "role": "choice"}, trains)
                if result.count(gap, about["dtype"], f"differs by {gap:.2g} of its length"):
                    differing.append(key)
        for key, theirs in pair.keys["results"].items():
            about = pair.about("results", key)
            fields, is_flipped = (old["result", theirs], new["result", key]), not flipped.isdisjoint(about["choices"])
            if about["role"] not in _UNJUDGED and self.result(key, about, trains).add(*fields, is_flipped):
                differing.append(key)
        alone = pair.alone("results")
        # Each side fetches something that the other does not: one result has become another kind of number.
        is_swapped = len({side for side, _, about in alone if about["role"] == "result"}) == 2
        for side, key, about in alone:
            if is_swapped and (side, about["role"]) == ("new", "result"):
                self.result(key, about, trains).count(math.inf, "", "has another dtype")
                differing.append(key)
            elif about["role"] not in _UNJUDGED:
                self.remarks[f"the {about['role']} at {about['where']}, which only the {side} code has"] = None
        self._differs(pair, "results", differing)
        return flipped

    def _variables(self, pair: _Pair, old: Step, new: Step, phase: str, flipped: Set[str]) -> None:
        olds, news = _entries(old, phase), _entries(new, phase)
        if not olds and not news:
            return
        found: List[Tuple[str, About, Entry, Entry]] = [
            (name, pair.about("variables", name), olds.get(theirs, {}), news.get(name, {}))
            for name, theirs in pair.keys["variables"].items()
        ]
        for side, name, about in pair.alone("variables") if phase == "update" and not self._is_port else ():
            found.append((name, about, *((olds.get(name, {}), {}) if side == "old" else ({}, news.get(name, {})))))
        whole = self._gradients = self._gradients.followed_by([each[2:] for each in found], self.rtol)
        differing = []
        self.gradient_gap = max(self.gradient_gap, whole.gap)
        for name, about, one, other in found:
            if (one or other) and flipped.isdisjoint(about["choices"]):
                variable = self.variables.setdefault(name, Variable(name, about, self.rtol))
                if phase == "update":
                    variable.about, variable.updates = about, variable.updates + 1
                if variable.add(self.count, phase == "update", one, other, whole):
                    differing.append(name)
        self._differs(pair, "updates" if phase == "update" else "variables", differing)


def _deed(about: About, step: Step) -> str:
    raised: Any = step.get(("raised",))
    return str(about["does"]) + (f" and gets {raised.values.item().decode()}" if raised else "")
