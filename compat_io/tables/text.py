"""A file's lines, and cutting lines into cells with Python's ``csv``."""

import csv
import io
import re
import threading
from typing import Any, Iterator, List, Optional, Sequence, Tuple

from compat_io.files.compressed import Unreadable

#: Replaces NUL, which ``csv`` refuses before Python 3.11 and accepts from then on.
NUL = "\udc00"
#: The most characters in a cell. Without a limit, a quote that is never closed would take in the whole file.
LONGEST = 50_000_000
_LIMIT_LOCK = threading.Lock()


def next_lines(stream: io.TextIOWrapper, size: int) -> List[str]:
    """Whole lines of about ``size`` characters in all."""
    try:
        text = stream.read(size) + stream.readline()
    except UnicodeError as error:
        raise Unreadable(f"it is not {stream.encoding} text ({error}). Set encoding") from None
    lines = io.StringIO(text).readlines()  # faster than the stream's own, which asks at each line whether it is closed
    if "\0" in text or "\ufeff" in text:  # Where files were joined, a byte order mark starts any line.
        return [line.replace("\0", NUL).lstrip("\ufeff") for line in lines]
    return lines


def split(lines: List[str], sep: str, quotes: Optional[bool]) -> Iterator[Tuple[List[str], int]]:
    """Yields each row, and how many lines have been used up. Raises ``csv.Error`` for a malformed row."""
    quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    end, is_long = 0, False
    while end < len(lines):
        start, reader = end, csv.reader(lines[end:], delimiter=sep, quoting=quoting, skipinitialspace=True, strict=True)
        try:
            for row in [_long_row(reader)] if is_long else reader:
                end = start + reader.line_num
                yield row, end
            is_long = False
        except csv.Error as error:
            if is_long or "field limit" not in str(error):
                raise
            is_long = True


def _long_row(reader: Iterator[List[str]]) -> List[str]:
    """The next row. The limit on a cell's size belongs to the whole process, so it is raised for this row only."""
    with _LIMIT_LOCK:
        theirs = csv.field_size_limit(max(csv.field_size_limit(), LONGEST))
        try:
            return next(reader)
        finally:
            if csv.field_size_limit() == LONGEST:  # unless another thread has set its own meanwhile
                csv.field_size_limit(theirs)


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, up to the last that is not blank."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def shown(text: str) -> str:
    """``text`` as a message quotes it. A byte that could not be decoded is held as a surrogate."""
    text = re.sub("[\udc00-\udcff]", lambda match: f"\\x{ord(match.group()) % 256:02x}", text.rstrip("\n")[:201])
    return "`" + (text if len(text) <= 200 else text[:200] + "...").replace("\n", "\\n") + "`"
