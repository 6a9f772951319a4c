"""Reading a dataset's first elements without taking them from a generator that can be read only once."""

import collections
import contextlib
import copy
import functools
import inspect
import io
import threading
from typing import Any, Callable, Deque, Iterable, Iterator, List, Optional

from compat_io._types import Dataset, Feeds, Nest
from compat_io.data import guards
from compat_io.data._private import generators
from compat_io.data.iterators import iterate


def _named_by(function: Any) -> List[object]:
    """Returns the objects that ``function`` can reach: its arguments, closure and globals, and their attributes."""
    if isinstance(function, functools.partial):
        return [*function.args, *function.keywords.values(), *_named_by(function.func)]
    found = [getattr(function, "__self__", function)]
    function = getattr(function, "__func__", function)
    if not inspect.isfunction(function):
        return found
    mentioned = function.__code__.co_names
    found += [*(function.__defaults__ or ()), *generators.enclosed(function), *map(function.__globals__.get, mentioned)]
    return found + [inspect.getattr_static(each, name, None) for each in found for name in mentioned]


def _runs_out(thing: object) -> bool:
    """Whether reading ``thing`` uses it up: it is an iterator, a file that is open for reading, or a queue."""
    if isinstance(thing, io.IOBase):
        return not thing.closed and thing.readable() and not thing.writable()
    return isinstance(thing, _Replaying) or any(hasattr(type(thing), name) for name in ("__next__", "get_nowait"))


class _Shared:
    """An iterator that remembers the items that a peek reads, and gives them again to the next real pass."""

    def __init__(self, items: Iterable[object]) -> None:
        self._items, self._lock = iter(items), threading.Lock()  # A peek's thread may still be reading ahead.
        self._seen: Deque[object] = collections.deque()
        self._error: Optional[Exception] = None

    def read(self, peeking: bool) -> Iterator[object]:
        while True:
            with self._lock:
                try:
                    item = self._seen.popleft() if self._seen and not peeking else next(self._items)
                except StopIteration:
                    if self._error is None:
                        return
                    raise self._error from None
                except Exception as error:
                    self._error = error if peeking else None  # The generator raises it only once.
                    raise
                if peeking:
                    self._seen.append(copy.deepcopy(item))  # The generator may fill the same array again.
            yield item


class _Replaying:
    """Stands in for a generator function. A pass that a peek began is given, from its start, to the next reader."""

    def __init__(self, function: Callable[..., Iterable[object]]) -> None:
        self.peeking = True
        self._function = function
        self._begun: Deque[_Shared] = collections.deque()

    def __call__(self, *args: object) -> Iterable[object]:
        if args or not (self.peeking or self._begun):
            return self._function(*args)
        if not self.peeking:
            return self._begun.popleft().read(peeking=False)
        shared = _Shared(self._function())
        self._begun.append(shared)
        return shared.read(peeking=True)


@contextlib.contextmanager
def peek(dataset: Dataset, count: int, feed_dict: Feeds) -> Iterator[Iterator[Nest]]:
    """Gives the first ``count`` elements as NumPy, in a pass that does not count towards the next order or draws.

    A generator that cannot start afresh will replay them later.
    """
    replaying = []
    for source in generators.sources(dataset):
        if any(map(_runs_out, _named_by(source.function))):
            replaying.append(_Replaying(source.function))
            source.replace(replaying[-1])
    try:
        with contextlib.ExitStack() as stack:
            for counter in guards.counters(dataset):
                stack.enter_context(counter.paused())
            elements: Any = iterate(dataset.take(count), feed_dict)
            yield stack.enter_context(contextlib.closing(elements))
    finally:
        for each in replaying:
            each.peeking = False
