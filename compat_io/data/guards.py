"""Refuses the steps that need two passes over a dataset to be alike, where each pass has a new order or new draws.

A guarded dataset is an instance of a subclass of its own class, and so is each dataset that is made from it.
"""

import functools
from typing import Any, FrozenSet, NamedTuple

from compat_io._tf import internals, names
from compat_io._types import Dataset
from compat_io.data._private import lineage
from compat_io.data.passes import Counter

_SPLIT = (
    "{}: this dataset has a new order in each loop, so parts that are picked by position overlap, and validation "
    "examples would be trained on. Split the files or arrays first, or use image_folder's validation_split. To split "
    "or to resume by position, build the dataset with reshuffle=False."
)
_ZIP = (
    "zip: two of these datasets come from one that has a new order or new draws in each loop. Each would make its own "
    "loop, so their elements would not belong together. Use one map for both, or build that one with reshuffle=False."
)


class _Sources(NamedTuple):
    """The counters that make a dataset differ from pass to pass."""

    every: FrozenSet[Counter] = frozenset()
    #: Those that decide its order.
    shuffling: FrozenSet[Counter] = frozenset()
    #: Those of the latter that no ``repeat`` follows. After one, ``skip`` resumes a run, and could not split anything.
    unrepeated: FrozenSet[Counter] = frozenset()
    #: Those that no ``shuffle`` follows. After one, nobody expects the inputs of a ``zip`` to line up.
    unmixed: FrozenSet[Counter] = frozenset()


def _sources(dataset: Dataset) -> _Sources:
    return getattr(dataset, "compat_io_sources", _Sources())


def _add(dataset: Dataset, sources: _Sources) -> Dataset:
    if sources.every:
        if not counters(dataset):
            dataset.__class__ = lineage.watching(dataset.__class__, _on_method, _on_input)
        dataset.compat_io_sources = _Sources(*(old | new for old, new in zip(_sources(dataset), sources)))
    return dataset


def counters(dataset: Dataset) -> FrozenSet[Counter]:
    return _sources(dataset).every


def guard(dataset: Dataset, counter: Counter, shuffles: bool) -> Dataset:
    """Notes that ``counter`` gives ``dataset`` a new order in each pass, or else new draws, and returns the dataset."""
    own = frozenset([counter])
    order = own if shuffles else frozenset()
    return _add(dataset, _Sources(own, order, order, own))


def inherit(dataset: Dataset, source: Dataset) -> Dataset:
    """Guards ``dataset`` as ``source`` is guarded, and returns it."""
    return _add(dataset, _sources(source))


def _on_input(built: Dataset, source: Dataset) -> None:
    paired = [counter for each in lineage.paired(built) for counter in _sources(each).unmixed]
    if len(set(paired)) < len(paired):
        raise ValueError(_ZIP)
    inherit(built, source)


def _argument(call: "functools.partial[Any]", place: int, name: str) -> Any:
    given = call.args[place] if place < len(call.args) else call.keywords.get(name)
    return internals.constant_value(given) if internals.is_tensor(given) else given


def _on_method(dataset: Dataset, name: str, call: "functools.partial[Any]") -> Any:
    sources, notes = _sources(dataset), dataset.__dict__
    if sources.unrepeated and name == "skip":
        raise ValueError(_SPLIT.format("skip"))
    if sources.unrepeated and name == "filter" and "compat_io_enumerated" in notes:
        raise ValueError(_SPLIT.format("filter after enumerate"))
    if sources.shuffling and name == "shard":  # One shard in each process is sound: they count their passes alike.
        index = _argument(call, 2, "index")
        if notes.setdefault("compat_io_shard", index) != index:
            raise ValueError(_SPLIT.format("a second shard"))
    result = call()
    if not isinstance(result, names.DATASET):
        return result
    made = _sources(result if counters(result) else inherit(result, dataset))
    if name == "repeat" and _argument(call, 1, "count") != 1:
        result.compat_io_sources = made._replace(unrepeated=frozenset())
    elif name == "shuffle":
        result.compat_io_sources = made._replace(unmixed=frozenset())
    elif name == "enumerate":
        result.compat_io_enumerated = True
    return result
