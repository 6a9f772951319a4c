"""Keeps the ops that a replaced call adds from changing the seeds of later random ops."""

from typing import ContextManager

from compat_io._tf import internals, op_count


def as_one_op(*inputs: object) -> ContextManager[None]:
    """The block counts as 1.15's one op, and a constant for each of that op's ``inputs`` that is not a tensor."""
    return op_count.counted_as(1 + sum(not internals.is_tensor(each) for each in inputs))
