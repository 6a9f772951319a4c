"""Dataset steps built directly on tf.data's kernels, so that their functions skip the graph optimiser.

At the start of every pass tf.data sends each function, with all that it calls, through the graph optimiser. For an
image loader that takes 0.3 s and gains nothing. It skips a function that is tied to one device and lacks the attribute
that marks tf.data's own functions, and then prepares each branch only when an element first takes it.
"""

from typing import Any, Callable, Dict, List, Tuple, Union

from compat_io._tf import has, internals, names, tf
from compat_io._types import Dataset, Nest, Tensor

Step = Callable[[Nest], Union[Nest, Dataset]]


def possible() -> bool:
    """Whether these steps work here. Inside a tf.data function they inherit its attribute, and are then refused."""
    if internals.executing_eagerly():
        return has("direct_functions")
    return has("direct_functions_in_graphs") and not internals.may_be_in_function()


def _trace(fn: Step, spec: Nest) -> Tuple[Any, Nest]:
    """``fn`` as a function of the dense tensors that ``spec`` describes, and the element spec of what it returns."""
    results = []

    def flat(*tensors: Tensor) -> Union[Tensor, List[Tensor]]:
        result = fn(tf.nest.pack_sequence_as(spec, tensors))
        if isinstance(result, names.DATASET):
            results.append(result.element_spec)
            return tf.data.experimental.to_variant(result)
        results.append(tf.nest.map_structure(lambda tensor: tf.TensorSpec(tensor.shape, tensor.dtype), result))
        return tf.nest.flatten(result)

    traced = internals.traced(flat, tf.nest.flatten(spec), experimental_ints_on_device=True)
    return traced.get_concrete_function(), results[0]


def _outputs(spec: Nest) -> Dict[str, Any]:
    leaves = tf.nest.flatten(spec)
    return {"output_types": [leaf.dtype for leaf in leaves], "output_shapes": [leaf.shape for leaf in leaves]}


def _build(
    kernel: Callable[..., Tensor], source: Dataset, spec: Nest, counts: Dict[str, int], **rest: object
) -> Dataset:
    sizes = {name: tf.constant(count, tf.int64) for name, count in counts.items()}
    variant = kernel(input_dataset=tf.data.experimental.to_variant(source), **_outputs(spec), **sizes, **rest)
    dataset = tf.data.experimental.from_variant(variant, spec)
    dataset.made_from = (source, rest)  # a function is unregistered once Python drops it
    return dataset


def _apply(
    kernel: Callable[..., Tensor], dataset: Dataset, traced: Tuple[Any, Nest], counts: Dict[str, int], **rest: object
) -> Dataset:
    function, spec = traced
    return _build(kernel, dataset, spec, counts, f=function, other_arguments=function.captured_inputs, **rest)


def map_each(dataset: Dataset, fn: Step, **attributes: object) -> Dataset:
    """``dataset.map`` for an ``fn`` of the whole element."""
    return _apply(tf.raw_ops.MapDataset, dataset, _trace(fn, dataset.element_spec), {}, **attributes)


def map_rows(columns: Nest, fn: Step) -> Tuple[Dataset, Dataset]:
    """Maps ``fn`` over the rows of ``columns`` in two ways: as a dataset of one batch, and as one of single rows.

    The first is faster. Each result is copied into the batch while it is still in the cache, and the batch is allocated
    by the thread that reads the dataset: among the workers' buffers it would cost more page faults.
    """
    rows = tf.data.Dataset.from_tensor_slices(columns)
    function, spec = traced = _trace(fn, rows.element_spec)

    def stacked(whole: Nest) -> Nest:
        results = tf.raw_ops.MapDefun(
            arguments=tf.nest.flatten(whole), captured_inputs=function.captured_inputs, f=function, **_outputs(spec)
        )
        return tf.nest.pack_sequence_as(spec, results)

    together = map_each(tf.data.Dataset.from_tensors(columns), stacked, use_inter_op_parallelism=False)
    parallel = {"num_parallel_calls": names.CORES}
    return together, _apply(tf.raw_ops.ParallelMapDatasetV2, rows, traced, parallel, deterministic="true")


def interleave(dataset: Dataset, fn: Step, width: int) -> Dataset:
    """Does ``names.interleave`` on its own threads, so that a model's ops never queue behind a batch of files."""
    counts = dict.fromkeys(["cycle_length", "num_parallel_calls", "block_length"], 1)
    counts.update(prefetch_input_elements=width - 1, buffer_output_elements=2)
    traced = _trace(fn, dataset.element_spec)
    mixed = _apply(tf.raw_ops.ParallelInterleaveDatasetV4, dataset, traced, counts, deterministic="true")
    threads = tf.config.threading.get_inter_op_parallelism_threads()
    pool = {"num_threads": threads if threads > 0 else names.CORES}
    return _build(tf.raw_ops.PrivateThreadPoolDataset, mixed, mixed.element_spec, pool)
