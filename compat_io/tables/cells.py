"""Turning the text of a table's cells into numbers.

Python's ``int`` and ``float`` take more than a table means, such as ``1_000``, so a cell is checked before they see it.
"""

import contextlib
import decimal
import math
import re
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Tuple, Union

import numpy as np

from compat_io._types import Array

SPACES = " \t\u00a0"
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
_TRUTHS = {"true": 1, "false": 0, "1": 1, "0": 0}
_NOT_FINITE = re.compile("[+-]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)
#: Matches a cell such as 1,250, whose mark may be a decimal one or may stand between thousands.
_TWO_READINGS = re.compile(r"(?<![^\0]) *[+-]?[1-9][0-9]{0,2}[.,][0-9]{3} *(?![^\0])")
#: A quick test that every such cell passes. It runs four times as fast as ``_TWO_READINGS``.
_THREE_PLACES = {mark: re.compile(rf"[{mark}][0-9]{{3}}(?![0-9])") for mark in ".,"}
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?[0-9])"
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other} '\u2019\u00a0\u202f])[0-9]{{3}}((?P=gap)[0-9]{{3}})*)"
        rf"([{mark}][0-9]*)?([eE][+-]?[0-9]{{1,4}})?"
    )
    for mark, other in (".,", ",.")
}


class Column(NamedTuple):
    """A column that was asked for."""

    #: Its name in the header, or its position if there is no header.
    key: Union[str, int]
    #: A NumPy dtype, which is ``object`` for text.
    dtype: Any
    #: What an empty cell holds, or None.
    default: Any = None

    @property
    def is_numeric(self) -> bool:
        return self.dtype.kind in "iuf"

    @property
    def carrier(self) -> Any:
        """The dtype in which its numbers reach the graph."""
        return self.dtype if self.dtype.kind == "f" else np.dtype(np.int64)


class BadCell(ValueError):
    """Says what is wrong with a cell, in words that follow its value."""


def _tidy(cell: str) -> str:
    return cell.strip().replace("\u2212", "-")


def readings(cell: str) -> Dict[str, str]:
    """Maps each decimal mark under which ``cell`` is a valid number to that number, spelt as Python spells it."""
    cell, found = _tidy(cell), {}
    for mark, pattern in _WRITTEN.items():
        match = pattern.fullmatch(cell)
        if match:
            found[mark] = (cell.replace(match["gap"], "") if match["gap"] else cell).replace(",", ".")
    return found


def mark_shown(cells: List[str]) -> Optional[str]:
    """The decimal mark of the first cell that leaves no doubt about it."""
    text = _TWO_READINGS.sub("", "\0".join(cells))
    for cell in text.split("\0") if "." in text or "," in text else ():
        found = readings(cell)
        if len(found) == 1:
            return next(iter(found))
    return None


def could_be(column: Column, cell: str) -> bool:
    """Whether ``cell`` could be a value of ``column``: any text for a text column, else a number or a missing one."""
    text = _tidy(cell)
    return not column.is_numeric or bool(text.lower() in _MISSING or _NOT_FINITE.fullmatch(text) or readings(text))


def _narrowed(wide: Array, texts: List[str], dtype: Any) -> Array:
    """Rounds the float64 ``wide`` to ``dtype`` as TensorFlow parses ``texts``: in one rounding. Overflow is inf."""
    if dtype == np.float32:
        for at in np.flatnonzero(wide.view(np.int64) % 2**29 == 2**28):  # halfway between two float32
            side = decimal.Decimal(texts[at]).compare(decimal.Decimal.from_float(float(wide[at])))
            wide[at] = np.nextafter(wide[at], math.inf * int(side)) if side else wide[at]
    with np.errstate(all="ignore"):
        return wide.astype(dtype)


