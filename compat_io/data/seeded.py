"""Mapping random ops whose draws are the same in each mode and release."""

from typing import Callable, Optional

from compat_io._tf import internals, names, tf
from compat_io._types import Dataset, Nest, Tensor
from compat_io.data import passes
from compat_io.data.structure import require_dataset
from compat_io.ops import arguments, elements

#: How far apart the positions of two passes start.
_STRIDE = 2**40


@internals.no_autograph
def map_seeded(
    dataset: Dataset,
    fn: Callable[[Nest, Tensor], Nest],
    seed: int,
    *,
    num_parallel_calls: Optional[int] = None,
    reshuffle: bool = False,
) -> Dataset:
    """Maps ``fn(element, seed)``, where ``seed`` is the int64 pair ``[seed, position]`` for a stateless random op.

    Positions count from zero on each pass, and so the draws repeat. With ``reshuffle``, those of pass ``p`` count from
    ``p * 2**40``.
    """
    require_dataset("map_seeded", dataset)
    arguments.function("map_seeded", fn)
    seed = arguments.seed("map_seeded", "seed", seed)
    numbered = tf.data.Dataset.zip((_fresh_positions(), dataset)) if reshuffle else names.numbered(dataset)
    return numbered.map(
        lambda position, element: fn(element, tf.stack([tf.constant(seed, tf.int64), position])),
        num_parallel_calls=num_parallel_calls,
    )


def _fresh_positions() -> Dataset:
    take = passes.counter()

    def positions() -> Dataset:
        start = take() * _STRIDE
        # Not a range from start: some releases, 2.8 among them, cut its numbers to 32 bits.
        return elements.map_whole(tf.data.Dataset.range(_STRIDE), lambda position: start + position)

    return names.with_length(passes.each(positions), _STRIDE)  # so that a zip with it keeps the other's length
