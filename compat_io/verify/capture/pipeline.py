"""Running a user's pipeline in the mode of the process."""

import inspect
from typing import Any, Callable, Iterator

from compat_io._tf import internals, names, tf
from compat_io._types import Nest
from compat_io.bridge import convert
from compat_io.bridge.pipeline import LegacyInput
from compat_io.data.iterators import iterate
from compat_io.runtime import eager, values
from compat_io.verify.capture import NeedsGraph


def _until_the_end(get_next: Callable[[], Nest]) -> Iterator[Nest]:
    try:
        while True:
            element = get_next()
            if not all(map(internals.is_eager_tensor, values.components(element))):
                raise NeedsGraph("its iterator belongs to a graph")
            yield eager.to_numpy(element)
    except tf.errors.OutOfRangeError:
        return


def _eager_elements(result: Any) -> Iterator[Nest]:
    if isinstance(result, names.DATASET) and internals.graph_of_dataset(result) is None:
        return iterate(result)
    if hasattr(result, "get_next"):
        return _until_the_end(result.get_next)
    if isinstance(result, (names.DATASET, LegacyInput)):
        raise NeedsGraph("it returns a LegacyInput or builds a graph")
    if values.components(result):
        # Read again and again, these would pass for a pipeline that repeats its first batch.
        raise NeedsGraph("it returns tensors, which in eager mode hold the first step only")
    raise TypeError(f"expected a dataset, an iterator, tensors or a LegacyInput, got {type(result).__name__}")


def elements(input_fn: Callable[[], Any]) -> Iterator[Nest]:
    """A generator of NumPy elements. In eager mode no Session is involved: what needs one raises NeedsGraph."""
    if inspect.isgeneratorfunction(input_fn):
        return (eager.to_numpy(element) for element in input_fn())
    if internals.executing_eagerly():
        return _eager_elements(input_fn())
    return convert.elements(input_fn)
