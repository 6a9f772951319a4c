"""Finds the first line of the new code whose tensors differ, from every tensor of one run on each side.

Releases build one line from other ops, and an edit moves lines. So tensors are not paired by name: a new tensor is
right if the old run has any tensor with its shape and values. The search goes back from what differs, as far as the
tensors are wrong.
"""

import json
from typing import Dict, List, Optional, Set, Tuple

from compat_io._types import Array
from compat_io.verify import sketches
from compat_io.verify.compare.results import GRADIENT_FACTOR
from compat_io.verify.fields import Step
from compat_io.verify.recording import Recording


def _tensors(step: Step) -> Dict[int, Tuple[Tuple[int, ...], Array]]:
    numbers = {int(path[1]) for path in step if path[0] == "tensor"}
    return {n: (tuple(step["tensor", n, 0].values.tolist()), step["tensor", n, 1].values) for n in numbers}


def first_line(old: Recording, new: Recording, keys: List[str], rtol: float) -> Optional[str]:
    """``keys`` are the results or the variables that differ."""
    steps = [next(side.steps_of("trace"), None) for side in (old, new)]
    if steps[0] is None or steps[1] is None:
        return None
    olds: Dict[Tuple[int, ...], List[Array]] = {}
    for shape, sketch in _tensors(steps[0]).values():
        olds.setdefault(shape, []).append(sketch)
    news, graph = _tensors(steps[1]), json.loads(steps[1]["graph",].values.item())
    nodes = graph["nodes"]

    def is_right(number: int) -> bool:
        shape, sketch = news[number]
        # A difference may grow on its way to the result, so this is stricter than the verdict.
        share = rtol / 10 * (GRADIENT_FACTOR if nodes[number]["from_gradient"] else 1)
        distances = (sketches.distance(other, sketch) for other in olds.get(shape, ()))
        return any(gap <= share * length for gap, length in distances)

    def first_wrong(starts: List[int]) -> Optional[int]:
        seen: Set[int] = set()
        wrong, todo = [], list(starts)
        while todo:
            number = todo.pop()
            if number not in seen and not (number in news and is_right(number)):
                wrong += [number] if number in news and nodes[number]["where"] else []
                todo += nodes[number]["inputs"]
            seen.add(number)
        return min(wrong, default=None)

    found = first_wrong([number for key in keys for number in graph["starts"].get(key, ())])
    return None if found is None else str(nodes[found]["where"])
