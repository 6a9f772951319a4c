"""Finds the object that a legacy name stands for on the installed release, using ``legacy_names``.

The words *row*, *source*, *mend* and *fallback* are explained in ``legacy_names.row``.
"""

import contextlib
import functools
import importlib
import re
import sys
import types
from typing import Iterator, List, Optional, Tuple

from compat_io import legacy_names
from compat_io._tf import has, internals
from compat_io._types import Symbol
from compat_io.legacy_names import GRAPH_ONLY, INDEX, NOT_COVERED, Row
from compat_io.legacy_names.row import Alias, Computed, Imported, Original, Ours, Source, Under
from compat_io.store import NotSetUp
from compat_io.v1 import _graph_only, _original
from compat_io.v1._private import dropin
from compat_io.v1._private.dropin import MISSING

#: A module that only the table knows of.
EMPTY = types.ModuleType("empty")
#: The folders on the way to a long spelling, as in ``contrib.slim.python``.
_CONTRIB_SOURCES = re.compile(r"contrib\.\w+\.python(\.(ops|layers|training|framework|losses|metrics|tpu|estimator))?$")


def resolve(path: str) -> Symbol:
    """What ``tf.<path>`` is, or MISSING."""
    return _resolve(path, dropin.stands_in())


@functools.lru_cache(maxsize=None)
def _resolve(path: str, stands_in: bool) -> Symbol:
    short = legacy_names.shorten(path)
    public = legacy_names.public_name(short)
    is_raw_op = ".gen_" in short  # which has other arguments than the wrapper that is mended
    if stands_in and not is_raw_op and public in INDEX and (INDEX[public].mend or INDEX[public].status == GRAPH_ONLY):
        return resolve(public)
    if short != path:
        is_replaced = stands_in and (short in INDEX or any(row.mend for row, _ in _rows(short)))
        as_spelt = MISSING if is_replaced else dropin.installed(path)
        return resolve(short) if as_spelt is MISSING else as_spelt
    value = _find(path, ())
    if stands_in and value is not MISSING and path in INDEX and INDEX[path].status == GRAPH_ONLY:
        return _graph_only.guard(value, path)
    return value


def _rows(path: str) -> Iterator[Tuple[Row, str]]:
    """Yields the rows that cover ``path``, each with the part of ``path`` to look up in the row's sources."""
    for row, listed in legacy_names.rows_over(path):
        if listed.endswith("*"):
            yield row, path[len(listed) - 1 :]
        elif listed == path:
            yield row, path.rpartition(".")[2]
        if row.status == NOT_COVERED:
            return


def _find(path: str, trying: Tuple[str, ...]) -> Symbol:
    """Looks ``path`` up in its mend, TensorFlow, then its fallbacks. ``trying``, the names so far, stops cycles."""
    rows = list(_rows(path))
    mends = [(row.mend, match) for row, match in rows if row.mend and _applies(row.when)]
    value = _take(*mends[0], path, trying) if mends else dropin.installed(path)
    for source, match in [(source, match) for row, match in rows for source in row.fallback]:
        if value is MISSING:
            value = _take(source, match, path, trying)
    return EMPTY if value is MISSING and _is_listed_module(path) else value


def _applies(when: str) -> bool:
    return dropin.stands_in() if when == "tf2" else has(when)


def _take(source: Source, match: str, path: str, trying: Tuple[str, ...]) -> Symbol:
    """Looks up ``match``, the last part of ``path``, in ``source``. Returns MISSING if it is not there."""
    if isinstance(source, (Alias, Under)):
        other = source.name if isinstance(source, Alias) else f"{source.module}.{source.prefix}{match}".lstrip(".")
        if not match or other in (*trying, path):
            return MISSING
        value = _find(legacy_names.shorten(other), (*trying, path))
        return MISSING if value is EMPTY else value
    if isinstance(source, Original):
        if not has("contrib_removed"):
            return MISSING
        # A module is loaded when a name in it is used, and not before.
        return EMPTY if _is_listed_module(path) else _from_original(source, match, path)
    module = _module(source.module if isinstance(source, Imported) else "compat_io.v1." + source.module)
    if module is None:
        return MISSING
    if isinstance(source, Computed):
        return getattr(module, source.function)(match)
    if isinstance(source, Imported):
        return dropin.reach(module, module.__name__, match)
    value = dropin.reach(module, module.__name__, source.attribute or match)
    return internals.no_autograph(value) if isinstance(value, types.FunctionType) else value


