"""JPEG, on TensorFlow's kernel: what is checked before it runs, and how it is called."""

from typing import Callable, Tuple

from compat_io._tf import backports, internals, tf
from compat_io._types import Tensor
from compat_io.images import binary, exif
from compat_io.images.options import LUMA, Options, Stored, found, refused
from compat_io.ops import flow

MAGIC = b"\xff\xd8\xff"
_END = b"\xff\xd9"
_DCT = {"fast": "INTEGER_FAST", "accurate": "INTEGER_ACCURATE"}

_APP1, _SCAN = 0xE1, 0xDA
_EXIF, _XMP = b"Exif\0\0", b"http://ns.adobe.com/xap/1.0/\0"
_FRAMES = [kind for kind in range(0xC0, 0xD0) if kind not in (0xC4, 0xC8, 0xCC)]
# By the byte after an 0xFF: not a stuffed zero, a fill byte, a restart, or the start or end of the image.
_STARTS_SEGMENT = [0xC0 <= kind < 0xD0 or 0xDA <= kind < 0xFF for kind in range(256)]
# Bits a sample, height, width and the number of components.
_FRAME_LAYOUT = [(4, 1), (5, 2), (7, 2), (9, 1)]

_FINE, _CUT, _DAMAGED, _DEEP = range(4)
_COMPLAINTS = (
    "",
    "the JPEG is cut short (truncated): it has no end marker",
    "the JPEG header is damaged",
    "the JPEG has more than 8 bits a sample, which TensorFlow cannot decode",
)

#: The fields of the int32 vector that describes a file.
_HEIGHT, _WIDTH, _COMPONENTS, _FAULT, _ORIENTATION = range(5)


def _find_segments(data: binary.Bytes, markers: Tensor, want_notes: bool) -> Tuple[Tensor, Tensor]:
    """The offset of the frame header, or else the file's size; and those of the APP1 segments, if they are wanted."""
    markers = tf.concat([markers, [data.size]], 0)

    def next_marker(offset: Tensor) -> Tensor:
        # Decoders skip fill bytes and junk between segments, and so does this.
        return tf.reduce_min(flow.keep(markers, markers >= tf.minimum(offset, data.size)), 0)

    @internals.no_autograph
    def searching(at: Tensor, frame: Tensor, seen: Tensor) -> Tensor:
        more = frame >= data.size
        if want_notes:  # They may stand anywhere before the pixels.
            more |= tf.not_equal(data.at(at + 1), _SCAN)
        return more & (at < data.size) & (tf.size(seen) < binary.MAX_SEGMENTS)

    @internals.no_autograph
    def step(at: Tensor, frame: Tensor, seen: Tensor) -> Tensor:
        kind, length = data.fields(at, [(1, 1), (2, 2)])
        is_frame = tf.reduce_any(tf.equal(kind, binary.int64(_FRAMES)), 0)
        frame = tf.minimum(frame, backports.select(is_frame, at, data.size))
        return next_marker(at + 2 + length), frame, tf.concat([seen, tf.reshape(at, [1])], 0)

    start = [next_marker(binary.int64(2)), data.size, binary.int64([])]
    _, frame, seen = tf.while_loop(searching, step, start, [start[0].shape, start[1].shape, tf.TensorShape([None])])
    return frame, data.find(bytes([0xFF, _APP1]), among=seen)


def _orientation(contents: Tensor, data: binary.Bytes, notes: Tensor) -> Tensor:
    """Reads the first EXIF segment among ``notes``, and else the last XMP segment, as Pillow does."""
    block = tf.reduce_min(tf.concat([data.find(_EXIF, among=notes + 4) + len(_EXIF), [data.size]], 0))
    xmp = tf.reduce_max(data.find(_XMP, among=notes + 4))

    def text() -> Tensor:
        return binary.part(contents, xmp, data.fields(xmp - 2, [(0, 2)])[0] - 2)

    return exif.orientation(exif.in_exif(data, block), xmp > 0, text)


