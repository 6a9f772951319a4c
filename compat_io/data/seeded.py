"""Mapping random ops whose draws are the same in each mode and release."""

from typing import Callable, Optional

from compat_io._tf import internals, names, tf
from compat_io._types import Dataset, Nest, Tensor
from compat_io.data.structure import require_dataset
from compat_io.runtime import arguments


@internals.no_autograph
def map_seeded(
    dataset: Dataset, fn: Callable[[Nest, Tensor], Nest], seed: int, *, num_parallel_calls: Optional[int] = None
) -> Dataset:
    """Maps ``fn(element, seed)``, where ``seed`` is the int64 pair ``[seed, position]`` for a stateless random op.

    Positions count from zero on each pass, so put ``repeat`` before this for new draws each epoch.
    """
    require_dataset("map_seeded", dataset)
    arguments.function("map_seeded", fn)
    seed = arguments.seed("map_seeded", "seed", seed)
    return names.numbered(dataset).map(
        lambda position, element: fn(element, tf.stack([tf.constant(seed, tf.int64), position])),
        num_parallel_calls=num_parallel_calls,
    )
