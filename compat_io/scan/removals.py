"""What the rules about removed names share: their two verdicts, and code that has already adapted."""

import ast
from typing import Iterator, Set, Tuple

from compat_io.legacy_names import NOT_COVERED, Entry
from compat_io.scan.project import Context
from compat_io.scan.references import last_word

#: Not one of the four statuses: the survey keeps such uses in a list of their own.
NEEDS_RUN = "needs-run"

_LIBRARIES = {"numpy": "NumPy", "ndarray": "NumPy", "scipy": "SciPy", "PIL": "Pillow", "h5py": "h5py", "yaml": "PyYAML"}
FAILURES = {"ImportError", "ModuleNotFoundError", "AttributeError"}
_VERSION_TESTS = {"hasattr", "version_info", "__version__", "PY2", "PY3"}


def _removed(name: str) -> str:
    return f"newer releases of {_LIBRARIES.get(name.partition('.')[0], 'Python')} have removed it"


def revived(name: str, use: str, why: str = "") -> Entry:
    return Entry(name, NEEDS_RUN, why or _removed(name), use)


def gone(name: str, use: str) -> Entry:
    return Entry(name, NOT_COVERED, _removed(name) + ", and `compat-io run` does not bring it back", use)


def words(node: ast.AST) -> Set[str]:
    return set(map(last_word, ast.walk(node)))


def _catches(handler: ast.ExceptHandler, is_import: bool) -> bool:
    """Whether ``handler`` is a fallback for a removed name. A catch-all counts only if it is around an import."""
    caught = {"Exception"} if handler.type is None else words(handler.type)
    return bool(caught & FAILURES) or (is_import and "Exception" in caught)


def ancestors(node: ast.AST, context: Context) -> Iterator[Tuple[ast.AST, ast.AST]]:
    """Each node from ``node`` upward, with its parent."""
    while context.parent(node) is not None:
        yield node, context.parent(node)
        node = context.parent(node)


def has_fallback(node: ast.AST, context: Context) -> bool:
    """Whether ``node`` is in a branch of a ``try`` or an ``if`` that chooses between an old name and a new one."""
    for child, parent in ancestors(node, context):
        if (
            isinstance(parent, ast.Try)
            and child in (*parent.body, *parent.handlers)
            and any(_catches(handler, isinstance(node, ast.alias)) for handler in parent.handlers)
        ):
            return True
        test = parent.test if isinstance(parent, (ast.If, ast.IfExp)) else child
        if test is not child and words(test) & _VERSION_TESTS:
            return True
    return False
