"""The one table of legacy names, behind ``compat_io.v1``, ``compat-io scan`` and the tables in the docs.

It imports neither TensorFlow nor NumPy.
"""

import functools
import re
from typing import Dict, List, Optional, Tuple

from compat_io.legacy_names.row import DRIFTS, GRAPH_ONLY, NOT_COVERED, STATUSES, WORKS, Entry, Original, Row, Under
from compat_io.legacy_names.spellings import PRIVATE_HOMES, SPELLINGS
from compat_io.legacy_names.table import ROWS

__all__ = [
    "DRIFTS",
    "GRAPH_ONLY",
    "NOT_COVERED",
    "ROWS",
    "STATUSES",
    "WORKS",
    "Entry",
    "Row",
    "lookup",
    "lookup_method",
    "needs_setup",
]

_ROOT = re.compile(r"(tf|tensorflow|compat_io\.v1)(\.|$)")
_SPELLINGS = [(re.compile(long + r"(?=\.|$)"), short) for long, short in SPELLINGS]


def expand(names: str) -> List[str]:
    """The single names in a row's ``names``."""
    found = []
    for word in names.split():
        head, _, rest = word.partition("{")
        choices, _, tail = rest.partition("}")
        found += [head + choice + tail for choice in choices.split(",")]
    return found


INDEX: Dict[str, Row] = {name: row for row in ROWS for name in expand(row.names)}
METHODS: Dict[str, Row] = {name: row for row in ROWS for name in expand(row.methods)}


def shorten(path: str) -> str:
    """The spelling that the table uses for a name under ``tf.``."""
    for long, short in _SPELLINGS:
        match = long.match(path)
        if match:
            path = (short + path[match.end() :]).lstrip(".")
    return path


def public_name(path: str) -> Optional[str]:
    """The listed public name that a name in tensorflow.python stands for, if there is one."""
    parts = path.split(".")
    for cut in range(len(parts) - 1, 1, -1):
        home = PRIVATE_HOMES.get(".".join(parts[:cut]))
        if home is not None and home + parts[cut] in INDEX:
            return home + ".".join(parts[cut:])
    return None


def rows_over(path: str) -> List[Tuple[Row, str]]:
    """The rows that cover ``path``, the most specific first, each with the name under which it does."""
    parts = path.split(".")
    prefixes = [".".join(parts[:end]) for end in range(len(parts), 0, -1)]
    return [(INDEX[name], name) for prefix in prefixes for name in (prefix, prefix + ".*") if name in INDEX]


@functools.lru_cache(maxsize=4096)
def children(path: str) -> Tuple[str, ...]:
    """The names directly under ``path`` that the table mentions."""
    prefix = path + "." if path else ""
    names = {name[len(prefix) :].partition(".")[0] for name in INDEX if name.startswith(prefix)}
    return tuple(sorted(names - {"*"}))


def lookup(name: str) -> Entry:
    """What the table says of a dotted name that starts with ``tf``, ``tensorflow`` or ``compat_io.v1``.

    A name with no row works. So does a module such as ``tf.contrib.training``, of which a part is covered.
    Whether the name exists is a question for ``inventory``.
    """
    root = _ROOT.match(name)
    if root is None:
        raise ValueError(f"{name!r} is not a name under tensorflow")
    path = shorten(name[root.end() :])
    path = public_name(path) or path
    row, listed = next(iter(rows_over(path)), (None, ""))
    shown = ("tf." + path).rstrip(".")
    if row is not None and row.status == WORKS and listed.endswith("*"):
        row = _differing_twin(row, path[len(listed) - 1 :]) or row
    if row is None or (row.status == NOT_COVERED and _partly_covered(path)):
        return Entry(shown, WORKS, "", "")
    if row.status == WORKS and not listed.endswith("*") and listed != path:  # an attribute of a listed class
        method = lookup_method(path.rpartition(".")[2]) if "data." in listed else None
        return Entry(shown, *(method[1:] if method else (WORKS, "", row.use)))
    return Entry(shown, row.status, row.why, row.use, row.differs)


def _differing_twin(row: Row, name: str) -> Optional[Row]:
    """Returns the row of the name that ``name`` is an alias of under a ``*`` row, if that has a ``differs`` note."""
    source = next(iter(row.fallback), None)
    twin = INDEX.get(f"{source.module}.{source.prefix}{name}".lstrip(".")) if isinstance(source, Under) else None
    return twin if twin is not None and twin.differs else None


def needs_setup(name: str) -> bool:
    """Whether an ``Entry``'s name comes from the store on TensorFlow 2."""
    for row, listed in rows_over(name[3:]) if name.startswith("tf.") else ():
        source = row.mend or next(iter(row.fallback), None)
        if isinstance(source, Under) and not listed.endswith("*"):
            return needs_setup(f"tf.{source.module}.{listed.rpartition('.')[2]}")
        if source is not None or row.status == NOT_COVERED:
            return isinstance(source, Original)
    return False


def _partly_covered(path: str) -> bool:
    return any(name.startswith(path + ".") and row.status != NOT_COVERED for name, row in INDEX.items())


def lookup_method(name: str) -> Optional[Entry]:
    """What the table says of a method or attribute of datasets and iterators; None if it has no row."""
    row = METHODS.get(name)
    return None if row is None else Entry("Dataset." + name, row.status, row.why, row.use, row.differs)
