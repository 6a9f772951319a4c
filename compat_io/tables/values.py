"""The values of one CSV file, as pieces of bytes that a graph can take apart."""

import functools
import itertools
from typing import Any, Dict, Iterator, List, Optional, Tuple

from compat_io.files.compressed import Unreadable
from compat_io.tables import cells, doubts
from compat_io.tables.rows import Batch, Request, Rows
from compat_io.tables.text import shown

#: A run of good rows, or one bad row: an error message (empty if good), then each column's values as one string.
Piece = List[bytes]


def pieces(path: bytes, request: Request) -> Iterator[Tuple[int, List[Piece]]]:
    """Yields how many bytes of the file have been read, and the next pieces."""

    def refusal(problem: str) -> Piece:
        message = b"csv_dataset: cannot read %s: %s." % (path, problem.encode("utf-8", "backslashreplace"))
        return [message, *[b""] * len(request.columns)]

    try:
        rows = Rows(path, request)
        marks = functools.lru_cache()(lambda: _decimal_marks(rows))
        readers = [cells.Numbers(column, request.decimal, marks) for column in request.columns]
        for batch in doubts.totals(rows, doubts.quotes(rows)):
            columns = [_values(rows, batch, *pair) for pair in zip(rows.places, readers)]
            found, start = [], 0
            for end in sorted({*batch.problems, len(batch.ends)}):
                if start < end:
                    found.append([b"", *(_packed(values[start:end]) for values in columns)])
                if end in batch.problems:
                    found.append(refusal(batch.problems[end]))
                start = end + 1
            yield rows.file.consumed, found
    except Unreadable as error:
        yield 0, [refusal(str(error))]


def _packed(values: Any) -> bytes:
    return "\0".join([*values, ""]).encode() if isinstance(values, list) else bytes(values.tobytes())


def _decimal_marks(rows: Rows) -> Dict[Any, Optional[str]]:
    """Each column's decimal mark: the one that its first numbers show, or else the one that the others agree on."""
    places = {column: place for column, place in zip(rows.request.columns, rows.places) if column.is_numeric}
    for batch in rows.again():
        marks = {column: cells.mark_shown(batch.column(place)) for column, place in places.items()}
        if any(marks.values()) or rows.layout.sep != ";":
            break
    others = set(filter(None, marks.values()))
    agreed = next(iter(others)) if len(others) == 1 else None
    usual = "." if rows.layout.sep != ";" and not others else None
    return {c.key: mark or agreed or (usual if c.dtype.kind == "f" else None) for c, mark in marks.items()}


def _values(rows: Rows, batch: Batch, place: int, numbers: cells.Numbers) -> Any:
    """One column's values. A bad cell is added to the batch's problems."""
    column, header = numbers.column, rows.layout.header
    values: Any = batch.column(place)
    if column.dtype.kind == "O":
        bare = list(map(str.strip, values, itertools.repeat(cells.SPACES)))
        if bare != values and rows.request.quotes is not False and '"' in "".join(batch.lines):
            for at, cell in enumerate(values):  # Spaces inside quotes stay.
                if cell != bare[at] and '"' + cell.replace('"', '""') + '"' in batch.source(at):
                    bare[at] = cell
        values, problems = cells.texts(bare, column.default, rows.request.encoding)
    else:
        values, problems = numbers.read(values)
    for at, problem in problems.items():
        where = f"line {batch.line(at, place)}, column {place + 1}"
        if header:
            where += f" ({shown(header[place].strip())})"
        elif not at and not batch.offset:
            problem += ". If the line is a header, give columns as a dict of its names"
        batch.problems.setdefault(at, f"{where}: {shown(batch.row(at)[place])} {problem}")
    return values
