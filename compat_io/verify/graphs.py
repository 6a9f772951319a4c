"""What was seen as a script built a graph, and how the ops of one run depend on each other."""

import re
import weakref
from typing import Any, Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

import numpy as np

from compat_io._types import Graph, Nest, Operation, Symbol, Tensor
from compat_io.verify.sites import Site

VARIABLES = {"Variable", "VariableV2", "VarHandleOp"}
UPDATES = re.compile(r"(Resource)?(Sparse)?(Apply|Scatter|Assign|Keras|StridedSliceAssign|CountUpTo)")
#: Ops that run a function, which may write any variable that it is given.
_CALLS = {"StatefulPartitionedCall", "If", "While", "Case"}
PASSES_ON = {"Switch", "RefSwitch", "Identity", "RefIdentity", "Enter", "RefEnter"}
_SUMS = {"L2Loss", "Sum", "Mean", "Max", "EuclideanNorm"}
_BACKWARD = re.compile(r"(^|/)gradients(_\d+)?/")


class Gradient(NamedTuple):
    values: Tensor
    #: The rows that ``values`` are for, if the gradient is sparse.
    indices: Optional[Tensor] = None


class Notes:
    """What was seen as a graph was built."""

    def __init__(self) -> None:
        #: By op name, in the order in which the ops were made.
        self.sites: Dict[str, Site] = {}
        #: By the name of an IteratorGetNext op, the element as the user's code got it.
        self.elements: Dict[str, Nest] = {}
        #: The name of each scalar that gradients were taken of, with the names of the gradients' ops.
        self.losses: List[Tuple[str, Set[str]]] = []
        #: By the name of a variable's op.
        self.gradients: Dict[str, List[Gradient]] = {}
        #: What has been worked out for the graph, by the module that needs it.
        self.kept: Dict[Any, Any] = {}


_notes: "weakref.WeakKeyDictionary[Graph, Notes]" = weakref.WeakKeyDictionary()


def notes(graph: Graph) -> Notes:
    if graph not in _notes:
        _notes[graph] = Notes()
    return _notes[graph]


def constant(value: Any) -> Any:
    """The value of an input of an op, if it is plain to see."""
    from compat_io._tf import internals, v1

    if not internals.is_tensor(value):
        return value
    if internals.is_eager_tensor(value):
        return np.asarray(value.numpy()).tolist()
    return v1.make_ndarray(value.op.get_attr("value")).tolist() if value.op.type == "Const" else None


def is_reference(tensor: Tensor) -> bool:
    """Whether the tensor stands for a variable or another resource itself, and not for its value."""
    return bool(tensor.dtype != tensor.dtype.base_dtype or tensor.dtype.name == "resource")


def is_number(tensor: Tensor) -> bool:
    return bool(re.match(r"b?float|u?int|bool|complex", tensor.dtype.name))


def is_float_scalar(tensor: Tensor) -> bool:
    """Whether the tensor may be a float scalar. Its rank may be unknown."""
    return bool(tensor.dtype.base_dtype.is_floating and tensor.shape.ndims in (0, None))


def is_backward(op: Operation) -> bool:
    """Whether ``tf.gradients`` made the op. Its name tells, also in a graph that was loaded from a file."""
    return bool(_BACKWARD.search(op.name))


def root(tensor: Tensor) -> Operation:
    """The op that first made what ``tensor`` holds or refers to, such as a variable."""
    op = tensor.op
    while op.type in PASSES_ON or op.type == "ReadVariableOp" or (UPDATES.match(op.type) and op.inputs):
        op = op.inputs[0].op
    return op


def name_of(variable: Symbol) -> str:
    """The name of the op behind one of TensorFlow's variable objects."""
    return str(variable.name.rpartition(":")[0])


def reached(starts: Iterable[Any], step: Callable[[Any], Iterable[Any]]) -> Set[Any]:
    """``starts``, and all that ``step`` leads to from them, again and again."""
    seen, todo = set(), list(starts)
    while todo:
        item = todo.pop()
        if item not in seen:
            seen.add(item)
            todo += step(item)
    return seen


