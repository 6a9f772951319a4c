"""Calling Python from a graph, with the same arguments and results on every release."""

from typing import Callable, List, Sequence, TypeVar

import numpy as np

from compat_io._tf import internals, names
from compat_io._types import Array, ArrayLike, DType, Nest, Shape, Tensor
from compat_io.runtime import eager, shutdown, values

T = TypeVar("T")


class EndOfData(Exception):
    """A function given to ``call`` raises this to make the op raise OutOfRangeError."""


def apply(fn: Callable[[Nest], T], value: Nest) -> T:
    """``fn(value)``. A stray StopIteration is an error: a loop, or tf.data, would take it for the end of the data."""
    try:
        return fn(value)
    except EndOfData:
        raise StopIteration from None
    except StopIteration as error:
        raise RuntimeError(f"the function raised {error!r}, as next() does when nothing is left") from error


def call(
    fn: Callable[[Nest], Sequence[ArrayLike]],
    value: Nest,
    dtypes: Sequence[DType],
    shapes: Sequence[Shape],
    stateful: bool = True,
) -> List[Tensor]:
    """Runs ``fn`` on the NumPy form of the nest ``value``; it returns one array for each of ``dtypes``.

    tf.data refuses to checkpoint a pipeline that holds a ``stateful`` call.
    """
    if internals.executing_eagerly():
        return [values.as_tensor(result) for result in _arrays(apply(fn, eager.to_numpy(value)))]

    def run(*arrays: Array) -> List[Array]:
        # The arrays share memory with tensors that other ops may still read, so `fn` gets copies.
        with shutdown.called_by_tensorflow():
            return _arrays(apply(fn, values.rebuild_numpy(value, map(_copy, arrays))))

    shutdown.EXIT.expect_calls()
    results: List[Tensor] = names.py_func(run, values.components(value), list(dtypes), stateful)
    for result, shape in zip(results, shapes):
        result.set_shape(shape)
    return results


def _arrays(results: Sequence[ArrayLike]) -> List[Array]:
    return [values.as_array(result, narrow=False) for result in results]


def _copy(array: Array) -> Array:
    return array.copy() if isinstance(array, np.ndarray) else array
