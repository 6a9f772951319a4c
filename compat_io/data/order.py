"""The order in which a source's items are visited: epochs, seeded shuffles and shards.

The shuffle is a promise to users, and a test pins it. Epoch ``e`` draws one float64 for each item from the
stateless generator with the seed ``[shuffle_seed, -1 - e]``, and visits the items by falling draw.
"""

from typing import Callable, Optional, Tuple

from compat_io._tf import has, internals, names, tf
from compat_io._types import Dataset, Nest, Tensor, TensorLike
from compat_io.data import guards, passes
from compat_io.ops import arguments, elements, flow


class Order:
    def __init__(
        self,
        call: str,
        shuffle_seed: Optional[int],
        epochs: Optional[int],
        shard: Optional[Tuple[int, int]] = None,
        reshuffle: bool = False,
        native: bool = False,
    ) -> None:
        self._seed = None if shuffle_seed is None else arguments.seed(call, "shuffle_seed", shuffle_seed)
        self.epochs = None if epochs is None else arguments.whole_number(call, "epochs", epochs, 0)
        self._index, self._count = (0, 1) if shard is None else _shard(call, shard)
        self._counter = passes.Counter(native) if reshuffle and self._seed is not None else None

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

    def guarded(self, dataset: Dataset) -> Dataset:
        """Returns the finished ``dataset``, which refuses to be split by position if each pass has a new order."""
        return guards.guard(dataset, self._counter, shuffles=True) if self._counter else dataset

    def visit(self, items: TensorLike, pick: Optional[Callable[[Tensor], Nest]] = None) -> Dataset:
        """A dataset of the positions of each epoch, one after another, or of what ``pick`` gives for each."""
        if self._counter and self._counter.native and has("element_sharding"):
            return self._one_by_one(items, self._counter, pick or tf.identity)
        if self._counter:
            positions = self._reshuffled(items, self._counter)
        elif self._seed is None or self.epochs == 1:
            positions = self.repeated(tf.data.Dataset.from_tensor_slices(self._positions(items, 0)))
        else:
            positions = self._of_epochs(items, self._epochs_from(0))
        return elements.map_whole(positions, pick) if pick else positions

    def _epochs_from(self, first: TensorLike) -> Dataset:
        return tf.data.Dataset.range(first, tf.int64.max if self.epochs is None else first + self.epochs)

    def _of_epochs(self, items: TensorLike, epochs: Dataset) -> Dataset:
        return elements.flat_map_whole(epochs, lambda e: tf.data.Dataset.from_tensor_slices(self._positions(items, e)))

    def _reshuffled(self, items: TensorLike, counter: passes.Counter) -> Dataset:
        """Each pass continues with the epoch after the last pass's. An endless one starts one epoch later each time."""
        positions = self._of_epochs(items, counter.each(lambda number: self._epochs_from(number * (self.epochs or 1))))
        known = isinstance(items, int) and self.epochs is not None
        return names.with_length(positions, self.epoch_length(items) * self.epochs) if known else positions

    def _one_by_one(self, items: TensorLike, counter: passes.Counter, pick: Callable[[Tensor], Nest]) -> Dataset:
        """Does the same from a source with an element for each, which the tf.data service can split."""
        length = tf.cast(self.epoch_length(items), tf.int64)

        @internals.no_autograph
        def step(state: Nest, element: Nest) -> Nest:
            (known, positions), (first, slot) = state, element
            epoch = first + slot // length
            order = flow.when(epoch > known, lambda: self._positions(items, epoch), lambda: positions)
            return (epoch, order), pick(tf.gather(order, slot % length))

        slots = tf.data.Dataset.range(tf.int64.max if self.epochs is None else length * self.epochs)
        slots = counter.beside(slots, lambda number, at: tf.fill(tf.shape(at), number * (self.epochs or 1)))
        return names.scan(slots, (tf.constant(-1, tf.int64), tf.zeros([0], tf.int32)), step)


def _shard(call: str, shard: object) -> Tuple[int, int]:
    if not isinstance(shard, (tuple, list)) or len(shard) != 2:
        raise TypeError(f"{call}: shard must be (index, count), got {shard!r}")
    index = arguments.whole_number(call, "the shard's index", shard[0], 0)
    count = arguments.whole_number(call, "the shard's count", shard[1], 1)
    if index >= count:
        raise ValueError(f"{call}: the shard's index counts from 0, so it must be below the shard's count; got {shard}")
    return index, count
