"""``shape``: other sizes, other row lengths or other fields."""

from typing import Optional

import numpy as np

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.fields import Field, Path, Step, name_of, names_in


def explain(old: Field, new: Field) -> Finding:
    """Explains two fields that differ in shape or, if they are sparse or ragged, in where their values are."""
    evidence = f"old has shape {list(old.shape)} and new has {list(new.shape)}"
    if old.kind != "dense" or new.kind != "dense":
        if old.shape == new.shape:
            evidence = f"rows are filled differently, with {len(old.values)} values in old and {len(new.values)} in new"
        return Finding("shape", evidence, "check how each side splits, filters and pads its rows")
    one, other = old.values, new.values
    if one.dtype == other.dtype and one.size > 1:
        if one.ndim == other.ndim >= 3 and any(
            np.array_equal(np.moveaxis(a, -1, -3), b) for a, b in ((one, other), (other, one))
        ):
            return Finding("shape", evidence, "one side has its channels first; use tf.transpose")
        if np.array_equal(one.ravel(), other.ravel()):
            return Finding("shape", evidence, f"the values agree; reshape the new side to {list(old.shape)}")
        if one.ndim and other.ndim and np.array_equal(one[: len(other)], other[: len(one)]):
            return Finding("shape", evidence, "the shorter is the start of the longer; check batch size and padding")
    return Finding("shape", evidence, "check the sizes that each side crops, resizes, pads and batches to")


def names(old: Path, new: Path) -> Optional[Finding]:
    """Reports a position that the two sides' named tuples name differently. A plain tuple agrees with any name."""
    for depth, (one, other) in enumerate(zip(names_in(old), names_in(new))):
        if one and other and one != other:
            evidence = f"{name_of(old[: depth + 1])} is named {one!r} in old and {other!r} in new"
            return Finding("shape", evidence, "give both named tuples the same fields, in the same order")
    return None


def fields(old: Step, new: Step) -> Optional[Finding]:
    """Reports the fields that only one of two steps has."""
    only = [
        f"only {side} has {', '.join(name_of(path) for path in one if path not in other)}"
        for side, one, other in (("old", old, new), ("new", new, old))
        if set(one) - set(other)
    ]
    return Finding("shape", " and ".join(only), "return the same tuples and keys from both") if only else None
