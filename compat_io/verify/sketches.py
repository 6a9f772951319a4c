"""Small stand-ins for large arrays, from which two recordings can tell how far apart the arrays were.

A *sketch* adds an array's values, each with a fixed random sign, into a few hundred sums. It is linear, and keeps
lengths to about 5%. So the distance between two sketches is that between their arrays, and every value counts.
"""

import functools
from typing import Optional, Sequence, Tuple

import numpy as np

from compat_io._types import Array

_SUMS = 251
_CHUNK = _SUMS * 256


@functools.lru_cache(maxsize=None)
def _signs() -> Array:
    return (np.random.RandomState(0).randint(0, 2, 2 * _CHUNK) * 2 - 1).astype(np.float32)


def flat(array: Array) -> Array:
    """The array as one row of real numbers."""
    row = np.ravel(array)
    return row.view(row.real.dtype) if row.dtype.kind == "c" else row


def _folded(chunk: Array, signs: Array, size: int) -> Array:
    signed, whole = chunk * signs, chunk.size - chunk.size % size
    sums = signed[:whole].reshape(-1, size).sum(0)
    sums[: chunk.size - whole] += signed[whole:]
    return sums


def sketch(array: Array, less: Array = None) -> Array:
    """The sketch of ``array``, or of ``array - less``. Its last number counts the values that are not finite."""
    row, other = flat(array), None if less is None else flat(less)
    sums, odd = np.zeros(min(row.size, _SUMS)), 0
    kind = np.float32 if row.dtype == np.float32 else np.float64
    with np.errstate(all="ignore"):
        for number, start in enumerate(range(0, row.size, _CHUNK)):
            chunk = row[start : start + _CHUNK].astype(kind, copy=False)
            chunk = chunk if other is None else chunk - other[start : start + _CHUNK]
            signs = _signs()[number * 7919 % _CHUNK :][: chunk.size]  # so that two chunks do not share their signs
            found = _folded(chunk, signs, sums.size)
            if not np.isfinite(found).all():
                finite = np.isfinite(chunk)
                found = _folded(np.where(finite, chunk, 0).astype(np.float64), signs, sums.size)
                odd += chunk.size - int(finite.sum())
            sums += found
    return np.append(sums, odd)


def length(sketched: Array) -> float:
    return float(np.linalg.norm(sketched[:-1]))


def distance(old: Array, new: Array) -> Tuple[float, float]:
    """How far apart two sketched arrays are, and the length of the longer. Unlike arrays are infinitely far."""
    alike = old.shape == new.shape and old[-1] == new[-1]
    return length(old - new) if alike else np.inf, max(length(old), length(new))


def total(parts: Sequence[Tuple[Array, Optional[Array]]], shape: Sequence[int]) -> Array:
    """The sum of gradients, as one dense array. Each is its values and, if it is sparse, the rows that they are for."""
    if len(parts) == 1 and parts[0][1] is None:
        return parts[0][0]
    found = np.zeros(shape, parts[0][0].dtype)
    for values, rows in parts:
        if rows is None:
            found += values
        else:
            np.add.at(found, rows, values)
    return found


def picks(gradient: Array) -> Array:
    """The positions at which an update is looked at: the first and the steepest in each of a few hundred stretches."""
    row = flat(gradient)
    if row.size <= 2 * _SUMS:
        return np.arange(row.size)
    starts = np.linspace(0, row.size, _SUMS + 1).astype(np.int64)
    steepest = [start + np.abs(row[start:end]).argmax() for start, end in zip(starts, starts[1:])]
    return np.concatenate([starts[:-1], steepest])
