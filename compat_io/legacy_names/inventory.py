"""Which names the drop-in has on the newest release, and which of the others TensorFlow 1 had.

``tools/list_names.py`` writes the list from the real releases. A name in the table counts without being in it.
"""

import difflib
import functools
import gzip
import json
import os
import re
from typing import Dict, FrozenSet, Iterator, List, NamedTuple, Optional, Tuple

from compat_io.legacy_names import INDEX, NOT_COVERED, children, rows_over, shorten
from compat_io.legacy_names.row import Under

FILE = os.path.join(os.path.dirname(__file__), "inventory.json.gz")
_NOT_PUBLIC = re.compile(r"(^|\.)(python|core|compiler|tools|contrib|compat|raw_ops)(\.|$)")


class Inventory(NamedTuple):
    """Modules go by their shortest spelling under ``tf.``, and their names are separated by spaces."""

    newest: str
    #: The releases of TensorFlow 1 that were searched.
    old: List[str]
    #: By module, the names that it has. Nothing is known of what is inside a name that has no entry itself.
    has: Dict[str, str]
    #: Modules that are another one again.
    links: Dict[str, str]
    #: By module, the names that it has lost, each with the last release that had it.
    lost: Dict[str, Dict[str, str]]
    #: Where the drop-in looks for a name that has left its private module.
    public_homes: List[str]


class Absence(NamedTuple):
    """The first part of a dotted name that is not there."""

    module: str
    name: str
    #: The last release of TensorFlow 1 that had it; None if none did.
    last_in: Optional[str]

    @property
    def path(self) -> str:
        return join(self.module, self.name)


def join(module: str, name: str) -> str:
    return f"{module}.{name}".strip(".")


@functools.lru_cache(maxsize=None)
def load() -> Inventory:
    with gzip.open(FILE, "rt", encoding="utf-8") as file:
        return Inventory(**json.load(file))


@functools.lru_cache(maxsize=256)
def _names(module: str) -> FrozenSet[str]:
    listed = (name for name in children(module) if not _is_written_off(join(module, name)))
    return frozenset([*load().has.get(module, "").split(), *listed])


def _is_written_off(path: str) -> bool:
    return path in INDEX and INDEX[path].status == NOT_COVERED


def _is_known(path: str) -> bool:
    """Whether ``path`` is a module whose names are all known: from the inventory, or from the table alone."""
    if path in load().has:
        return True
    has_source = any(row.fallback or row.mend for row, _ in rows_over(path))
    return not has_source and path not in INDEX and bool(children(path))


def _stand_ins(path: str) -> Iterator[str]:
    """The other names that the drop-in tries for one that is not there."""
    for row, listed in rows_over(path):
        if listed.endswith("*") and listed != path + ".*":
            sources = (source for source in row.fallback if isinstance(source, Under))
            yield from (join(source.module, source.prefix + path[len(listed) - 1 :]) for source in sources)
        if row.status == NOT_COVERED:
            return
    module, _, name = path.rpartition(".")
    if module.startswith("python.") and not name.startswith("_"):
        inside = module[len("python.") :]
        yield from (home + name for home in ([inside + "."] if inside.startswith("keras") else load().public_homes))


def _walk(path: str, trying: Tuple[str, ...]) -> Optional[Absence]:
    module = ""
    parts = path.split(".")
    for number, name in enumerate(parts):
        if not name or name.startswith("__") or not _is_known(module):
            break
        here = join(module, name)
        if name not in _names(module):
            others = map(shorten, () if here in trying else _stand_ins(here))
            other = next((other for other in others if _walk(other, (*trying, here)) is None), None)
            if other is not None:
                return _walk(".".join([other, *parts[number + 1 :]]), (*trying, here))
            return Absence(module, name, load().lost.get(module, {}).get(name))
        here = shorten(here)
        module = load().links.get(here, here)
    return None


def absence(path: str) -> Optional[Absence]:
    """Why the drop-in does not give ``tf.<path>``. None if it does, or if it is an attribute of something it gives."""
    return _walk(shorten(path), ())


def new_home(absent: Absence) -> Optional[str]:
    """The same name in a public module, or else in the one other module that has it."""
    homes = [module for module, names in load().has.items() if f" {absent.name} " in f" {names} "]
    public = [module for module in homes if not _NOT_PUBLIC.search(module)]
    if absent.name[0] == "_" or not (public or len(homes) == 1):
        return None
    return join(min(public or homes, key=len), absent.name)


def near_name(absent: Absence) -> Optional[str]:
    """The name in the same module that was likeliest meant."""
    public = (name for name in sorted(_names(absent.module)) if name[0] != "_" or absent.name[0] == "_")
    by_lower = {name.lower(): name for name in public}
    close = difflib.get_close_matches(absent.name.lower(), by_lower, n=1, cutoff=0.8)
    return join(absent.module, by_lower[close[0]]) if close else None
