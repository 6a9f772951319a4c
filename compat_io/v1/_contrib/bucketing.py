"""tf.contrib.training's bucketing: a queue for each bucket, whose full batches go to one queue of results."""

import functools
from typing import Callable, List, Optional, Sequence, Tuple, Union

from compat_io._tf import internals, tf, v1
from compat_io._types import Leaf, Nest, Operation, Queue, Shape, Tensor, TensorLike
from compat_io.v1._private import dropin


def _flatten(tensors: Nest) -> Tuple[List[Leaf], Callable[[Sequence[Leaf]], Nest]]:
    """A list or dict as a list, and the way back."""
    if isinstance(tensors, dict):
        keys = sorted(tensors, key=str)
        return [tensors[key] for key in keys], lambda values: dict(zip(keys, values))
    return list(tensors), list


def _for_each_bucket(value: TensorLike, count: int, what: str) -> List[TensorLike]:
    values = list(value) if isinstance(value, (list, tuple)) else [value] * count
    if len(values) != count:
        raise ValueError(f"bucket: {what} must have one entry for each of the {count} buckets, got {len(values)}")
    return values


def _as_list(value: Nest) -> List[Leaf]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _run(queues: Sequence[Queue], enqueues: Sequence[Operation]) -> None:
    """Runs ``enqueues`` in threads, and closes ``queues`` when their input ends."""
    runner = v1.train.QueueRunner(
        queues[0],
        enqueues,
        close_op=tf.group(*[queue.close() for queue in queues]),
        cancel_op=tf.group(*[queue.close(cancel_pending_enqueues=True) for queue in queues]),
        queue_closed_exception_types=(tf.errors.OutOfRangeError, tf.errors.CancelledError),
    )
    v1.train.add_queue_runner(runner)


def bucket(
    tensors: Nest,
    which_bucket: TensorLike,
    batch_size: TensorLike,
    num_buckets: int,
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Optional[Union[int, Sequence[int]]] = None,
    shapes: Optional[Sequence[Shape]] = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: TensorLike = True,
    shared_name: Optional[str] = None,
    name: Optional[str] = None,
) -> Tuple[Tensor, Nest]:
    """Batches of the inputs that share ``which_bucket``. Returns the bucket's number and its batch."""
    sizes = _for_each_bucket(batch_size, num_buckets, "batch_size")
    capacities = _for_each_bucket(bucket_capacities or capacity, num_buckets, "bucket_capacities")
    parts, rebuild = _flatten(tensors)
    if not parts:
        raise ValueError("bucket: give at least one tensor")
    with v1.name_scope(name, "bucket"):
        keep = tf.convert_to_tensor(keep_input, tf.bool)
        parts, restore_sparse = dropin.queue_sparse([v1.convert_to_tensor_or_sparse_tensor(p) for p in parts], keep)
        dtypes = [part.dtype for part in parts]
        shapes = [tf.TensorShape(shape) for shape in shapes or [part.shape for part in parts]]
        kind = v1.PaddingFIFOQueue if dynamic_pad else v1.FIFOQueue
        buckets = [
            kind(room, dtypes, shapes, shared_name=shared_name and f"{shared_name}_{number}")
            for number, room in enumerate(capacities)
        ]
        same_size = not allow_smaller_final_batch and not isinstance(batch_size, (list, tuple))
        rows = internals.constant_value(tf.convert_to_tensor(batch_size)) if same_size else None
        batch_shapes = [tf.TensorShape([rows]).concatenate(shape) for shape in shapes]
        ready = v1.PaddingFIFOQueue(capacity, [tf.int32, *dtypes], [[], *batch_shapes], shared_name=shared_name)

        which = tf.convert_to_tensor(which_bucket, tf.int32)
        sort = [
            v1.cond(keep & tf.equal(which, number), functools.partial(queue.enqueue, parts), tf.no_op)
            for number, queue in enumerate(buckets)
        ]
        batches = [
            queue.dequeue_up_to(size) if allow_smaller_final_batch else queue.dequeue_many(size)
            for queue, size in zip(buckets, sizes)
        ]
        _run([ready], [ready.enqueue([number, *_as_list(batch)]) for number, batch in enumerate(batches)])
        _run(buckets, [tf.group(*sort)] * num_threads)

        number, *batch = ready.dequeue()
        restored = _as_list(restore_sparse(batch if len(batch) > 1 else batch[0]))
        # As in tf.train.batch, a list of one comes back bare.
        return number, restored[0] if len(restored) == 1 and rebuild is list else rebuild(restored)


def bucket_by_sequence_length(
    input_length: TensorLike,
    tensors: Nest,
    batch_size: TensorLike,
    bucket_boundaries: Sequence[int],
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Optional[Union[int, Sequence[int]]] = None,
    shapes: Optional[Sequence[Shape]] = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: TensorLike = True,
    shared_name: Optional[str] = None,
    name: Optional[str] = None,
) -> Tuple[Tensor, Nest]:
    """Batches of inputs whose lengths lie between the same two boundaries. Returns the lengths and the batch."""
    if not isinstance(bucket_boundaries, (list, tuple)):
        raise TypeError(f"bucket_by_sequence_length: bucket_boundaries must be a list, got {bucket_boundaries!r}")
    if not bucket_boundaries or list(bucket_boundaries) != sorted(set(bucket_boundaries)):
        raise ValueError(f"bucket_by_sequence_length: bucket_boundaries must increase, got {bucket_boundaries!r}")
    parts, rebuild = _flatten(tensors)
    with v1.name_scope(name, "bucket_by_sequence_length"):
        length = tf.convert_to_tensor(input_length, tf.int32)
        _, (lengths, *batch) = bucket(
            [length, *parts],
            tf.reduce_sum(tf.cast(length >= tf.constant(bucket_boundaries, tf.int32), tf.int32)),
            batch_size,
            len(bucket_boundaries) + 1,
            num_threads,
            capacity,
            bucket_capacities,
            None if shapes is None else [[], *shapes],
            dynamic_pad,
            allow_smaller_final_batch,
            keep_input,
            shared_name,
        )
        return lengths, rebuild(batch)
