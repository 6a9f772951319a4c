"""Looking at elements, and mapping plain Python over them."""

import itertools
from typing import Callable, List, Optional, Union

import numpy as np

from compat_io._tf import internals, names, tf
from compat_io._types import Array, Dataset, DType, Feeds, Leaf, Nest
from compat_io.data.peeking import peek
from compat_io.data.structure import require_dataset
from compat_io.ops import arguments, elements, python_op
from compat_io.runtime import values

_SHOWN = 8
#: The most elements that ``map_numpy`` looks at for a result that is not empty.
_MOST_SAMPLES = 1000


def _describe(leaf: Leaf) -> str:
    if isinstance(leaf, bytes):
        return repr(leaf) if len(leaf) <= 60 else f"{leaf[:20]!r}... ({len(leaf)} bytes)"
    if hasattr(leaf, "dense_shape"):
        return f"sparse {leaf.dense_shape.tolist()} of {_describe(leaf.values)}"
    if hasattr(leaf, "row_splits"):
        return f"ragged, row lengths {_items(np.diff(leaf.row_splits))}, of {_describe(leaf.values)}"
    if not isinstance(leaf, np.ndarray):
        return str(leaf)
    kind = "string" if leaf.dtype == object else leaf.dtype.name
    summary = f"{kind}{list(leaf.shape)} {_items(leaf)}"
    return summary + (f" min {leaf.min()} max {leaf.max()}" if leaf.size > _SHOWN and kind != "string" else "")


def _items(array: Array) -> str:
    more = ["..."] if array.size > _SHOWN else []
    return "[" + ", ".join([_describe(item) for item in array.flat[:_SHOWN]] + more) + "]"


class _Text(str):
    """Shows without quotes inside a nest."""

    __repr__ = str.__str__


@internals.no_autograph
def tap(
    value: Union[Dataset, Nest], fn: Optional[Callable[[Nest], object]] = None, *, label: Optional[str] = None
) -> Union[Dataset, Nest]:
    """Returns ``value`` unchanged, and calls ``fn`` with its NumPy form whenever it is computed.

    ``value`` is a dataset, or any nest of dense, sparse and ragged tensors. Without ``fn`` a summary is
    printed, after ``label``.

    >>> _ = cio.evaluate(cio.tap(tf.constant([1, 2]), label="ids"))
    ids: int32[2] [1, 2]
    """
    if fn is not None:
        arguments.function("tap", fn)
    if internals.saving():  # A SavedModel cannot call Python.
        return value
    if isinstance(value, names.DATASET):
        return elements.map_whole(value, lambda element: tap(element, fn, label=label))

    def show(element: Nest) -> List[bool]:
        if fn is not None:
            fn(element)
        else:
            summary = values.map_leaves(lambda leaf: _Text(_describe(leaf)), element)
            print(summary if label is None else f"{label}: {summary}", flush=True)
        return [True]

    with tf.control_dependencies(python_op.call(show, value, [tf.bool], [[]])):
        return value if internals.executing_eagerly() else values.identity(value)


def _results(result: Nest) -> Nest:
    if any(leaf is None for leaf in values.leaves(result, tuple)):
        raise TypeError("map_numpy: fn returned None; to look at elements without changing them, use tap")
    return values.map_leaves(lambda leaf: values.as_array(leaf, narrow=False), result, tuple)


def _exactly(array: Array, dtype: DType) -> Optional[Array]:
    """A copy of ``array`` in ``dtype``, or None if that would change a value."""
    if array.dtype == dtype:
        return array.copy()  # TensorFlow would borrow the memory, which fn may fill again.
    if not array.size:
        return np.empty(array.shape, dtype)
    if not {array.dtype.kind, dtype.kind} <= set("biufc"):
        return None
    with np.errstate(all="ignore"):
        converted = (array if dtype.kind == "c" else array.real).astype(dtype)
        # The way back too, because NumPy compares an int64 with a float by rounding it.
        back = (converted if array.dtype.kind == "c" else converted.real).astype(array.dtype)
        same = ((converted == array) & (back == array)) | (np.isnan(converted) & np.isnan(array))
    return converted if same.all() else None


