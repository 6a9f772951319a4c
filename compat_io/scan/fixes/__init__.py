"""The rewrites of ``--fix``, one a file. A fix's ``edits(statement)`` takes the words of one import statement."""

from typing import List

from compat_io.scan.fixes import from_import, plain_import
from compat_io.scan.fixes._words import import_statements
from compat_io.scan.source.code import Edit

FIXES = (plain_import, from_import)


def edits(text: str) -> List[Edit]:
    """What turns the TensorFlow imports in ``text``, which parses, into imports of the drop-in."""
    if "tensorflow" not in text:
        return []
    return [edit for statement in import_statements(text) for fix in FIXES for edit in fix.edits(statement)]
