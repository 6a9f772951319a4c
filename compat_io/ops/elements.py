"""Mapping over a dataset's whole elements, whatever their nesting."""

from typing import Any, Callable, Hashable, Optional, Union

from compat_io._tf import internals, names
from compat_io._types import Dataset, Nest, Tensor, TensorLike
from compat_io.runtime import values


def whole(dataset: Dataset, fn: Callable[[Any], Any]) -> Callable[..., Any]:
    """Wraps ``fn``, which takes a whole element, for tf.data, which spreads a tuple over several arguments."""
    layout = names.structure(dataset)[0]

    @internals.no_autograph
    def call(*args: Nest) -> Any:
        found = iter(values.leaves(args))
        return fn(values.map_leaves(lambda _: next(found), layout))

    return call


def map_whole(dataset: Dataset, fn: Callable[[Nest], Nest], parallel: Optional[int] = None) -> Dataset:
    return dataset.map(whole(dataset, fn), num_parallel_calls=parallel)


def flat_map_whole(dataset: Dataset, fn: Callable[[Nest], Dataset]) -> Dataset:
    return dataset.flat_map(whole(dataset, fn))


def filter_whole(dataset: Dataset, fn: Callable[[Nest], Tensor]) -> Dataset:
    return dataset.filter(whole(dataset, fn))


def _change(call: str, element: Nest, key: Hashable, fn: Callable[[Tensor], Tensor]) -> Nest:
    if isinstance(element, tuple):
        items = (_change(call, element[0], key, fn), *element[1:])
        return type(element)(*items) if hasattr(element, "_fields") else items
    if isinstance(element, dict):
        if key not in element:
            raise ValueError(f"{call}: the elements are dicts, so key= must be one of {sorted(element)}; got {key!r}")
        changed = element.copy()
        changed[key] = fn(element[key])
        return changed
    if key is not None:
        raise ValueError(f"{call}: key={key!r} was given, but there is no dict to look it up in")
    return fn(element)


def on_images(
    call: str, images: Union[TensorLike, Dataset, Nest], key: Hashable, fn: Callable[[Tensor], Tensor]
) -> Union[Tensor, Dataset, Nest]:
    """Applies ``fn`` to a tensor, or in a dataset to each element, its first item (tuple) or its ``key`` (dict)."""
    if isinstance(images, names.DATASET):
        return map_whole(images, lambda element: _change(call, element, key, fn))
    if isinstance(images, dict) or key is not None:
        return _change(call, images, key, lambda value: fn(values.as_tensor(value)))
    return fn(values.as_tensor(images))
