"""EXIF orientation, read and applied with TensorFlow ops."""

from compat_io._tf import backports, tf
from compat_io._types import Tensor
from compat_io.images.binary import Bytes
from compat_io.ops import flow

ORIENTATION_TAG = 0x0112
_LONG = 4


def orientation(data: Bytes, start: Tensor) -> Tensor:
    """Returns the orientation, 1 to 8, from the TIFF header at ``start``; 1 if it is absent or not valid."""
    start += 6 * tf.cast(tf.equal(data.at(start), ord("E")), tf.int64)  # Some programs leave JPEG's "Exif" before it.
    little = tf.equal(data.at(start), ord("I"))
    directory = start + data.fields(start, [(4, 4)], little)[0]
    entries = directory + 2 + 12 * tf.range(data.fields(directory, [(0, 2)], little)[0])
    tags, kinds, shorts, longs = data.fields(entries, [(0, 2), (2, 2), (8, 2), (8, 4)], little)
    stored = backports.select(tf.equal(kinds, _LONG), longs, shorts)
    valid = tf.equal(tags, ORIENTATION_TAG) & (stored <= 8)
    return tf.cast(tf.reduce_max(tf.concat([stored * tf.cast(valid, tf.int64), [1]], 0)), tf.int32)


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