def _walk(contents: Tensor, upright: bool) -> Tensor:
    """Reads a JPEG's height, width, components, fault and orientation by walking its segments. It never raises."""
    data = binary.Bytes(contents)
    escapes = data.offsets_of(0xFF)
    kinds = data.at(escapes + 1)
    frame, notes = _find_segments(data, flow.keep(escapes, tf.gather(_STARTS_SEGMENT, kinds)), upright)
    bits, height, width, components = data.fields(frame, _FRAME_LAYOUT)
    # An end marker before the frame belongs to a thumbnail. One after it may be followed by a trailer.
    whole = tf.reduce_any(tf.equal(kinds, _END[1]) & (escapes > frame), 0)
    faults = [(~whole, _CUT), (bits > 8, _DEEP), (tf.equal(height * width, 0), _DAMAGED)]
    turn = _orientation(contents, data, notes) if upright else 1
    fields = (height, width, components, flow.choose(faults, _FINE), turn)
    return tf.stack([tf.cast(field, tf.int32) for field in fields])


def _describe(contents: Tensor, options: Options) -> Tensor:
    """Describes the file as ``_walk`` does. That is slow, so one that ends as it should has only its shape read."""
    return flow.when(
        not options.upright and (not options.foresee or binary.ends_with(contents, _END)),
        lambda: tf.concat([tf.image.extract_jpeg_shape(contents), [_FINE, 1]], 0),
        lambda: _walk(contents, options.upright),
    )


def _luma(pixels: Tensor) -> Tensor:
    """ITU-R 601 luma in fixed point, rounded to nearest."""
    weighted = tf.reduce_sum(tf.cast(pixels, tf.int32) * LUMA, -1)
    return tf.cast(tf.expand_dims((weighted + 32768) // 65536, -1), tf.uint8)


def _at_best_scale(contents: Tensor, fields: Tensor, options: Options, channels: int) -> Tensor:
    def decode(ratio: int) -> Callable[[], Tensor]:
        return lambda: tf.image.decode_jpeg(contents, channels, ratio, dct_method=_DCT[options.dct])

    if options.at_least is None:
        return decode(1)()
    stored, wanted = tf.stack([fields[_HEIGHT], fields[_WIDTH]]), options.at_least.tensor()
    if options.upright:
        stored = exif.upright_shape(stored, fields[_ORIENTATION])

    def fits(ratio: int) -> Callable[[], Tensor]:
        return lambda: tf.reduce_all((stored + (ratio - 1)) // ratio >= wanted)  # the decoder rounds up

    return flow.first_of([(fits(ratio), decode(ratio)) for ratio in (8, 4, 2)], decode(1))


def decode(contents: Tensor, options: Options) -> Stored:
    fields = tf.unstack(_describe(contents, options), 5)
    too_large = options.too_large(fields[_HEIGHT], fields[_WIDTH])

    def refuse() -> Stored:
        size = flow.text(*options.size_complaint(fields[_HEIGHT], fields[_WIDTH]))
        problem = flow.choose([(too_large, size)], tf.gather(_COMPLAINTS, fields[_FAULT]))
        return refused(problem, options.channels)

    def read(channels: int) -> Tensor:
        return _at_best_scale(contents, fields, options, channels)

    def pixels() -> Tensor:
        if options.channels == 1:  # the kernel cannot make gray of CMYK
            return flow.when(fields[_COMPONENTS] > 3, lambda: _luma(read(3)), lambda: read(1))
        colours = read(3)
        if options.channels == 3:
            return colours
        return tf.concat([colours, tf.fill(tf.shape(colours[..., :1]), tf.constant(255, tf.uint8))], -1)

    return flow.when(too_large | (fields[_FAULT] > _FINE), refuse, lambda: found(pixels(), fields[_ORIENTATION]))
