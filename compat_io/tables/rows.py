"""Streaming the rows of one CSV file."""

import csv
import io
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from compat_io.files.compressed import SIGNATURES, UNDECLARED, Unpacked, Unreadable
from compat_io.tables import header
from compat_io.tables.cells import Column
from compat_io.tables.text import NUL, filled_width, next_lines, shown, split

#: About how many characters are read at a time. The header must be among the first so many.
_BLOCK = 1 << 18
#: How UTF-16 and UTF-32 start, and UTF-8's byte order mark, when they are read as something else.
_MISREAD = re.compile(f"\udcff\udcfe|\udcfe\udcff|\xef\xbb\xbf|.*{NUL}")
_THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
IF_LETTERS = "If quotes are plain letters in this file, set quotes=False"


class Request(NamedTuple):
    """The arguments of ``csv_dataset``."""

    columns: Sequence[Column]
    sep: Optional[str]
    decimal: Optional[str]
    encoding: str
    compression: str
    quotes: Optional[bool]
    strict: bool


class Batch:
    """Some rows. Their cells are in one list, because a list for each would keep the garbage collector busy."""

    def __init__(self, width: int, lines: List[str], offset: int) -> None:
        #: ``lines`` are those that the rows came from, and the file has ``offset`` more before them.
        self.width, self.lines, self.offset = width, lines, offset
        self.cells: List[str] = []
        #: Where each row ends in ``lines``.
        self.ends: List[int] = []
        #: What is wrong with the rows that are bad.
        self.problems: Dict[int, str] = {}

    def column(self, place: int) -> List[str]:
        return self.cells[place :: self.width]

    def row(self, at: int) -> List[str]:
        return self.cells[at * self.width : (at + 1) * self.width]

    def line(self, at: int, place: int = 0) -> int:
        """The number of the line on which a cell starts."""
        return self.offset + self.ends[at] - "".join(self.row(at)[place:]).count("\n")

    def source(self, at: int) -> str:
        return "".join(self.lines[self.line(at) - 1 - self.offset : self.ends[at]])

    def refuse(self, at: int, why: str) -> None:
        self.problems.setdefault(at, f"line {self.line(at)}, {shown(self.source(at))}, {why}")


class Rows:
    """One pass over the rows under a file's header, each with one cell for every column of the header."""

    def __init__(self, path: bytes, request: Request) -> None:
        self.path, self.request, self.file = path, request, Unpacked(path, request.compression)
        stream = io.BufferedReader(self.file)
        if stream.peek(8).startswith(SIGNATURES):
            raise Unreadable(UNDECLARED)
        self._stream = io.TextIOWrapper(stream, request.encoding, "surrogateescape")
        self.head = next_lines(self._stream, _BLOCK)
        if self.head and _MISREAD.match(self.head[0]):
            raise Unreadable(f"it is not {request.encoding} text. Set encoding, such as UTF-16 or UTF-8")
        self.layout = layout = header.find(self.head, request.columns, request.sep, request.quotes)
        names = [str(column.key) for column in request.columns]
        self.places = list(header.places(layout, names) if layout.header else range(len(names)))
        #: How many cells a row has, without its trailing separators.
        self.width = filled_width(layout.header) or len(names)
        self._names = list(map(header.plain_name, layout.header[: self.width]))
        # A spare empty cell may be a row's last one, pushed along by an unquoted separator. It is a trailing separator
        # only if all the first rows have it, and they do not all have a number such as 1,250 too.
        first = header.sample(self.head[layout.start :], layout.sep, request.quotes)
        shifted = all(layout.sep == "," and _THOUSANDS.search(",".join(row)) for row in first)
        self._widest = max(self.width, len(layout.header), 0 if shifted else min(map(len, first)))
        #: Whether the latest batch is the last.
        self.ended = False

    def again(self) -> Iterator[Batch]:
        yield from Rows(self.path, self.request)

    def fits(self, row: List[str]) -> bool:
        may_trail = len(row) <= self._widest or not self.request.strict
        return self.width <= len(row) and (
            len(row) <= len(self.layout.header) or (may_trail and filled_width(row) <= self.width)
        )

    def __iter__(self) -> Iterator[Batch]:
        lines, offset, width = self.head[self.layout.start :], self.layout.start, self.width
        # The first cell of a row that may be empty, or the header again.
        suspects = {"", *(cell.strip() for cell in self.layout.header)}
        while not self.ended:
            batch, end, error = Batch(width, lines, offset), 0, ""
            cells, ends = batch.cells, batch.ends
            try:
                for row, end in split(lines, self.layout.sep, self.request.quotes):
                    if (len(row) == width and row[0].strip() not in suspects) or self._is_data(row, end, batch):
                        cells += row
                        ends.append(end)
            except csv.Error as raised:
                error = str(raised)
            batch.lines, lines, offset = lines[:end], lines[end:], offset + end
            # A row that goes on beyond these lines is cut again. Reading as much anew keeps the time linear.
            goes_on = not error or "end of data" in error
            more = next_lines(self._stream, _BLOCK + sum(map(len, lines))) if goes_on else []
            self.ended = not more
            if error and self.ended:
                cause = "a cell is over csv.field_size_limit" if "limit" in error else "text follows its closing quote"
                why = f"a quote is never closed, or {cause}"
                batch.problems[len(ends)] = f"line {offset + 1}, {shown(lines[0])}: {why}. {IF_LETTERS}"
            yield batch
            lines += more

    def _is_data(self, row: List[str], end: int, batch: Batch) -> bool:
        """Whether an unusual row is data. If so, it is given the header's width, and noted if it is bad."""
        width, filled, last = self.width, filled_width(row), batch.lines[end - 1]
        if not filled and not last.replace('""', "").replace(self.layout.sep, "").strip():
            return width == 1 and last.strip() == '""'  # as pandas writes a missing value in a file of one column
        if filled == width > 1 and header.plain_name(row[0]) in self._names:
            again = list(map(header.plain_name, row[:width]))
            if again == self._names:  # as where files were joined
                return False
            if sorted(again) == sorted(self._names):
                what = "is the header again, in another order. Keep each table in its own file"
                raise Unreadable(f"line {batch.offset + end} {what}")
        if not self.fits(row):
            first = end - 1 - "".join(row).count("\n")
            source = "".join(batch.lines[first:end])
            why = self._miscounted(row) + (f". {IF_LETTERS}" if '"' in source else "")
            batch.problems[len(batch.ends)] = f"line {batch.offset + first + 1}, {shown(source)}, {why}"
            row[:] = ["0"] * width
        del row[width:]
        return True

    def _miscounted(self, row: List[str]) -> str:
        names, count = self.layout.header, len(row)
        if count > self.width:
            hint = f"A value that holds {shown(self.layout.sep)} needs quotes"
            if filled_width(row) <= self.width:
                hint += ". If the row only ends in spare separators, set strict=False"
        elif names:
            hint = f"Column {count + 1}, {shown(names[count])}, has none. Add it, or delete the line if it is a note"
        else:
            hint = "If the line is a title, give columns as a dict of the names in the header. If not, set sep"
        expected = f"{'the header' if names else 'columns'} has {self.width}"
        return f"has {count} cell{'s' if count > 1 else ''} where {expected}. {hint}"
