"""Catching a kernel's error inside a graph, where only a dataset can."""

from typing import Callable, TypeVar

from compat_io._tf import has, internals, names, tf
from compat_io._types import Tensor
from compat_io.ops import elements

T = TypeVar("T")


def is_worthwhile(native_only: bool) -> bool:
    """Whether to use ``attempt``. Eager mode has ``try``; in TF1's dataset functions it costs more than a decode.

    A ``native_only`` pipeline must stay fit for iterator checkpoints, which refuse a function that reads a dataset.
    """
    if internals.executing_eagerly() or not has("single_element"):
        return False
    return (has("fast_nested_datasets") and not native_only) or not internals.building_function()


def attempt(fn: Callable[[Tensor], T], argument: Tensor, otherwise: T) -> T:
    """``fn(argument)``, or ``otherwise`` if that raises when the graph runs."""
    tried = names.ignore_errors(elements.map_whole(tf.data.Dataset.from_tensors(argument), fn))
    return names.only_element(tried.concatenate(tf.data.Dataset.from_tensors(otherwise)).take(1))
