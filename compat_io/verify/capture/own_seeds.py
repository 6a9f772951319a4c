"""Notes the seeds that a script's random ops would get by themselves, and what each decides. The recorder pins them."""

import re
from typing import Any, Callable, Dict, Iterable, Set, Tuple

from compat_io._tf import has, internals, op_count, v1
from compat_io._types import Operation
from compat_io.verify.graphs import constant, reached
from compat_io.verify.pairing import About
from compat_io.verify.pin.datasets import EVERYTHING

#: What an op's draws can decide, the gravest first.
_DECIDES = ("split", "weights", "order", "draws")
_PICKS = ("StridedSlice", "Slice", "Split", "SplitV", "Where", "DynamicPartition")


def _sources(op: Operation) -> Iterable[Operation]:
    return (tensor.op for tensor in op.inputs)


def _within_an_epoch(op: Operation) -> Iterable[Operation]:
    """The datasets that a dataset reads, unless it repeats them."""
    return () if "Repeat" in op.type else (each for each in _sources(op) if "Dataset" in each.type)


def _is_barrier(op: Operation) -> bool:
    return bool(op.type == "TakeDataset" and constant(op.inputs[1]) in (EVERYTHING, -1))


def _splitters(op: Operation) -> Set[Operation]:
    """The ops whose order decides which examples ``op`` lets through."""
    if re.match("(Take|Skip|Shard)Dataset", op.type) and not _is_barrier(op):
        return {each for each in reached([op], _within_an_epoch) if "Repeat" not in each.type}
    if op.type == "FilterDataset":  # by position, after `enumerate`
        return reached((each for each in reached([op], _within_an_epoch) if "Zip" in each.type), _within_an_epoch)
    if op.type == "TensorSliceDataset" and not op.graph.building_function:
        return reached((each for each in reached([op], _sources) if each.type in _PICKS), _sources)
    return set()


def _pinned_seed(op: Operation) -> str:
    """The second seed of an op, which is the same on both sides. It is empty for an op that draws nothing."""
    if "seed2" in op.node_def.attr:
        return str(op.get_attr("seed2"))
    if not re.match("(Experimental)?(Shuffle|ShuffleAndRepeat|Random|Sampling)Dataset", op.type):
        return ""
    seed = op.inputs[[each.name for each in op.op_def.input_arg].index("seed2")]
    return str(constant(seed.op.inputs[2] if seed.op.type.startswith("Select") else seed))


class OwnSeeds:
    def __init__(self, found: Dict[str, About]) -> None:
        #: By pinned seed, the op's own ``seeds``, ``where`` it was made, and what it ``decides``.
        self._found = found
        #: What TensorFlow's ``get_seed`` would have given, by the second seed that was given instead.
        self._instead: Dict[str, Tuple[Any, Any]] = {}

    def asked(self, get_seed: Callable[[Any], Tuple[Any, Any]], op_seed: Any, pinned: Any) -> None:
        graph = v1.get_default_graph()
        if op_seed is None and graph.seed is not None and not has("tf2"):
            op_seed = op_count.count(graph)  # TensorFlow 1 would count the recorder's ops too
        if not internals.is_tensor(op_seed):
            self._instead[str(pinned)] = get_seed(op_seed)

    def made(self, op: Operation, where: str, is_pinned_late: bool) -> None:
        """Sees each new op. One that ``is_pinned_late`` got no seed from ``get_seed``, and then one of its own."""
        key = _pinned_seed(op)
        seeds = self._instead.pop("None", None) if is_pinned_late else self._instead.get(key)
        if key and seeds and seeds[0] is not None:
            decides = "order" if "Shuffle" in op.type else "draws"
            self._found.setdefault(key, {"seeds": list(map(int, seeds)), "where": where, "decides": decides})
        if not self._found:
            return
        self._mark(_splitters(op), "split")
        if op.type in ("Assign", "AssignVariableOp") and op.name == op.inputs[0].op.name + "/Assign":
            self._mark(reached([op], _sources), "weights")
        if "Repeat" in op.type:
            before = op.inputs[0].op
            fused = before.inputs[0].op if _is_barrier(before) else op
            self._found.get(_pinned_seed(fused), {}).update(repeated=True)

    def _mark(self, ops: Set[Operation], decides: str) -> None:
        for key in set(map(_pinned_seed, ops)).intersection(self._found):
            about = self._found[key]
            about["decides"] = min(about["decides"], decides, key=_DECIDES.index)
