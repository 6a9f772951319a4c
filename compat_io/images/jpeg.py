"""JPEG, on TensorFlow's kernel: what is checked before it runs, and how it is called."""

import functools
from typing import Any, Callable, Dict, Tuple

from compat_io._tf import backports, has, internals, tf
from compat_io.images import binary, exif
from compat_io.images.options import Decoded, Options, fine, refused
from compat_io.runtime import flow

MAGIC = b"\xff\xd8\xff"
_END = b"\xff\xd9"
_DCT = {"fast": "INTEGER_FAST", "accurate": "INTEGER_ACCURATE"}

# The component table of a 4:4:0 frame: luma sampled 1x2, both chromas 1x1.
_SAMPLING_440 = (0x12, 0x11, 0x11)
_TABLE_440 = r"\x12[\x00-\x03][\x01\x02]\x11[\x00-\x03][\x02\x03]\x11"

_FINE, _CUT, _DAMAGED, _DEEP = range(4)
_COMPLAINTS = (
    "",
    "the JPEG is cut short (truncated): it has no end marker",
    "the JPEG's header is damaged",
    "the JPEG has more than 8 bits a sample, which TensorFlow cannot decode",
)

#: The fields of the int32 vector that describes a file.
_HEIGHT, _WIDTH, _COMPONENTS, _FAULT, _IS_440, _ORIENTATION = range(6)


