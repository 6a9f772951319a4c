"""Reads and sets the variables of one session, and remembers their values."""

from typing import Dict, List, NamedTuple, Sequence, Set

import numpy as np

from compat_io._tf import op_count, v1
from compat_io._types import Array, Operation, Session, Tensor
from compat_io.verify._private import patch_points
from compat_io.verify.graphs import notes
from compat_io.verify.pin.queues import Run


class _Access(NamedTuple):
    is_set: Tensor
    value: Tensor
    new_value: Tensor
    assign: Operation


@op_count.counted_as(0)
def _make_access(variable: Operation) -> _Access:
    handle, dtype = variable.outputs[0], variable.get_attr("dtype")
    new, refs, resources = v1.placeholder(dtype), patch_points.ref_ops, patch_points.resource_ops
    if variable.type == "VarHandleOp":
        reads = resources.var_is_initialized_op(handle), resources.read_variable_op(handle, dtype)
        return _Access(*reads, new, resources.assign_variable_op(handle, new))
    return _Access(refs.is_variable_initialized(handle), handle, new, refs.assign(handle, new, validate_shape=False).op)


def _access(variable: Operation) -> _Access:
    """Ops of our own, as a graph from a file has no Python variables, and an initialiser may do more than assign."""
    graph, kept = variable.graph, notes(variable.graph).kept
    if variable not in kept:
        scope = graph.name_scope("compat_io/")  # so that the script's later ops keep their names
        with patch_points.unfinalized(graph), graph.as_default(), graph.control_dependencies(None), scope:
            kept[variable] = _make_access(variable)
    access: _Access = kept[variable]
    return access


class Variables:
    def __init__(self, run: Run) -> None:
        self._run = run
        #: By name, each variable's value when it was last recorded.
        self.last: Dict[str, Array] = {}
        #: Those that a run may have written since then.
        self.stale: Set[Operation] = set()

    def read(self, session: Session, variables: Sequence[Operation]) -> Dict[str, Array]:
        """The values of those that may have changed, and that have a value by now."""
        wanted = [each for each in variables if each in self.stale or each.name not in self.last]
        new = [each for each in wanted if each.name not in self.last]
        flags = self._run(session, [_access(each).is_set for each in new], None) if new else []
        unset = {each for each, is_set in zip(new, flags) if not is_set}
        ready = [each for each in wanted if each not in unset]
        values: List[Array] = self._run(session, [_access(each).value for each in ready], None) if ready else []
        self.stale.difference_update(wanted)
        return {each.name: np.asarray(value) for each, value in zip(ready, values)}

    def write(self, session: Session, values: Dict[str, Array]) -> None:
        pairs = [(_access(session.graph.get_operation_by_name(name)), value) for name, value in values.items()]
        if pairs:
            self._run(session, [each.assign for each, _ in pairs], {each.new_value: value for each, value in pairs})
