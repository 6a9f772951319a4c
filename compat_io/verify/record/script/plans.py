"""What one ``Session.run`` reads and computes, worked out from its graph."""

import re
import weakref
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from compat_io._tf import v1
from compat_io._types import Graph, Nest, Operation, Tensor
from compat_io.verify.record.script.sites import Site

_SOURCES = {"IteratorGetNext": "iterator", "QueueDequeue": "queue", "ReaderRead": "queue", "PyFunc": "py_func"}
_UPDATES = re.compile(r"(Resource)?(Sparse)?(Apply|Scatter|Assign|Keras)")
_OPTIMIZES = re.compile(r"(Resource)?(Sparse)?Apply")
_VARIABLES = {"Variable", "VariableV2", "VarHandleOp"}
_PASSES_A_HANDLE = {"Switch", "RefSwitch", "Identity", "RefIdentity", "Enter", "RefEnter"}
#: A run with one of these ops only moves data about, and gives none of it to the model.
_HOUSEKEEPING = ("MakeIterator", "QueueEnqueue", "InitializeTable", "LookupTableImport", "Save", "Restore")
#: The inputs, of each op that writes or reads a checkpoint, that are paths.
CHECKPOINT_PATHS = {"Save": 1, "SaveSlices": 1, "SaveV2": 1, "MergeV2Checkpoints": 2}
RESTORES = {"Restore", "RestoreSlice", "RestoreV2"}


class Notes:
    """What was seen as a graph was built."""

    def __init__(self) -> None:
        #: By op name, in the order in which the ops were made.
        self.sites: Dict[str, Site] = {}
        #: By the name of an IteratorGetNext op, the element as the user's code got it.
        self.elements: Dict[str, Nest] = {}
        #: The name of each scalar that gradients were taken of, with the names of the gradients' ops.
        self.losses: List[Tuple[str, Set[str]]] = []
        self.plans: Dict[Tuple[Tuple[str, ...], ...], Plan] = {}


_notes: "weakref.WeakKeyDictionary[Graph, Notes]" = weakref.WeakKeyDictionary()


def notes(graph: Graph) -> Notes:
    if graph not in _notes:
        _notes[graph] = Notes()
    return _notes[graph]


class Source(NamedTuple):
    op: Operation
    element: Nest


def kind_of(op: Operation) -> Optional[str]:
    """Returns the kind of source that ``op`` is, or None. A py_func is a source only if it has no inputs."""
    kind = next((kind for start, kind in _SOURCES.items() if op.type.startswith(start)), None)
    return None if kind == "py_func" and op.inputs else kind


def _root(tensor: Tensor) -> Operation:
    while tensor.op.type in _PASSES_A_HANDLE:
        tensor = tensor.op.inputs[0]
    return tensor.op


def _is_copy(tensor: Tensor, original: Tensor) -> bool:
    """Whether ``tensor`` only passes ``original`` on, as slim's training op does with the loss."""
    while tensor is not original and tensor.op.type in ("Identity", "CheckNumerics"):
        tensor = tensor.op.inputs[0]
    return tensor is original


def is_float_scalar(tensor: Tensor) -> bool:
    """Whether the tensor may be a float scalar. Its rank may be unknown, so the value is checked again later."""
    return bool(tensor.dtype.base_dtype.is_floating and tensor.shape.ndims in (0, None))


def _is_stateful(op: Operation) -> bool:
    return bool(op.op_def and op.op_def.is_stateful)  # on 1.4 a constant has no definition


def _seeds_of(op: Operation) -> List[int]:
    attributes = op.node_def.attr
    return [attributes[name].i for name in ("seed", "seed2")] if "seed2" in attributes else []


