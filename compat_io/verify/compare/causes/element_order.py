"""``element-order``: the same examples, each with its own label, in another order.

Examples are compared by their hashes. A sum of hashes ignores order and takes no memory, which settles it when both
recordings hold all the data. Ones that were stopped early hold different parts, so their first examples are lined up.
"""

import collections
import hashlib
from typing import Dict, Iterator, List, Optional

import numpy as np

from compat_io._types import Array, ArrayLike
from compat_io.verify.compare.causes.finding import Finding, unknown
from compat_io.verify.compare.pictures import as_pictures
from compat_io.verify.fields import Field, Path, Step, rows
from compat_io.verify.recording import Recording

_REMEMBERED = 10000
#: A longer first axis is taken for a signal, whose samples would be slow to hash one by one.
_LARGEST_BATCH = 8192
#: Examples of this many bytes do not turn up on both sides by chance.
_TELLING = 32


def _bytes(values: ArrayLike) -> bytes:
    array = np.asarray(values)
    return repr(array.shape).encode() + (repr(array.tolist()).encode() if array.dtype == object else array.tobytes())


def _is_batch(step: Step) -> bool:
    """Whether the first axis counts examples. A picture upside down is no reordered batch."""
    fields = list(step.values())
    if len({field.shape[:1] for field in fields}) != 1 or not fields[0].shape or fields[0].shape[0] > _LARGEST_BATCH:
        return False
    if any(field.kind != "dense" for field in fields):
        return all(field.kind == "dense" or len(field.shape) == 2 for field in fields)
    return not all(_is_one_picture(field.values) for field in fields)


def _is_one_picture(values: Array) -> bool:
    pictures = as_pictures(values)
    return pictures is not None and len(pictures) == 1 and (values.ndim == 3 or min(values.shape) >= 24)


def _examples(field: Field, batch: bool) -> List[bytes]:
    if not batch:
        return [b"".join(map(_bytes, (field.values, *field.layout)))]
    if len(field.shape) == 2 and (field.kind != "dense" or field.dtype == "string"):
        return [repr(row).encode() for row in rows(field)]
    if field.values.ndim == 2:  # padding depends on the rest of the batch
        return [_bytes(row[: len(row) - np.argmax(row[::-1] != 0)] if row.any() else row[:0]) for row in field.values]
    return [_bytes(field.values[index : index + 1]) for index in range(len(field.values))]


def _hash(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest()[:16], "big")


class _Census:
    def __init__(self, recording: Recording, batches: bool) -> None:
        self.count = self.total = self.sequence = 0
        self.fields: Dict[Path, int] = collections.defaultdict(int)
        #: How often each of the first examples came, in the order in which they first came.
        self.first: Dict[int, int] = collections.OrderedDict()
        self.telling = True
        for step in recording:
            for example in self._hashes(step, batches and _is_batch(step)):
                self.count += 1
                self.total += example
                self.sequence += example * self.count
                if self.count <= _REMEMBERED:
                    self.first[example] = self.first.get(example, 0) + 1

    def _hashes(self, step: Step, batch: bool) -> Iterator[int]:
        paths = sorted(step, key=repr)
        for parts in zip(*(_examples(step[path], batch) for path in paths)):
            hashes = [_hash(part) for part in parts]
            for path, each in zip(paths, hashes):
                self.fields[path] += each
            self.telling &= sum(map(len, parts)) >= _TELLING
            yield _hash(repr((paths, hashes)).encode())


def _overlap_is_reordered(old: _Census, new: _Census) -> bool:
    olds, news = ([key for key in one.first if key in other.first] for one, other in ((old, new), (new, old)))
    if len(olds) < 4 or 2 * sum(a != b for a, b in zip(olds, news)) < len(olds):
        return False
    counts = [*old.first.values(), *new.first.values()]
    epochs = len(olds) == len(old.first) == len(new.first) and max(counts) - min(counts) <= 2
    return (old.telling and new.telling) or max(counts) == 1 or epochs


def explain(old: Recording, new: Recording) -> Optional[Finding]:
    """Looks for the same examples in another order. The cause is ``unknown`` if order explains only a part."""
    fix = "sort the file list, and shuffle with compat_io's shuffle_seed on both sides or not at all"
    hint = None
    for batches in (False, True):
        if batches and not _is_batch(next(iter(old))):
            break
        one, other = _Census(old, batches), _Census(new, batches)
        if (one.total, one.count) == (other.total, other.count):
            if one.sequence == other.sequence:
                return None
            return Finding("element-order", "the same examples come in another order", fix)
        if one.fields == other.fields:
            return unknown("each field has the same values, but they are paired differently, as when shuffled apart")
        if _overlap_is_reordered(one, other):
            if not (old.ended and new.ended):
                return Finding("element-order", "the examples that both recordings hold come in another order", fix)
            hint = unknown("the examples come in another order, and some are on one side only")
    return hint