def _find_segments(data: binary.Bytes, markers: Any) -> Tuple[Any, Any]:
    """The offsets of the frame header and of the first EXIF block; the file's size for one not found."""

    def next_marker(offset: Any) -> Any:
        # Decoders skip fill bytes and junk between segments, and so does this.
        return tf.reduce_min(tf.concat([flow.keep(markers, markers >= offset), [data.size]], 0))

    @internals.no_autograph
    def searching(at: Any, _: Any, count: Any) -> Any:
        code = data.number(at + 1, 1)
        frame = tf.equal(code // 16, 0xC) & tf.reduce_all(tf.not_equal(code, binary.int64([0xC4, 0xC8, 0xCC])))
        return ~frame & (at < data.size) & (count < binary.MAX_SEGMENTS)

    @internals.no_autograph
    def step(at: Any, found: Any, count: Any) -> Any:
        is_exif = data.holds(at, b"\xff\xe1") & data.holds(at + 4, b"Exif\0\0")
        found = tf.minimum(found, backports.select(is_exif, at + 10, data.size))
        return tf.reshape(next_marker(at + 2 + data.number(at + 2, 2)), []), tf.reshape(found, []), count + 1

    frame, found, _ = tf.while_loop(searching, step, [next_marker(2), data.size, 0])
    return frame, found


def _walk(contents: Any, upright: bool) -> Any:
    """Describes any file that starts as a JPEG does. It never raises."""
    data = binary.Bytes(contents)
    escapes = data.offsets_of(0xFF)
    codes = data.number(escapes + 1, 1)
    # All that have a length, leaving out stuffed zeros, fill bytes, restarts and the start and end markers.
    frame, block = _find_segments(data, flow.keep(escapes, (codes >= 0xC0) & (codes < 0xFF) & ((codes < 0xD0) | (codes > 0xD9))))
    height, width, components = data.number(frame + 5, 2), data.number(frame + 7, 2), data.number(frame + 9, 1)
    # An end marker before the frame belongs to a thumbnail. One after it may be followed by a trailer.
    whole = tf.reduce_any(tf.equal(codes, _END[1]) & (escapes > frame))
    faults = [(~whole, _CUT), (data.number(frame + 4, 1) > 8, _DEEP), (tf.equal(height * width, 0), _DAMAGED)]
    sampling = data.number(frame + binary.int64([11, 14, 17]), 1)
    is_440 = tf.equal(components, 3) & tf.reduce_all(tf.equal(sampling, binary.int64(_SAMPLING_440)))
    turn = exif.orientation(data, block) if upright else 1
    fields = (height, width, components, flow.choose(faults, _FINE), is_440, turn)
    return tf.stack([tf.cast(field, tf.int32) for field in fields])


def _may_be_440(contents: Any) -> Any:
    return backports.length(backports.remove(contents, _TABLE_440, every=False)) < backports.length(contents)


def _describe(contents: Any, options: Options, unsmooth: bool) -> Any:
    """The walk is slow beside a small decode, so a file that looks ordinary is asked for its shape alone."""
    walk = functools.partial(_walk, contents, options.upright)
    if options.upright:
        return walk()
    ordinary = binary.ends_with(contents, _END)
    if unsmooth:
        ordinary &= ~_may_be_440(contents)
    return flow.when(ordinary, lambda: tf.concat([tf.image.extract_jpeg_shape(contents), [_FINE, 0, 1]], 0), walk)


def decode_like_tf1(contents: Any, **options: Any) -> Any:
    """``tf.image.decode_jpeg`` with 1.x's pixels: 2.x smooths the chroma of 4:4:0 files, and 1.x did not."""
    contents = tf.convert_to_tensor(contents, tf.string)

    def decode(**changes: Any) -> Callable[[], Any]:
        return lambda: tf.image.decode_jpeg(contents, **{**options, **changes})

    if not has("smooth_440"):
        return decode()()
    is_440 = flow.when(
        binary.starts_with(contents, MAGIC) & _may_be_440(contents),
        lambda: _walk(contents, False)[_IS_440] > 0,
        lambda: tf.constant(False),
    )
    return flow.when(is_440, decode(fancy_upscaling=False), decode())


def _luma(pixels: Any) -> Any:
    """ITU-R 601 luma in fixed point, rounded to nearest."""
    weighted = tf.reduce_sum(tf.cast(pixels, tf.int32) * [19595, 38470, 7471], -1)
    return tf.cast(tf.expand_dims((weighted + 32768) // 65536, -1), tf.uint8)


def _at_best_scale(contents: Any, fields: Any, options: Options, **settings: Any) -> Any:
    def decode(ratio: int) -> Callable[[], Any]:
        return lambda: tf.image.decode_jpeg(contents, ratio=ratio, dct_method=_DCT[options.dct], **settings)

    if options.at_least is None:
        return decode(1)()
    stored, wanted = tf.stack([fields[_HEIGHT], fields[_WIDTH]]), options.at_least.tensor()
    if options.upright:
        stored = backports.select(exif.is_sideways(fields[_ORIENTATION]), stored[::-1], stored)

    def fits(ratio: int) -> Callable[[], Any]:
        return lambda: tf.reduce_all((stored + (ratio - 1)) // ratio >= wanted)  # the decoder rounds up

    return flow.first_of([(fits(ratio), decode(ratio)) for ratio in (8, 4, 2)], decode(1))


def decode(contents: Any, options: Options) -> Decoded:
    """uint8 pixels."""
    unsmooth = has("smooth_440") and options.dct == "fast"  # "accurate" follows Pillow, which smooths
    fields = tf.unstack(_describe(contents, options, unsmooth), 6)
    channels = min(options.channels, 3)
    too_large = options.too_large(fields[_HEIGHT], fields[_WIDTH])

    def refuse() -> Decoded:
        size = flow.text(*options.size_complaint(fields[_HEIGHT], fields[_WIDTH]))
        return refused(flow.choose([(too_large, size)], tf.gather(_COMPLAINTS, fields[_FAULT])), options.channels)

    def read(convert: Callable[[Any], Any] = lambda pixels: pixels, **changes: Any) -> Callable[[], Decoded]:
        def run() -> Decoded:
            settings: Dict[str, Any] = {"channels": channels, **changes}
            pixels = convert(_at_best_scale(contents, fields, options, **settings))
            if options.channels == 4:
                pixels = tf.concat([pixels, tf.fill(tf.shape(pixels[..., :1]), tf.constant(255, tf.uint8))], -1)
            return fine(pixels)

        return run

    rare = [(lambda: too_large | (fields[_FAULT] > _FINE), refuse)]
    if unsmooth and channels == 3:
        rare.append((lambda: fields[_IS_440] > 0, read(fancy_upscaling=False)))
    if channels == 1:  # the kernel cannot make gray of CMYK
        rare.append((lambda: fields[_COMPONENTS] > 3, read(_luma, channels=3)))
    problem, pixels = flow.first_of(rare, read())
    return problem, exif.upright(pixels, fields[_ORIENTATION]) if options.upright else pixels
