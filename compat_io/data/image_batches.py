"""Decoding batches of files in parallel, so that one bad file can be told from the rest.

A graph cannot catch an error, and a decoder's error does not name its file. So each batch of paths is decoded by a
small dataset of its own that drops whatever raises, and whichever positions are missing afterwards name the bad files.
"""

import functools
import logging
from typing import Callable, Optional, Tuple

from compat_io._tf import has, names, tf
from compat_io._types import Dataset, Nest, Tensor
from compat_io.data._private import direct
from compat_io.images.examples import Reader
from compat_io.ops import elements

_LOG = logging.getLogger("compat_io")


class BatchDecoder:
    """Decodes with tf.data's own steps, which every release has."""

    map: Callable[..., Dataset] = staticmethod(elements.map_whole)

    def __init__(self, reader: Reader, batch_size: int, files: Optional[int]) -> None:
        self._reader = reader
        self._to_fill_cores = -(-names.CORES // batch_size)
        # A thread for each batch is cheapest, but every batch at work takes memory, and a few cannot fill the cores.
        self._width = max(min(names.CORES, 4), self._to_fill_cores)
        few = not has("parallel_interleave") or (files is not None and files < 4 * self._width * batch_size)
        self._threads = names.CORES if few else -(-names.CORES // self._width)

    def each(self, batches: Dataset, one_batch: Callable[[Tensor], Dataset]) -> Dataset:
        """Maps ``one_batch``, which returns a dataset of one element, over ``batches``: in parallel, and in order."""
        return names.interleave(batches, elements.whole(batches, one_batch), self._width)

    def decode(self, paths: Tuple[Tensor, ...]) -> Dataset:
        """Returns a dataset of one element: the positions of the rows that did not raise, their problems and pixels."""
        batch = self._attempts((tf.range(tf.size(paths[0])), paths), tf.size(paths[0], out_type=tf.int64))
        no_pixels = tuple(tf.constant([], dtype, [0, *shape]) for dtype, shape in self._reader.results)
        nothing = tf.data.Dataset.from_tensors((tf.zeros([0], tf.int32), tf.constant([], tf.string), no_pixels))
        return batch.concatenate(nothing).take(1)

    def _load(self, row: Nest) -> Nest:
        position, paths = row
        return (position, *self._reader.attempt(*paths))

    def _attempts(self, files: Nest, count: Tensor) -> Dataset:
        """Returns a dataset whose first element is the batch of files that did not raise. It is empty if all did."""
        parallel = self._threads if self._threads > 1 else None
        loaded = elements.map_whole(tf.data.Dataset.from_tensor_slices(files), self._load, parallel)
        return names.ignore_errors(loaded).batch(count)


class _DirectDecoder(BatchDecoder):
    """Decodes a batch in one op, and again file by file only if that raises."""

    map = staticmethod(functools.partial(direct.map_each, preserve_cardinality=True))

    def each(self, batches: Dataset, one_batch: Callable[[Tensor], Dataset]) -> Dataset:
        return direct.interleave(batches, one_batch, self._to_fill_cores + 1)

    def _attempts(self, files: Nest, count: Tensor) -> Dataset:
        together, apart = map(names.ignore_errors, direct.map_rows(files, self._load))
        return together.concatenate(apart.batch(count))


def with_fastest_decoder(
    build: Callable[[BatchDecoder], Dataset], reader: Reader, batch_size: int, files: Optional[int]
) -> Dataset:
    """Returns ``build(decoder)`` for the fastest decoder that works here. ``files`` is an epoch's length, if known.

    The steps in ``direct`` rest on undocumented behaviour, so tf.data's own take over if they cannot be built. An error
    in the caller's arguments makes those fail too, and is raised from there.
    """
    failure = None
    if direct.possible():
        try:
            return build(_DirectDecoder(reader, batch_size, files))
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
    dataset = build(BatchDecoder(reader, batch_size, files))
    if failure:
        _LOG.warning("image_dataset: using slower steps with the same results, as the fast ones failed (%s)", failure)
    return dataset