def _is_untyped(array: Array) -> bool:
    """Whether ``array`` may come from an empty list, which NumPy makes float64 because it has no item to go by."""
    return not array.size and array.dtype == np.float64


class _Layout:
    """The nesting, dtypes and ranks of the results, as the first of them show it."""

    def __init__(self, first: Nest) -> None:
        self.nest = values.map_leaves(lambda array: np.empty([0] * array.ndim, array.dtype), first)
        self.ranks = [array.ndim for array in values.leaves(first)]
        self.dtypes = [array.dtype for array in values.leaves(first)]
        #: The positions of the leaves that have only been empty.
        self.untyped = {at for at, array in enumerate(values.leaves(first)) if _is_untyped(array)}

    def _leaves(self, result: Nest) -> List[Array]:
        if values.map_leaves(lambda _: 0, result) != values.map_leaves(lambda _: 0, self.nest):
            raise ValueError("map_numpy: fn returned another nesting than it did for the first element")
        return values.leaves(result)

    def learn(self, result: Nest) -> None:
        for at, array in enumerate(self._leaves(result)):
            if at in self.untyped and not _is_untyped(array):
                self.untyped.remove(at)
                self.dtypes[at] = array.dtype

    def conform(self, result: Nest) -> List[Array]:
        return [self._conform(at, array) for at, array in enumerate(self._leaves(result))]

    def _conform(self, at: int, array: Array) -> Array:
        dtype, rank = self.dtypes[at], self.ranks[at]
        if at in self.untyped and array.size and array.dtype != dtype:
            raise ValueError(
                f"map_numpy: fn returned {array.dtype} after only empty results, which were taken for float64. "
                "Give those their dtype, as in np.array(items, np.int64)."
            )
        converted = _exactly(array, dtype) if array.ndim == rank else None
        if converted is None:
            raise ValueError(
                f"map_numpy: fn returned {dtype} of rank {rank} at first, but later {array.dtype} of rank "
                f"{array.ndim} that does not fit it: {_items(array)}"
            )
        return converted


def map_numpy(dataset: Dataset, fn: Callable[..., Nest], *, feed_dict: Feeds = None) -> Dataset:
    """Maps a plain Python function over a dataset. As in ``Dataset.map``, a tuple is spread over the arguments.

    To learn the dtypes and ranks, ``fn`` is called on the first element now, and on later ones for as long as it
    returns an empty list; ``feed_dict`` feeds the dataset's own placeholders for that.

    >>> list(cio.iterate(cio.map_numpy(cio.from_arrays(["cat", "dog"]), lambda name: name.upper())))
    [b'CAT', b'DOG']
    """
    require_dataset("map_numpy", dataset)
    arguments.function("map_numpy", fn)

    def run(element: Nest) -> Nest:
        return _results(fn(*element) if type(element) is tuple else fn(element))

    with peek(dataset, 1, feed_dict) as firsts:
        samples = [python_op.apply(run, element) for element in firsts]
    if not samples:
        raise ValueError("map_numpy: the dataset is empty, so the types that fn returns cannot be learnt")
    layout = _Layout(samples[0])
    if layout.untyped:
        with peek(dataset, _MOST_SAMPLES, feed_dict) as elements_again:
            for element in itertools.islice(elements_again, 1, None):
                layout.learn(python_op.apply(run, element))
                if not layout.untyped:
                    break

    def apply(element: Nest) -> Nest:
        dtypes = [values.dtype_of(np.empty(0, dtype)) for dtype in layout.dtypes]
        shapes = [[None] * rank for rank in layout.ranks]
        results = python_op.call(lambda arrays: layout.conform(run(arrays)), element, dtypes, shapes)
        return values.rebuild_tensors(layout.nest, results)

    return elements.map_whole(dataset, apply)
