"""Batches of images from a list of files."""

import logging
import os
from typing import Any, Dict, Optional, Tuple, Union

from compat_io._tf import backports, internals, names, tf
from compat_io._types import ArrayLike, Dataset, DType, Nest, Paths, Tensor, TensorLike
from compat_io.data import bad_files
from compat_io.data.arrays import as_columns, count_rows
from compat_io.data.image_batches import BatchDecoder, with_fastest_decoder
from compat_io.data.order import Order
from compat_io.files import folders
from compat_io.images.examples import Reader
from compat_io.images.load import Loader
from compat_io.images.masks import MaskLoader
from compat_io.images.options import MAX_PIXELS
from compat_io.ops import arguments, elements
from compat_io.runtime import values

_LOG = logging.getLogger("compat_io")
_CALL = "image_dataset"
#: How many files are decoded together where no batches are asked for.
_GROUP = 16


def _table(paths: Paths, masks: Optional[Paths], labels: Nest) -> Tuple[Nest, Optional[int]]:
    """The vectors of paths and then any labels, and how many rows they have if that is known."""
    if isinstance(paths, (str, bytes, os.PathLike)) and folders.is_folder(folders.as_text(paths)):
        raise ValueError(
            f"{_CALL}: paths must have rank 1, as a list of files has, but {folders.as_text(paths)!r} is a folder. "
            "Use image_folder if it has a folder for each class, or else list_files."
        )
    given = {"paths": paths} if masks is None else {"paths": paths, "masks": masks}
    listed = tuple(arguments.strings(_CALL, name, value, [1]) for name, value in given.items())
    columns = (listed,) if labels is None else (listed, as_columns(_CALL, labels))
    count = count_rows(f"{_CALL}: {' and '.join(given if labels is None else [*given, 'labels'])}", columns)
    return values.map_leaves(values.as_tensor, columns), count


def _batched(dataset: Dataset, size: int, drop_remainder: bool) -> Dataset:
    return names.full_batches(dataset, size) if drop_remainder else dataset.batch(size)


def _of_full_size(element: Nest, batch_size: int) -> Nest:
    for leaf in values.leaves(element):
        if leaf.shape.ndims:
            leaf.set_shape([batch_size, *leaf.shape.as_list()[1:]])
    return element


@internals.no_autograph
def image_dataset(
    paths: Paths,
    labels: Nest = None,
    *,
    size: TensorLike,
    batch_size: Optional[int] = 32,
    shuffle_seed: Optional[int] = None,
    epochs: Optional[int] = 1,
    on_error: str = "raise",
    shard: Optional[Tuple[int, int]] = None,
    reshuffle: bool = True,
    drop_remainder: bool = False,
    masks: Optional[Paths] = None,
    colors: ArrayLike = None,
    fit: str = "stretch",
    fast_decode: bool = False,
    channels: int = 3,
    dtype: DType = tf.uint8,
    method: Union[str, int] = "bilinear",
    like: str = "tf1",
    align_corners: bool = False,
    antialias: bool = False,
    dct: str = "fast",
    upright: bool = False,
    native_only: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> Dataset:
    """Returns a dataset of batches of the images in ``paths``, each read as by ``load_image``, whose options it takes.

    An element is the images, followed in a tuple by the ``masks`` and the ``labels`` if they are given. Decoding is
    parallel, and the order is kept. A batch may span two epochs, so only the last may be short. With
    ``shuffle_seed``, each loop over the dataset has a new order, unless ``reshuffle=False``. ``on_error="skip"`` logs a
    bad file and drops its row. ``shard=(index, count)`` keeps every ``count``-th file of each epoch's order. A mask is
    read as ``load_mask`` reads it, and is rotated, cropped and padded as its picture is.

    >>> images, labels = next(cio.iterate(cio.image_dataset(["cat.jpg", "cat.jpg"], [3, 4], size=(24, 32))))
    >>> images.shape, labels.tolist()
    ((2, 24, 32, 3), [3, 4])
    """
    group = _GROUP if batch_size is None else arguments.whole_number(_CALL, "batch_size", batch_size, 1)
    skip = arguments.one_of(_CALL, "on_error", on_error, ("raise", "skip")) == "skip"
    order = Order(_CALL, shuffle_seed, epochs, shard, reshuffle, native_only)
    common: Dict[str, Any] = {
        "like": like,
        "align_corners": align_corners,
        "fit": fit,
        "upright": upright,
        "foresee": False,
    }
    common.update(native_only=native_only, max_pixels=max_pixels)
    pictures = Loader(
        _CALL,
        size,
        method=method,
        antialias=antialias,
        fast_decode=fast_decode,
        channels=channels,
        dtype=dtype,
        dct=dct,
        **common,
    )
    if None in pictures.shape:
        raise ValueError(f"{_CALL}: size must be a fixed (height, width), so that the images can be batched")
    if masks is None and colors is not None:
        raise ValueError(f"{_CALL}: colors is for masks, and there are none")
    reader = Reader(pictures, None if masks is None else MaskLoader(_CALL, size, colors, **common))
    table, count = _table(paths, masks, labels)
    files = None if count is None else order.epoch_length(count)
    if count == 0 or (files == 0 and epochs is None):
        raise ValueError(f"{_CALL}: there are no paths" + (" in this shard" if count else ""))
    items = tf.size(table[0][0]) if count is None else count
    groups = _batched(order.visit(items), group, drop_remainder and batch_size is not None and not skip)
    length = None
    if files is not None and order.epochs is not None:
        full, rest = divmod(files * order.epochs, batch_size or 1)
        if drop_remainder and rest and not full:
            _LOG.warning("%s: drop_remainder leaves nothing of %d pictures in batches of %d", _CALL, rest, group)
        # A tf.data service worker sees only a part of a native_only dataset, and must not count it.
        length = None if native_only else full + (rest > 0 and not drop_remainder)

    def whole(batch: Nest) -> Nest:
        element = bad_files.whole_or_error(batch)
        if batch_size is None:
            with tf.control_dependencies(values.leaves(element)):  # A bad row's own error comes first.
                return values.map_leaves(lambda leaf: backports.squeeze(leaf, [0]), element)
        return _of_full_size(element, group) if drop_remainder else element

    def decoded(decoder: BatchDecoder) -> Dataset:
        def one_batch(positions: Tensor) -> Dataset:
            rows = bad_files.rows(table, positions)
            return tf.data.Dataset.zip((decoder.decode(rows[0]), tf.data.Dataset.from_tensors(rows)))

        batches = decoder.each(groups, one_batch)
        if skip:
            return batches
        if batch_size is None:
            batches = elements.flat_map_whole(batches, bad_files.one_by_one)
        # The length is asserted before the step that raises. After it, a short count would raise too, and for ever.
        return decoder.map(batches if length is None else names.with_length(batches, length), whole)

    dataset = with_fastest_decoder(decoded, reader, group, files)
    if skip:
        dataset = bad_files.without_bad(dataset, order.epoch_length(items) if epochs is None else None, native_only)
        dataset = dataset if batch_size is None else _batched(dataset, group, drop_remainder)
    return order.guarded(dataset.prefetch(2 * (group if batch_size is None else 1)))
