"""Finds the first line of the new code whose tensors differ, from every tensor of one run on each side.

Releases build one line from other ops, and an edit moves lines. So tensors are not paired by name: a new tensor is
right if the old run has any tensor with its shape and values. The search goes back from what differs, as far as the
tensors are wrong.
"""

import functools
import json
from typing import Any, Dict, List, Optional, Tuple

from compat_io._types import Array
from compat_io.verify import sketches
from compat_io.verify.compare.results import GRADIENT_FACTOR
from compat_io.verify.fields import Step
from compat_io.verify.graphs import reached
from compat_io.verify.recording import Recording


class _Trace:
    def __init__(self, step: Step) -> None:
        graph = json.loads(step["graph",].values.item())
        self.nodes: List[Dict[str, Any]] = graph["nodes"]
        self.starts: Dict[str, List[int]] = graph["starts"]
        self.sketches = {int(path[1]): step[path].values for path in step if path[::2] == ("tensor", 1)}
        self._shapes = {number: tuple(step["tensor", number, 0].values.tolist()) for number in self.sketches}

    def kind(self, number: int) -> Tuple[Any, ...]:
        """What a tensor's twin must share with it besides its values. Zeros are too common to say anything alone."""
        return self._shapes[number], None if self.sketches[number].any() else self.nodes[number]["type"]


def first_line(old: Recording, new: Recording, keys: List[str], rtol: float) -> Optional[str]:
    """``keys`` are the results or the variables that differ."""
    traces = [_Trace(step) for side in (old, new) for step in side.steps_of("trace")]
    if len(traces) != 2:
        return None
    theirs, ours = traces
    olds: Dict[Tuple[Any, ...], List[Array]] = {}
    for number, sketch in theirs.sketches.items():
        olds.setdefault(theirs.kind(number), []).append(sketch)

    @functools.lru_cache(maxsize=None)
    def is_right(number: int) -> bool:
        # A difference may grow on its way to the result, so this is stricter than the verdict.
        share = rtol / 10 * (GRADIENT_FACTOR if ours.nodes[number]["from_gradient"] else 1)
        twins = olds.get(ours.kind(number), ()) if number in ours.sketches else ()
        return any(gap <= share * size for gap, size in (sketches.distance(x, ours.sketches[number]) for x in twins))

    starts = [number for key in keys for number in ours.starts.get(key, ())]
    seen = reached(starts, lambda number: [] if is_right(number) else ours.nodes[number]["inputs"])
    wrong = [each for each in seen if each in ours.sketches and ours.nodes[each]["where"] and not is_right(each)]
    return str(ours.nodes[min(wrong)]["where"]) if wrong else None
