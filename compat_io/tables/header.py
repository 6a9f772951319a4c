"""Finding where a table starts, its separator, and the places of its columns."""

import csv
import itertools
import re
import unicodedata
from typing import Any, Iterable, Iterator, List, NamedTuple, Optional, Sequence

from compat_io.files.compressed import Unreadable
from compat_io.tables.cells import Column, could_be, readings

_SEPARATORS = (",", ";", "\t")
_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n?', re.IGNORECASE)
#: How many rows decide between separators where there is no header, and between a title and a header.
_SAMPLE = 20


class Layout(NamedTuple):
    sep: str
    #: How many lines come before the data.
    start: int
    #: The header's cells; none if the file has no header.
    header: List[str]
    #: How many cells a row has, trailing separators apart.
    width: int
    #: Where each column that was asked for is.
    places: List[int]


class _Row(NamedTuple):
    sep: str
    first: int
    last: int
    cells: List[str]


def reader(lines: Iterable[str], sep: str) -> Any:
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)


def shown(text: str) -> str:
    """``text`` as a message quotes it. A byte that could not be decoded is held as a surrogate."""
    text = re.sub("[\udc00-\udcff]", lambda match: f"\\x{ord(match.group()) % 256:02x}", text.rstrip("\n"))
    return "`" + (text if len(text) <= 200 else text[:200] + "...").replace("\n", "\\n") + "`"


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells, up to the last that is not blank."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def plain_name(name: str) -> str:
    """Normalises a column name, so that case and spaces do not matter. Drops the "# " of NumPy's ``savetxt``."""
    name = re.sub(r"^# (?=\S)", "", name.lstrip("\ufeff"))
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def _rows_from_each_line(lines: List[str], start: int, seps: Sequence[str]) -> Iterator[_Row]:
    """Yields the row that starts at each line, for each separator. A stray quote in a title then hides no row."""
    for first, sep in itertools.product(range(start, len(lines)), seps):
        rows = reader(map(lines.__getitem__, range(first, len(lines))), sep)
        try:
            cells = next(rows)
        except csv.Error:
            continue
        yield _Row(sep, first, first + rows.line_num, cells)


def _missing(names: List[str], row: _Row) -> List[str]:
    present = set(map(plain_name, row.cells))
    return [name for name in names if plain_name(name) not in present]


def _place(name: str, names: List[str], row: _Row, plain: List[str]) -> int:
    key = plain_name(name)
    places = [at for at, cell in enumerate(plain) if cell == key]
    spelled = [row.cells[at].strip() for at in places]
    if len(places) > 1 and len(set(spelled)) == len(places) and {name, *spelled} == set(spelled) <= set(names):
        return places[spelled.index(name)]  # such as x and X, if both were asked for
    if len(places) > 1:
        raise Unreadable(
            f"line {row.first + 1}: the header has {shown(name)} more than once, in columns "
            f"{' and '.join(str(at + 1) for at in places)}. Rename one"
        )
    return places[0]


def _no_header(lines: List[str], rows: Iterable[_Row], names: List[str]) -> str:
    nearest = min(rows, key=lambda row: (len(_missing(names, row)), not filled_width(row.cells)), default=None)
    if not "".join(lines).strip():
        return "it is empty, and so has no header"
    first, missing = (nearest.first, _missing(names, nearest)) if nearest else (0, names)
    if re.search("[\udc80-\udcff]", lines[first]):
        hint = "That line is in another encoding: set encoding, such as cp1252 for Excel on Windows"
    elif len(missing) < len(names):
        hint = "Check the names in columns"
    else:
        hint = (
            "Set sep if it is no comma, semicolon or tab. If the file has no header, give columns as a list of dtypes"
        )
    return (
        f"found no header with {', '.join(map(shown, missing))} in its first {len(lines)} lines. "
        f"The nearest is line {first + 1}, {shown(lines[first])}. {hint}"
    )


def _under_titles(lines: List[str], row: _Row, later: List[_Row]) -> _Row:
    """Returns the header: ``row``, the first with all the names, or one of ``later`` if ``row`` is only a title."""
    width, names = filled_width(row.cells), set(map(plain_name, row.cells)) - {""}
    for other in later:
        wider = filled_width(other.cells) > width
        if wider and width == 1:
            return other
        starts_a_table = other.first == row.last or not lines[other.first - 1].strip(",;\t \n")
        if starts_a_table and not names <= set(map(plain_name, other.cells)) and not any(map(readings, other.cells)):
            if wider:
                return other
            raise Unreadable(
                f"line {row.first + 1}, {shown(lines[row.first])}, and line {other.first + 1}, "
                f"{shown(lines[other.first])}, may each be the header. Ask for one more column, or delete the title"
            )
    return row


