"""What one ``Session.run`` reads, worked out from its graph, and whether it trains."""

import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set

from compat_io._tf import v1
from compat_io._types import Array, Graph, Nest, Operation, Tensor
from compat_io.verify import graphs
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.graphs import Flow, notes, root

_SOURCES = {"IteratorGetNext": "iterator", "QueueDequeue": "queue", "ReaderRead": "queue", "PyFunc": "py_func"}
_OPTIMIZES = re.compile(r"(Resource)?(Sparse)?Apply")
#: A run with one of these ops only moves data about, and gives none of it to the model.
_HOUSEKEEPING = ("MakeIterator", "QueueEnqueue", "InitializeTable", "LookupTableImport", "Save", "Restore")
#: How often a library asks these questions, or sets a variable, depends on its release.
_BOOKKEEPING = ("IsVariableInitialized", "VarIsInitializedOp", "QueueSize", "IteratorToStringHandle")
_SETS = ("Assign", "AssignVariableOp")


class Source(NamedTuple):
    op: Operation
    element: Nest


def kind_of(op: Operation) -> Optional[str]:
    """Returns the kind of source that ``op`` is, or None. A py_func is a source only if it has no inputs."""
    kind = next((kind for start, kind in _SOURCES.items() if op.type.startswith(start)), None)
    return None if kind == "py_func" and op.inputs else kind


def _seeds_of(op: Operation) -> List[int]:
    attributes = op.node_def.attr
    return [attributes[name].i for name in ("seed", "seed2")] if "seed2" in attributes else []


class Plan:
    """What a run with one set of fetches and feeds does. Lists of ops and tensors are in the order of their making."""

    def __init__(self, graph: Graph, roots: Sequence[Tensor], fetched: Sequence[Tensor], fed: Sequence[Tensor]) -> None:
        from compat_io.bridge import reading
        from compat_io.runtime import values as nests

        self.flow = flow = Flow(graph, roots, fed)
        ops, names = flow.ops, {op.name for op in flow.ops}
        weights = set(map(graphs.name_of, graph.get_collection(v1.GraphKeys.TRAINABLE_VARIABLES)))
        trainable = {op for op in ops if op.name in weights}
        losses = [graph.get_tensor_by_name(name) for name, made in notes(graph).losses if made & names]
        self.trains = any(_OPTIMIZES.match(op.type) for op in ops) or bool(trainable & set(flow.writes) and losses)
        self.saves = any(op.type.startswith(("Save", "MergeV2Checkpoints")) for op in ops)
        summaries = [op.type for op in ops if "Summary" in op.type]
        self.has_other_summaries = any(re.match("Histogram|Image|Audio|Tensor", kind) for kind in summaries)
        self.fills = reading.filled(ops)
        self.closes = {root(op.inputs[0]) for op in ops if op.type.startswith("QueueClose")}

        reads = list(filter(kind_of, ops))
        self.takes = [op for op in reads if kind_of(op) == "queue"]
        shown = self.trains or not any(op.type.startswith(_HOUSEKEEPING) for op in ops)
        found = [(op, self._element(op)) for op in reads if shown]
        self.sources = [Source(op, element) for op, element in found if element is not None]
        self.unfetchable = [op for op, element in found if element is None]
        self.unseeded = [op for op in ops if _seeds_of(op) == [0, 0]] if shown else []
        #: The random ops that the run draws from. A queue's shuffle only decides its batch.
        self.draws = [op for op in ops if _seeds_of(op) and "Queue" not in op.type and "Sampler" not in op.type]
        self.inputs = flow.in_order(tensor for tensor in fed if shown and self._is_data(tensor))
        #: The tensors that the sources give.
        self.batch = [each for source in self.sources for each in nests.components(source.element)]

        changes = any(_is_change(variable, op, flow) for variable, writes in flow.writes.items() for op in writes)
        computes = any(not _is_setting(tensor, flow, trainable) for tensor in fetched)
        is_models = shown and (changes or computes) and not any(op.type in _BOOKKEEPING for op in ops)
        #: What is judged of the run. It is None for a run that is no part of the model's work.
        self.outputs: Optional[Outputs] = None
        if self.trains or found or self.inputs or is_models:
            batch = {tensor.name for tensor in self.batch}
            losses = [loss for loss in losses if graphs.is_free(loss, flow.members, fed)]
            self.outputs = Outputs(flow, losses, [each for each in fetched if each.name not in batch], trainable)

    def __str__(self) -> str:
        """What the other side's run must do too, to be the same run."""
        kinds = sorted({*(f"its {kind_of(op)}" for op, _ in self.sources), *("its feeds" for _ in self.inputs)})
        return ("trains" if self.trains else "computes") + (" on " + " and ".join(kinds) if kinds else "")

    def elements(self, values: Dict[str, Array]) -> Iterator[Source]:
        """What each source gave in a run with these values."""
        from compat_io.runtime import values as nests

        for op, element in self.sources:
            yield Source(op, nests.rebuild_numpy(element, (values[each.name] for each in nests.components(element))))

    def _element(self, op: Operation) -> Optional[Nest]:
        """Returns the tensors that a source op gives; None inside a cond or a loop, where nothing can be fetched."""
        if not op.graph.is_fetchable(op):
            return None
        if op.name in notes(op.graph).elements:
            return notes(op.graph).elements[op.name]
        return tuple(self._unpacked(each) for each in op.outputs if each.dtype.name != "variant") or None

    def _unpacked(self, output: Tensor) -> Nest:
        """Returns a queue's output, or, if that is a handle, the sparse tensor that one of the next two ops makes."""
        after = self.flow.users(output)
        for op in [*after, *(last for first in after for each in first.outputs for last in self.flow.users(each))]:
            if op.type in ("TakeManySparseFromTensorsMap", "DeserializeManySparse"):
                return v1.SparseTensor(*op.outputs)
        return output

    def _is_data(self, tensor: Tensor) -> bool:
        """Whether a fed tensor is data: not unused by the run, an iterator's handle, or a value for a variable."""
        ignored = ("IteratorFromStringHandle", "Assign")
        if tensor.dtype.name == "resource":
            return False
        return not all(op.type.startswith(ignored) for op in self.flow.users(tensor))


def _is_change(variable: Operation, write: Operation, flow: Flow) -> bool:
    """Whether a write computes. What an initialiser, a feed or a constant sets is judged when a later run uses it."""
    if write.type not in _SETS:
        return True
    value = [each.op for each in flow.inputs(write)[1:]]  # the first input is the variable itself
    makers = graphs.reached(value, lambda op: [each.op for each in flow.inputs(op)])
    return not write.name.startswith(variable.name + "/") and any(op.type in graphs.VARIABLES for op in makers)


def _is_setting(tensor: Tensor, flow: Flow, trainable: Set[Operation]) -> bool:
    """Whether a fetch is a summary, a variable that has just been set, or one that is no weight, such as a counter."""
    op = root(tensor)
    is_variable = op.type in graphs.VARIABLES and (op in flow.writes or op not in trainable)
    return is_variable or not Outputs.can_judge(tensor)


def plan(graph: Graph, targets: Sequence[Operation], fetched: Sequence[Tensor], fed: Sequence[Tensor]) -> Plan:
    key = tuple(tuple(sorted(each.name for each in part)) for part in (targets, fetched, fed))
    plans = notes(graph).kept
    if key not in plans:
        plans[key] = Plan(graph, [*targets, *fetched], fetched, fed)
    found: Plan = plans[key]
    return found
