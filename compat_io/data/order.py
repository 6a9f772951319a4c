"""The order in which a source's items are visited: epochs, seeded shuffles and shards.

The shuffle is a promise to users, and a test pins it. Epoch ``e`` draws one float64 for each item from the
stateless generator with the seed ``[shuffle_seed, -1 - e]``, and visits the items by falling draw.
"""

from typing import Callable, Optional, Tuple

from compat_io._tf import has, internals, names, tf
from compat_io._types import Dataset, Nest, Tensor, TensorLike
from compat_io.data import passes
from compat_io.ops import arguments, elements, flow


class Order:
    def __init__(
        self,
        call: str,
        shuffle_seed: Optional[int],
        epochs: Optional[int],
        shard: Optional[Tuple[int, int]] = None,
        reshuffle: bool = False,
        native_only: bool = False,
    ) -> None:
        self._seed = None if shuffle_seed is None else arguments.seed(call, "shuffle_seed", shuffle_seed)
        self.epochs = None if epochs is None else arguments.whole_number(call, "epochs", epochs, 0)
        self._index, self._count = (0, 1) if shard is None else _shard(call, shard)
        self._reshuffle, self._native_only = bool(reshuffle) and self._seed is not None, native_only

    @property
    def is_plain(self) -> bool:
        """Whether each epoch is all the items, as given."""
        return self._seed is None and self._count == 1

    def epoch_length(self, items: TensorLike) -> TensorLike:
        return (items - self._index + self._count - 1) // self._count

    def _positions(self, items: TensorLike, epoch: TensorLike) -> Tensor:
        if self._seed is None:
            positions = tf.range(items)
        else:
            seed = tf.stack([tf.constant(self._seed, tf.int64), -1 - tf.cast(epoch, tf.int64)])
            positions = tf.nn.top_k(names.stateless_uniform([items], seed, tf.float64), items).indices
        return positions[self._index :: self._count]

    def repeated(self, dataset: Dataset) -> Dataset:
        return dataset if self.epochs == 1 else dataset.repeat(self.epochs)

    def visit(self, items: TensorLike) -> Dataset:
        """A dataset of the positions of each epoch, one after another."""
        if self._reshuffle:
            return self._reshuffled(items)
        if self._seed is None or self.epochs == 1:
            return self.repeated(tf.data.Dataset.from_tensor_slices(self._positions(items, 0)))
        return self._of_epochs(items, self._epochs_from(0))

    def _epochs_from(self, first: TensorLike) -> Dataset:
        return tf.data.Dataset.range(first, tf.int64.max if self.epochs is None else first + self.epochs)

    def _of_epochs(self, items: TensorLike, epochs: Dataset) -> Dataset:
        return elements.flat_map_whole(epochs, lambda e: tf.data.Dataset.from_tensor_slices(self._positions(items, e)))

    def _reshuffled(self, items: TensorLike) -> Dataset:
        """Each pass continues with the epoch after the last pass's. An endless one starts one epoch later each time."""
        take = passes.native_counter() if self._native_only else passes.counter()

        def first_epoch() -> Tensor:
            return take() * (self.epochs or 1)

        if self._native_only and has("element_sharding"):
            return self._one_by_one(items, first_epoch)
        positions = self._of_epochs(items, passes.each(lambda: self._epochs_from(first_epoch())))
        known = isinstance(items, int) and self.epochs is not None
        return names.with_length(positions, self.epoch_length(items) * self.epochs) if known else positions

    def _one_by_one(self, items: TensorLike, first_epoch: Callable[[], Tensor]) -> Dataset:
        """Gives the same positions from a source with an element for each, which the tf.data service can split."""
        length = tf.cast(self.epoch_length(items), tf.int64)

        @internals.no_autograph
        def step(state: Nest, slot: Tensor) -> Nest:
            first, known, positions = state
            start = flow.when(first < 0, first_epoch, lambda: first)
            epoch = start + slot // length
            order = flow.when(epoch > known, lambda: self._positions(items, epoch), lambda: positions)
            return (start, epoch, order), tf.gather(order, slot % length)

        slots = tf.data.Dataset.range(tf.int64.max if self.epochs is None else length * self.epochs)
        never = tf.constant(-1, tf.int64)
        return names.scan(slots, (never, never, tf.zeros([0], tf.int32)), step)


def _shard(call: str, shard: object) -> Tuple[int, int]:
    if not isinstance(shard, (tuple, list)) or len(shard) != 2:
        raise TypeError(f"{call}: shard must be (index, count), got {shard!r}")
    index = arguments.whole_number(call, "the shard's index", shard[0], 0)
    count = arguments.whole_number(call, "the shard's count", shard[1], 1)
    if index >= count:
        raise ValueError(f"{call}: the shard's index counts from 0, so it must be below the shard's count; got {shard}")
    return index, count