class Numbers:
    """Reads one column of one file, of any dtype but text.

    ``mark`` is the decimal mark, if the caller gave one. ``is_decimal(mark)`` says whether the file shows that it is.
    """

    def __init__(self, column: Column, mark: Optional[str], is_decimal: Callable[[str], bool]) -> None:
        self._column, self._mark, self._is_decimal = column, mark, is_decimal
        #: The mark that has been taken for the decimal one in a cell with two readings.
        self._taken = mark

    def read(self, cells: List[str]) -> Tuple[Array, Dict[int, str]]:
        """Returns the cells' values, and by position what is wrong with each cell that could not be read."""
        values, problems = np.zeros(len(cells), self._column.carrier), {}
        with contextlib.suppress(ValueError, OverflowError):
            if self._column.default is None or all(cells):
                return self._all_plain(cells), {}
            filled = np.fromiter(map(bool, cells), bool, len(cells))
            values[~filled], values[filled] = self._column.default, self._all_plain(list(filter(None, cells)))
            return values, {}
        known: Dict[str, Union[int, float]] = {}
        for at, cell in enumerate(cells):
            try:
                values[at] = known[cell] if cell in known else known.setdefault(cell, self._one(_tidy(cell)))
            except BadCell as error:
                problems[at] = str(error)
        return values, problems

    def _all_plain(self, cells: List[str]) -> Array:
        """Reads all cells at once, many times faster than ``_one``. Raises ValueError if any needs a closer look."""
        dtype, text = self._column.dtype, "\0".join(cells)
        others = text.encode("ascii").translate(None, b"0123456789+- \0")
        if dtype.kind in "iu" and not others:
            whole = np.fromiter(map(int, cells), np.int64, len(cells))
            if np.array_equal(whole, whole.astype(dtype)):
                return whole
        mark = "," if b"," in others else "."
        if dtype.kind != "f" or others.translate(None, b"eE" + mark.encode()) or self._taken not in (None, mark):
            raise ValueError
        if self._taken is None and _THREE_PLACES[mark].search(text) and _TWO_READINGS.search(text):
            raise ValueError
        texts = cells if mark == "." else text.replace(",", ".").split("\0")
        values = _narrowed(np.fromiter(map(float, texts), np.float64, len(texts)), texts, dtype)
        if not np.isfinite(values).all():
            raise ValueError
        return values

    def _one(self, cell: str) -> Union[int, float]:
        dtype = self._column.dtype
        if dtype.kind == "f" and _NOT_FINITE.fullmatch(cell):
            return float(cell)
        if cell.lower() in _MISSING:
            if self._column.default is None:
                what = "marks a missing value" if cell else "is empty"
                raise BadCell(f"{what}. Fill it in, or give the column a value in defaults")
            return self._column.default
        if dtype.kind == "b":
            if cell.lower() not in _TRUTHS:
                raise BadCell("is none of true, false, 1 and 0")
            return _TRUTHS[cell.lower()]
        text = self._reading(cell)
        if dtype.kind == "f":
            value = float(_narrowed(np.array([float(text)]), [text], dtype)[0])
            if math.isinf(value):
                raise BadCell(f"is out of range for {dtype.name}")
            return value
        number = decimal.Decimal(text)
        if not np.iinfo(dtype).min <= number <= np.iinfo(dtype).max:
            raise BadCell(f"is out of range for {dtype.name}")
        if number != int(number):
            raise BadCell(f"is not whole, as {dtype.name} needs")
        # A spreadsheet saves 123456789012 as 1.23457E+11, while R saves exactly 100000 as 1e+05.
        if number.adjusted() >= max(len(number.as_tuple().digits), 8):
            raise BadCell("may have lost its last digits. Save the column with all of them, or read it as a float")
        return int(number)

    def _reading(self, cell: str) -> str:
        found = readings(cell)
        if not found:
            has_other_digits = any(c.isdigit() and c > "9" for c in cell)
            raise BadCell("is not a number in ASCII digits" if has_other_digits else "is not a number")
        if self._mark:
            if self._mark not in found:
                raise BadCell(f"is not a number with `{self._mark}` as its decimal mark")
            return found[self._mark]
        if len(set(found.values())) > 1:
            mark = "," if "," in cell else "."
            if not self._is_decimal(mark):
                raise BadCell(
                    f"may mean {found['.']} or {found[',']}. Set decimal to the decimal mark of the file, `.` or `,`"
                )
            self._taken = mark
            return found[mark]
        if self._taken and self._taken not in found:
            raise BadCell(
                f"casts doubt on the numbers above it, where `{self._taken}` was taken for the decimal mark. "
                "Use one mark in the whole column, and set decimal to it"
            )
        return next(iter(found.values()))
