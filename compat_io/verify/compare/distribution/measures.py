"""The statistics of each example by itself, such as its mean, its length or how lopsided it is."""

from typing import Any, Dict, List

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import examples
from compat_io.verify.compare.distribution.examples import Flat
from compat_io.verify.compare.distribution.survey import COUNTED, Survey, keys
from compat_io.verify.fields import Field

#: By name, a number for each example. NaN stands where an example has none.
Measures = Dict[str, Array]

CLASS, VALUE, MEAN, LENGTH = "class", "value", "mean", "length"
ACROSS, DOWN = "left half minus right half", "top half minus bottom half"
SLANT, CORNERS = "slant of the edges", "two opposite quarters minus the other two"
NOT_FINITE = "share of NaN or infinite values"
#: The most columns and frequent values that are measured one by one, and the most pixels along a side of a picture.
_COLUMNS, _FREQUENT, _PIXELS = 64, 24, 48
_LETTERS = {"capitals": bytes(range(65, 91)), "digits": b"0123456789", "bytes beyond ASCII": bytes(range(128, 256))}


def spelled(value: Any) -> str:
    if isinstance(value, bytes):
        return repr(value[:40].decode("utf-8", "backslashreplace") + ("..." if len(value) > 40 else ""))
    return str(int(value))


def _numbers(values: Array) -> Array:
    return (np.abs(values) if values.dtype.kind == "c" else values).astype(np.float64)


def _spread(flat: Flat) -> Measures:
    numbers = flat._replace(values=_numbers(flat.values))
    finite = np.isfinite(numbers.values)
    found = {NOT_FINITE: numbers.mean(~finite)}
    numbers = numbers if finite.all() else numbers.where(finite)
    found[MEAN] = numbers.mean(numbers.values)
    found["standard deviation"] = np.sqrt(numbers.mean(np.square(numbers.values - found[MEAN][numbers.owners])))
    return {**found, "lowest value": numbers.reduced(np.minimum), "highest value": numbers.reduced(np.maximum)}


def _text(flat: Flat) -> Measures:
    sizes = np.array([len(text) for text in flat.values], float)
    found = {"length in bytes": flat.mean(sizes)}
    found["number of words"] = flat.mean(np.array([len(text.split()) for text in flat.values], float))
    for name, letters in _LETTERS.items():
        others = np.array([len(text.translate(None, letters)) for text in flat.values], float)
        found["share of " + name] = flat.mean((sizes - others) / np.maximum(sizes, 1))
    return found


