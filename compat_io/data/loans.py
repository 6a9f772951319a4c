"""Copies of arrays that are kept for as long as their dataset can be read, and no longer.

A graph never loses an op, so without this it would keep the arrays of every dataset that was ever built in it.
"""

import gc
from typing import List, Set

from compat_io._tf import internals, tf, v1
from compat_io._types import Array, Dataset, Operation, Tensor
from compat_io.runtime import graph, values

_COLLECT_BYTES = 128 << 20
#: A dataset's Python object holds its first input. These hold the others too.
_JOINS = ("ZipDataset", "ConcatenateDataset", "DirectedInterleaveDataset")


def _holds(op: Operation, dataset: Tensor) -> bool:
    """Whether ``op`` makes a dataset whose Python object keeps that of its input ``dataset`` alive."""
    if "Dataset" not in op.type or op.type.startswith("Tensor") or [out.dtype for out in op.outputs] != [tf.variant]:
        return False
    return op.inputs[0] is dataset or op.type.endswith(_JOINS)


def _read_by_cursors_alone(placeholder: Tensor) -> bool:
    """False if the user may hold something else that needs the array, such as an iterator's initializer."""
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
    """The copies that one dataset reads. Making one frees earlier copies that nothing can read any more."""

    #: The bytes that have been copied since the collector was last run.
    uncollected = 0

    def __init__(self) -> None:
        self._placeholders: List[Tensor] = []
        self._ended: List[Tensor] = []
        # A dataset refers to itself, and Python's collector, which counts objects and not bytes, is in no hurry.
        if Loan.uncollected > _COLLECT_BYTES and gc.isenabled():
            Loan.uncollected = 0
            gc.collect()
        if not internals.executing_eagerly():
            self._ended = graph.store(v1.get_default_graph(), "ended_loans", list)
            _withdraw_unread(self._ended)

    def tensor(self, array: Array) -> Tensor:
        """A constant or a fed placeholder, which a later change to ``array`` does not reach."""
        copy = array.copy()
        Loan.uncollected += copy.nbytes
        if internals.executing_eagerly() or internals.building_function():
            return values.as_tensor(copy)
        placeholder = v1.placeholder(values.dtype_of(copy), copy.shape, name="fed_by_compat_io_iterate_or_Iterator")
        graph.supply(graph.Supply(placeholder, lambda: copy))
        self._placeholders.append(placeholder)
        return placeholder

    def to(self, dataset: Dataset) -> Dataset:
        """Returns ``dataset``, which must be the one that the user gets."""
        dataset.compat_io_loan = self
        return dataset

    def __del__(self) -> None:
        self._ended += self._placeholders  # Only noted: the collector may have interrupted the making of an op.
