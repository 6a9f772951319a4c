"""The table as Markdown, for the docs."""

import pathlib
import sys
from typing import Iterable, Sequence

from compat_io.legacy_names.row import DRIFTS, GRAPH_ONLY, WORKS, OneApi, Row
from compat_io.legacy_names.table import ROWS

_IN_A_PLAIN_PORT = {WORKS: "", GRAPH_ONLY: "Fails with eager on: it {}.", DRIFTS: "Silent: {}."}


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [header, ["---"] * len(header), *lines])


def _names(row: Row) -> str:
    words = [*("tf." + word for word in row.names.split()), *("dataset." + word for word in row.methods.split())]
    return ", ".join("`{}`".format(word.replace(",", ", ")) for word in words)


def names_table() -> str:
    """Every row, for docs/drop-in.md."""
    return _table(("Name", "Status", "Note", "Successor"), ((_names(r), r.status, r.why, r.use) for r in ROWS))


def migration_table() -> str:
    """Old to new, for MIGRATION.md: the rows that name a compat_io call to move to."""
    rows = [row for row in ROWS if row.status in (GRAPH_ONLY, DRIFTS) or isinstance(row.use, OneApi)]
    return _table(
        ("TensorFlow 1", "With compat_io", "In a plain port"),
        ((_names(row), row.use, _IN_A_PLAIN_PORT[row.status].format(row.why)) for row in rows),
    )


if __name__ == "__main__":  # rewrites the table with which a page ends
    page = pathlib.Path(sys.argv[1])
    table = migration_table() if page.name == "MIGRATION.md" else names_table()
    page.write_text(page.read_text("utf-8").partition(table.partition("\n")[0])[0] + table, "utf-8")
