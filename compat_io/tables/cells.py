"""Turning the text of a table's cells into values.

Python's ``int`` and ``float`` take more than a table means, such as ``1_000``, so a cell is checked before they see it.
"""

import contextlib
import decimal
import math
import re
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Tuple, Union

import numpy as np

from compat_io._types import Array
from compat_io.tables.text import NUL

SPACES = " \t\u00a0"
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
_TRUTHS = {"true": 1, "false": 0, "1": 1, "0": 0}
_NOT_FINITE = re.compile("[+-]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_UNDECODED = re.compile("[\ud800-\udfff]")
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
    found = (readings(cell) for cell in cells if "." in cell or "," in cell)
    return next((mark for marks in found if len(marks) == 1 for mark in marks), None)


def is_value(cell: str) -> bool:
    """Whether ``cell`` is a number or a missing one."""
    return bool(_tidy(cell).lower() in _MISSING or _NOT_FINITE.fullmatch(_tidy(cell)) or readings(cell))


def texts(cells: List[str], default: Optional[str], encoding: str) -> Tuple[List[str], Dict[int, str]]:
    """Returns a text column's values, and by position what is wrong with each cell that could not be read."""
    cells = [cell or default for cell in cells] if default else cells
    with contextlib.suppress(UnicodeEncodeError):
        "".join(cells).encode()
        return cells, {}
    wrong = f"is not {encoding} text. Set encoding, such as cp1252 for Excel on Windows"
    nul = "holds a NUL byte, which is no part of a text"
    return cells, {at: nul if NUL in cell else wrong for at, cell in enumerate(cells) if _UNDECODED.search(cell)}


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

    ``mark`` is the decimal mark, if the caller gave one. If not, ``marks`` is asked for it once a cell needs it.
    """

    def __init__(self, column: Column, mark: Optional[str], marks: Callable[[], Dict[Any, Optional[str]]]) -> None:
        self.column, self._mark, self._is_given, self._marks = column, mark, bool(mark), marks

    def _takes(self, mark: str) -> bool:
        """Whether ``mark`` is the decimal one in a cell such as 1,250. If so, it is for the rest of the column too."""
        if not self._mark and self._marks()[self.column.key] == mark:
            self._mark = mark
        return self._mark == mark

    def read(self, cells: List[str]) -> Tuple[Array, Dict[int, str]]:
        """Returns the cells' values, and by position what is wrong with each cell that could not be read."""
        values, problems = np.zeros(len(cells), self.column.carrier), {}
        with contextlib.suppress(ValueError, OverflowError):
            if self.column.default is None or all(cells):
                return self._all_plain(cells), {}
            filled = np.fromiter(map(bool, cells), bool, len(cells))
            values[~filled], values[filled] = self.column.default, self._all_plain(list(filter(None, cells)))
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
        dtype, text = self.column.dtype, "\0".join(cells)
        shapes = text.encode("ascii").translate(_AS_ZEROS, b"+- ") + b"\0"
        others = shapes.translate(None, b"0\0")
        if dtype.kind in "iu" and not others:
            whole = np.fromiter(map(int, cells), np.int64, len(cells))
            if np.array_equal(whole, whole.astype(dtype)):
                return whole
        mark = "," if b"," in others else "."
        if dtype.kind != "f" or others.translate(None, b"eE" + mark.encode()) or self._mark not in (None, mark):
            raise ValueError
        if mark.encode() + b"000\0" in shapes and not self._takes(mark):
            raise ValueError
        texts = cells if mark == "." else text.replace(",", ".").split("\0")
        values = _narrowed(np.fromiter(map(float, texts), np.float64, len(texts)), texts, dtype)
        if not np.isfinite(values).all():
            raise ValueError
        return values

    def _one(self, cell: str) -> Union[int, float]:
        dtype = self.column.dtype
        if dtype.kind == "f" and _NOT_FINITE.fullmatch(cell):
            return float(cell)
        if cell.lower() in _MISSING:
            if self.column.default is None:
                what = "marks a missing value" if cell else "is empty"
                raise BadCell(f"{what}. Fill it in, or give the column a value in defaults")
            return self.column.default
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
            raise BadCell("is not a number in ASCII digits" if re.search(r"(?![0-9])\d", cell) else "is not a number")
        way = "Set decimal to the decimal mark of the file, `.` or `,`"
        if not self._is_given and len(set(found.values())) > 1 and not self._takes("," if "," in cell else "."):
            raise BadCell(f"may mean {found['.']} or {found[',']}. {way}")
        if self._mark and self._mark not in found:
            raise BadCell(f"is not a number with `{self._mark}` as its decimal mark. {way}")
        return found[self._mark or next(iter(found))]
