"""Bytes to pixels: picks the decoder by the first bytes, and says what is wrong with what none can read."""

from typing import Callable, Hashable, Sequence

from compat_io._tf import backports, internals, tf
from compat_io._types import DType, Shape, Tensor, TensorLike
from compat_io.images import binary, dtypes, jpeg, pillow, png
from compat_io.images.options import MAX_PIXELS, Decoded, Options, refused
from compat_io.runtime import arguments, flow, graph, values

#: Takes uint8 or uint16 pixels to the dtype that was asked for, perhaps by way of a resize.
Finish = Callable[[Tensor], Tensor]

_PILLOW_TAGS = (b"BM", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
_OTHER_TAGS = (
    (4, b"ftyp", "it is a HEIC/HEIF, AVIF or video file; convert it to JPEG or PNG"),
    (0, b"<", "it is an HTML or XML page, not an image"),
    (0, b"version https://git-lfs", "it is a Git LFS pointer, not an image; run git lfs pull"),
    (0, b"", "it is not an image in a known format (JPEG, PNG, BMP, GIF, TIFF, WebP)"),
)


def _what_else(contents: Tensor, native_only: bool) -> Tensor:
    """Why a file that no decoder takes is not an image."""
    known = "its header is damaged or cut short, or Pillow cannot read this kind of BMP, GIF, TIFF or WebP"
    if native_only:
        known = "it is a BMP, GIF, TIFF or WebP, and native_only=True reads only JPEG and PNG"
    offsets, tags, reasons = zip(*[(0, tag, known) for tag in _PILLOW_TAGS], *_OTHER_TAGS)
    head = flow.text(backports.remove(backports.substring(contents, 0, 256), "^(\ufeff)?[ \t\r\n]*"), " " * 8)
    found = tf.equal(
        backports.substr(tf.fill([len(tags)], head), offsets, [len(tag) for tag in tags]), values.as_tensor(tags)
    )
    reason = tf.gather(reasons, tf.reduce_min(backports.true_positions(found)))
    return flow.choose([(tf.equal(contents, ""), "it is empty (0 bytes)")], reason)


def _by_format(contents: Tensor, as_jpeg: flow.Branch, as_png: flow.Branch, other: flow.Branch) -> Decoded:
    cases = [
        (lambda: binary.starts_with(contents, jpeg.MAGIC), as_jpeg),
        (lambda: binary.starts_with(contents, png.MAGIC), as_png),
    ]
    return tuple(flow.first_of(cases, other))


def to_dtype(pixels: Tensor, source: DType, dtype: DType) -> Tensor:
    """``pixels`` in the range of the integer dtype ``source``, though perhaps resized to floats, as ``dtype``."""
    if dtype == tf.float32:
        return tf.cast(pixels, dtype) * (1.0 / source.max)
    if source != dtype:  # 8 bits to 16, with white staying white
        pixels = tf.cast(pixels, tf.float32) * 257.0
    return dtypes.round_to(pixels, dtype) if pixels.dtype != dtype else pixels


def try_image(contents: Tensor, options: Options, finish: Finish, size: Sequence[int] = (1, 1)) -> Decoded:
    """What is wrong with the file and ``finish`` of its pixels. The kernels may still raise on damaged data.

    If ``finish`` resizes to ``size``, a refused file's stand-in has that size too, and so fits in a batch.
    """
    stand_in = (*size, options.channels)

    def finished(pixels: Tensor) -> Tensor:
        return finish(_with_channels(pixels, options.channels))

    def as_jpeg() -> Decoded:
        problem, pixels = jpeg.decode(contents, options)
        return problem, finished(pixels)

    def as_png() -> Decoded:
        file = png.Png(contents, options)

        def read() -> Tensor:
            deep = options.deep and file.depth > 8
            return flow.when(deep, lambda: finished(file.pixels(tf.uint16)), lambda: finished(file.pixels(tf.uint8)))

        return file.if_sound(read, stand_in, options.dtype)

    def other() -> Decoded:
        unknown = _what_else(contents, options.native_only)
        if options.native_only:
            return refused(unknown, stand_in, options.dtype)
        problem, samples = pillow.decode(contents, options, unknown)

        def wide() -> Tensor:
            high, low = tf.unstack(tf.cast(samples, tf.int32), 2, axis=3)
            return finished(tf.cast(high * 256 + low, tf.uint16))

        deep = options.deep and tf.shape(samples)[3] > 1
        return problem, flow.when(deep, wide, lambda: finished(tf.squeeze(samples, [3])))

    return _by_format(contents, as_jpeg, as_png, other)


def try_mask(contents: Tensor, options: Options) -> Decoded:
    def as_jpeg() -> Decoded:
        problem, pixels = jpeg.decode(contents, options._replace(dct="accurate"))
        return problem, tf.cast(pixels, tf.int32)

    def other() -> Decoded:
        unknown = _what_else(contents, options.native_only)
        if options.native_only:
            return refused(unknown, (1, 1, 1), tf.int32)
        return pillow.stored_values(contents, options, unknown)

    def as_png() -> Decoded:
        file = png.Png(contents, options)
        return file.if_sound(file.stored_values, (1, 1, 1), tf.int32)

    problem, stored = _by_format(contents, as_jpeg, as_png, other)
    ids = stored[..., :1]
    colour = "it is a colour (RGB) image, not a mask of class ids; save the ids as a palette or gray PNG"
    problem = flow.choose([(tf.reduce_any(tf.not_equal(stored, ids)), colour)], problem)
    return problem, _with_channels(ids, 1)


def _with_channels(pixels: Tensor, channels: int) -> Tensor:
    pixels.set_shape([None, None, channels])
    return pixels


def insist(
    key: Hashable, attempt: Callable[[Tensor], Decoded], source: Tensor, subject: Sequence[TensorLike], shape: Shape
) -> Tensor:
    """The pixels of ``attempt(source)``, or an InvalidArgumentError that starts with ``subject``.

    Calls with the same ``key`` share one copy of the decoder in a graph.
    """
    try:
        problem, pixels = graph.shared(key, attempt, source)
    except tf.errors.InvalidArgumentError as error:  # only eager mode can catch the kernel's own error
        problem, pixels = tf.constant(f"it is damaged: {error.message}"), None
    pixels = flow.checked(tf.equal(problem, ""), lambda: flow.text(*subject, ": ", problem), pixels)
    pixels.set_shape(shape)
    return pixels


@internals.no_autograph
def decode_image(
    contents: TensorLike,
    channels: int = 3,
    dtype: DType = tf.uint8,
    *,
    dct: str = "fast",
    upright: bool = False,
    native_only: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> Tensor:
    """The image in ``contents``, or an animation's first frame, with shape (H, W, ``channels``).

    ``dtype`` is uint8, uint16, or float32 in [0, 1]. ``dct="fast"`` is TensorFlow's JPEG default and
    ``"accurate"`` is Pillow's. ``upright`` applies the EXIF orientation. ``native_only`` builds no Python
    op, and so reads only JPEG and PNG. A header that claims over ``max_pixels`` is refused.
    """
    options = Options(channels, dtype, dct, upright, native_only, max_pixels).checked("decode_image")
    data = arguments.scalar_string("decode_image", "contents", contents)

    def attempt(data: Tensor) -> Decoded:
        return try_image(data, options, lambda pixels: to_dtype(pixels, pixels.dtype, options.dtype))

    return insist(("image", options), attempt, data, ["decode_image: cannot decode the bytes"], [None, None, channels])


@internals.no_autograph
def decode_mask(contents: TensorLike, *, native_only: bool = False, max_pixels: int = MAX_PIXELS) -> Tensor:
    """int32 class ids of shape (H, W, 1), as stored: palette indices, or gray values of any depth."""
    options = Options(native_only=native_only, max_pixels=max_pixels).checked("decode_mask")
    data = arguments.scalar_string("decode_mask", "contents", contents)
    subject = ["decode_mask: cannot decode the bytes"]
    return insist(("mask", options), lambda data: try_mask(data, options), data, subject, [None, None, 1])
