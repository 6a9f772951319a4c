"""The order in which a source's items are visited: epochs, seeded shuffles and shards.

The shuffle is a promise to users, pinned by a golden. Epoch ``e`` draws one float64 for each item from the
stateless generator with the seed ``[shuffle_seed, -1 - e]``, and visits the items by falling draw.
"""

from typing import Callable, Optional, Tuple

from compat_io._tf import names, tf
from compat_io._types import Dataset, Tensor, TensorLike
from compat_io.runtime import arguments, elements


class Order:
    def __init__(
        self,
        call: str,
        shuffle_seed: Optional[int],
        epochs: Optional[int],
        shard: Optional[Tuple[int, int]] = None,
        reshuffle: bool = False,
    ) -> None:
        self._seed = None if shuffle_seed is None else arguments.seed(call, "shuffle_seed", shuffle_seed)
        self.epochs = None if epochs is None else arguments.whole_number(call, "epochs", epochs, 0)
        self._index, self._count = (0, 1) if shard is None else _shard(call, shard)

    @property
    def is_plain(self) -> bool:
        """Whether each epoch is all the items, as given."""
        return self._seed is None and self._count == 1

    def epoch_length(self, items: int) -> int:
        return len(range(self._index, items, self._count))

    def _positions(self, items: TensorLike, epoch: TensorLike) -> Tensor:
        if self._seed is None:
            positions = tf.range(items)
        else:
            seed = tf.stack([tf.constant(self._seed, tf.int64), -1 - tf.cast(epoch, tf.int64)])
            positions = tf.nn.top_k(names.stateless_uniform([items], seed, tf.float64), items).indices
        return positions[self._index :: self._count]

    def repeated(self, dataset: Dataset) -> Dataset:
        return dataset if self.epochs == 1 else dataset.repeat(self.epochs)

    def visit(self, items: TensorLike, one_epoch: Callable[[Tensor], Dataset]) -> Dataset:
        """The datasets that ``one_epoch`` makes of each epoch's positions, one after another."""
        if self._seed is None or self.epochs == 1:
            return self.repeated(one_epoch(self._positions(items, 0)))
        epochs = tf.data.Dataset.range(tf.int64.max if self.epochs is None else self.epochs)
        return elements.flat_map_whole(epochs, lambda epoch: one_epoch(self._positions(items, epoch)))


def _shard(call: str, shard: object) -> Tuple[int, int]:
    if not isinstance(shard, (tuple, list)) or len(shard) != 2:
        raise TypeError(f"{call}: shard must be (index, count), got {shard!r}")
    index = arguments.whole_number(call, "the shard's index", shard[0], 0)
    return index, arguments.whole_number(call, "the shard's count", shard[1], index + 1)
