"""tf.contrib.learn's readers: files, through queues, to batches of records or of parsed features."""

from typing import Any, Callable, Dict, List, Mapping, Optional, Tuple, Union

from compat_io._tf import internals, v1
from compat_io._types import Leaf, Nest, Queue, Tensor, TensorLike

_KEY = "__key__"


def read_keyed_batch_examples(
    file_pattern: Union[str, List[str]],
    batch_size: TensorLike,
    reader: Callable[[], Any],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    num_threads: int = 1,
    read_batch_size: TensorLike = 1,
    parse_fn: Optional[Callable[[Tensor], Nest]] = None,
    name: Optional[str] = None,
    seed: Optional[int] = None,
) -> Tuple[Tensor, Nest]:
    patterns = file_pattern if isinstance(file_pattern, list) else [file_pattern]
    paths = [path for pattern in patterns for path in v1.gfile.Glob(pattern)]
    if not paths:
        raise ValueError(f"no file matches {file_pattern!r}")
    fixed_size = not internals.is_tensor(batch_size)
    if fixed_size and not 0 < batch_size < queue_capacity:
        raise ValueError(f"batch_size must be above 0 and below queue_capacity ({queue_capacity}), got {batch_size}")
    many = internals.is_tensor(read_batch_size) or read_batch_size > 1

    def read(files: Queue) -> Nest:
        keys, records = reader().read_up_to(files, read_batch_size) if many else reader().read(files)
        parsed = parse_fn(records) if parse_fn else records
        return {**parsed, _KEY: keys} if isinstance(parsed, dict) else (keys, parsed)

    with v1.name_scope(name, "read_batch_examples"):
        files = v1.train.string_input_producer(
            paths if randomize_input else sorted(paths), num_epochs, shuffle=randomize_input, seed=seed
        )
        readers = [read(files) for _ in range(num_threads)]
        options = {"enqueue_many": many, "allow_smaller_final_batch": num_epochs is not None}
        if randomize_input:
            held = max(queue_capacity - 3 * batch_size, batch_size) if fixed_size else int(queue_capacity * 0.4)
            batch = v1.train.shuffle_batch_join(readers, batch_size, queue_capacity, held, seed=seed, **options)
        else:
            batch = v1.train.batch_join(readers, batch_size, queue_capacity, **options)
    return (batch.pop(_KEY), batch) if isinstance(batch, dict) else tuple(batch)


def read_batch_examples(*args: Any, **kwargs: Any) -> Nest:
    """``read_keyed_batch_examples`` without the keys."""
    return read_keyed_batch_examples(*args, **kwargs)[1]


def read_keyed_batch_features(
    file_pattern: Union[str, List[str]],
    batch_size: TensorLike,
    features: Mapping[str, object],
    reader: Callable[[], Any],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    reader_num_threads: int = 1,
    feature_queue_capacity: int = 100,
    num_enqueue_threads: int = 2,
    parse_fn: Optional[Callable[[Tensor], Nest]] = None,
    name: Optional[str] = None,
    read_batch_size: Optional[TensorLike] = None,
) -> Tuple[Tensor, Dict[str, Leaf]]:
    """Batches are parsed as they are taken, so the two arguments for a queue of parsed batches have no effect."""
    keys, records = read_keyed_batch_examples(
        file_pattern,
        batch_size,
        reader,
        randomize_input,
        num_epochs,
        queue_capacity,
        reader_num_threads,
        batch_size if read_batch_size is None else read_batch_size,
        parse_fn,
        name,
    )
    return keys, v1.parse_example(records, features)


def read_batch_features(
    file_pattern: Union[str, List[str]],
    batch_size: TensorLike,
    features: Mapping[str, object],
    reader: Callable[[], Any],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    feature_queue_capacity: int = 100,
    reader_num_threads: int = 1,
    *args: Any,
    **kwargs: Any,
) -> Dict[str, Leaf]:
    """``read_keyed_batch_features`` without the keys, and with two arguments the other way round."""
    first = (file_pattern, batch_size, features, reader, randomize_input, num_epochs, queue_capacity)
    return read_keyed_batch_features(*first, reader_num_threads, feature_queue_capacity, *args, **kwargs)[1]


def read_batch_record_features(
    file_pattern: Union[str, List[str]],
    batch_size: TensorLike,
    features: Mapping[str, object],
    randomize_input: bool = True,
    num_epochs: Optional[int] = None,
    queue_capacity: int = 10000,
    reader_num_threads: int = 1,
    name: Optional[str] = "dequeue_record_examples",
) -> Dict[str, Leaf]:
    first = (file_pattern, batch_size, features, v1.TFRecordReader, randomize_input, num_epochs, queue_capacity)
    return read_keyed_batch_features(*first, reader_num_threads, name=name)[1]
