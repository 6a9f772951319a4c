"""A dataset's own threads. TensorFlow 2 sets them for the whole pipeline, through its options."""

from typing import NamedTuple, Optional

from compat_io._tf import v1
from compat_io._types import Dataset


class PrivateThreadPool(NamedTuple):
    num_threads: int
    display_name: Optional[str] = None
    max_intra_op_parallelism: int = 1


def override_threadpool(dataset: Dataset, thread_pool: PrivateThreadPool) -> Dataset:
    options = v1.data.Options()
    options.experimental_threading.private_threadpool_size = thread_pool.num_threads
    options.experimental_threading.max_intra_op_parallelism = thread_pool.max_intra_op_parallelism
    return dataset.with_options(options)
