"""The rewrites of ``--fix``, one a file. A fix's ``edits(statement)`` takes the words of one import statement."""

from typing import Iterator

from compat_io.scan.fixes import from_import, plain_import
from compat_io.scan.fixes._words import import_statements
from compat_io.scan.source.code import Edit

FIXES = (plain_import, from_import)


def edits(text: str) -> Iterator[Edit]:
    """What turns the TensorFlow imports in ``text``, which parses, into imports of the drop-in."""
    if "tensorflow" in text:
        yield from (edit for statement in import_statements(text) for fix in FIXES for edit in fix.edits(statement))


def applies(text: str) -> bool:
    """Whether there is any edit. It reads no further than the first."""
    return next(edits(text), None) is not None
