"""``map`` and ``interleave`` whose functions run as they were traced.

At the start of every pass tf.data sends each function, with all that it calls, through the graph optimiser. For an
image loader that takes 0.3 s and gains nothing. It leaves alone a function that is tied to one device and is not marked
as its own, and then prepares each branch only when an element first takes it.
"""

from typing import Any, Callable, Dict, Optional, Tuple

from compat_io._tf import internals
from compat_io._tf.release import has, tf


def possible() -> bool:
    """Only in eager mode: a graph's optimiser may mark the functions as tf.data's own, which then refuses them."""
    return has("direct_functions") and internals.executing_eagerly()


def _trace(dataset: Any, fn: Callable[..., Any]) -> Tuple[Any, Any]:
    """``fn`` as a function of an element's dense tensors, and the element spec of what it returns."""
    specs = []

    def flat(*tensors: Any) -> Any:
        result = fn(tf.nest.pack_sequence_as(dataset.element_spec, tensors))
        if isinstance(result, tf.data.Dataset):
            specs.append(result.element_spec)
            return tf.data.experimental.to_variant(result)
        specs.append(tf.nest.map_structure(lambda tensor: tf.TensorSpec(tensor.shape, tensor.dtype), result))
        return tf.nest.flatten(result)

    traced = internals.traced(flat, tf.nest.flatten(dataset.element_spec), experimental_ints_on_device=True)
    return traced.get_concrete_function(), specs[0]


def _apply(op: Callable[..., Any], dataset: Any, fn: Callable[..., Any], counts: Dict[str, int], **attrs: Any) -> Any:
    function, spec = _trace(dataset, fn)
    variant = op(
        input_dataset=tf.data.experimental.to_variant(dataset),
        other_arguments=function.captured_inputs,
        f=function,
        output_types=[leaf.dtype for leaf in tf.nest.flatten(spec)],
        output_shapes=[leaf.shape for leaf in tf.nest.flatten(spec)],
        **{name: tf.constant(count, tf.int64) for name, count in counts.items()},
        **attrs,
    )
    result = tf.data.experimental.from_variant(variant, spec)
    result.made_from = (dataset, function)  # a function is unregistered once Python drops it
    return result


def map_each(dataset: Any, fn: Callable[..., Any], parallel: Optional[int] = None) -> Any:
    """``dataset.map``, in order, for an ``fn`` of the whole element."""
    if parallel is None:
        return _apply(tf.raw_ops.MapDataset, dataset, fn, {}, preserve_cardinality=True)
    counts = {"num_parallel_calls": parallel}
    return _apply(tf.raw_ops.ParallelMapDatasetV2, dataset, fn, counts, preserve_cardinality=True, deterministic="true")


def interleave(dataset: Any, fn: Callable[..., Any], width: int) -> Any:
    """As ``names.interleave``, with one dataset being read and ``width`` worked on ahead of it.

    tf.data would work on three times ``width``, which takes more fresh memory, and so more page faults.
    """
    counts = dict.fromkeys(["cycle_length", "num_parallel_calls", "block_length"], 1)
    counts.update(prefetch_input_elements=width, buffer_output_elements=2)
    return _apply(tf.raw_ops.ParallelInterleaveDatasetV4, dataset, fn, counts, deterministic="true")
