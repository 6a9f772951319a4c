"""What tf.contrib.data had and tf.data.experimental has not."""

from typing import Any, Callable, Dict, Mapping, Optional, Sequence

from compat_io import _types
from compat_io._tf import internals, names, tf, v1
from compat_io._types import Leaf, Nest, Paths, Shape, Tensor, TensorLike, Transformation
from compat_io.v1._mends import datasets, iterators
from compat_io.v1._private import dropin
from compat_io.v1._resolve import resolve


class Dataset(datasets.Wrapped):
    """``tf.contrib.data.Dataset`` of 1.4."""

    @classmethod
    def _adopt(cls, dataset: _types.Dataset) -> _types.Dataset:
        return Dataset(dataset)

    @classmethod
    @internals.no_autograph
    def list_files(cls, file_pattern: Paths) -> _types.Dataset:
        """In sorted order: the shuffle came later."""
        return cls.from_tensor_slices(v1.matching_files(file_pattern))

    @internals.no_autograph
    def map(
        self,
        map_func: Callable[..., Nest],
        num_threads: Optional[TensorLike] = None,
        output_buffer_size: Optional[TensorLike] = None,
        num_parallel_calls: Optional[TensorLike] = None,
    ) -> _types.Dataset:
        mapped = super().map(map_func, num_parallel_calls if num_threads is None else num_threads)
        return mapped if output_buffer_size is None else mapped.prefetch(output_buffer_size)

    def _through(self, name: str, *args: Any, **kwargs: Any) -> _types.Dataset:
        # Not applied to self: a transformation may call the method of its own name, which would never end.
        return Dataset(datasets.Wrapped(self).apply(resolve("contrib.data." + name)(*args, **kwargs)))

    @internals.no_autograph
    def enumerate(self, start: TensorLike = 0) -> _types.Dataset:
        return self._through("enumerate_dataset", start)

    @internals.no_autograph
    def ignore_errors(self, *options: Any, **named: Any) -> _types.Dataset:
        return self._through("ignore_errors", *options, **named)

    @internals.no_autograph
    def unbatch(self) -> _types.Dataset:
        return self._through("unbatch")

    @internals.no_autograph
    def dense_to_sparse_batch(self, batch_size: TensorLike, row_shape: Shape) -> _types.Dataset:
        return self._through("dense_to_sparse_batch", batch_size, row_shape)

    @internals.no_autograph
    def group_by_window(
        self,
        key_func: Callable[..., Tensor],
        reduce_func: Callable[..., _types.Dataset],
        window_size: Optional[TensorLike] = None,
        **options: Any,
    ) -> _types.Dataset:
        def reduce(key: Tensor, window: _types.Dataset) -> _types.Dataset:
            return reduce_func(key, Dataset(window))

        return self._through("group_by_window", key_func, internals.no_autograph(reduce), window_size, **options)


TextLineDataset = datasets.source_class("data.TextLineDataset", Dataset, __name__)
TFRecordDataset = datasets.source_class("data.TFRecordDataset", Dataset, __name__)
FixedLengthRecordDataset = datasets.source_class("data.FixedLengthRecordDataset", Dataset, __name__)


def batch_and_drop_remainder(batch_size: TensorLike) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(
    batch_size: TensorLike, padded_shapes: Nest, padding_values: Nest = None
) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, drop_remainder=True)


def sloppy_interleave(
    map_func: Callable[..., _types.Dataset], cycle_length: TensorLike, block_length: TensorLike = 1
) -> Transformation:
    return resolve("contrib.data.parallel_interleave")(map_func, cycle_length, block_length, sloppy=True)


def sliding_window_batch(
    window_size: TensorLike,
    stride: Optional[TensorLike] = None,
    window_shift: Optional[TensorLike] = None,
    window_stride: TensorLike = 1,
) -> Transformation:
    if stride is not None and window_shift is not None:
        raise ValueError("sliding_window_batch: give stride or window_shift, not both")
    shift = next(value for value in (stride, window_shift, 1) if value is not None)

    def stack(*windows: Nest) -> _types.Dataset:
        return v1.data.Dataset.zip(windows if len(windows) > 1 else windows[0]).batch(window_size)

    return lambda dataset: dataset.window(window_size, shift, window_stride, drop_remainder=True).flat_map(stack)


def assert_element_shape(expected_shapes: Nest) -> Transformation:
    nest = dropin.data_nest

    def transformation(dataset: _types.Dataset) -> _types.Dataset:
        types = names.structure(dataset)[0]

        def check(*parts: Nest) -> Nest:
            element = nest.pack_sequence_as(types, nest.flatten(parts))
            return nest.map_structure_up_to(types, tf.ensure_shape, element, expected_shapes)

        return dataset.map(internals.no_autograph(check))

    return transformation


def reduce_dataset(dataset: _types.Dataset, reducer: Any) -> Nest:
    """As on 1.15, the reducer's ``finalize_func`` is not called."""
    return dataset.reduce(reducer.init_func(tf.constant(0, tf.int64)), reducer.reduce_func)


def read_batch_features(
    file_pattern: Paths,
    batch_size: TensorLike,
    features: Mapping[str, object],
    reader: Callable[..., _types.Dataset] = datasets.TFRecordDataset,
    reader_args: Optional[Sequence[object]] = None,
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    capacity: int = 10000,
) -> Dict[str, Leaf]:
    batches = resolve("contrib.data.make_batched_features_dataset")(
        file_pattern,
        batch_size,
        features,
        reader=reader,
        reader_args=reader_args,
        num_epochs=num_epochs,
        shuffle=randomize_input,
        shuffle_buffer_size=capacity,
    )
    return iterators.make_one_shot_iterator(batches).get_next()
