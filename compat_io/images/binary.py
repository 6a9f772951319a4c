"""Reading header fields with TensorFlow ops. Any offset is safe: a read outside the file gives zeros."""

from typing import Callable, List, Optional, Sequence, Tuple

from compat_io._tf import backports, tf
from compat_io._types import Tensor, TensorLike
from compat_io.ops import flow

#: A walk over a header's segments gives up after this many, so that no file can hang it.
MAX_SEGMENTS = 1024


def starts_with(contents: Tensor, prefix: bytes) -> Tensor:
    return tf.equal(backports.substring(contents, 0, len(prefix)), prefix)


def ends_with(contents: Tensor, suffix: bytes) -> Tensor:
    """Whether ``contents``, which must be at least as long as ``suffix``, ends with it."""
    return tf.equal(backports.substring(contents, backports.length(contents) - len(suffix), len(suffix)), suffix)


def part(contents: Tensor, start: Tensor, count: Tensor) -> Tensor:
    """At most ``count`` bytes from ``start``, which must lie in the file. Both are int64."""
    return backports.substring(contents, tf.cast(start, tf.int32), tf.cast(tf.clip_by_value(count, 0, 2**30), tf.int32))


def code(tag: bytes) -> int:
    """A tag of up to 7 bytes as the number that ``Bytes.fields`` reads for it."""
    return int.from_bytes(tag, "big")


def int64(value: TensorLike) -> Tensor:
    return tf.constant(value, tf.int64)


class Bytes:
    """A file's bytes, from which integers can be read at any offset. Offsets and results are int64."""

    def __init__(self, contents: Tensor) -> None:
        """``contents`` is a scalar string, or a vector of uint8."""
        if contents.dtype == tf.string:
            self._padded = backports.decode_raw(backports.join([contents, b"\0"]), tf.uint8)
        else:
            self._padded = tf.concat([contents, tf.constant([0], tf.uint8)], 0)
        self.size = tf.size(self._padded, out_type=tf.int64) - 1

    def at(self, offsets: TensorLike) -> Tensor:
        return tf.cast(tf.gather(self._padded, tf.minimum(offsets, self.size)), tf.int64)

    def fields(self, start: Tensor, layout: Sequence[Tuple[int, int]], little: Optional[Tensor] = None) -> List[Tensor]:
        """Reads an unsigned integer for each (offset, width) of ``layout``, counted from ``start`` (scalar or vector).

        They are big-endian unless the tensor ``little`` is true. One multiplication reads all, to keep the graph small.
        """
        span = range(max(offset + width for offset, width in layout))

        def weights(place: Callable[[int, int], int]) -> Tensor:
            return int64([[256 ** place(i - at, n) if 0 <= i - at < n else 0 for i in span] for at, n in layout])

        order = weights(lambda byte, width: width - 1 - byte)
        if little is not None:
            order = backports.select(little, weights(lambda byte, width: byte), order)
        window = self.at(tf.expand_dims(start, -1) + int64(list(span)))
        return list(tf.unstack(tf.reduce_sum(tf.expand_dims(window, -2) * order, -1), len(layout), axis=-1))

    def offsets_of(self, byte: int) -> Tensor:
        return tf.reshape(backports.true_positions(tf.equal(self._padded, tf.constant(byte, tf.uint8))), [-1])

    def find(self, *texts: bytes, among: Optional[Tensor] = None) -> Tensor:
        """The offsets, of all or of ``among``, at which one of ``texts`` stands. They must be of one length.

        Without ``among``, they must also start with the same byte.
        """
        starts = self.offsets_of(texts[0][0]) if among is None else among
        window = self.at(tf.reshape(starts, [-1, 1, 1]) + int64(list(range(len(texts[0])))))
        return flow.keep(starts, tf.reduce_any(tf.reduce_all(tf.equal(window, int64(list(map(list, texts)))), 2), 1))
