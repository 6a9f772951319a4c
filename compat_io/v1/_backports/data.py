"""Later transformations of tf.data. They give the same elements without the fused kernels."""

from typing import Callable, Optional, Sequence

from compat_io._tf import names, tf
from compat_io._types import Dataset, Nest, Tensor, TensorLike, Transformation
from compat_io.v1._resolve import resolve

#: With no autotuning, a number that serves as threads and as a buffer size.
AUTOTUNE = names.CORES


def map_and_batch(
    map_func: Callable[..., Nest],
    batch_size: TensorLike,
    num_parallel_batches: Optional[TensorLike] = None,
    drop_remainder: bool = False,
    num_parallel_calls: Optional[TensorLike] = None,
) -> Transformation:
    def transformation(dataset: Dataset) -> Dataset:
        mapped = dataset.map(map_func, num_parallel_calls=num_parallel_calls or AUTOTUNE)
        if drop_remainder:
            return mapped.apply(resolve("contrib.data.batch_and_drop_remainder")(batch_size))
        return mapped.batch(batch_size)

    return transformation


def parallel_interleave(
    map_func: Callable[..., Dataset],
    cycle_length: TensorLike,
    block_length: TensorLike = 1,
    sloppy: bool = False,
    buffer_output_elements: Optional[TensorLike] = None,
    prefetch_input_elements: Optional[TensorLike] = None,
) -> Transformation:
    return lambda dataset: dataset.interleave(map_func, cycle_length, block_length)


def shuffle_and_repeat(
    buffer_size: TensorLike, count: Optional[TensorLike] = None, seed: Optional[TensorLike] = None
) -> Transformation:
    return lambda dataset: dataset.shuffle(buffer_size, seed).repeat(count)


def prefetch_to_device(device: str, buffer_size: Optional[TensorLike] = None) -> Transformation:
    return lambda dataset: dataset.prefetch(buffer_size or 1)


def bucket_by_sequence_length(
    element_length_func: Callable[..., TensorLike],
    bucket_boundaries: Sequence[int],
    bucket_batch_sizes: Sequence[int],
    padded_shapes: Nest = None,
    padding_values: Nest = None,
) -> Transformation:
    if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
        raise ValueError("bucket_by_sequence_length: there must be one more batch size than boundaries")

    def bucket_of(*element: Nest) -> Tensor:
        length = tf.cast(element_length_func(*element), tf.int64)
        return tf.reduce_sum(tf.cast(length >= tf.constant(bucket_boundaries, tf.int64), tf.int64))

    def size_of(bucket: Tensor) -> Tensor:
        return tf.gather(tf.constant(bucket_batch_sizes, tf.int64), bucket)

    def pad(bucket: Tensor, window: Dataset) -> Dataset:
        shapes = window.output_shapes if padded_shapes is None else padded_shapes
        return window.padded_batch(size_of(bucket), shapes, padding_values)

    return resolve("contrib.data.group_by_window")(bucket_of, pad, window_size_func=size_of)
