"""PNG, on TensorFlow's kernel: what is checked before it runs, and what is put right after."""

import struct
import zlib
from typing import Callable

from compat_io._tf import backports, internals, tf
from compat_io._types import DType, Tensor
from compat_io.images import binary, png_notes
from compat_io.images.options import Options, Stored, found, refused
from compat_io.ops import flow

MAGIC = b"\x89PNG\r\n\x1a\n"
_HEADER_END = 33
# The tag, width, height, bit depth and colour type.
_HEADER_LAYOUT = [(0, 4), (4, 4), (8, 4), (12, 1), (13, 1)]
_GRAY, _PALETTE = 0, 3


def _chunk(tag: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))


_IDENTITY_PALETTE = _chunk(b"PLTE", bytes(index for index in range(256) for _ in "rgb"))


class Png:
    """Decodes one file that has the PNG signature, as an image or as a mask."""

    def __init__(self, contents: Tensor, options: Options) -> None:
        self._contents, self._options = contents, options
        header = binary.Bytes(backports.substring(contents, 0, _HEADER_END))
        tag, self._width, self._height, depth, self._kind = header.fields(binary.int64(12), _HEADER_LAYOUT)
        self._depth = tf.cast(depth, tf.int32)
        self._has_header = tf.equal(tag, binary.code(b"IHDR"))

    def _is_whole(self) -> Tensor:
        def search() -> Tensor:  # for an end chunk with a trailer after it
            return tf.size(binary.Bytes(self._contents).find(png_notes.END)) > 0

        return flow.when(binary.ends_with(self._contents, png_notes.END), lambda: tf.constant(True), search)

    def _if_sound(self, read: Callable[[], Stored], channels: int) -> Stored:
        too_large = self._options.too_large(self._height, self._width)
        whole = self._is_whole() if self._options.foresee else tf.constant(True)

        def problem() -> Tensor:
            size = flow.text(*self._options.size_complaint(self._height, self._width))
            faults = [
                (self._has_header & too_large, size),
                (~whole, "the PNG is cut short (truncated): it has no end chunk"),
            ]
            return flow.choose(faults, "the PNG header is damaged")

        sound = self._has_header & whole & ~too_large
        return flow.when(sound, lambda: read()._replace(turn=self._orientation()), lambda: refused(problem(), channels))

    @staticmethod
    def _find(data: binary.Bytes, tag: bytes) -> Tensor:
        """The offset of the first chunk ``tag`` that is not after the pixels, or else the file's size."""

        def is_one_of(at: Tensor, *tags: bytes) -> Tensor:
            return tf.reduce_any(tf.equal(data.fields(at, [(4, 4)])[0], binary.int64(list(map(binary.code, tags)))), 0)

        @internals.no_autograph
        def searching(at: Tensor, count: Tensor) -> Tensor:
            return ~is_one_of(at, tag, b"IDAT") & (at < data.size) & (count < binary.MAX_SEGMENTS)

        @internals.no_autograph
        def step(at: Tensor, count: Tensor) -> Tensor:
            return at + 12 + data.fields(at, [(0, 4)])[0], count + 1

        at, _ = tf.while_loop(searching, step, [binary.int64(_HEADER_END), 0])
        return backports.select(is_one_of(at, tag), at, data.size)

    def _with_true_alpha(self, pixels: Tensor) -> Tensor:
        """Makes a 1, 2 or 4-bit file without transparency opaque. The kernel gives it an alpha of 1, 3 or 15."""

        def mend() -> Tensor:
            data = binary.Bytes(self._contents)
            floor = tf.cast(self._find(data, b"tRNS") >= data.size, tf.int32) * [0, 0, 0, 255]
            return tf.cast(tf.maximum(tf.cast(pixels, tf.int32), floor), tf.uint8)

        return flow.when(self._depth < 8, mend, lambda: pixels)

    def _orientation(self) -> Tensor:
        return png_notes.orientation(self._contents) if self._options.upright else tf.constant(1)

    def image(self) -> Stored:
        channels = self._options.channels

        def narrow() -> Stored:
            pixels = tf.image.decode_png(self._contents, channels)
            return found(self._with_true_alpha(pixels) if channels == 4 else pixels)

        def wide() -> Stored:
            return found(tf.image.decode_png(self._contents, channels, tf.uint16))

        return self._if_sound(lambda: flow.when(self._options.deep and self._depth > 8, wide, narrow), channels)

    def mask(self) -> Stored:
        """Decodes the stored values: palette indices or gray values in one channel, or else RGB or RGBA."""

        def indices() -> Tensor:
            # The kernel only gives colours, so it gets a palette in which each colour is its own index.
            start = tf.cast(self._find(binary.Bytes(self._contents), b"IDAT"), tf.int32)
            header = backports.substring(self._contents, 0, _HEADER_END)
            rest = backports.substring(self._contents, start, backports.length(self._contents))
            return tf.image.decode_png(backports.join([header, _IDENTITY_PALETTE, rest]), 1)

        def samples(channels: int) -> Tensor:
            def decoded(dtype: DType) -> Tensor:
                return tf.cast(tf.image.decode_png(self._contents, channels, dtype), tf.int32)

            def unstretched() -> Tensor:  # The kernel stretches 1, 2 and 4 bits over 0 to 255.
                return decoded(tf.uint8) // (255 // (2 ** tf.maximum(self._depth, 1) - 1))

            return flow.when(self._depth > 8, lambda: decoded(tf.uint16), unstretched)

        # The inner branches each give only one tensor, for speed: on 2.3 to 2.6 each loop over a dataset starts by
        # hashing every branch once for each result of every branch around it.
        is_palette, is_gray = tf.equal(self._kind, _PALETTE), tf.equal(self._kind, _GRAY)

        def narrow() -> Stored:
            return found(flow.when(is_palette, indices, lambda: tf.image.decode_png(self._contents, 1)))

        def wide() -> Stored:
            return found(flow.when(is_gray, lambda: samples(1), lambda: samples(4)))

        is_narrow = is_palette | (is_gray & tf.equal(self._depth, 8))
        return self._if_sound(lambda: flow.when(is_narrow, narrow, wide), 1)
