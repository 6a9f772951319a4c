"""Settles the races between a read and a write of one variable in one run. The read gets the value from before.

TensorFlow allows either value, and which it gives depends on the release and on the load of the machine. An example is
a learning rate that reads ``global_step`` in the run that adds one to it. The read is settled by feeding it.
"""

from typing import Dict, Iterator, List, Sequence, Set, Tuple

from compat_io._types import Operation, Tensor
from compat_io.verify import graphs
from compat_io.verify.graphs import Flow

#: The output of these ops shares the memory of their input, and so shows a later write to a variable of the old kind.
#: A Transpose does if it moves no axis, as the one in Keras's ``dot``.
_ALIASES = {*graphs.PASSES_ON, "Reshape", "Squeeze", "ExpandDims", "StopGradient", "Transpose"}


def _spread(
    bits: Dict[Operation, int], ops: Sequence[Operation], sources: Dict[Operation, List[Operation]]
) -> Dict[Operation, int]:
    """For each op, its own bit and those of all that ``sources`` leads to. A loop takes more than one pass."""
    found, changed = {op: bits.get(op, 0) for op in ops}, True
    while changed:
        changed = False
        for op in ops:
            union = found[op]
            for source in sources[op]:
                union |= found[source]
            changed, found[op] = changed or union != found[op], union
    return found


def _reading_ops(flow: Flow, read: Operation) -> Set[Operation]:
    """The ops that look at the variable's memory through ``read``."""
    if read.type == "ReadVariableOp":
        return {read}
    return graphs.reached(
        flow.users(read.outputs[0]),
        lambda op: [user for each in op.outputs for user in flow.users(each)] if op.type in _ALIASES else [],
    )


def racing_reads(flow: Flow) -> Iterator[Tuple[Tensor, Operation]]:
    """Each read to feed, with its variable: one that comes after none of the writes, and not before them all."""
    bits = {op: 1 << number for number, op in enumerate({op for ops in flow.writes.values() for op in ops})}
    earlier, later = _spread(bits, flow.ops, flow.before), _spread(bits, flow.ops[::-1], flow.after)
    for variable, writes in flow.writes.items():
        own = sum({bits[op] for op in writes})
        kind = "ReadVariableOp" if variable.type == "VarHandleOp" else "Identity"
        for read in flow.users(variable.outputs[0]):
            if read.type == kind and not read.control_inputs and flow.can_fetch(read.outputs[0]):
                ops = _reading_ops(flow, read)
                is_after = any(earlier[op] & own & ~bits.get(op, 0) for op in ops)
                if not is_after and any(own & ~later[op] for op in ops):
                    yield read.outputs[0], variable