class Plan:
    """What a run with one set of fetches and feeds does. Lists of ops and tensors are in the order of their making."""

    def __init__(self, graph: Graph, roots: Sequence[Tensor], fetched: Sequence[Tensor], fed: Sequence[Tensor]) -> None:
        from compat_io.bridge import reading
        from compat_io.runtime.graph import ancestors

        self._graph = graph
        self.ops = ops = ancestors(roots, fed)
        self._order = {op: place for place, op in enumerate(graph.get_operations())}
        variables = graph.get_collection(v1.GraphKeys.TRAINABLE_VARIABLES)
        trainable = {getattr(each, "handle", each).op: each for each in variables}
        self.uses_model = bool(trainable.keys() & ops)
        updates = [op for op in ops if _UPDATES.match(op.type) and op.inputs and _root(op.inputs[0]) in trainable]
        losses = [
            graph.get_tensor_by_name(name) for name, made in notes(graph).losses if made & {op.name for op in ops}
        ]
        self.trains = any(_OPTIMIZES.match(op.type) for op in ops) or bool(updates and losses)
        updated = {_root(op.inputs[0]) for op in updates if self.trains}
        #: The variables that it trains.
        self.weights = [each for op, each in trainable.items() if op in updated and each.dtype.is_floating]
        self.saves = [op for op in ops if op.type in CHECKPOINT_PATHS]
        self.restores = any(op.type in RESTORES for op in ops)
        self.fills = reading.filled(ops)
        self.closes = {_root(op.inputs[0]) for op in ops if op.type.startswith("QueueClose")}

        reads = sorted(filter(kind_of, ops), key=self._order.__getitem__)
        self.takes = [op for op in reads if kind_of(op) == "queue"]
        shown = self.trains or not any(op.type.startswith(_HOUSEKEEPING) for op in ops)
        found = [(op, self._element(op)) for op in reads if shown]
        self.sources = [Source(op, element) for op, element in found if element is not None]
        self.unfetchable = [op for op, element in found if element is None]
        self.unseeded = [op for op in ops if _seeds_of(op) == [0, 0]] if shown else []
        self.inputs = self._sorted([tensor for tensor in fed if shown and self._is_data(tensor, fetched)])
        losses = [loss for loss in losses if is_free(loss, ops, fed)]
        scalars = [*losses, *(each for each in fetched if not any(_is_copy(each, loss) for loss in losses))]
        self.results = self._sorted(list({each.name: each for each in filter(is_float_scalar, scalars)}.values()))
        self.losses = {each.name for each in losses}

    def _sorted(self, tensors: List[Tensor]) -> List[Tensor]:
        return sorted(tensors, key=lambda tensor: (self._order[tensor.op], tensor.value_index))

    def _element(self, op: Operation) -> Optional[Nest]:
        """Returns the tensors that a source op gives; None inside a cond or a loop, where nothing can be fetched."""
        if not self._graph.is_fetchable(op):
            return None
        if op.name in notes(self._graph).elements:
            return notes(self._graph).elements[op.name]
        return tuple(self._unpacked(each) for each in op.outputs if each.dtype.name != "variant") or None

    def _unpacked(self, output: Tensor) -> Nest:
        """Returns a queue's output, or, if that is a handle, the sparse tensor that one of the next two ops makes."""
        after = [op for op in output.consumers() if op in self.ops]
        for op in [*after, *(last for first in after for each in first.outputs for last in each.consumers())]:
            if op.type in ("TakeManySparseFromTensorsMap", "DeserializeManySparse") and op in self.ops:
                return v1.SparseTensor(*op.outputs)
        return output

    def _consumers(self, tensor: Tensor) -> Iterator[str]:
        return (op.type for op in tensor.consumers() if op in self.ops)

    def _is_data(self, tensor: Tensor, fetched: Sequence[Tensor]) -> bool:
        """Whether a fed tensor is data: not unused by the run, an iterator's handle, or a value for a variable."""
        ignored = ("IteratorFromStringHandle", "Assign")
        return tensor.dtype.name != "resource" and not all(kind.startswith(ignored) for kind in self._consumers(tensor))


def is_free(loss: Tensor, ops: Set[Operation], fed: Sequence[Tensor] = ()) -> bool:
    """Whether ``loss`` can be computed along with ``ops`` with no further feed and no side effect."""
    from compat_io.runtime.graph import ancestors

    harmless = {*_VARIABLES, "ReadVariableOp", "ResourceGather", "Assert"}
    return bool(loss.graph.is_fetchable(loss)) and not any(
        op.type == "Placeholder" or (_is_stateful(op) and op.type not in harmless)
        for op in ancestors([loss], fed) - ops
    )


def plan(graph: Graph, targets: Sequence[Operation], fetched: Sequence[Tensor], fed: Sequence[Tensor]) -> Plan:
    key = tuple(tuple(sorted(each.name for each in part)) for part in (targets, fetched, fed))
    plans = notes(graph).plans
    if key not in plans:
        plans[key] = Plan(graph, [*targets, *fetched], fetched, fed)
    return plans[key]
