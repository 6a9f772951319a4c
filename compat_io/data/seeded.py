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
    """Maps ``fn(element, seed)`` over a dataset, giving each element its own seed for a stateless random op.

    That seed is the int64 pair ``[seed, position]``. Positions count from zero in each loop over the dataset, and so
    the draws repeat. With ``reshuffle``, those of loop ``n`` count from ``n * 2**40``.

    >>> seeds = cio.map_seeded(cio.from_arrays(["a", "b"]), lambda element, seed: seed, 7)
    >>> [seed.tolist() for seed in cio.iterate(seeds)]
    [[7, 0], [7, 1]]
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
