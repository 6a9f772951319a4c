"""Judges results where one recording has format version 2, which holds only single numbers, and no variables.

Such a run cannot be kept in step. Each update then feeds rounding into the next, so only the first few are judged.
"""

import collections
from typing import Dict, Iterator, List, Set, Tuple

from compat_io.verify.compare.runs import Parting, Runs
from compat_io.verify.fields import Field, Path
from compat_io.verify.pairing import About
from compat_io.verify.recording import Recording, Stream

JUDGED_UPDATES = 3
#: For one result: its description, and each value with the number of training steps before it.
_Series = Tuple[About, List[Tuple[int, Field]]]


def _values(recording: Recording) -> Iterator[Tuple[str, bool, About, int, Field]]:
    for stream in recording.of_kind("result"):
        for step in stream if stream.header["role"] != "value fed back" else ():
            yield (
                stream.header["key"],
                stream.header["trains"],
                stream.header,
                int(step["trained",].values),
                step["value",],
            )
    trained = 0
    for step in recording.steps_of("runs"):
        plan = recording.header["plans"][int(step["plan",].values)]
        for key, about in plan["results"].items() if plan["does"] != "computes" else ():
            field = step.get(("result", key))
            is_fetched = about["role"] not in ("copy", "summary")
            if field and not field.values.ndim and field.values.dtype.kind == "f" and is_fetched:
                yield key, plan["trains"], about, trained, Field("dense", "float64", field.values.astype("float64"))
        trained += plan["trains"] and ("raised",) not in step
        if trained >= JUDGED_UPDATES:
            return


def _series(recording: Recording) -> Dict[Tuple[str, bool, int], _Series]:
    """The two versions make their keys in other ways, so results are counted anew within each function."""
    named: Dict[Tuple[str, str, bool], _Series] = {}
    for key, trains, about, trained, field in _values(recording):
        if trained < JUDGED_UPDATES:
            named.setdefault((key, about["where"], trains), (about, []))[1].append((trained, field))
    counts: Dict[Tuple[str, bool], int] = collections.Counter()
    found = {}
    for (key, _, trains), series in named.items():
        scope = key.partition("#")[0].partition(" ")[0]
        counts[scope, trains] += 1
        found[scope, trains, counts[scope, trains]] = series
    return found


def withheld(stream: Stream, whole: Recording) -> Set[Path]:
    """The feeds in which version 2 put zeros for what the model had computed, such as an RNN's state."""
    places = {each.header["where"] for each in whole.of_kind("result") if each.header["role"] == "value fed back"}
    return {(key,) for key, where in stream.header.get("fields", {}).items() if where in places}


class EarlyResults(Runs):
    def _walk(self, old: Recording, new: Recording) -> None:
        olds, news = _series(old), _series(new)
        partings = []
        for key in (key for key in news if key in olds):
            result = self.result(str(key), news[key][0], key[1])
            for (trained, one), (_, other) in zip(olds[key][1], news[key][1]):
                if result.add(one, other):
                    partings.append(Parting(0, trained, key[1], "results", [str(key)]))
        self.first = min(partings, default=None)
        self.trained = min(JUDGED_UPDATES, old.header["trained"], new.header["trained"])
        self.remarks[f"arrays, variables, and all after update {JUDGED_UPDATES}, which format version 2 lacks"] = None
