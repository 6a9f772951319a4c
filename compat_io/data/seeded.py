"""Mapping random ops whose draws are the same in each mode and release."""

from typing import Callable, Optional

from compat_io._tf import internals, names, tf
from compat_io._types import Dataset, Nest, Tensor
from compat_io.data import guards, passes
from compat_io.data.structure import require_dataset
from compat_io.ops import arguments

#: How far apart the positions of two passes start.
_STRIDE = 2**40


@internals.no_autograph
def map_seeded(
    dataset: Dataset,
    fn: Callable[[Nest, Tensor], Nest],
    seed: int,
    *,
    num_parallel_calls: Optional[int] = None,
    reshuffle: bool = True,
) -> Dataset:
    """Maps ``fn(element, seed)`` over a dataset, giving each element its own seed for a stateless random op.

    That seed is the int64 pair ``[seed, position]``. The positions of loop ``n`` over the dataset count from
    ``n * 2**40``, so each loop has new draws. With ``reshuffle=False`` they all count from zero, and the draws repeat.

    >>> seeds = cio.map_seeded(cio.from_arrays(["a", "b"]), lambda element, seed: seed, 7)
    >>> [seed.tolist() for seed in cio.iterate(seeds)]
    [[7, 0], [7, 1]]
    """
    require_dataset("map_seeded", dataset)
    arguments.function("map_seeded", fn)
    seed = arguments.seed("map_seeded", "seed", seed)
    if reshuffle:
        counter = passes.Counter(passes.native_is_exact())
        numbered = counter.beside(dataset, lambda number, positions: number * _STRIDE + positions)
        guards.guard(numbered, counter, shuffles=False)
    else:
        numbered = names.numbered(dataset)
    return guards.inherit(numbered, dataset).map(
        lambda position, element: fn(element, tf.stack([tf.constant(seed, tf.int64), position])),
        num_parallel_calls=num_parallel_calls,
    )
