"""Runs one op of a TF1 graph on other inputs, eagerly or in the function that is being traced.

The copy has the op's own gradient, under a tape and under ``tf.gradients``. ``import_graph_def`` would lose that.
"""

import functools
import itertools
from typing import Any, Callable, Dict, List, Optional, Sequence

from compat_io._tf import internals, tf, v1
from compat_io._types import Graph, Operation, Proto, Symbol, Tensor

# isort: split
from tensorflow.python.eager import context, execute
from tensorflow.python.framework import ops
from tensorflow.python.ops import custom_gradient, gradients_util, handle_data_util, resource_variable_ops

_tapes = getattr(custom_gradient, "record", None) or custom_gradient.tape_lib
#: Takes an op and the gradients of its outputs, and gives those of its inputs.
Gradient = Callable[..., Any]


def handle_of(variable: Symbol) -> Tensor:
    """The handle of a variable on this replica. Tapes and the function that is being traced learn of its use."""
    if tf.distribute.in_cross_replica_context():
        variable = tf.distribute.get_strategy().experimental_local_results(variable)[0]
    resource_variable_ops.variable_accessed(variable)
    return variable.handle


def describe_like(source: Tensor, copy: Tensor) -> None:
    """Gives a copy what the graph knew of the shape of its source, or of the elements if that is a list."""
    if not internals.is_eager_tensor(copy):
        copy.set_shape(source.shape)
        if source.dtype == tf.variant:
            handle_data_util.copy_handle_data(source, copy)


def closed_gradient(op: Operation) -> Optional[Gradient]:
    """The op's gradient if it works only in the op's own graph, as those of ``custom_gradient`` and ``Defun`` do."""
    function = op.graph._get_function(op.type)
    if function is not None:
        return function.python_grad_func or (lambda op, *upstream: gradients_util._SymGrad(op, upstream))
    if op.node_def.attr["_gradient_op_type"].s.startswith(b"CustomGradient"):
        return ops.get_gradient_function(op)
    return None


class _Ran:
    """What a gradient function gets in place of an op that ran eagerly."""

    skip_input_indices = None

    def __init__(self, op: Operation, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        self._op, self.inputs, self.outputs = op, inputs, outputs

    def __getattr__(self, name: str) -> Any:
        return getattr(self._op, name)


def _for_eager(value: Any) -> Any:
    if isinstance(value, list):
        return [_for_eager(each) for each in value]
    if isinstance(value, tf.DType):
        return value.as_datatype_enum
    return execute.make_shape(tf.TensorShape(value), "shape") if hasattr(value, "unknown_rank") else value


def _add_function(graph: Graph, name: str, op: Operation) -> None:
    function = op.graph._get_function(name)
    if hasattr(function, "add_to_graph"):
        function.add_to_graph(graph)
        if op.type == name:
            with tf.init_scope():  # Eager mode looks for a Defun in its own library, and not in the caller's graph.
                function.add_to_graph(None)
    elif function is not None:
        graph._add_function_recursive(function)


class Copier:
    def __init__(self, op: Operation) -> None:
        self._op, self._type = op, op.type
        # The other private attributes tie the op to its own graph, as colocation does.
        self._attrs: Dict[str, Proto] = {
            name: value for name, value in op.node_def.attr.items() if name[0] != "_" or name == "_gradient_op_type"
        }
        self._functions = [op.type] if op.graph._is_function(op.type) else []
        for value in self._attrs.values():
            self._functions += [each.name for each in (value.func, *value.list.func) if each.name]
        self._draws = op._is_stateful and {"seed", "seed2"} <= set(self._attrs)
        self._copies = itertools.count()

    def __call__(self, inputs: List[Tensor], gradient: Optional[Gradient] = None) -> Any:
        """Returns the copy, which has ``outputs``. ``gradient`` replaces the op's own."""
        if not tf.executing_eagerly():
            copy = self._in_graph(inputs)
            copy._gradient_function = gradient or self._op._gradient_function
        elif self._type == "Const":
            return self._constant
        elif self._functions:
            with _tapes.stop_recording():
                copy = _Ran(self._op, inputs, self._as_function(inputs))
        else:
            copy = _Ran(self._op, inputs, self._eagerly(inputs))
        if inputs:
            backward = functools.partial(self._backward, gradient, copy)
            _tapes.record_operation(self._type, list(copy.outputs), list(copy.inputs), backward)
        return copy

    def _backward(self, gradient: Optional[Gradient], copy: Operation, *upstream: Tensor) -> List[Optional[Tensor]]:
        gradient = gradient or ops.get_gradient_function(self._op)
        found = gradient(copy, *upstream) if gradient else [None] * len(copy.inputs)
        return list(found) if isinstance(found, (list, tuple)) else [found]

    def _seeds(self) -> Dict[str, int]:
        """An op without a seed follows ``tf.random.set_seed``. Two copies of one with a seed must not draw alike."""
        if not self._draws:
            return {}
        first, second = self._attrs["seed"].i, self._attrs["seed2"].i
        if not first and not second:
            first, second = v1.random.get_seed(None)
        elif not tf.executing_eagerly():  # eagerly, one kernel serves every call, and moves on
            second += next(self._copies) << 32
        return {"seed": first or 0, "seed2": second or 0}

    def _in_graph(self, inputs: List[Tensor]) -> Operation:
        graph, op = v1.get_default_graph(), self._op
        for name in self._functions:
            _add_function(graph, name, op)
        attrs = {**self._attrs, **{name: v1.AttrValue(i=seed) for name, seed in self._seeds().items()}}
        dtypes = [output.dtype for output in op.outputs]
        copy = graph._create_op_internal(op.type, list(inputs), dtypes, name=op.name, attrs=attrs, op_def=op.op_def)
        for source, output in zip(op.outputs, copy.outputs):
            describe_like(source, output)
        return copy

    def _eagerly(self, inputs: List[Tensor]) -> List[Tensor]:
        attrs = {**self._plain_attrs, **self._seeds()}
        flat = tuple(itertools.chain.from_iterable(attrs.items()))
        return execute.execute(self._type.encode(), len(self._op.outputs), inputs, flat, context.context()) or []

    @property
    def _plain_attrs(self) -> Dict[str, Any]:
        if "_plain" not in vars(self):
            self._plain = {name: _for_eager(self._op.get_attr(name)) for name in self._attrs if name[0] != "_"}
        return self._plain

    @property
    def _constant(self) -> _Ran:
        if "_value" not in vars(self):
            self._value = _Ran(
                self._op, [], [tf.constant(internals.constant_value(self._op.outputs[0]), self._op.outputs[0].dtype)]
            )
        return self._value

    @property
    def _as_function(self) -> Callable[[List[Tensor]], List[Tensor]]:
        """Eager mode does not know a graph's functions, so an op that calls one runs inside another."""
        if "_function" not in vars(self):
            self._function = tf.function(lambda inputs: list(self._in_graph(inputs).outputs), autograph=False)
        return self._function
