"""One spelling for what TensorFlow has moved or renamed."""

import importlib
import os
from typing import Callable, Tuple

from compat_io._tf.release import has, tf, v1
from compat_io._types import Dataset, DatasetIterator, DType, Nest, Structure, Symbol, Tensor, TensorLike

# isort: split
from tensorflow.python.ops import script_ops

#: For ``isinstance``. The ragged ones are empty on releases that have no ragged tensors.
DATASET: Symbol = tf.compat.v2.data.Dataset if has("dataset_graphs") else tf.data.Dataset
RAGGED: Symbol = tf.RaggedTensor if has("ragged") else ()
RAGGED_VALUE: Symbol = v1.ragged.RaggedTensorValue if has("ragged") else ()

CORES = (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def _contrib(name: str) -> Symbol:
    """Imported late: tf.contrib takes seconds to load."""
    return importlib.import_module("tensorflow.contrib." + name)


def structure(dataset: Dataset) -> Structure:
    """TF1's ``output_types``, ``output_shapes`` and ``output_classes`` (None where all are tensors)."""
    if has("dataset_graphs"):
        data = v1.data
        return data.get_output_types(dataset), data.get_output_shapes(dataset), data.get_output_classes(dataset)
    return dataset.output_types, dataset.output_shapes, getattr(dataset, "output_classes", None)


def initializable_iterator(dataset: Dataset) -> DatasetIterator:
    if has("dataset_graphs"):
        return v1.data.make_initializable_iterator(dataset)
    return dataset.make_initializable_iterator()


def iterator_from_handle(handle: TensorLike, types: Nest, shapes: Nest, classes: Nest) -> DatasetIterator:
    return v1.data.Iterator.from_string_handle(handle, types, shapes, *(() if classes is None else (classes,)))


def stateless_uniform(shape: TensorLike, seed: TensorLike, dtype: DType) -> Tensor:
    draw = tf.random.stateless_uniform if has("core_stateless") else _contrib("stateless").stateless_random_uniform
    return draw(shape, seed, dtype=dtype)


def ignore_errors(dataset: Dataset) -> Dataset:
    if has("ignore_errors_method"):
        return dataset.ignore_errors()
    home = tf.data.experimental if hasattr(tf.data, "experimental") else _contrib("data")
    return dataset.apply(home.ignore_errors())


def scan(dataset: Dataset, start: Nest, step: Callable[[Nest, Nest], Tuple[Nest, Nest]]) -> Dataset:
    """The elements of ``step(state, element)``, which also gives the next state."""
    graph = v1.get_default_graph()
    before = set(graph._functions)
    scanned = (
        dataset.scan(start, step) if hasattr(dataset, "scan") else dataset.apply(tf.data.experimental.scan(start, step))
    )
    if tf.executing_eagerly():  # Even then scan leaves `step` in the default graph, with all the arrays that it reads.
        for name in set(graph._functions) - before:
            getattr(graph, "_remove_function", graph._functions.pop)(name)
    return scanned


def only_element(dataset: Dataset) -> Nest:
    return getattr(type(dataset), "get_single_element", tf.data.experimental.get_single_element)(dataset)


def full_batches(dataset: Dataset, size: int) -> Dataset:
    """Batches whose static shape has their size. A short last one is dropped."""
    if has("drop_remainder"):
        return dataset.batch(size, drop_remainder=True)
    return dataset.apply(_contrib("data").batch_and_drop_remainder(size))


#: An op that calls Python with NumPy arrays. The public one warns, and ``numpy_function`` was at first always stateful.
py_func: Symbol = getattr(script_ops, "py_func_common", v1.py_func)


def interleave(dataset: Dataset, fn: Callable[..., Dataset], width: int) -> Dataset:
    """``flat_map`` for an ``fn`` whose datasets have one element each, with ``width`` of them at work at once."""
    if has("pooled_interleave") and not has("safe_interleave"):
        # There a thread of Dataset.interleave can outlive a dropped pass and crash. The older kernel joins its threads.
        older = importlib.import_module("tensorflow.python.data.ops.readers").ParallelInterleaveDataset
        sizes = {"cycle_length": width, "block_length": 1, "buffer_output_elements": 2, "prefetch_input_elements": 2}
        return dataset.apply(lambda source: older(source, fn, sloppy=False, **sizes))
    if has("parallel_interleave"):
        return dataset.interleave(fn, cycle_length=width, block_length=1, num_parallel_calls=width)
    return dataset.flat_map(fn)


def numbered(dataset: Dataset) -> Dataset:
    """Pairs of a count from zero and an element."""
    if has("dataset_enumerate"):
        return dataset.enumerate()
    return tf.data.Dataset.zip((tf.data.Dataset.range(tf.int64.max), dataset))


def with_length(dataset: Dataset, length: int) -> Dataset:
    """Lets ``len(dataset)`` and Keras know the length, on releases where they ask."""
    return dataset.apply(tf.data.experimental.assert_cardinality(length)) if has("cardinality") else dataset


#: Exists, IsDirectory, ListDirectory, GFile and Stat over every file system that TensorFlow knows.
gfile: Symbol = v1.gfile


def unbatch(dataset: Dataset) -> Dataset:
    """The rows of each element. 1.4 has no kernel for it."""
    if hasattr(dataset, "unbatch"):
        return dataset.unbatch()
    if hasattr(tf.data, "experimental"):
        return dataset.apply(tf.data.experimental.unbatch())
    spread = isinstance(dataset.output_types, tuple)
    return dataset.flat_map(lambda *parts: tf.data.Dataset.from_tensor_slices(parts if spread else parts[0]))
