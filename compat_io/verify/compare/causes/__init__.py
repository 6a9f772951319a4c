"""Why two recordings differ: one module a cause. A rule that is in doubt returns None.

``length``, ``error`` and ``element_order`` judge whole recordings. ``diagnose`` runs the rest on a field of one step.
"""

from typing import List, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes import (
    channel_order,
    dtype,
    jpeg_dct,
    resize_convention,
    rounding,
    shape,
    split_rule,
    value_range,
)
from compat_io.verify.compare.causes.finding import Finding, unknown
from compat_io.verify.compare.differences import gaps, unequal
from compat_io.verify.compare.pictures import as_pictures
from compat_io.verify.fields import Field, rows, same_layout

_PICTURES = 8


def _worst_pictures(old: Array, new: Array) -> Tuple[Array, Array]:
    """Of a large batch of pictures, a few that differ, among them the one that differs most."""
    if old.ndim < 4 or as_pictures(old) is None or len(old) <= _PICTURES:
        return old, new
    largest: Array = np.array([gaps(one, other).max() for one, other in zip(old, new)])
    chosen = sorted({int(largest.argmax()), *np.flatnonzero(largest)[: _PICTURES - 1].tolist()})
    return old[chosen], new[chosen]


def _last_cause(old: Array, new: Array, dtypes: Tuple[str, str], dense: bool) -> Optional[Finding]:
    """Looks for the causes that cannot be undone, so that no further cause can be looked for after them."""
    found = rounding.last_bits(old, new, *dtypes)
    if found or not dense or old.dtype.kind == "c":
        return found
    return jpeg_dct.explain(old, new) or rounding.cast(old, new) or resize_convention.explain(old, new)


def _numbers(old: Field, new: Field) -> List[Finding]:
    one, other = _worst_pictures(old.values, new.values)
    finite = np.isfinite(one) & np.isfinite(other)
    if (unequal(one, other) & ~finite).any():
        return [unknown("one side has NaN or infinity where the other does not")]
    one, other = (np.where(finite, each, 0).astype(np.result_type(one, other, np.float64)) for each in (one, other))
    if np.array_equal(one, other):  # integers too large for float64 to tell apart
        return [unknown()]
    dtypes, dense = (old.dtype, new.dtype), old.kind == "dense"
    found: List[Finding] = []
    # Swapped channels and another range can be undone, and may hide a further cause.
    for undo in (channel_order.undo, value_range.undo) if dense and one.ndim and one.dtype.kind == "f" else ():
        undone = undo(one, other)
        if undone:
            finding, one, other = undone
            found.append(finding)
            # Undoing a range leaves the error of the floats that held it.
            if np.abs(one - other).max() <= (0 if undo is channel_order.undo else 0.3 if "float16" in dtypes else 1e-3):
                return found
    last = _last_cause(one, other, dtypes, dense)
    return [*found, last or (unknown("more differs than that") if found else unknown())]


def _values(old: Field, new: Field, atol: float) -> List[Finding]:
    split = split_rule.explain(old, new)
    if split:
        return [split]
    if old.kind != new.kind and len(old.shape) == len(new.shape):
        olds, news = rows(old), rows(new)
        if olds == news:
            return []
        if list(map(len, olds)) == list(map(len, news)):
            return [unknown()]
    if not same_layout(old, new):
        return [shape.explain(old, new)]
    if (old.dtype == "string") != (new.dtype == "string") or not unequal(old.values, new.values, atol).any():
        return []
    if old.dtype == "string":
        return [unknown()]
    with np.errstate(all="ignore"):
        return _numbers(old, new)


def diagnose(old: Field, new: Field, atol: float = 0.0) -> List[Finding]:
    """Every cause that the two fields show, and ``unknown`` for what these leave unexplained."""
    kind = dtype.explain(old, new)
    return _values(old, new, atol) + ([kind] if kind else [])
