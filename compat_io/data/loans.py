"""Keeps the copies of ``from_arrays``'s arrays for as long as their dataset can be read, and no longer.

A *loan* is the copies of one dataset. The dataset holds it, so it ends when the dataset is collected. A graph never
loses an op, so without this it would keep the arrays of every dataset that was ever built in it.
"""

import gc
from typing import List, Set

from compat_io._tf import internals, tf, v1
from compat_io._types import Array, Dataset, Operation, Tensor
from compat_io.runtime import graph, values

_COLLECT_BYTES = 128 << 20
#: A dataset's Python object keeps its first input alive. Those of these ops keep their other inputs alive too.
_JOINS = ("ZipDataset", "ConcatenateDataset", "DirectedInterleaveDataset")


def _holds(op: Operation, dataset: Tensor) -> bool:
    """Whether ``op`` makes a dataset whose Python object keeps that of its input ``dataset`` alive."""
    if "Dataset" not in op.type or op.type.startswith("Tensor") or [out.dtype for out in op.outputs] != [tf.variant]:
        return False
    return op.inputs[0] is dataset or op.type.endswith(_JOINS)


def _read_by_cursors_alone(placeholder: Tensor) -> bool:
    """Whether only compat_io's own iterators read the placeholder, so that no op of the user's can still need it."""
    starts = graph.cursor_starts(placeholder.graph)
    seen: Set[Operation] = set()
    todo = [placeholder]
    while todo:
        tensor = todo.pop()
        for op in tensor.consumers():
            if tensor.dtype == tf.variant and op not in starts and not _holds(op, tensor):
                return False
            if op not in seen:
                seen.add(op)
                todo += op.outputs
    return not seen.isdisjoint(starts)


def _withdraw_unread(ended: List[Tensor]) -> None:
    with graph.BUILDING:
        while ended:
            placeholder = ended.pop()
            if _read_by_cursors_alone(placeholder):
                graph.withdraw(placeholder)


class Loan:
    """The array copies that one dataset reads. Making a loan frees earlier copies that nothing can read any more."""

    #: The bytes that have been copied since the collector was last run.
    uncollected = 0

    def __init__(self) -> None:
        self._placeholders: List[Tensor] = []
        self._ended: List[Tensor] = []
        # A dataset is in a reference cycle, and the collector counts objects, not bytes, so it may run too late.
        if Loan.uncollected > _COLLECT_BYTES and gc.isenabled():
            Loan.uncollected = 0
            gc.collect()
        if not internals.executing_eagerly():
            self._ended = graph.store(v1.get_default_graph(), "ended_loans", list)
            _withdraw_unread(self._ended)

    def tensor(self, array: Array) -> Tensor:
        """Returns a copy of ``array`` as a constant or a placeholder that we feed. Later changes do not reach it."""
        copy = array.copy()
        Loan.uncollected += copy.nbytes
        if internals.executing_eagerly() or internals.building_function():
            return values.as_tensor(copy)
        placeholder = v1.placeholder(values.dtype_of(copy), copy.shape, name="fed_by_compat_io_iterate_or_Iterator")
        graph.supply(graph.Supply(placeholder, lambda: copy))
        self._placeholders.append(placeholder)
        return placeholder

    def to(self, dataset: Dataset) -> Dataset:
        """Ties the loan to the life of ``dataset``, which must be the object that the user gets, and returns it."""
        dataset.compat_io_loan = self
        return dataset

    def __del__(self) -> None:
        self._ended += self._placeholders  # Only noted: the collector may have interrupted the making of an op.
