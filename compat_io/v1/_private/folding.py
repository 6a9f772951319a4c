"""1.15's floating-point arithmetic inside dataset functions.

1.15 folded the constants of a function given to ``Dataset.map``, and later releases do not. Two of its rules change the
last bit of a result, as they do for half of all pixel values in ``image / 255.``:

- a division by a constant becomes a multiplication by its reciprocal;
- a constant moves down past an operation of its own family: ``(x * a) * b`` is ``x * (a * b)``, and so for sums.

Both are applied here as the function is traced. The op that is replaced has no reader left, and never runs.
"""

import contextlib
import threading
from typing import Dict, Iterator, List, Optional, Sequence, Set, Tuple

from compat_io._tf import has, internals, op_count, tf
from compat_io._types import Graph, Operation, Tensor
from compat_io.v1._private import dropin

#: A value, and whether it is subtracted.
Term = Tuple[Tensor, bool]

_FAMILIES = {"Add": "sum", "AddV2": "sum", "Sub": "sum", "Mul": "product"}
_tracing = threading.local()


class _Folder:
    def __init__(self) -> None:
        self._constant: Dict[Operation, bool] = {}
        #: For each op that a fold bypassed: the Identity op that holds the fold's result, and the unfolded tensor.
        self._bypassed: Dict[Operation, Tuple[Operation, Tensor]] = {}

    def on_op(
        self,
        op_type: str,
        inputs: Sequence[Tensor],
        attrs: object,
        outputs: Sequence[Tensor],
        op_name: Optional[str] = None,
        graph: Optional[Graph] = None,
    ) -> Optional[List[Tensor]]:
        if graph is None or not graph.building_function or not outputs:
            return None
        with op_count.counted_as(0, graph):
            result = self._folded(self._made(outputs[0]))
        return None if result is outputs[0] else [result]

    def _folded(self, result: Tensor) -> Tensor:
        for tensor in result.op.inputs:
            self._unfold(tensor.op)
        if result.dtype not in (tf.float32, tf.float64):
            return result
        readers = {result.op}
        if result.op.type in ("RealDiv", "Div") and [*map(self._is_constant, result.op.inputs)] == [False, True]:
            result = tf.multiply(result.op.inputs[0], self._made(tf.math.reciprocal(result.op.inputs[1])))
        passed: List[Operation] = []
        folded = self._push_down(result, readers | {result.op}, passed)
        if passed:
            unfolded, result = result, tf.identity(folded)
            result.set_shape(unfolded.shape)
            self._bypassed.update((op, (result.op, unfolded)) for op in passed)
        return result

    def _unfold(self, op: Operation) -> None:
        """Undoes a fold that bypassed ``op``, which now has a second reader. 1.15 did not fold past such a result."""
        if op in self._bypassed:
            stand_in, unfolded = self._bypassed.pop(op)
            stand_in._update_input(0, unfolded)
            self._unfold(stand_in)

    def _made(self, tensor: Tensor) -> Tensor:
        """Notes whether a new tensor is a constant. TensorFlow does not report those that ``on_op`` makes."""
        op = tensor.op
        if op.type in ("Shape", "Size", "Rank"):
            self._constant[op] = internals.constant_value(tensor) is not None
        else:
            self._constant[op] = len(op.inputs) > 0 and not op._is_stateful and all(map(self._is_constant, op.inputs))
        return tensor

    def _is_constant(self, tensor: Tensor) -> bool:
        if tensor.op.type == "Const":
            # In a graph, a tensor from outside the function is an argument. Eager mode copies a small one in.
            return all(tensor is not captured for captured in tensor.graph.internal_captures)
        return self._constant.get(tensor.op, False)

    def _terms(self, tensor: Tensor, negated: bool) -> List[Term]:
        """The operands of a sum or product, a constant last."""
        first, second = tensor.op.inputs
        terms = [(first, negated), (second, negated != (tensor.op.type == "Sub"))]
        return terms[::-1] if self._is_constant(first) else terms

    def _push_down(self, tensor: Tensor, readers: Set[Operation], passed: List[Operation]) -> Tensor:
        """``(x op y) op constant`` as ``x op (y op constant)``. The ops that are no longer read go to ``passed``."""
        family = _FAMILIES.get(tensor.op.type)
        if family is None:
            return tensor
        (inner, negated), constant = self._terms(tensor, False)
        if self._is_constant(inner) or not self._is_constant(constant[0]):
            return tensor
        chain = [inner]
        while chain[-1].op.type == "Identity":
            chain.append(chain[-1].op.inputs[0])
        readers = readers | {link.op for link in chain}
        if _FAMILIES.get(chain[-1].op.type) != family or any(
            link.op.control_inputs or not readers.issuperset(link.consumers()) for link in chain
        ):
            return tensor
        passed += [link.op for link in chain]
        kept, moved = self._terms(chain[-1], negated)
        joined, sign = self._join(family, moved, constant)
        return self._join(family, kept, (self._push_down(joined, readers | {joined.op}, passed), sign))[0]

    def _join(self, family: str, first: Term, second: Term) -> Term:
        if first[1] and not second[1]:
            first, second = second, first
        operation = tf.multiply if family == "product" else tf.add if first[1] == second[1] else tf.subtract
        return self._made(operation(first[0], second[0])), first[1]


@contextlib.contextmanager
def like_tf1() -> Iterator[None]:
    """Functions that this thread traces in the block get 1.15's arithmetic."""
    if not has("op_callbacks") or getattr(_tracing, "on", False):
        yield
        return
    callbacks = dropin.installed("python.framework.op_callbacks")
    on_op = _Folder().on_op
    callbacks.add_op_callback(on_op)
    _tracing.on = True
    try:
        yield
    finally:
        _tracing.on = False
        callbacks.remove_op_callback(on_op)
