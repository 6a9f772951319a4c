"""Streaming the rows of one CSV file, with Python's ``csv``."""

import csv
import io
import itertools
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from compat_io.files.compressed import Unpacked, Unreadable
from compat_io.tables import header
from compat_io.tables.cells import SPACES, Column
from compat_io.tables.header import filled_width, plain_name, shown

#: About how many characters are read at a time. The header must be among the first so many.
_BLOCK = 1 << 18
#: Replaces NUL, which ``csv`` refuses before Python 3.11 and accepts from then on.
NUL = "\udc00"
_NOT_TEXT = [
    (b"\x1f\x8b", "it is compressed; set compression to GZIP"),
    (b"\x78\x9c|\x78\x01|\x78\xda[^\x80-\xbf]", "it is compressed; set compression to ZLIB"),
    (b"PK\x03\x04|\xd0\xcf\x11\xe0", "it is a workbook or an archive; save it as CSV"),
    (rb"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "it is compressed, and not as GZIP or ZLIB; unpack it"),
]


class Request(NamedTuple):
    """The arguments of ``csv_dataset``."""

    columns: Sequence[Column]
    sep: Optional[str]
    decimal: Optional[str]
    encoding: str
    compression: str


class Batch:
    """Some rows. Their cells are in one list, because a list for each would keep the garbage collector busy."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.cells: List[str] = []
        #: The number of each row's last line.
        self.ends: List[int] = []
        #: What is wrong with the rows that are bad.
        self.problems: Dict[int, str] = {}
        #: The lines that the rows came from, and how many the file has before them.
        self.lines: List[str] = []
        self.offset = 0

    def column(self, place: int) -> List[str]:
        return self.cells[place :: self.width]

    def row(self, at: int) -> List[str]:
        return self.cells[at * self.width : (at + 1) * self.width]

    def line(self, at: int, place: int = 0) -> int:
        """The number of the line on which a cell starts."""
        return self.ends[at] - "".join(self.row(at)[place:]).count("\n")

    def source(self, at: int) -> str:
        return "".join(self.lines[self.line(at) - 1 - self.offset : self.ends[at] - self.offset])

    def texts(self, place: int) -> List[str]:
        """A column without the spaces around its cells. Those inside quotes stay."""
        cells = self.column(place)
        bare = list(map(str.strip, cells, itertools.repeat(SPACES)))
        if bare != cells:
            for at, cell in enumerate(cells):
                if cell != bare[at] and '"' + cell.replace('"', '""') + '"' in self.source(at):
                    bare[at] = cell
        return bare


class Rows:
    """The rows under a file's header, each with one cell for every column of the header."""

    def __init__(self, path: bytes, request: Request) -> None:
        self.file = Unpacked(path, request.compression)
        self._encoding = request.encoding
        stream = io.BufferedReader(self.file)
        for start, problem in _NOT_TEXT:
            if re.match(start, stream.peek(8)):
                raise Unreadable(problem)
        self._text = io.TextIOWrapper(stream, request.encoding, "surrogateescape")
        #: The lines that have been read and are in no batch yet, and how many the file has before them.
        self._lines: List[str] = []
        self._offset = 0
        head = self._next_block()
        if head:
            self._check_encoding(head[0])
        self.layout = layout = header.find(head, request.columns, request.sep)
        self._rows_at_once = max(len(head), 1)
        blocks = itertools.chain([head[layout.start :]], iter(self._next_block, []))
        self._reader = header.reader(itertools.chain.from_iterable(blocks), layout.sep)
        self._names = list(map(plain_name, layout.header[: layout.width]))

    def _check_encoding(self, line: str) -> None:
        if NUL in line or line.startswith(("\udcff\udcfe", "\udcfe\udcff")):
            raise Unreadable(f"it is UTF-16 or UTF-32, or no text at all. Set encoding, which is {self._encoding}")
        if line.startswith("\xef\xbb\xbf"):
            raise Unreadable(f"it starts with the byte order mark of UTF-8, but encoding is {self._encoding}")

    def _next_block(self) -> List[str]:
        try:
            lines = self._text.readlines(_BLOCK)
        except UnicodeError as error:
            raise Unreadable(f"it is not {self._encoding} text ({error}). Set encoding") from None
        text = "".join(lines)
        if "\0" in text or "\ufeff" in text:  # Where files were joined, a byte order mark starts any line.
            lines = [line.replace("\0", NUL).lstrip("\ufeff") for line in lines]
        self._lines += lines
        self._rows_at_once = max(len(lines), 1)
        return lines

    def __iter__(self) -> Iterator[Batch]:
        reader, start, width = self._reader, self.layout.start, self.layout.width
        # The first cell of a row that may be empty, or the header again.
        suspects = {"", *(cell.strip() for cell in self.layout.header)}
        while True:
            batch, fatal = Batch(width), None
            cells, ends, before = batch.cells, batch.ends, reader.line_num
            overlong: List[int] = []
            end = start + before
            try:
                for row in itertools.islice(reader, self._rows_at_once):
                    end = start + reader.line_num
                    if (len(row) == width and row[0].strip() not in suspects) or self._is_data(
                        row, end, batch, overlong
                    ):
                        cells += row
                        ends.append(end)
            except csv.Error as error:
                fatal = Unreadable(self._malformed(str(error), end + 1))
            except Unreadable as error:
                fatal = error
            batch.lines, batch.offset = self._lines[: end - self._offset], self._offset
            self._lines, self._offset = self._lines[end - self._offset :], end
            self._mark_shifted(batch, overlong)
            if ends:
                yield batch
            if fatal:
                raise fatal
            if reader.line_num == before:
                return

    def _is_data(self, row: List[str], end: int, batch: Batch, overlong: List[int]) -> bool:
        """Whether an unusual row is data. If so, it is cut to the header's width, or noted as a bad row."""
        width, filled = batch.width, filled_width(row)
        if not filled:  # In a file of one column, pandas writes a missing value as two quotes.
            return width == 1 and self._lines[end - 1 - self._offset].strip() == '""'
        if filled == width > 1 and plain_name(row[0]) in self._names:
            again = list(map(plain_name, row[:width]))
            if again == self._names:  # as where files were joined
                return False
            if sorted(again) == sorted(self._names):
                raise Unreadable(f"line {end} is the header again, in another order. Keep each table in its own file")
        if width <= len(row) and (filled <= width or len(row) <= len(self.layout.header)):
            if len(row) > max(width, len(self.layout.header)):
                overlong.append(len(batch.ends))
            del row[width:]
        else:
            batch.problems[len(batch.ends)] = self._miscounted(end - "".join(row).count("\n"), row)
            row[:] = ["0"] * width
        return True

    def _miscounted(self, line: int, row: List[str]) -> str:
        layout = self.layout
        if len(row) > layout.width:
            hint = f"A value that holds {shown(layout.sep)} needs quotes"
        elif layout.header:
            hint = (
                f"Column {len(row) + 1}, {shown(layout.header[len(row)])}, has none. If the line is a note, delete it"
            )
        else:
            hint = "If the line is a title, give columns as a dict of the names in the header. If not, set sep"
        expected = f"{'the header' if layout.header else 'columns'} has {layout.width}"
        count = f"{len(row)} cell{'' if len(row) == 1 else 's'}"
        return f"line {line}, {shown(layout.sep.join(row))}, has {count} where {expected}. {hint}"

    def _mark_shifted(self, batch: Batch, overlong: List[int]) -> None:
        """Marks the ``overlong`` rows, which end in one empty cell too many, as bad if their cells may have shifted.

        That cell is normally a trailing separator. But if other rows leave the last column empty and have no such
        cell, it may be the last column's own, pushed along by a separator that lacks its quotes.
        """
        if not overlong or len(overlong) == len(batch.ends):
            return
        last, spare = batch.column(batch.width - 1), set(overlong)
        if any(not cell.strip() and at not in spare for at, cell in enumerate(last)):
            for at in overlong:
                if last[at].strip():
                    batch.problems[at] = self._miscounted(batch.line(at), [*batch.row(at), ""])

    def _malformed(self, error: str, line: int) -> str:
        if "field limit" in error:
            cause = (
                f"a quote is never closed, or a cell has over {csv.field_size_limit()} characters "
                "(csv.field_size_limit raises that limit)"
            )
        elif "end of data" in error:
            cause = "a quote is never closed"
        else:
            last = self.layout.start + self._reader.line_num
            cause = (
                f"a quote is not closed, or text follows its closing quote on line {last}. Double a quote inside quotes"
            )
        return f"line {line}, {shown(self._lines[line - 1 - self._offset])}: {cause}"
