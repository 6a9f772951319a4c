"""Building a TF1 graph inside an eager program, and reading what it holds."""

import contextlib
import sys
from typing import Iterator, List, Optional, Tuple

from compat_io._tf import behavior, internals, tf, v1
from compat_io._types import Graph, Operation, Shape, Symbol, Tensor

# isort: split
from tensorflow.python.framework import ops
from tensorflow.python.ops import control_flow_util, control_flow_util_v2
from tensorflow.python.util import deprecation

#: The functions that ask whether a graph can take an eager tensor, before 2.13 and since.
_CONVERTERS = ("convert_to_tensor", "__tf_tensor__")


class LegacyGraph(tf.Graph):  # type: ignore[misc]
    """A graph that takes eager tensors as constants, such as those that a module made when it was imported."""

    @property
    def building_function(self) -> bool:
        asker = sys._getframe(1)
        return asker.f_globals is vars(ops) and asker.f_code.co_name in _CONVERTERS

    def capture(self, tensor: Tensor, name: Optional[str] = None) -> Tensor:
        if tensor.dtype in (tf.resource, tf.variant):
            raise ValueError(
                "legacy_model: the function uses a variable, table or dataset that was made outside it, and so has "
                "no TF1 name. Make it inside the function."
            )
        with self.control_dependencies(None):
            return tf.constant(tensor.numpy(), tensor.dtype)


@contextlib.contextmanager
def as_tf1() -> Iterator[None]:
    """TF1's behaviour, but with resource variables, and each cond or loop as one op with no spare outputs."""
    with behavior.tf1():
        was = control_flow_util.ENABLE_CONTROL_FLOW_V2
        intermediates = control_flow_util_v2._EXPERIMENTAL_OUTPUT_ALL_INTERMEDIATES_OVERRIDE
        control_flow_util.ENABLE_CONTROL_FLOW_V2 = True
        v1.experimental.output_all_intermediates(False)
        v1.enable_resource_variables()
        try:
            yield
        finally:
            control_flow_util.ENABLE_CONTROL_FLOW_V2 = was
            with deprecation.silence():
                v1.disable_resource_variables()
            v1.experimental.output_all_intermediates(intermediates)


def bodies(op: Operation) -> List[Graph]:
    """The graphs inside a cond (the true branch first), a switch, a loop (its test first) or a call. Else none."""
    if op.type in ("If", "StatelessIf"):
        names = ["_true_graph", "_false_graph"]
    elif op.type in ("While", "StatelessWhile"):
        names = ["_cond_graph", "_body_graph"]
    elif op.type in ("Case", "StatelessCase"):
        names = [f"_branch_graph_{index}" for index in range(len(op.get_attr("branches")))]
    elif op.type in ("PartitionedCall", "StatefulPartitionedCall"):
        graph = getattr(op.graph._get_function(op.get_attr("f").name), "graph", None)
        return [] if graph is None else [graph]
    else:
        return []
    return [getattr(op, name) for name in names] if hasattr(op, names[0]) else []


def place_of(variable: Symbol) -> Tuple[str, List[int], Tuple[slice, ...]]:
    """Where a Saver keeps a variable: under what name, in an array of what shape, and in which part of that."""
    part = variable._save_slice_info
    if part is None:
        return variable.op.name, variable.shape.as_list(), ()
    spans = tuple(slice(start, start + size) for start, size in zip(part.var_offset, part.var_shape))
    return part.full_name, list(part.full_shape), spans


def fitted(tensor: Tensor, shape: Shape) -> Tensor:
    """``tensor``, with a check at run time if ``shape`` says more than is known of it."""
    return (
        tensor
        if shape.rank is None or tensor.shape.merge_with(shape) == tensor.shape
        else tf.ensure_shape(tensor, shape)
    )


def age(op: Operation) -> int:
    """Sorts ops in the order of their making."""
    return int(op._id)


def is_symbolic(value: object) -> bool:
    return isinstance(value, tf.Tensor) and not internals.is_eager_tensor(value)
