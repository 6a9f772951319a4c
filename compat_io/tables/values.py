"""The values of one CSV file, as pieces of bytes that a graph can take apart."""

import functools
import math
import re
from typing import Any, Dict, Iterator, List, Optional, Sequence, Tuple

from compat_io.files.compressed import Unreadable
from compat_io.tables.cells import Numbers, mark_shown, readings
from compat_io.tables.header import shown
from compat_io.tables.rows import NUL, Batch, Request, Rows

#: A run of good rows, or one bad row: an error message (empty if good), then each column's values as one string.
Piece = List[bytes]

_UNDECODED = re.compile("[\ud800-\udfff]")
_TOTAL = re.compile(r"(\w+ )?((sub)?totals?|sum|summe|gesamt\w*|totale|totaal)( \w+){0,2}\W*", re.IGNORECASE)


class _Marks:
    """Looks ahead in a file for a number that shows its decimal mark, once a cell such as 1,234 needs one."""

    def __init__(self, path: bytes, request: Request) -> None:
        self._path, self._request = path, request
        self._batches: Optional[Iterator[Batch]] = None
        self._shown: Dict[int, str] = {}
        self._looked = False

    def is_decimal(self, rows: Rows, index: int, mark: str) -> bool:
        # Where semicolons do not separate, a point in a float is decimal unless the first rows say otherwise.
        usual = mark == "." and rows.layout.sep != ";" and self._request.columns[index].dtype.kind == "f"
        while index not in self._shown and not (usual and self._looked) and self._look_further(rows.layout.places):
            self._looked = True
        marks = {self._shown[index]} if index in self._shown else set(self._shown.values())
        return marks == {mark} or (usual and not marks)

    def _look_further(self, places: Sequence[int]) -> bool:
        self._batches = self._batches or iter(Rows(self._path, self._request))
        batch = next(self._batches, None)
        for index, column in enumerate(self._request.columns):
            if batch and column.is_numeric and index not in self._shown:
                mark = mark_shown(batch.column(places[index]))
                self._shown.update({index: mark} if mark else {})
        return batch is not None


def _sums_up(path: bytes, request: Request, row: List[str]) -> bool:
    """Whether ``row``, the file's last, is called a total and has a cell that is the sum of those above it."""
    if not any(_TOTAL.fullmatch(cell.strip()) for cell in row):
        return False
    totals = {(place, mark): float(text) for place, cell in enumerate(row) for mark, text in readings(cell).items()}
    sums = dict.fromkeys(totals, 0.0)
    for batch in Rows(path, request):
        for place, mark in totals:
            sums[place, mark] += sum(float(readings(cell).get(mark, 0)) for cell in batch.column(place))
    return any(total and math.isclose(sums[key], 2 * total, rel_tol=1e-3) for key, total in totals.items())


def _with_last(batches: Iterator[Batch]) -> Iterator[Tuple[Batch, bool]]:
    held = None
    try:
        for batch in batches:
            if held:
                yield held, False
            held = batch
    except Unreadable:
        if held:
            yield held, False
        raise
    if held:
        yield held, True


class Table:
    """One pass over one file."""

    def __init__(self, path: bytes, request: Request) -> None:
        self._path, self._request = path, request

    def pieces(self) -> Iterator[Tuple[int, List[Piece]]]:
        """Yields how many bytes of the file have been read, and the next pieces: runs of good rows, and bad rows."""
        try:
            rows, marks = Rows(self._path, self._request), _Marks(self._path, self._request)
            readers = [
                Numbers(column, self._request.decimal, functools.partial(marks.is_decimal, rows, index))
                for index, column in enumerate(self._request.columns)
            ]
            for batch, is_last in _with_last(iter(rows)):
                at = len(batch.ends) - 1
                if is_last and _sums_up(self._path, self._request, batch.row(at)):
                    what = "is a row of totals. Delete it, or move it up if it is data"
                    batch.problems[at] = f"line {batch.line(at)}, {shown(batch.source(at))}, {what}"
                yield rows.file.consumed, list(self._cut(batch, self._values(rows, batch, readers)))
        except Unreadable as error:
            yield 0, [self._refusal(str(error))]

    def _values(self, rows: Rows, batch: Batch, readers: List[Numbers]) -> List[Any]:
        """Each column's values. A bad cell is added to the batch's problems."""
        result: List[Any] = []
        header = rows.layout.header
        for column, place, reader in zip(self._request.columns, rows.layout.places, readers):
            if column.dtype.kind == "O":
                values, problems = self._texts(batch.texts(place), column.default)
            else:
                values, problems = reader.read(batch.column(place))
            for at, problem in problems.items():
                name = f" ({shown(header[place].strip())})" if header else ""
                where = f"line {batch.line(at, place)}, column {place + 1}{name}"
                if not header and not at and not batch.offset and problem == "is not a number":
                    problem += ". If the line is a header, give columns as a dict of its names"
                batch.problems.setdefault(at, f"{where}: {shown(batch.row(at)[place])} {problem}")
            result.append(values)
        return result

    def _texts(self, cells: List[str], default: Optional[str]) -> Tuple[List[str], Dict[int, str]]:
        cells = [cell or default for cell in cells] if default else cells
        try:
            "".join(cells).encode()
        except UnicodeEncodeError:
            wrong = f"is not {self._request.encoding} text. Set encoding, such as cp1252 for Excel on Windows"
            nul = "holds a NUL byte, which is no part of a text"
            return cells, {
                at: nul if NUL in cell else wrong for at, cell in enumerate(cells) if _UNDECODED.search(cell)
            }
        return cells, {}

    def _cut(self, batch: Batch, columns: List[Any]) -> Iterator[Piece]:
        start = 0
        for end in [*sorted(batch.problems), len(batch.ends)]:
            if start < end:
                parts = [values[start:end] for values in columns]
                yield [b"", *("\0".join([*p, ""]).encode() if isinstance(p, list) else p.tobytes() for p in parts)]
            if end in batch.problems:
                yield self._refusal(batch.problems[end])
            start = end + 1

    def _refusal(self, problem: str) -> Piece:
        message = b"csv_dataset: cannot read %s: %s." % (self._path, problem.encode("utf-8", "backslashreplace"))
        return [message, *[b""] * len(self._request.columns)]
