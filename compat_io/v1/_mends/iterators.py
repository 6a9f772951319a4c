"""TF1's iterators. In eager mode a one-shot iterator works, and what needs a session says so."""

import functools
from typing import Any, Optional, Union

from compat_io._tf import has, internals, names, v1
from compat_io._types import Dataset, DatasetIterator, Nest
from compat_io.v1 import _graph_only


class Iterator(v1.data.Iterator, metaclass=_graph_only.stand_in_for(v1.data.Iterator)):  # type: ignore[misc,metaclass]
    """TF1's ``tf.data.Iterator``."""

    @staticmethod
    def from_structure(*args: Any, **kwargs: Any) -> DatasetIterator:
        _graph_only.require_graph("tf.data.Iterator.from_structure")
        return v1.data.Iterator.from_structure(*args, **kwargs)

    @staticmethod
    def from_string_handle(*args: Any, **kwargs: Any) -> DatasetIterator:
        _graph_only.require_graph("tf.data.Iterator.from_string_handle")
        return v1.data.Iterator.from_string_handle(*args, **kwargs)


@functools.lru_cache(maxsize=None)
def _explaining(kind: type) -> type:
    """A subclass of the release's eager iterator that explains what it lacks."""

    def __getattr__(self: DatasetIterator, name: str) -> Any:
        if name in ("initializer", "make_initializer", "string_handle"):
            raise _graph_only.refuse("Iterator." + name)
        raise AttributeError(f"{kind.__name__!r} object has no attribute {name!r}")

    return type(kind.__name__, (kind,), {"__getattr__": __getattr__, "__slots__": ()})


def make_one_shot_iterator(dataset: Dataset) -> DatasetIterator:
    if internals.executing_eagerly():
        iterator = iter(dataset)
        iterator.__class__ = _explaining(iterator.__class__)
        return iterator
    if has("dataset_graphs"):
        return v1.data.make_one_shot_iterator(dataset)
    return v1.data.Dataset.make_one_shot_iterator(dataset)


def make_initializable_iterator(dataset: Dataset, shared_name: Optional[str] = None) -> DatasetIterator:
    return dataset.make_initializable_iterator(shared_name)


def get_output_types(dataset_or_iterator: Union[Dataset, DatasetIterator]) -> Nest:
    return names.structure(dataset_or_iterator)[0]


def get_output_shapes(dataset_or_iterator: Union[Dataset, DatasetIterator]) -> Nest:
    return names.structure(dataset_or_iterator)[1]


def get_output_classes(dataset_or_iterator: Union[Dataset, DatasetIterator]) -> Nest:
    return names.structure(dataset_or_iterator)[2]
