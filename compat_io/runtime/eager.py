"""Running in eager mode: tensors hold their values and datasets are iterable. No Session is involved."""

from typing import Any, Callable, Iterator

import numpy as np

from compat_io._tf import internals, tf
from compat_io._types import Dataset, Feeds, Nest
from compat_io.runtime import values


def refuse_feeds(call: str, feed_dict: Feeds) -> None:
    if feed_dict:
        raise ValueError(
            f"{call}: feed_dict has nothing to feed in eager mode. Pass the arrays themselves, "
            "or use compat_io.from_arrays or compat_io.function, which work in both modes."
        )


def to_numpy(value: Nest) -> Nest:
    parts = values.components(value)
    return values.rebuild_numpy(value, [part if isinstance(part, np.ndarray) else part.numpy() for part in parts])


def _eagerly(fn: Callable[[], Any]) -> Any:
    """Calls ``fn`` in eager mode, so that an eager dataset stays readable inside a ``graph_mode`` block."""
    if internals.executing_eagerly():
        return fn()
    with internals.eager_scope():
        return fn()


def reader(dataset: Dataset) -> Callable[[], Nest]:
    """A function that gives the next element as tensors, and OutOfRangeError at the end."""
    get_next = _eagerly(lambda: iter(dataset)).get_next
    return lambda: _eagerly(get_next)


def iterate(dataset: Dataset) -> Iterator[Nest]:
    # Looked up now: a generator that is still held at exit is closed after this module has been cleared.
    read, the_end = reader(dataset), tf.errors.OutOfRangeError
    try:
        while True:
            yield to_numpy(read())
    except the_end:
        return
