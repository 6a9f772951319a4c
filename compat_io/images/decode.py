"""Bytes to pixels: picks the decoder by the first bytes, and says what is wrong with what none can read."""

from typing import Callable, Hashable, Sequence

from compat_io._tf import backports, internals, tf
from compat_io._types import DType, Shape, Tensor, TensorLike
from compat_io.images import binary, catching, dtypes, exif, jpeg, pillow, png
from compat_io.images.options import MAX_PIXELS, Decoded, Options, Stored, lossy, refused
from compat_io.ops import arguments, flow
from compat_io.runtime import graph, values

#: Takes uint8 or uint16 pixels to the dtype that was asked for, perhaps by way of a resize.
Finish = Callable[[Tensor], Tensor]

_DAMAGED = "it is damaged, or of a kind that the decoder refuses"
_PILLOW_TAGS = (b"BM", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
_OTHER_TAGS = (
    (4, b"ftyp", "it is a HEIC/HEIF, AVIF or video file; convert it to JPEG or PNG"),
    (0, b"<", "it is an HTML or XML page, not an image"),
    (0, b"version https://git-lfs", "it is a Git LFS pointer, not an image; run git lfs pull"),
    (0, b"", "it is not an image in a known format (JPEG, PNG, BMP, GIF, TIFF, WebP)"),
)


def _what_else(contents: Tensor, limit: str) -> Tensor:
    """Says why no decoder takes the file, judging by its first bytes. ``limit`` is what keeps Pillow out, if any."""
    known = "its header is damaged or cut short, or Pillow cannot read this kind of BMP, GIF, TIFF or WebP"
    if limit:
        known = f"it is a BMP, GIF, TIFF or WebP, and {limit} reads only JPEG and PNG"
    offsets, tags, reasons = zip(*[(0, tag, known) for tag in _PILLOW_TAGS], *_OTHER_TAGS)
    head = flow.text(backports.remove(backports.substring(contents, 0, 256), "^(\ufeff)?[ \t\r\n]*"), " " * 8)
    found = tf.equal(
        backports.substr(tf.fill([len(tags)], head), offsets, [len(tag) for tag in tags]), values.as_tensor(tags)
    )
    reason = tf.gather(reasons, tf.reduce_min(backports.true_positions(found)))
    return flow.choose([(tf.equal(contents, ""), "it is empty (0 bytes)")], reason)


def _by_format(
    contents: Tensor,
    options: Options,
    as_png: Callable[[Tensor], Stored],
    with_pillow: Callable[[Tensor, Options, Tensor], Stored],
) -> Stored:
    def native(decoder: Callable[[Tensor], Stored]) -> flow.Branch:
        if not options.catch:
            return lambda: decoder(contents)
        return lambda: catching.attempt(decoder, contents, refused(_DAMAGED, options.channels))

    def as_jpeg() -> Stored:
        if options.lossless:
            return refused(lossy("a JPEG"), options.channels)
        return native(lambda data: jpeg.decode(data, options))()

    def other() -> Stored:
        limit = "native_only=True" if options.native_only else "a SavedModel" if internals.saving() else ""
        unknown = _what_else(contents, limit)
        return refused(unknown, options.channels) if limit else with_pillow(contents, options, unknown)

    cases = [
        (lambda: binary.starts_with(contents, jpeg.MAGIC), as_jpeg),
        (lambda: binary.starts_with(contents, png.MAGIC), native(as_png)),
    ]
    return Stored(*flow.first_of(cases, other))


def read_image(contents: Tensor, options: Options) -> Stored:
    """Decodes an image with the decoder for its format. Damaged data may raise, unless ``options.catch`` is set."""
    return _by_format(contents, options, lambda data: png.Png(data, options).image(), pillow.decode)


def read_mask(contents: Tensor, options: Options) -> Stored:
    """Decodes a mask to its stored values: palette indices or gray values in one channel, or else RGB or RGBA."""
    return _by_format(contents, options, lambda data: png.Png(data, options).mask(), pillow.stored_values)


def to_dtype(pixels: Tensor, source: DType, dtype: DType) -> Tensor:
    """Converts ``pixels`` to ``dtype``. They span the range of the integer dtype ``source``, even as floats."""
    if dtype == tf.float32:
        return tf.cast(pixels, dtype) * (1.0 / source.max)
    if source != dtype:  # 8 bits to 16, with white staying white
        pixels = tf.cast(pixels, tf.float32) * 257.0
    return dtypes.round_to(pixels, dtype) if pixels.dtype != dtype else pixels


def finished(stored: Stored, options: Options, finish: Finish) -> Tensor:
    """Returns ``finish`` of the decoded pixels, after applying the EXIF orientation if ``options.upright`` is set."""

    def ready(pixels: Tensor) -> Tensor:
        pixels = exif.upright(pixels, stored.turn) if options.upright else pixels
        pixels.set_shape([None, None, options.channels])
        return finish(pixels)

    is_wide = options.deep and stored.is_wide()
    return flow.when(is_wide, lambda: ready(tf.cast(stored.wide, tf.uint16)), lambda: ready(stored.narrow))


def insist(
    key: Hashable, attempt: Callable[[Tensor], Decoded], source: Tensor, subject: Sequence[TensorLike], shape: Shape
) -> Tensor:
    """Returns the pixels of ``attempt(source)``, or raises an InvalidArgumentError that starts with ``subject``.

    Calls with the same ``key`` share one copy of the decoder in a graph.
    """
    try:
        problem, pixels = graph.shared(key, attempt, source)
    except (tf.errors.InvalidArgumentError, tf.errors.DataLossError) as error:  # a kernel's own, in eager mode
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
    """Decodes the bytes of an image, or of an animation's first frame, to a tensor of shape (H, W, ``channels``).

    ``dtype`` is uint8, uint16, or float32 in [0, 1]. ``dct="fast"`` is TensorFlow's JPEG default and
    ``"accurate"`` is Pillow's. ``upright`` applies the EXIF or XMP orientation. ``native_only`` builds no
    Python op, and so reads only JPEG and PNG, as a SavedModel does. A header that claims over ``max_pixels`` is
    refused.

    >>> cio.evaluate(cio.decode_image(cio.read_file("cat.jpg"))).shape
    (48, 64, 3)
    """
    options = Options(channels, dtype, dct, upright, native_only, max_pixels).checked("decode_image")
    data = arguments.scalar_string("decode_image", "contents", contents)

    def attempt(data: Tensor) -> Decoded:
        stored = read_image(data, options)
        return stored.problem, finished(stored, options, lambda pixels: to_dtype(pixels, pixels.dtype, options.dtype))

    return insist(("image", options), attempt, data, ["decode_image: cannot decode the bytes"], [None, None, channels])
