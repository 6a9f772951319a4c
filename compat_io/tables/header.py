"""Finding where a table starts, its separator, and the places of its columns."""

import contextlib
import csv
import itertools
import re
import unicodedata
from typing import Iterable, Iterator, List, NamedTuple, Optional, Sequence

from compat_io.files.compressed import Unreadable
from compat_io.tables.cells import Column, is_value, readings
from compat_io.tables.text import filled_width, shown, split

_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n?', re.IGNORECASE)
#: How many rows are taken to show what a file is like.
SAMPLE = 20


class Layout(NamedTuple):
    sep: str
    #: The header's cells; none if the file has no header.
    header: List[str]
    #: How many lines come before the header, and how many before the data.
    first: int
    start: int


def plain_name(name: str) -> str:
    """Normalises a column name, so that case and spaces do not matter. Drops the "# " of NumPy's ``savetxt``."""
    name = re.sub(r"^# (?=\S)", "", name.lstrip("\ufeff"))
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def sample(lines: List[str], sep: str, quotes: Optional[bool]) -> List[List[str]]:
    """The first rows that are neither empty nor malformed."""
    rows: List[List[str]] = []
    end = 0
    while end < min(len(lines), 1000) and len(rows) < SAMPLE:
        try:
            row, used = next(split(lines[end : end + 1000], sep, quotes))
        except csv.Error:
            row, used = [], 1
        rows, end = [*rows, row] if filled_width(row) else rows, end + used
    return rows


def _by_header(lines: List[str], start: int, seps: str, quotes: Optional[bool], names: List[str]) -> Layout:
    def candidates(firsts: Iterable[int]) -> Iterator[Layout]:
        """Takes each line for the header, with each separator. A stray quote in a title then hides no row."""
        for at, sep in itertools.product(firsts, seps):
            with contextlib.suppress(csv.Error, StopIteration):
                cells, used = next(split(lines[at : at + 500], sep, quotes))
                yield Layout(sep, cells, at, at + used)

    def missing(row: Layout) -> List[str]:
        return sorted(wanted[name] for name in wanted.keys() - map(plain_name, row.header))

    def line(row: Layout) -> str:
        return f"line {row.first + 1}, {shown(lines[row.first])}"

    wanted = {plain_name(name): name for name in names}
    found = next(itertools.filterfalse(missing, candidates(range(start, len(lines)))), None)
    if found is None:
        rows = (row for row in candidates(range(start, 1000)) if filled_width(row.header))
        nearest = min(rows, key=lambda row: len(missing(row)), default=Layout(",", [], 0, 0))
        raise Unreadable(
            f"found no header with {', '.join(map(shown, missing(nearest)))} in its first {len(lines)} lines. "
            f"The nearest is {line(nearest)}. Check the names in columns, and set sep, encoding or quotes if that "
            "line needs it. If the file has no header, give columns as a list of dtypes"
        )
    # What was found may be only a title that has the names, with the header under it.
    width, title = filled_width(found.header), set(map(plain_name, found.header)) - {""}
    after = range(found.start, min(found.start + SAMPLE, len(lines)))
    tops = [at for at in after if width == 1 or at == found.start or not lines[at - 1].strip(",;\t \n")]
    for row in itertools.filterfalse(missing, candidates(tops)):
        rivals = not title <= set(map(plain_name, row.header)) and not any(map(readings, row.header))
        if filled_width(row.header) > width and (rivals or width == 1):
            found = row
            break
        if rivals:
            way = "Ask for one more column, or delete the title"
            raise Unreadable(f"{line(found)}, and {line(row)}, may each be the header. {way}")
    for sep in seps.partition(found.sep)[2]:  # Commas cut ``Weight, kg;Name`` and ``12,5;Rex`` evenly too.
        cut = sample(lines[found.first :], sep, quotes) if sep in "".join(found.header) else []
        if len(set(map(len, cut))) == 1 and len(cut[0]) > 1 and '"' not in "".join(cut[0]):
            raise Unreadable(
                f"{line(found)}, has the names if the separator is {shown(found.sep)}, but every row has "
                f"{shown(sep)} too. Set sep, and ask for columns by their whole names"
            )
    return found


def _by_count(lines: List[str], start: int, seps: str, quotes: Optional[bool], columns: Sequence[Column]) -> Layout:
    def score(sep: str) -> List[int]:
        """How many of the first rows have valid cells, the right number of cells, and more than one cell."""
        rows = [row for row in sample(lines[start:], sep, quotes) if len(row) > 1]
        counted = [row for row in rows if filled_width(row) <= len(columns) <= len(row)]
        valid = [row for row in counted if all(is_value(c) for c, column in zip(row, columns) if column.is_numeric)]
        return [len(valid), len(counted), len(rows)]

    scores = {sep: score(sep) for sep in seps}
    best = [sep for sep in seps if scores[sep] == max(scores.values())]
    if len(best) > 1 and scores[best[0]][0]:
        at = next(at for at in range(start, len(lines)) if lines[at].strip())
        what = f"has {len(columns)} cells whether the separator is {' or '.join(map(shown, best))}"
        raise Unreadable(f"line {at + 1}, {shown(lines[at])}, {what}. Set sep")
    return Layout(best[0], [], start, start)


def find(lines: List[str], columns: Sequence[Column], sep: Optional[str], quotes: Optional[bool]) -> Layout:
    """The layout of a file that starts with ``lines``."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    start, seps = int(bool(declared)), sep or (declared.group(1) if declared else ",;\t")
    if not isinstance(columns[0].key, str):
        return _by_count(lines, start, seps, quotes, columns)
    if not any(map(str.strip, lines)):
        raise Unreadable("it is empty, and so has no header")
    found = _by_header(lines, start, seps, quotes, [str(column.key) for column in columns])
    # A header of one column shows no separator, and a comma in that column's numbers must not be taken for one.
    return found._replace(sep=";") if len(found.header) == 1 and len(seps) > 1 and columns[0].is_numeric else found


def places(layout: Layout, names: List[str]) -> Iterator[int]:
    """Where each name is in the header. Case matters only between names such as x and X, if both were asked for."""
    keys, cells = list(map(plain_name, names)), list(map(plain_name, layout.header))
    for name, key in zip(names, keys):
        found = [at for at, cell in enumerate(cells) if cell == key]
        if keys.count(key) > 1:
            found = [at for at in found if layout.header[at].strip() == name]
        if len(found) != 1:
            where = " and ".join(str(at + 1) for at in found)
            what = f"more than once, in columns {where}. Rename one" if found else "only in another spelling"
            raise Unreadable(f"line {layout.first + 1}: the header has {shown(name)} {what}")
        yield found[0]