def _from_original(source: Original, match: str, path: str) -> Symbol:
    return _original.modules("tf." + path).find(f"{source.module}.{match}".strip(".") if source.module else path)


def _is_listed_module(path: str) -> bool:
    return bool(legacy_names.children(path) or path + ".*" in INDEX or _CONTRIB_SOURCES.match(path))


def _module(name: str) -> Optional[types.ModuleType]:
    """Imports the module ``name``. Returns None if it is one that this release of TensorFlow lacks."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        if not name.startswith("tensorflow."):
            raise
        return None


def hides_module(path: str) -> bool:
    """Whether the function ``tf.<path>`` has the name of the module that it is in, as ``arg_scope`` has."""
    if not has("contrib_removed"):
        return "tensorflow." + path in sys.modules
    return legacy_names.needs_setup("tf." + path) and _original.modules("tf." + path).exists(path)


def modules_behind(path: str) -> List[types.ModuleType]:
    """The real modules whose names ``tf.<path>`` hands out, the first choice first."""
    found = [resolve(path) if path else dropin.ROOT]
    if found[0] is EMPTY:
        for row, match in _rows(legacy_names.shorten(path)):
            sources = [row.mend] if row.mend and _applies(row.when) else row.fallback
            for source in sources:
                if isinstance(source, Imported) and not match:
                    found.append(_module(source.module))
                elif isinstance(source, Original) and has("contrib_removed"):
                    with contextlib.suppress(NotSetUp):
                        found.append(_from_original(source, match, path))
    return [module for module in found if issubclass(type(module), types.ModuleType) and module is not EMPTY]


def is_mended(path: str) -> bool:
    """Whether we replace ``tf.<path>`` with code of our own, which may call the installed release's version."""
    rows = _rows(legacy_names.shorten(path))
    return any(isinstance(row.mend, (Ours, Computed)) and _applies(row.when) for row, _ in rows)


def names_under(path: str) -> List[str]:
    """The public names that ``tf.<path>`` has."""
    short = legacy_names.shorten(path)
    sources = modules_behind(path)
    row = INDEX.get(short + ".*")
    if row is not None:
        sources += [resolve(source.module) for source in row.fallback if isinstance(source, Under) and source.module]
    names = {name for source in sources if source is not MISSING for name in dir(source) if name[0] != "_"}
    return sorted(names | {name for name in legacy_names.children(short) if _exists(f"{path}.{name}".lstrip("."))})


def _exists(path: str) -> bool:
    try:
        return resolve(path) is not MISSING
    except NotSetUp:
        return False


def has_rows_under(path: str) -> bool:
    """Whether a module needs a namespace of ours around it, or can be handed out as it is."""
    short = legacy_names.shorten(path)
    return _is_listed_module(short) or any(row.fallback for row, _ in _rows(short))


def why_gone(path: str) -> Optional[str]:
    """Where a missing name went, if the table knows."""
    row, _ = next(_rows(legacy_names.shorten(path)), (None, ""))
    if row is None or row.status != NOT_COVERED or not has("tf2"):
        return None
    return f"tf.{path} is not in this TensorFlow, and compat_io.v1 does not cover it ({row.why}). Use {row.use}."


def may_import(path: str) -> bool:
    """Whether a missing name should still import, and fail only when it is used."""
    parts = legacy_names.shorten(path).split(".")
    if parts[0] == "contrib":
        return has("tf2") and _is_listed_module(".".join(parts[:2]))
    return why_gone(path) is not None