def _require_one_separator(lines: List[str], row: _Row, rivals: Sequence[str]) -> None:
    """Raises if a rival separator fits too: commas cut ``Weight, kg;Name`` and ``12,5;Rex`` as evenly as semicolons."""
    for sep in (rival for rival in rivals if rival in "".join(row.cells)):
        rows = [each.cells for each in _rows_from_each_line(lines[: row.last + _SAMPLE], row.first, [sep])]
        widths = {len(cells) for cells in rows if filled_width(cells)}
        if len(widths) == 1 and 1 not in widths and '"' not in "".join(rows[0]):
            raise Unreadable(
                f"line {row.first + 1}, {shown(lines[row.first])}, has the names if the separator is {shown(row.sep)}, "
                f"but every row has {shown(sep)} too. Set sep, and ask for columns by their whole names"
            )


def _by_header(lines: List[str], start: int, seps: Sequence[str], columns: Sequence[Column]) -> Layout:
    names = [str(column.key) for column in columns]
    wanted = set(map(plain_name, names))

    def headers(some: List[str], first: int) -> Iterator[_Row]:
        return (row for row in _rows_from_each_line(some, first, seps) if wanted <= set(map(plain_name, row.cells)))

    row = next(headers(lines, start), None)
    if row is None:
        raise Unreadable(_no_header(lines, _rows_from_each_line(lines[: 50 * _SAMPLE], start, seps), names))
    row = _under_titles(lines, row, list(headers(lines[: row.last + _SAMPLE], row.last)))
    _require_one_separator(lines, row, seps[seps.index(row.sep) + 1 :])
    plain = list(map(plain_name, row.cells))
    places = [_place(name, names, row, plain) for name in names]
    if len(set(places)) < len(places):
        twice = [shown(name) for name, place in zip(names, places) if places.count(place) > 1]
        raise Unreadable(f"line {row.first + 1}: the header has one column for {' and '.join(twice)}")
    # A header of one column shows no separator, and a comma in that column's numbers must not be taken for one.
    sep = ";" if len(row.cells) == 1 and len(seps) > 1 and columns[0].is_numeric else row.sep
    return Layout(sep, row.last, row.cells, filled_width(row.cells), places)


def _fit(lines: List[str], sep: str, columns: Sequence[Column]) -> List[int]:
    """Scores ``sep`` by counting the first rows that have valid cells, the right number of cells, and over one cell."""
    right = counted = several = 0
    try:
        for cells in itertools.islice(filter(filled_width, reader(lines, sep)), _SAMPLE):
            fits = filled_width(cells) <= len(columns) <= len(cells)
            right += fits and all(map(could_be, columns, cells))
            counted += fits
            several += len(cells) > 1
    except csv.Error:
        pass
    return [right, counted, several]


def _by_count(lines: List[str], start: int, seps: Sequence[str], columns: Sequence[Column]) -> Layout:
    fits = {sep: _fit(lines[start:], sep, columns) for sep in seps}
    if len(columns) == 1:  # Any file looks like one column with a separator that it does not contain.
        best = [max(seps, key=lambda sep: fits[sep][2])]
    else:
        best = [sep for sep in seps if fits[sep] == max(fits.values())]
    if len(best) > 1 and fits[best[0]][0]:
        at = next(at for at in range(start, len(lines)) if lines[at].strip())
        raise Unreadable(
            f"line {at + 1}, {shown(lines[at])}, has {len(columns)} cells whether the separator is "
            f"{' or '.join(map(shown, best))}. Set sep"
        )
    return Layout(best[0], start, [], len(columns), list(range(len(columns))))


def find(lines: List[str], columns: Sequence[Column], sep: Optional[str]) -> Layout:
    """The layout of a file that starts with ``lines``."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    seps = [sep] if sep else [declared.group(1)] if declared else _SEPARATORS
    return (_by_header if isinstance(columns[0].key, str) else _by_count)(lines, int(bool(declared)), seps, columns)
