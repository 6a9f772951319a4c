"""The orientation in EXIF or XMP, read and applied with TensorFlow ops."""

from typing import Callable

from compat_io._tf import backports, tf
from compat_io._types import Tensor
from compat_io.images.binary import Bytes
from compat_io.ops import flow

ORIENTATION_TAG = 0x0112
#: What stands before the orientation's digit in XMP, which may have it as an attribute or as an element.
XMP_LABELS = (b'tiff:Orientation="', b"tiff:Orientation>")
_LONG, _SIGNED_LONG = 4, 9


def in_exif(data: Bytes, start: Tensor) -> Tensor:
    """Returns the orientation that is stored after the TIFF header at ``start``, or a negative number if none is."""
    start += 6 * tf.cast(tf.equal(data.at(start), ord("E")), tf.int64)  # Some programs leave JPEG's "Exif" before it.
    little = tf.equal(data.at(start), ord("I"))
    directory = start + data.fields(start, [(4, 4)], little)[0]
    entries = directory + 2 + 12 * tf.range(data.fields(directory, [(0, 2)], little)[0])
    tags, kinds, shorts, longs = data.fields(entries, [(0, 2), (2, 2), (8, 2), (8, 4)], little)
    stored = backports.select(tf.equal(kinds, _LONG) | tf.equal(kinds, _SIGNED_LONG), longs, shorts)
    return tf.reduce_max(flow.keep(stored, tf.equal(tags, ORIENTATION_TAG)))


def _in_xmp(text: Tensor) -> Tensor:
    data = Bytes(text)
    places = tf.concat([data.find(label) + len(label) for label in XMP_LABELS], 0)
    digits = data.at(places) - ord("0")
    return data.at(tf.reduce_min(flow.keep(places, (digits >= 0) & (digits <= 9)))) - ord("0")


def orientation(stored: Tensor, has_xmp: Tensor, xmp: Callable[[], Tensor]) -> Tensor:
    """Returns 1 to 8: what ``in_exif`` gave or, if that was none, what the text ``xmp()`` says; 1 if not valid."""
    turn = flow.when((stored < 0) & has_xmp, lambda: _in_xmp(xmp()), lambda: stored)
    return tf.cast(tf.maximum(turn * tf.cast(turn <= 8, tf.int64), 1), tf.int32)


def is_sideways(turn: Tensor) -> Tensor:
    return turn > 4


def upright_shape(height_and_width: Tensor, turn: Tensor) -> Tensor:
    return backports.select(is_sideways(turn), height_and_width[::-1], height_and_width)


def upright(pixels: Tensor, turn: Tensor) -> Tensor:
    def turned() -> Tensor:
        image = flow.when(is_sideways(turn), lambda: tf.transpose(pixels, [1, 0, 2]), lambda: pixels)
        # The direction of the rows and of the columns, for orientations 1 to 4 and again for 5 to 8.
        steps = tf.gather(tf.constant([[1, 1], [1, -1], [-1, -1], [-1, 1]]), (turn - 1) % 4)
        return image[:: steps[0], :: steps[1]]

    return flow.when(turn > 1, turned, lambda: pixels)
