"""The tables of tf.contrib.lookup with ``init``, ``table_ref`` and ``shared_name``, as they were up to 1.12."""

import functools
import inspect
from typing import Any

from compat_io._tf import has, internals
from compat_io._types import Symbol, Table
from compat_io.v1 import _graph_only
from compat_io.v1._contrib import lookup
from compat_io.v1._private import dropin

_HOME = "compat_io.v1.contrib.lookup"


def _later(name: str) -> Symbol:
    """``tf.contrib.lookup.<name>`` as 1.15 has it."""
    if not has("tf2"):
        return dropin.installed("contrib.lookup." + name)
    return getattr(lookup, name, None) or getattr(dropin.lookup_ops, name.replace("string_to_index", "index"))


@functools.lru_cache(maxsize=None)
def table_function(name: str) -> Symbol:
    """A function such as ``index_table_from_file``."""
    original = _later(name)

    @functools.wraps(original)
    def make(*args: Any, **kwargs: Any) -> Table:
        table = original(*args, **kwargs)
        vars(table).update(init=table.initializer, table_ref=table.resource_handle)
        dropin.track_vocabulary(table)
        return table

    make.__module__, make.__name__, make.__qualname__ = _HOME, name, name
    return internals.no_autograph(make)


@functools.lru_cache(maxsize=None)
def table_class(name: str) -> Symbol:
    """``HashTable`` or ``IdTableWithHashBuckets``, which have kept ``init``."""
    original = _later(name)

    @functools.wraps(original.__init__)
    def start(self: Table, *args: Any, **kwargs: Any) -> None:
        original.__init__(self, *args, **kwargs)
        dropin.track_vocabulary(self)

    namespace = {"__init__": start, "table_ref": original.resource_handle, "__doc__": original.__doc__}
    return _graph_only.stand_in_for(original)(name, (original,), {**namespace, "__module__": _HOME})


MutableHashTable = _later("MutableHashTable")
if "shared_name" not in inspect.signature(MutableHashTable.__init__).parameters:  # it went in 1.14
    # Tables with one ``shared_name`` have the same entries.
    MutableHashTable = _graph_only.stand_in_for(MutableHashTable)(
        "MutableHashTable",
        (MutableHashTable,),
        {**dropin.shared_name_methods(MutableHashTable), "__module__": __name__},
    )