def _picture(whole: Array) -> Measures:
    """Returns the measures of each picture in a batch. A large picture is measured on a grid of its pixels."""
    down, across = (-(-size // _PIXELS) for size in whole.shape[1:3])

    def grid(top: int, left: int) -> Array:
        part = whole[:, top : whole.shape[1] - 1 + top : down, left : whole.shape[2] - 1 + left : across]
        return np.ascontiguousarray(np.moveaxis(part, 3, 1), np.float64)

    def mean(values: Array) -> Array:
        return values.mean(axis=(-2, -1))

    pixels = grid(0, 0)
    found = _spread(examples.flat(pixels))
    gray = pixels.mean(axis=1)
    for number in range(pixels.shape[1] if pixels.shape[1] > 1 else 0):
        found[f"mean of channel {number}"] = mean(pixels[:, number])
        found[f"standard deviation of channel {number}"] = pixels[:, number].std(axis=(1, 2))
        found[f"channel {number} minus the mean of all channels"] = mean(pixels[:, number] - gray)
    height, width = gray.shape[1] // 2, gray.shape[2] // 2
    lopsided = gray[:, :, :width] - gray[:, :, -width:]
    found[ACROSS] = mean(lopsided)
    found[CORNERS] = (mean(lopsided[:, :height]) - mean(lopsided[:, -height:])) / 2
    found[DOWN] = mean(gray[:, :height]) - mean(gray[:, -height:])
    centre = gray[:, height // 2 : height // 2 + height, width // 2 : width // 2 + width]
    found["centre minus the whole"] = mean(centre) - mean(gray)
    right, below = grid(0, 1).mean(axis=1), grid(1, 0).mean(axis=1)
    found["step between neighbouring pixels"] = mean(np.abs(right - gray) + np.abs(below - gray)) / 2
    # A mirror turns one diagonal into the other, so this sees a flip where the two halves are equally bright.
    found[SLANT] = mean(np.abs(grid(1, 1).mean(axis=1) - gray) - np.abs(right - below))
    return found


class Gauge:
    """Measures the examples of one field, in the same way on both sides."""

    def __init__(self, old: Survey, new: Survey, batched: bool) -> None:
        self._batched = batched
        self._pictures, self._single = old.pictures and new.pictures, old.single and new.single
        self.one_hot = old.one_hot and new.one_hot and old.axes[-1:] == new.axes[-1:] and not self._single
        common = (old.counts + new.counts).most_common(COUNTED) if old.discrete and new.discrete else []
        values = [value for value, _ in common]
        #: Where each example is one of a few values: the name of each, by its number in the measure ``CLASS``.
        self.classes: List[str] = []
        if self.one_hot and old.range and new.range:
            self.classes = list(map(str, range(old.axes[-1][-1])))
        elif self._single:
            self.classes = list(map(spelled, values))
        self._numbers = {value: number for number, value in enumerate(values)}
        is_mask = len(values) <= _FREQUENT
        self._frequent = values[:_FREQUENT] if is_mask or not self._pictures else []
        # Padding depends on the rest of the batch, so it is taken off. Its amount is judged as the field's shape.
        is_padding = bool(common) and (values[0] in (0, b"") or common[0][1] > 0.2 * sum(n for _, n in common))
        self._padding = values[:1] if is_padding else []
        # Floats are taken to be padded with zeros where rows, or rows of frames, vary in length from batch to batch.
        vary = all(len(survey.axes) in (2, 3) and len(survey.axes[1]) > 1 for survey in (old, new))
        self._zero_padded = batched and vary and not common
        last = [survey.axes[-1] for survey in (old, new) if len(survey.axes) > batched]
        self._columns = len(last) == 2 and last[0] == last[1] and len(last[0]) == 1 and last[0][0] <= _COLUMNS

    def __call__(self, field: Field, chosen: Array) -> Measures:
        if field.kind != "dense":
            flat, columns = examples.scattered(field, self._batched, chosen)
            return {**self._sequence(flat), "mean column": flat.mean(columns)}
        rows = examples.dense(field, self._batched)[chosen]
        if not rows.size:
            return {} if self._single or self._pictures else {LENGTH: np.zeros(len(rows))}
        if self._single:
            return self._value(rows.ravel())
        if self.one_hot:
            return {CLASS: _numbers(rows.argmax(axis=1)), **_spread(examples.flat(rows))}
        pictures = examples.pictures(rows)
        if self._pictures and pictures is not None and not self._zero_padded:
            found = {**_picture(pictures), **(self._shares(examples.flat(rows)) if self._frequent else {})}
            is_series = rows.ndim == 3 and rows.shape[1] != rows.shape[2]
            return {**found, **(self._each_column(rows) if is_series else {})}
        flat = examples.flat(rows)
        flat = flat.where(flat.values != 0) if self._zero_padded else flat
        found = self._each_column(rows)
        for value in self._padding:
            kept = self._codes(flat.values) != self._numbers[value]
            found[f"share of {spelled(value)} in the first place"] = _numbers(~kept[:: rows.size // len(rows)])
            flat = flat.where(kept)
        return {**self._sequence(flat), **found}

    def _codes(self, values: Array) -> Array:
        if values.dtype == object:
            return np.array([self._numbers.get(key, np.nan) for key in keys(values)], float)
        distinct, places = np.unique(values, return_inverse=True)
        return np.array([self._numbers.get(key, np.nan) for key in keys(distinct)], float)[places]

    def _value(self, values: Array) -> Measures:
        found = {CLASS: self._codes(values)} if self.classes else {}
        if values.dtype == object:
            return {**found, **_text(examples.flat(values))}
        return {**found, VALUE: _numbers(values), NOT_FINITE: _numbers(~np.isfinite(values))}

    def _shares(self, flat: Flat) -> Measures:
        codes = self._codes(flat.values)
        return {f"share of {spelled(value)}": flat.mean(codes == self._numbers[value]) for value in self._frequent}

    def _sequence(self, flat: Flat) -> Measures:
        found = {LENGTH: _numbers(flat.sizes()), **(_text(flat) if flat.values.dtype == object else _spread(flat))}
        if self._frequent and flat.values.dtype != object:
            for name, edge in (("first", np.diff(np.r_[-1, flat.owners])), ("last", np.diff(np.r_[flat.owners, -1]))):
                ends = flat.where(edge != 0)
                found[name + " value"] = ends.mean(_numbers(ends.values))
        return {**found, **(self._shares(flat) if self._frequent else {})}

    def _each_column(self, rows: Array) -> Measures:
        if not self._columns or rows.dtype == object:
            return {}
        frames = _numbers(rows).reshape(len(rows), -1, rows.shape[-1])
        means = frames.sum(axis=1) / (frames.any(axis=2).sum(axis=1)[:, None] if self._zero_padded else frames.shape[1])
        return {
            f"{'mean of ' if rows.ndim > 2 else ''}column {number}": column for number, column in enumerate(means.T)
        }
