"""Later names, for the releases before them. The transformations give the same elements without the fused kernels."""

from typing import Any, Callable, Iterator, List, Sequence

from compat_io._tf import names, tf, v1
from compat_io.v1._resolve import resolve

Transformation = Callable[[Any], Any]

#: With no autotuning, a number that serves as threads and as a buffer size.
AUTOTUNE = names.CORES


def map_and_batch(
    map_func: Any,
    batch_size: Any,
    num_parallel_batches: Any = None,
    drop_remainder: bool = False,
    num_parallel_calls: Any = None,
) -> Transformation:
    def transformation(dataset: Any) -> Any:
        mapped = dataset.map(map_func, num_parallel_calls=num_parallel_calls or AUTOTUNE)
        if drop_remainder:
            return mapped.apply(resolve("contrib.data.batch_and_drop_remainder")(batch_size))
        return mapped.batch(batch_size)

    return transformation


def parallel_interleave(
    map_func: Any,
    cycle_length: Any,
    block_length: Any = 1,
    sloppy: bool = False,
    buffer_output_elements: Any = None,
    prefetch_input_elements: Any = None,
) -> Transformation:
    return lambda dataset: dataset.interleave(map_func, cycle_length, block_length)


def shuffle_and_repeat(buffer_size: Any, count: Any = None, seed: Any = None) -> Transformation:
    return lambda dataset: dataset.shuffle(buffer_size, seed).repeat(count)


def prefetch_to_device(device: str, buffer_size: Any = None) -> Transformation:
    return lambda dataset: dataset.prefetch(buffer_size or 1)


def bucket_by_sequence_length(
    element_length_func: Any,
    bucket_boundaries: Sequence[int],
    bucket_batch_sizes: Sequence[int],
    padded_shapes: Any = None,
    padding_values: Any = None,
) -> Transformation:
    if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
        raise ValueError("bucket_by_sequence_length: there must be one more batch size than boundaries")

    def bucket_of(*element: Any) -> Any:
        length = tf.cast(element_length_func(*element), tf.int64)
        return tf.reduce_sum(tf.cast(length >= tf.constant(bucket_boundaries, tf.int64), tf.int64))

    def size_of(bucket: Any) -> Any:
        return tf.gather(tf.constant(bucket_batch_sizes, tf.int64), bucket)

    def pad(bucket: Any, window: Any) -> Any:
        shapes = window.output_shapes if padded_shapes is None else padded_shapes
        return window.padded_batch(size_of(bucket), shapes, padding_values)

    return resolve("contrib.data.group_by_window")(bucket_of, pad, window_size_func=size_of)


def stateless_uniform(shape: Any, seed: Any, minval: Any = 0, maxval: Any = None, dtype: Any = tf.float32) -> Any:
    return names.stateless_uniform(shape, seed, dtype) * ((1 if maxval is None else maxval) - minval) + minval


def stateless_normal(shape: Any, seed: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = tf.float32) -> Any:
    return resolve("contrib.stateless.stateless_random_normal")(shape, seed, dtype=dtype) * stddev + mean


# tf.io.gfile renamed the arguments as well as the functions.


def copy(src: Any, dst: Any, overwrite: bool = False) -> None:
    v1.gfile.Copy(src, dst, overwrite)


def rename(src: Any, dst: Any, overwrite: bool = False) -> None:
    v1.gfile.Rename(src, dst, overwrite)


def exists(path: Any) -> bool:
    return v1.gfile.Exists(path)


def isdir(path: Any) -> bool:
    return v1.gfile.IsDirectory(path)


def listdir(path: Any) -> List[str]:
    return v1.gfile.ListDirectory(path)


def makedirs(path: Any) -> None:
    v1.gfile.MakeDirs(path)


def mkdir(path: Any) -> None:
    v1.gfile.MkDir(path)


def remove(path: Any) -> None:
    v1.gfile.Remove(path)


def rmtree(path: Any) -> None:
    v1.gfile.DeleteRecursively(path)


def stat(path: Any) -> Any:
    return v1.gfile.Stat(path)


def walk(top: Any, topdown: bool = True) -> Iterator[Any]:
    return v1.gfile.Walk(top, topdown)
