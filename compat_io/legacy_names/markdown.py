"""The table as Markdown. ``python -m compat_io.legacy_names.markdown`` writes it into two pages of the docs."""

import pathlib
import sys
from typing import Iterable, Sequence

from compat_io.legacy_names.row import DRIFTS, GRAPH_ONLY, WORKS, OneApi, Row
from compat_io.legacy_names.table import ROWS

DOCS = pathlib.Path(__file__).resolve().parents[2] / "docs"
#: On each page, what stands before this line is kept, and what follows it is replaced.
MARK = "<!-- The rest of this page is written by: python -m compat_io.legacy_names.markdown -->\n"

_IN_A_PLAIN_PORT = {WORKS: "", GRAPH_ONLY: "Fails in eager mode: it {}.", DRIFTS: "Drifts: {}."}


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [header, ["---"] * len(header), *lines])


def _names(row: Row) -> str:
    words = [*("tf." + word for word in row.names.split()), *("dataset." + word for word in row.methods.split())]
    return ", ".join("`{}`".format(word.replace(",", ", ")) for word in words)


def _note(note: str, row: Row) -> str:
    if not row.differs:
        return note
    return (note.rstrip(".") + ". ") * bool(note) + f"**Differs even through the drop-in:** {row.differs}."


def names_table() -> str:
    """Every row."""
    lines = ((_names(row), row.status, _note(row.why, row), row.use) for row in ROWS)
    return _table(("Name", "Status", "Note", "Successor"), lines)


def migration_table() -> str:
    """The rows that fail or drift in a plain port, or that name a compat_io call to move to."""
    rows = [row for row in ROWS if row.status in (GRAPH_ONLY, DRIFTS) or isinstance(row.use, OneApi)]
    return _table(
        ("TensorFlow 1", "With compat_io", "In a plain port"),
        ((_names(row), row.use, _note(_IN_A_PLAIN_PORT[row.status].format(row.why), row)) for row in rows),
    )


TABLES = {"legacy-names.md": names_table, "old-to-new.md": migration_table}


def write_pages(folder: pathlib.Path) -> None:
    for name, table in TABLES.items():
        page = folder / name
        introduction, mark, _ = page.read_text("utf-8").partition(MARK)
        if not mark:
            sys.exit(f"{page} has lost the line that the table follows:\n{MARK}")
        page.write_bytes((introduction + MARK + "\n" + table()).encode("utf-8"))


if __name__ == "__main__":
    if sys.argv[1:] or not DOCS.is_dir():
        sys.exit("Run `python -m compat_io.legacy_names.markdown` in a clone, with no argument.")
    write_pages(DOCS)
