"""Reading header fields with TensorFlow ops. Any offset is safe: a read outside the file gives zeros."""

from typing import Any

from compat_io._tf import backports, tf

#: A walk over a header's segments gives up after this many, so that no file can hang it.
MAX_SEGMENTS = 1024


def starts_with(contents: Any, prefix: bytes) -> Any:
    return tf.equal(backports.substring(contents, 0, len(prefix)), prefix)


def ends_with(contents: Any, suffix: bytes) -> Any:
    """For ``contents`` at least as long as ``suffix``."""
    return tf.equal(backports.substring(contents, backports.length(contents) - len(suffix), len(suffix)), suffix)


def int64(value: Any) -> Any:
    return tf.constant(value, tf.int64)


class Bytes:
    """A file as numbers. Offsets and results are int64."""

    def __init__(self, contents: Any) -> None:
        self._padded = backports.decode_raw(backports.join([contents, b"\0"]), tf.uint8)
        self.size = tf.size(self._padded, out_type=tf.int64) - 1

    def number(self, offsets: Any, width: int, little: Any = None) -> Any:
        """The unsigned integer at each offset: big-endian, unless the tensor ``little`` is true."""
        places = tf.minimum(tf.expand_dims(tf.cast(offsets, tf.int64), -1) + int64(list(range(width))), self.size)
        weights = [256**place for place in range(width)]
        order = int64(weights[::-1])
        if little is not None:
            order = backports.select(little, int64(weights), order)
        return tf.reduce_sum(tf.cast(tf.gather(self._padded, places), tf.int64) * order, -1)

    def holds(self, offsets: Any, tag: bytes) -> Any:
        return tf.equal(self.number(offsets, len(tag)), int.from_bytes(tag, "big"))

    def offsets_of(self, byte: int) -> Any:
        return backports.true_positions(tf.equal(self._padded, tf.constant(byte, tf.uint8)))[:, 0]
