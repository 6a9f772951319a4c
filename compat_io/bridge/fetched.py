"""A dataset whose elements are fetched from a private session."""

import itertools
import time
from typing import Callable, Dict, List, Optional, Sequence, Tuple, Union

import numpy as np

from compat_io._tf import internals, names, require, tf
from compat_io._types import Array, Dataset, DType, Leaf, Nest, Tensor
from compat_io.bridge._private import legacy_graphs
from compat_io.bridge.pipeline import Pipeline
from compat_io.bridge.session import Pass
from compat_io.runtime import values
from compat_io.runtime.shutdown import called_by_tensorflow

# A call from tf.data into Python costs as much as several fetches, so small elements cross in chunks.
# A chunk is complete when it reaches any of these.
_CHUNK_SECONDS, _CHUNK_BYTES, _CHUNK_ELEMENTS = 0.02, 4 << 20, 256
#: Above this size, copying an element into a chunk and out again costs more than the call.
_LARGE_BYTES = 1 << 20

Read = Callable[[], Optional[List[Array]]]


class _Chunks:
    """Reads runs of elements of equal shape, stacked. An error keeps its place among the elements."""

    def __init__(self, read: Read, dtypes: List[DType]) -> None:
        self._read = read
        self._dtypes = [dtype.as_numpy_dtype for dtype in dtypes]
        self._held: Optional[List[Array]] = None
        self._error: Optional[Exception] = None

    def __call__(self) -> Optional[List[Array]]:
        error, self._error = self._error, None
        if error is not None:
            raise error
        deadline = time.monotonic() + _CHUNK_SECONDS
        first, self._held = self._held or self._read(), None
        if first is None:
            return None
        rows, shapes = [first], _shapes(first)
        limit = min(_CHUNK_ELEMENTS, _CHUNK_BYTES // max(1, sum(map(_size, first))))
        try:
            while len(rows) < limit and time.monotonic() < deadline:
                row = self._read()
                if row is None or _shapes(row) != shapes:
                    self._held = row
                    break
                rows.append(row)
        except Exception as later:
            self._error = later
        return [_stack(column, dtype) for column, dtype in zip(zip(*rows), self._dtypes)]


def _shapes(parts: List[Array]) -> List[Tuple[int, ...]]:
    return [getattr(part, "shape", ()) for part in parts]  # 1.4 gives a scalar string as bytes


def _size(part: Array) -> int:
    if isinstance(part, bytes):
        return len(part)
    return sum(map(len, part.flat)) if part.dtype == object else int(part.nbytes)


def _stack(column: Sequence[Array], dtype: DType) -> Array:
    arrays = [np.asarray(part, dtype) for part in column]
    return arrays[0][np.newaxis] if len(arrays) == 1 else np.stack(arrays)


class _Passes:
    """The functions that the dataset calls to start, read and stop a pass. Each open pass has a number."""

    def __init__(self, pipeline: Pipeline, chunked: bool) -> None:
        self._pipeline = pipeline
        self._chunked = chunked
        self._told_to_stop = legacy_graphs.reports_abandoned_passes()
        self._numbers = itertools.count()
        self._open: Dict[int, Pass] = {}
        self._readers: Dict[int, Read] = {}

    @called_by_tensorflow()
    def start(self) -> Array:
        number = next(self._numbers)
        read = self._open.setdefault(number, Pass(self._pipeline)).read
        self._readers[number] = (
            _Chunks(read, [part.dtype for part in self._pipeline.fetches]) if self._chunked else read
        )
        if self._told_to_stop:
            return np.array([number], np.int64)
        return legacy_graphs.ticket(number, lambda: self.stop([number]))

    @called_by_tensorflow()
    def step(self, ticket: Array) -> List[Array]:
        # The op turns these Python errors back into TensorFlow's, and any other into UnknownError.
        try:
            parts = self._readers[ticket[0]]()
        except tf.errors.InvalidArgumentError as error:
            raise ValueError(error.message) from None
        except tf.errors.ResourceExhaustedError as error:
            raise MemoryError(error.message) from None
        except tf.errors.UnimplementedError as error:
            raise NotImplementedError(error.message) from None
        if parts is None:
            raise StopIteration
        return parts

    @called_by_tensorflow()
    def stop(self, ticket: Union[Array, Sequence[int]]) -> Array:
        if self._readers.pop(ticket[0], None) is not None:
            self._open.pop(ticket[0]).close()
        return np.int64(0)


def _least_size(tensor: Tensor) -> int:
    """The bytes in ``tensor`` if each unknown dimension is 1."""
    sizes = [size or 1 for size in values.static_shape(tensor) or ()]
    return int(np.prod(sizes, dtype=np.float64)) * int(np.dtype(tensor.dtype.as_numpy_dtype).itemsize)


def _with_static_shape(leaf: Leaf, like: Leaf) -> Leaf:
    """Gives a sparse ``leaf`` the static shape of ``like``, by making the known sizes in its dense shape constants."""
    if not isinstance(leaf, tf.SparseTensor) or not like.shape.ndims:
        return leaf
    sizes = like.shape.as_list()
    shape = [leaf.dense_shape[axis] if size is None else tf.constant(size, tf.int64) for axis, size in enumerate(sizes)]
    return tf.SparseTensor(leaf.indices, leaf.values, tf.stack(shape))


def dataset(pipeline: Pipeline) -> Dataset:
    """A dataset, in the caller's graph or mode, that runs a new ``Pass`` each time it is read."""
    originals = values.leaves(pipeline.element)
    if any(isinstance(leaf, tf.SparseTensor) for leaf in originals):
        require("sparse_datasets")
    if any(leaf is None for leaf in originals):
        require("none_in_datasets")
    fetches = pipeline.fetches
    chunked = sum(map(_least_size, fetches)) <= _LARGE_BYTES
    passes = _Passes(pipeline, chunked)
    dense = all(isinstance(leaf, tf.Tensor) for leaf in originals)

    def packed(parts: Sequence[Tensor]) -> Nest:
        return values.rebuild_tensors(pipeline.element, parts) if dense else tuple(parts)

    def step(ticket: Tensor) -> Nest:
        parts = legacy_graphs.py_func(passes.step, [ticket], [fetch.dtype for fetch in fetches])
        for part, fetch in zip(parts, fetches):
            part.set_shape(tf.TensorShape([None] if chunked else []).concatenate(fetch.shape))
        return tuple(parts) if chunked else packed(parts)

    @internals.no_autograph
    def slices(*parts: Tensor) -> Dataset:
        return tf.data.Dataset.from_tensor_slices(packed(parts))

    @internals.no_autograph
    def assemble(*parts: Tensor) -> Nest:
        like = iter(originals)
        element = values.rebuild_tensors(pipeline.element, parts)
        return values.map_leaves(lambda leaf: _with_static_shape(leaf, next(like)), element)

    result = legacy_graphs.generator_dataset(
        lambda: names.py_func(passes.start, [], tf.int64),
        step,
        lambda ticket: names.py_func(passes.stop, [ticket], tf.int64),
    )
    if chunked:
        result = result.flat_map(slices)  # Not unbatch, which crashes 2.15 on an empty tensor.
    return legacy_graphs.keep_alive(result if dense else result.map(assemble), passes)
