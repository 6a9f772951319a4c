"""The names of tf.data.experimental that give something else after 1.15, or lack a part."""

import typing
from typing import Any, Callable

from compat_io._tf import internals, v1
from compat_io._types import Dataset, DatasetIterator, Nest, Symbol, Tensor, TensorLike, Transformation
from compat_io.v1 import _graph_only
from compat_io.v1._private import dropin

_later = v1.data.experimental


def rejection_resample(
    class_func: Callable[..., Tensor],
    target_dist: TensorLike,
    initial_dist: typing.Optional[TensorLike] = None,
    seed: typing.Optional[TensorLike] = None,
) -> Transformation:
    """Reads to the end of both the input and the accepted elements, which it mixes. Later releases stop at either."""
    transformation = _later.rejection_resample(class_func, target_dist, initial_dist, seed)

    def to_the_end(dataset: Dataset) -> Dataset:
        return dropin.mixed_to_the_end(transformation(dataset))

    return internals.no_autograph(to_the_end)


def _with_structure(optional: Symbol) -> Symbol:
    if not hasattr(optional, "value_structure"):
        optional.value_structure = optional.element_spec
    return optional


class Optional(_later.Optional, metaclass=_graph_only.stand_in_for(_later.Optional)):  # type: ignore[misc,metaclass,name-defined]
    """``tf.data.experimental.Optional``, with the names that it had on 1.15."""

    @staticmethod
    def from_value(value: Nest) -> Symbol:
        return _with_structure(_later.Optional.from_value(value))

    @staticmethod
    def none_from_structure(value_structure: Any) -> Symbol:
        make = getattr(_later.Optional, "none_from_structure", None) or _later.Optional.empty
        return _with_structure(make(value_structure))


def get_next_as_optional(iterator: DatasetIterator) -> Symbol:
    return _with_structure(_later.get_next_as_optional(iterator))
