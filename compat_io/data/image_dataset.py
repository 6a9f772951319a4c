"""Batches of images from a list of files, and what becomes of the bad ones."""

import logging
from typing import Optional, Sequence, Tuple, Union

from compat_io._tf import backports, internals, names, tf
from compat_io._types import Array, Dataset, DType, Nest, Paths, Tensor, TensorLike
from compat_io.data.arrays import as_columns, count_rows
from compat_io.data.image_batches import BatchDecoder, with_fastest_decoder
from compat_io.data.order import Order
from compat_io.images import pillow
from compat_io.images.load import Loader
from compat_io.images.options import MAX_PIXELS
from compat_io.runtime import arguments, elements, flow, python_op, values

_LOG = logging.getLogger("compat_io")
_DAMAGED = "it is cut short (truncated) or damaged, or of a kind that the decoder refuses"
_UNREADABLE = "it is missing, unreadable, cut short or damaged"


def _rows(table: Nest, positions: Tensor) -> Nest:
    return values.map_leaves(lambda column: tf.gather(column, positions), table)


def _labelled(pixels: Tensor, labels: Sequence[Nest]) -> Nest:
    """The pixels alone, or a pair, as ``labels`` holds no item or one."""
    return (pixels, *labels) if labels else pixels


def _problems(positions: Tensor, problems: Tensor, paths: Tensor, default: str) -> Tensor:
    """What is wrong with each of ``paths``."""
    everywhere = tf.range(tf.size(paths))
    return tf.dynamic_stitch([everywhere, positions], [tf.fill(tf.shape(paths), default), problems])


def _all_fine(problems: Tensor, paths: Tensor) -> Tensor:
    return tf.equal(tf.size(problems), tf.size(paths)) & tf.reduce_all(tf.equal(problems, ""))


def _raise_for_bad(element: Nest) -> Nest:
    (positions, problems, pixels), (paths, *labels) = element

    def explain() -> Tensor:
        each = _problems(positions, problems, paths, _DAMAGED)
        first = backports.true_positions(tf.not_equal(each, ""))[0, 0]
        path = tf.gather(paths, first)
        # Read again, so that a file that is missing raises the file system's own error.
        nothing = backports.substring(backports.read_file(path), 0, 0)
        return flow.text("image_dataset: cannot load ", path, ": ", tf.gather(each, first), nothing)

    return _labelled(flow.checked(_all_fine(problems, paths), explain, pixels), labels)


def _log(lines: Array) -> Tuple[bool]:
    for line in lines:
        _LOG.warning("%s", line.decode("utf-8", "backslashreplace"))
    return (True,)


def _unless_pillow_failed(lines: Tensor, problems: Tensor, paths: Tensor) -> Tensor:
    """``lines``, or an error if a file went unread through no fault of its own: such a file is never skipped."""
    unread = pillow.is_no_fault_of_the_file(problems)

    def explain() -> Tensor:
        first = backports.true_positions(unread)[0, 0]
        return flow.text("image_dataset: cannot load ", tf.gather(paths, first), ": ", tf.gather(problems, first))

    return flow.checked(~tf.reduce_any(unread), explain, lines)


def _skip_bad(element: Nest, native_only: bool) -> Dataset:
    """A dataset of the good rows: an image, and its labels if there are any."""
    (positions, problems, pixels), (paths, *labels) = element

    def report() -> Tensor:
        each = _problems(positions, problems, paths, _UNREADABLE)
        lines = flow.keep(backports.join(["image_dataset: skipped ", paths, ": ", each]), tf.not_equal(each, ""))
        if not native_only:
            return python_op.call(_log, _unless_pillow_failed(lines, each, paths), [tf.bool], [[]])[0]
        with tf.control_dependencies([backports.print_to_stderr(backports.reduce_join(lines, 0, separator="\n"))]):
            return tf.constant(True)

    with tf.control_dependencies([flow.when(_all_fine(problems, paths), lambda: tf.constant(True), report)]):
        good = tf.equal(problems, "")
    rows = _labelled(pixels, _rows(labels, positions))
    kept = elements.filter_whole(tf.data.Dataset.from_tensor_slices((good, rows)), lambda row: row[0])
    return elements.map_whole(kept, lambda row: row[1])


@internals.no_autograph
def image_dataset(
    paths: Paths,
    labels: Nest = None,
    *,
    size: TensorLike,
    batch_size: int = 32,
    shuffle_seed: Optional[int] = None,
    epochs: Optional[int] = 1,
    on_error: str = "raise",
    shard: Optional[Tuple[int, int]] = None,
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
    preserve_dtype: bool = True,
) -> Dataset:
    """Batches of ``load_image``, whose options it takes, or pairs of those and ``labels``.

    Decoding is parallel, and the order is kept. Batches run on across epochs, so only the last may be
    short. ``on_error="skip"`` logs a bad file and drops it with its label. ``shard=(index, count)`` keeps every
    ``count``-th file of each epoch's order. ``preserve_dtype`` is accepted and does nothing: ``dtype`` alone decides.
    """
    call = "image_dataset"
    batch_size = arguments.whole_number(call, "batch_size", batch_size, 1)
    arguments.one_of(call, "on_error", on_error, ("raise", "skip"))
    order = Order(call, shuffle_seed, epochs, shard)
    loader = Loader(
        call,
        size,
        fast_decode=fast_decode,
        channels=channels,
        dtype=dtype,
        method=method,
        like=like,
        align_corners=align_corners,
        antialias=antialias,
        dct=dct,
        upright=upright,
        native_only=native_only,
        max_pixels=max_pixels,
    )
    if None in loader.shape:
        raise ValueError(f"{call}: size must be a fixed (height, width), so that the images can be batched")
    listed = arguments.strings(call, "paths", paths, [1])
    columns = (listed,) if labels is None else (listed, as_columns(call, labels))
    count = count_rows(f"{call}: paths and labels", columns)
    if count == 0 or (count is not None and epochs is None and not order.epoch_length(count)):
        raise ValueError(f"{call}: there are no paths" + (" in this shard" if count else ""))
    table = values.map_leaves(values.as_tensor, columns)
    positions = order.visit(tf.size(listed) if count is None else count, tf.data.Dataset.from_tensor_slices)

    def decoded(decoder: BatchDecoder) -> Dataset:
        def one_batch(positions: Tensor) -> Dataset:
            rows = _rows(table, positions)
            batch = tf.data.Dataset.zip((decoder.decode(rows[0]), tf.data.Dataset.from_tensors(rows)))
            return batch if on_error == "skip" else decoder.map(batch, _raise_for_bad)

        return decoder.each(positions.batch(batch_size), one_batch)

    batches = with_fastest_decoder(decoded, loader, batch_size, None if count is None else order.epoch_length(count))
    if on_error == "skip":
        batches = elements.flat_map_whole(batches, lambda batch: _skip_bad(batch, native_only)).batch(batch_size)
    # A tf.data service worker sees only a part of a native_only dataset, and must not count it.
    elif count is not None and order.epochs is not None and not native_only:
        batches = names.with_length(batches, -(-order.epoch_length(count) * order.epochs // batch_size))
    return batches.prefetch(2)
