"""Nests of dense, sparse and ragged values, taken apart into plain tensors and put together again."""

import functools
import os
from collections import abc
from typing import Any, Callable, Hashable, Iterable, List, Tuple, Union

import numpy as np

from compat_io._tf import backports, internals, names, tf, v1
from compat_io._types import Array, ArrayLike, DType, Leaf, Nest, PathLike, Shape, Tensor, TensorLike

_SPARSE = (tf.SparseTensor, v1.SparseTensorValue)
_RAGGED = (names.RAGGED, names.RAGGED_VALUE)
_MANY_STRINGS = 10_000


def map_leaves(fn: Callable[[Leaf], object], value: Nest, sequences: Any = (tuple, list)) -> Nest:
    """Applies ``fn`` through dicts and ``sequences``. To tf.data a list is a tensor: pass ``tuple``."""
    if isinstance(value, sequences) and not isinstance(value, v1.SparseTensorValue):
        items = [map_leaves(fn, item, sequences) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if isinstance(value, abc.Mapping):
        # Leaves are visited in key order, so that equal dicts line up however they were filled.
        mapped = {key: map_leaves(fn, value[key], sequences) for key in sorted(value, key=repr)}
        result = value.copy() if isinstance(value, dict) else dict(value)
        result.update(mapped)
        return result
    return fn(value)


def leaves(value: Nest, sequences: Union[type, Tuple[type, ...]] = (tuple, list)) -> List[Leaf]:
    found: List[Leaf] = []
    map_leaves(found.append, value, sequences)
    return found


def _parts(leaf: Leaf) -> List[Union[Tensor, Array]]:
    if isinstance(leaf, _SPARSE):
        return [leaf.indices, leaf.values, leaf.dense_shape]
    if isinstance(leaf, _RAGGED):
        return [leaf.flat_values, *leaf.nested_row_splits]
    return [leaf] if isinstance(leaf, (tf.Tensor, np.ndarray, tf.Operation)) or internals.is_tensor(leaf) else []


def components(value: Nest) -> List[Union[Tensor, Array]]:
    """The dense tensors or arrays that ``value`` is made of. Plain Python leaves have none."""
    return [part for leaf in leaves(value) for part in _parts(leaf)]


def _builder(
    value: Nest, dense: Callable[..., Leaf], sparse: Callable[..., Leaf], ragged: Callable[..., Leaf]
) -> Callable[[Iterable[Union[Tensor, Array]]], Nest]:
    """Returns a function that builds a nest like ``value`` from components. It inspects the leaves only once."""

    def recipe(leaf: Leaf) -> Callable[[Callable[[], Any]], Any]:
        if isinstance(leaf, _SPARSE):
            return lambda take: sparse(take(), take(), take())
        if isinstance(leaf, _RAGGED):
            levels = range(leaf.ragged_rank)
            return lambda take: _nest_rows(ragged, take(), [take() for _ in levels])
        return (lambda take: dense(take())) if _parts(leaf) else lambda take: leaf

    recipes = map_leaves(recipe, value)

    def build(parts: Iterable[Union[Tensor, Array]]) -> Nest:
        take = iter(parts).__next__
        return map_leaves(lambda make: make(take), recipes)

    return build


def _nest_rows(ragged: Callable[..., Leaf], rows: Leaf, nested_splits: List[Union[Tensor, Array]]) -> Leaf:
    return functools.reduce(ragged, reversed(nested_splits), rows)


def _unbox(array: Array) -> Array:
    return array[()] if isinstance(array, np.ndarray) and array.ndim == 0 else array


def numpy_builder(value: Nest) -> Callable[[Iterable[Array]], Nest]:
    """Returns a function that does ``rebuild_numpy(value, arrays)``, and is faster over many elements."""
    return _builder(value, _unbox, v1.SparseTensorValue, names.RAGGED_VALUE)


def rebuild_numpy(value: Nest, arrays: Iterable[Array]) -> Nest:
    """Returns a nest like ``value`` whose components are ``arrays``. Scalars come out as NumPy scalars or bytes."""
    return numpy_builder(value)(arrays)


def rebuild_tensors(value: Nest, tensors: Iterable[Tensor]) -> Nest:
    """Returns a nest like ``value`` whose components are ``tensors``."""
    return _builder(value, lambda tensor: tensor, tf.SparseTensor, internals.ragged)(tensors)


def identity(value: Nest) -> Nest:
    """Applies ``tf.identity`` throughout a nest, so that the result waits for the control dependencies in force."""
    parts = components(value)
    copies = rebuild_tensors(value, [tf.identity(part) if internals.is_tensor(part) else part for part in parts])
    return map_leaves(functools.partial(_keep_shape, iter(leaves(value)).__next__), copies)


def _keep_shape(original: Callable[[], Leaf], copy: Leaf) -> Leaf:
    internals.copy_static_shape(original(), copy)
    return copy


def as_bytes(text: PathLike) -> bytes:
    """A str, bytes or path as the bytes that TensorFlow gets."""
    text = os.fspath(text)
    return text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape")


def as_array(value: ArrayLike, narrow: bool = True) -> Array:
    """``value`` as an array that any release converts alike. Text becomes an object array of bytes.

    With ``narrow``, Python numbers get the dtypes that TensorFlow gives them: float32 and int32.
    """
    first = value
    while isinstance(first, (list, tuple)) and first:
        first = first[0]
    array = np.asarray(value, dtype=object if isinstance(first, (str, bytes, os.PathLike)) else None)
    if array.dtype.kind in "SU" and not isinstance(value, np.ndarray):
        array = np.asarray(value, dtype=object)  # NumPy has made text of any number among the strings.
    if array.dtype.kind in "OSU":
        try:
            return np.array([as_bytes(item) for item in array.flat], dtype=object).reshape(array.shape)
        except TypeError:
            uneven = any(isinstance(item, (list, tuple, np.ndarray)) for item in array.flat)
            if uneven:
                raise ValueError("cannot make one array of rows that differ in length") from None
            kinds = ", ".join(sorted({type(item).__name__ for item in array.flat}))
            raise TypeError(f"a tensor holds only numbers or only strings, got {kinds}") from None
    if not array.dtype.isnative:  # TensorFlow would take the bytes as they lie.
        return array.astype(array.dtype.newbyteorder("="))
    if type(first) is int and array.dtype.kind == "f" and (array >= 2.0**63).any():
        array = _beyond_int64(value, array)
    if narrow and type(first) in (int, float, list, tuple, range):
        if array.dtype.kind == "f":
            return array.astype(np.float32)
        if array.dtype.kind == "i" and np.array_equal(array, array.astype(np.int32)):
            return array.astype(np.int32)
    return array


def _beyond_int64(value: ArrayLike, rounded: Array) -> Array:
    """NumPy rounds a list of whole numbers, such as hashes, to floats if only some of them fit in int64."""
    exact = np.asarray(value, dtype=object)
    if not all(isinstance(item, int) for item in exact.flat):
        return rounded
    if exact.min() < 0:
        raise TypeError(f"no integer dtype holds both {exact.min()} and {exact.max()}")
    return exact.astype(np.uint64)


def dtype_of(array: Array) -> DType:
    return tf.string if array.dtype.kind == "O" else tf.as_dtype(array.dtype)


def as_tensor(value: TensorLike) -> Tensor:
    """``tf.convert_to_tensor``, with the same dtypes and errors in each mode and release."""
    if isinstance(value, tf.Tensor):
        return value
    if isinstance(value, (_SPARSE, _RAGGED)):
        raise TypeError(f"expected a dense tensor, got a {type(value).__name__}")
    if internals.is_tensor(value):
        return tf.convert_to_tensor(value)
    # Only one item of each type is tested: testing each of a million paths takes seconds.
    if isinstance(value, (list, tuple)) and any(map(internals.is_tensor, {type(x): x for x in value}.values())):
        return tf.stack(value)
    array = as_array(value)
    many = array.dtype.kind == "O" and array.size >= _MANY_STRINGS and not internals.executing_eagerly()
    packed = backports.packed_strings(array) if many else None
    return tf.constant(array, dtype_of(array)) if packed is None else packed


def static_shape(tensor: Tensor) -> Shape:
    """A list of ints and Nones, or None where the rank is unknown."""
    shape = tensor.shape
    return None if shape.ndims is None else shape.as_list()


@functools.lru_cache(maxsize=256)
def _eager_constant(value: Hashable, dtype: DType) -> Tensor:
    return tf.constant(value, dtype)


def constant(value: Hashable, dtype: DType) -> Tensor:
    """A small constant. Eager mode reuses it, since making one costs as much as running an op."""
    return _eager_constant(value, dtype) if internals.executing_eagerly() else tf.constant(value, dtype)
