"""The table as Markdown. ``python -m compat_io.legacy_names.markdown`` writes it into the docs."""

import pathlib
import sys

from compat_io.legacy_names.row import Row
from compat_io.legacy_names.table import ROWS

PAGE = pathlib.Path(__file__).resolve().parents[2] / "docs" / "legacy-names.md"
#: What stands before this line is kept, and what follows it is replaced.
MARK = "<!-- The rest of this page is written by: python -m compat_io.legacy_names.markdown -->\n"


def _names(row: Row) -> str:
    words = [*("tf." + word for word in row.names.split()), *("dataset." + word for word in row.methods.split())]
    return ", ".join("`{}`".format(word.replace(",", ", ")) for word in words)


def _note(row: Row) -> str:
    if not row.differs:
        return row.why
    start = row.why.rstrip(".") + ". " if row.why else ""
    return f"{start}**Differs even through the drop-in:** {row.differs}."


def table() -> str:
    lines = [("Name", "Status", "Note", "Successor"), ("---",) * 4]
    lines += [(_names(row), row.status, _note(row), row.use) for row in ROWS]
    return "".join("| " + " | ".join(cells) + " |\n" for cells in lines)


def write(page: pathlib.Path) -> None:
    introduction, mark, _ = page.read_text("utf-8").partition(MARK)
    if not mark:
        sys.exit(f"{page} has lost the line that the table follows:\n{MARK}")
    page.write_bytes((introduction + MARK + "\n" + table()).encode("utf-8"))


if __name__ == "__main__":
    if sys.argv[1:] or not PAGE.is_file():
        sys.exit("Run `python -m compat_io.legacy_names.markdown` in a clone, with no argument.")
    write(PAGE)
