"""Looking at elements, and mapping plain Python over them."""

from typing import Callable, List, Optional, Union

import numpy as np

from compat_io._tf import internals, names, tf
from compat_io._types import Array, Dataset, Feeds, Leaf, Nest
from compat_io.data.iterators import iterate
from compat_io.data.structure import require_dataset
from compat_io.runtime import arguments, elements, python_op, values

_SHOWN = 8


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
    return "[" + ", ".join([_describe(item) for item in array.flat[:_SHOWN]] + ["..."] * (array.size > _SHOWN)) + "]"


class _Text(str):
    """Shows without quotes inside a nest."""

    __repr__ = str.__str__


@internals.no_autograph
def tap(
    value: Union[Dataset, Nest], fn: Optional[Callable[[Nest], object]] = None, *, label: Optional[str] = None
) -> Union[Dataset, Nest]:
    """``value`` unchanged; when it is computed, ``fn`` is called with its NumPy form.

    ``value`` is a dataset, or any nest of dense, sparse and ragged tensors. Without ``fn`` a summary is
    printed, after ``label``.
    """
    if fn is not None:
        arguments.function("tap", fn)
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


def _like(array: Array, first: Array) -> Array:
    """``array`` in the dtype of the first element's, provided that loses nothing."""
    same_kind = (array.dtype == object) == (first.dtype == object)
    if array.ndim == first.ndim and (same_kind or not array.size):
        converted = array.astype(first.dtype, copy=False)
        if converted is array or np.all((converted == array) | (array != array)):
            return converted
    raise ValueError(
        f"map_numpy: fn returned {first.dtype} of rank {first.ndim} for the first element, "
        f"but {array.dtype} of rank {array.ndim} for a later one"
    )


def map_numpy(dataset: Dataset, fn: Callable[..., Nest], *, feed_dict: Feeds = None) -> Dataset:
    """Maps plain Python over the elements. As in ``Dataset.map``, a tuple is spread over the arguments.

    To learn the dtypes and ranks, ``fn`` is called once on the first element now; ``feed_dict`` feeds
    the dataset's own placeholders for that.
    """
    require_dataset("map_numpy", dataset)
    arguments.function("map_numpy", fn)

    def run(element: Nest) -> Nest:
        return _results(fn(*element) if type(element) is tuple else fn(element))

    samples = [run(element) for element in iterate(dataset.take(1), feed_dict)]
    if not samples:
        raise ValueError("map_numpy: the dataset is empty, so the types that fn returns cannot be learnt")
    layout = values.map_leaves(lambda array: np.empty([0] * array.ndim, array.dtype), samples[0])
    firsts = values.leaves(layout)

    def conform(element: Nest) -> List[Array]:
        result = run(element)
        if values.map_leaves(lambda _: 0, result) != values.map_leaves(lambda _: 0, layout):
            raise ValueError("map_numpy: fn returned another nesting than it did for the first element")
        return [_like(array, first) for array, first in zip(values.leaves(result), firsts)]

    def apply(element: Nest) -> Nest:
        dtypes, shapes = [values.dtype_of(first) for first in firsts], [[None] * first.ndim for first in firsts]
        return values.rebuild_tensors(layout, python_op.call(conform, element, dtypes, shapes))

    return elements.map_whole(dataset, apply)