def is_free(loss: Tensor, ops: Set[Operation], fed: Sequence[Tensor] = ()) -> bool:
    """Whether ``loss`` can be computed along with ``ops`` with no further feed and no side effect."""
    from compat_io.runtime.graph import ancestors

    harmless = {*VARIABLES, "ReadVariableOp", "ResourceGather", "Assert"}
    # On 1.4 a constant has no definition.
    return bool(loss.graph.is_fetchable(loss)) and not any(
        op.type == "Placeholder" or (op.op_def and op.op_def.is_stateful and op.type not in harmless)
        for op in ancestors([loss], fed) - ops
    )


class Flow:
    """The ops that one run runs."""

    def __init__(self, graph: Graph, roots: Sequence[Tensor], fed: Sequence[Tensor]) -> None:
        self.graph, self.fed = graph, {tensor.name for tensor in fed}
        self.place = {op: place for place, op in enumerate(graph.get_operations())}
        starts: List[Operation] = [getattr(each, "op", each) for each in roots]
        self.members = reached((graph.get_operation_by_name(op.name) for op in starts), self._before)
        #: In the order of their making.
        self.ops: List[Operation] = sorted(self.members, key=self.place.__getitem__)
        #: The ops that each op waits for, and those that wait for it.
        self.before = {op: self._before(op) for op in self.ops}
        self.after: Dict[Operation, List[Operation]] = {op: [] for op in self.ops}
        for op, earlier in self.before.items():
            for each in earlier:
                self.after[each].append(op)
        #: For each variable that the run writes, the ops that do.
        self.writes: Dict[Operation, List[Operation]] = {}
        for op in self.ops:
            for tensor in self.inputs(op) if UPDATES.match(op.type) or op.type in _CALLS else ():
                if is_reference(tensor) and root(tensor).type in VARIABLES:
                    self.writes.setdefault(root(tensor), []).append(op)
        #: The ops whose values depend on a gradient.
        self.from_gradients = reached(filter(is_backward, self.ops), self._value_users)
        #: Those of them, outside the gradients themselves, that depend on a length of gradients, as clipping does.
        sums = [op for op in self.from_gradients if op.type in _SUMS and not is_backward(op)]
        self.from_lengths = reached(sums, lambda op: (each for each in self._value_users(op) if not is_backward(each)))
        # TensorFlow knows what is inside a cond or a loop only if Python built it, and not in a graph from a file.
        loaded = [op for op in self.ops if op.type.endswith(("Switch", "Enter")) and op.name not in notes(graph).sites]
        self._in_doubt = reached(loaded, self.after.__getitem__)

    def _before(self, op: Operation) -> List[Operation]:
        # By name, as on 1.4 a control input may be a wrapper around the op.
        awaited = (self.graph.get_operation_by_name(each.name) for each in op.control_inputs)
        return [*(each.op for each in self.inputs(op)), *awaited]

    def inputs(self, op: Operation) -> List[Tensor]:
        return [tensor for tensor in op.inputs if tensor.name not in self.fed]

    def users(self, tensor: Tensor) -> List[Operation]:
        return [op for op in tensor.consumers() if op in self.members]

    def _value_users(self, op: Operation) -> Iterator[Operation]:
        return (user for output in op.outputs for user in self.users(output))

    def can_fetch(self, tensor: Tensor) -> bool:
        """Whether the run computes the tensor anyway, once, and could return it."""
        op = tensor.op
        is_inside = op in self._in_doubt or op.type.endswith("Enter")  # TensorFlow overlooks what enters a loop
        return op in self.members and not is_inside and bool(self.graph.is_fetchable(op))

    def in_order(self, tensors: Iterable[Tensor]) -> List[Tensor]:
        """The tensors, once each, in the order of their making."""
        distinct = {tensor.name: tensor for tensor in tensors}.values()
        return sorted(distinct, key=lambda tensor: (self.place[tensor.op], tensor.value_index))
