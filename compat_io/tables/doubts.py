"""Refusing well-formed rows that may not mean what they seem: quotes that may be plain letters, and totals."""

import collections
import itertools
import math
import re
from typing import Dict, Iterable, Iterator, List, Tuple

from compat_io.tables.cells import is_value, readings
from compat_io.tables.header import SAMPLE, plain_name
from compat_io.tables.rows import IF_LETTERS, Batch, Rows
from compat_io.tables.text import filled_width

_WORDS = r"(sub)?totals?|sum|summe|gesamt\w*|totale|totaal"
_TOTAL = re.compile(rf"\W*(?P<before>\w+ )?({_WORDS})(?P<after>( \(?\w+){{0,2}})\W*", re.IGNORECASE)
#: A label of totals is looked for in so many rows at the end of a file.
_FOOTER = 50


def quotes(rows: Rows) -> Iterator[Batch]:
    """The batches of ``rows``. A row with doubtful quotes is refused, unless some row shows that the file is quoted.

    Quotes are doubtful around several lines. Where neither commas nor semicolons separate, all are doubtful if the file
    has a stray one, which a program that quotes cells would not have written.
    """
    sep, names = rows.layout.sep, "".join(rows.head[rows.layout.first : rows.layout.start])
    sure = rows.request.quotes is not None or names.count('"') > "".join(rows.layout.header).count('"')
    stray, others, edge = False, rows.again(), re.escape(sep + "\n")
    opening = re.compile(f'"(?:(?<=[{edge}]")|(?<=[{edge} ] "))')
    for batch in rows:
        doubtful, every = [], range(len(batch.ends))
        if not sure and sep not in ",;":
            text = "".join(["\n", *batch.lines])
            if not stray:
                stray = not any(_is_written(text, edge, also) for also in ("", ",", ";"))
                sure = not stray and text.count('"') >= 2 * SAMPLE
            if stray and opening.search(text):
                cut = {at: batch.source(at).split(sep) for at in every if at not in batch.problems}
                doubtful = [at for at in cut if any(cut[at][place].lstrip(" ")[:1] == '"' for place in rows.places)]
                # With no header to show it, a file is quoted if all its text is.
                cells = re.split(f"[{edge}]", text)
                sure = not batch.offset and all(re.fullmatch('".*"', cell) or is_value(cell) for cell in cells)
        if not sure and len(batch.lines) > len(every) and "\n" in "".join(batch.cells):
            doubtful += [at for at in every if "\n" in "".join(batch.row(at))]
        if doubtful and not sure:
            sure = any(_shows_quoting(rows, each) for each in itertools.chain([batch], others))
        for at in () if sure else doubtful:
            batch.refuse(at, f"has two readings. {IF_LETTERS}. If they enclose cells, set quotes=True")
        yield batch


def _is_written(text: str, edge: str, also: str) -> bool:
    """Whether cells are quoted only where needed, and wherever they hold ``also``, as Excel does for a comma."""
    rest = re.sub(f'"(?<=[{edge}]")(?="|[^"{also}{edge}]*(?:[{also}{edge}]|""))[^"]*(?:""[^"]*)*"', "", text)
    return not any(letter in rest for letter in '"' + also)


def _shows_quoting(rows: Rows, batch: Batch) -> bool:
    """Whether a good row's lines, cut at every separator, have the wrong number of cells or text among numbers."""
    numeric = [place for place in range(batch.width) if all(map(is_value, batch.column(place)[:SAMPLE]))]
    for at in range(len(batch.ends)):
        if at not in batch.problems and '"' in batch.source(at):
            row = batch.row(at)
            lines = filter(filled_width, (line.split(rows.layout.sep) for line in batch.source(at).split("\n")))
            fit = [rows.fits(line) and all(is_value(line[n]) for n in numeric if readings(row[n])) for line in lines]
            if 3 * sum(fit) <= 2 * len(fit):  # One damaged line among many proves nothing.
                return True
    return False


def totals(rows: Rows, batches: Iterable[Batch]) -> Iterator[Batch]:
    """The ``batches`` of ``rows``. If a label such as Total stands near their end, a row of totals is refused."""
    tail: List[str] = []
    for batch in batches:
        tail = (tail + batch.cells[-_FOOTER * rows.width :])[-_FOOTER * rows.width :]
        if rows.ended and rows.request.strict and any(map(_TOTAL.fullmatch, tail)):
            for part, at in _sums(rows):
                part.refuse(at, "is a row of totals. Delete it, or set strict=False if it is data")
                batch.problems[at if part.offset == batch.offset else 0] = part.problems[at]
        yield batch


def _sums(rows: Rows) -> Iterator[Tuple[Batch, int]]:
    """Finds the rows that have a label such as Total, and the sum of a column above them, perhaps rounded."""
    sums: Dict[Tuple[int, str], float] = collections.defaultdict(float)  # by place and decimal mark
    counts: Dict[Tuple[int, str], int] = collections.defaultdict(int)
    for batch in rows.again():
        for at in range(len(batch.ends)):
            row, least = batch.row(at), math.inf
            for label in filter(None, map(_TOTAL.fullmatch, row)):
                # The more a label looks like a name, as Total Recall does, the more numbers it takes to be no chance.
                after = "" if plain_name(label["after"]) in map(plain_name, rows.layout.header) else label["after"]
                least = 3 if after.istitle() else 2 if label["before"] or after else 1
            for key, value in (((n, mark), float(v)) for n, c in enumerate(row) for mark, v in readings(c).items()):
                if value and counts[key] >= least + (value == 1) and math.isclose(value, sums[key], rel_tol=2e-3):
                    yield batch, at
                sums[key], counts[key] = sums[key] + value, counts[key] + bool(value)
