"""Seeing a step as examples, whether it is a batch or a single one."""

from typing import NamedTuple, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.pictures import as_pictures
from compat_io.verify.fields import Field, Step

#: A picture that was flattened to a vector is recognised by being square, with at least this many pixels a side.
_FLAT_SIDE = 16


def is_batched(step: Step, fed: bool) -> bool:
    """Guesses from the shapes whether a step is a batch. If it was ``fed``, its scalars are settings, not labels."""
    shapes = [field.shape for field in step.values()]
    arrays = [shape for shape in shapes if shape]
    if any(len(shape) > 3 for shape in arrays):
        return True
    for shape in arrays:
        if len(shape) == 3 and shape[2] in (1, 3, 4) and shape[1] is not None:  # one picture, unless it has labels
            return any(other[0] == shape[0] and other[:2] != shape[:2] for other in arrays)
    if any(len(shape) > 1 and shape[:1] in arrays for shape in arrays):
        return True
    return bool(arrays) and (fed or (len(arrays) == len(shapes) and len({shape[0] for shape in arrays}) == 1))


def count(field: Field, batched: bool) -> int:
    return int(field.shape[0]) if batched and field.shape else 1


def dense(field: Field, batched: bool) -> Array:
    """A dense field's values, with an example on each row."""
    return field.values if batched and field.shape else field.values[None]


class Flat(NamedTuple):
    """The values of some examples, one after another."""

    values: Array
    #: For each value, the index of its example, in rising order.
    owners: Array
    examples: int

    def where(self, kept: Array) -> "Flat":
        return Flat(self.values[kept], self.owners[kept], self.examples)

    def sizes(self) -> Array:
        return np.bincount(self.owners, minlength=self.examples)

    def mean(self, numbers: Array) -> Array:
        """For each example, the mean of ``numbers``, which has one for each value. NaN where it has no values."""
        return np.bincount(self.owners, numbers, self.examples) / self.sizes()

    def reduced(self, function: np.ufunc) -> Array:
        sizes = self.sizes()
        result = np.full(self.examples, np.nan)
        if len(self.values):
            result[sizes > 0] = function.reduceat(self.values, (np.cumsum(sizes) - sizes)[sizes > 0])
        return result


def flat(array: Array) -> Flat:
    return Flat(array.ravel(), np.repeat(np.arange(len(array)), array[:1].size), len(array))


def scattered(field: Field, batched: bool, chosen: Array) -> Tuple[Flat, Array]:
    """The ``chosen`` examples of a sparse or ragged field, and the column of each value if it is sparse."""
    values = field.values.ravel()
    if field.kind == "sparse" and field.shape:
        owners, columns = field.layout[0][:, 0], field.layout[0][:, -1]
    else:
        owners = np.repeat(np.arange(len(field.values)), field.values[:1].size)
        for splits in reversed(field.layout if field.kind == "ragged" else ()):
            owners = np.searchsorted(splits, owners, "right") - 1
        columns = np.zeros_like(owners)
    owners = owners * batched
    order = np.argsort(owners, kind="mergesort")
    order = order[np.isin(owners[order], chosen)]
    return Flat(values[order], np.searchsorted(chosen, owners[order]), len(chosen)), columns[order]


def pictures(examples: Array) -> Optional[Array]:
    """A view of shape [examples, height, width, channels], or None. The frames of a clip are stacked in height."""
    if examples.ndim == 2 and examples.dtype.name not in ("int32", "int64"):
        for channels in (1, 3):
            side = round((examples.shape[1] / channels) ** 0.5)
            if side >= _FLAT_SIDE and side * side * channels == examples.shape[1]:
                return as_pictures(examples.reshape(-1, side, side, channels))
    if examples.ndim < 3:
        return None
    view = as_pictures(examples[..., None] if examples.ndim == 3 else examples)
    return None if view is None else view.reshape(len(examples), -1, *view.shape[2:])
