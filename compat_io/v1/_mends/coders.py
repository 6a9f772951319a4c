"""The decoders and encoders of tf.image that later releases rewrote.

Their kernels still decode everything, and no Python runs, so a graph can be exported. Where a kernel reads a file
otherwise than 1.15's did, it is given other bytes.
"""

from typing import Any, Optional

from compat_io._tf import backports, internals, op_count, tf, v1
from compat_io._types import DType, Tensor, TensorLike
from compat_io.ops import flow
from compat_io.v1._mends.counts import as_one_op
from compat_io.v1._mends.geometry import with_rank

# 1.15 gave a transparent pixel of a GIF its palette colour. So do later kernels, without the block that makes it
# transparent. That block follows the header and its palette, or the zero that ends another block. Compressed pixels
# look like one by chance once in 2^43 bytes. In these patterns \C is any byte.
_ODD = "".join(rf"\x{flags:02x}" for flags in range(1, 32, 2))
_TRANSPARENCY = rf"!\C\x04[{_ODD}]\C{{3}}\x00([,!])"
_PALETTE = r"\C{9}(?:\C{6}){0,128}?"


def _first_frame_opaque(contents: TensorLike) -> Tensor:
    """It is one op, and gives up at the first byte of any other format."""
    return tf.strings.regex_replace(contents, rf"^(GIF8(?:{_PALETTE}|\C*?\x00)){_TRANSPARENCY}", r"\1\2", False)


def _every_frame_opaque(contents: TensorLike) -> Tensor:
    return tf.strings.regex_replace(contents, rf"(^GIF8{_PALETTE}|\x00){_TRANSPARENCY}", r"\1\2")


def _without_trailer(bmp: TensorLike) -> Tensor:
    """Later kernels refuse a BMP with bytes after its pixels, such as Photoshop's padding or a colour profile."""
    with v1.name_scope("without_trailer"):
        start, _, width, height, kind = tf.unstack(backports.decode_raw(backports.substr(bmp, 10, 20), tf.int32), 5)
        row = (width * (kind // 65536) + 31) // 32 * 4  # The upper half of `kind` is the bits of a pixel.
        return backports.substr(bmp, 0, start + row * tf.abs(height))


def _starts(contents: TensorLike, pattern: str) -> Tensor:
    return backports.matches(contents, rf"(?:{pattern})\C*")


def decode_jpeg(contents: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    with as_one_op(contents):
        return v1.image.decode_jpeg(_first_frame_opaque(contents), *args, **kwargs)


def decode_png(contents: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    with as_one_op(contents):
        return v1.image.decode_png(_first_frame_opaque(contents), *args, **kwargs)


def decode_gif(contents: TensorLike, name: Optional[str] = None) -> Tensor:
    with as_one_op(contents):
        return v1.image.decode_gif(_every_frame_opaque(contents), name)


def decode_bmp(contents: TensorLike, channels: int = 0, name: Optional[str] = None) -> Tensor:
    """``tf.image.decode_bmp``. Later kernels refuse ``channels=1``, even for a gray file."""
    with as_one_op(contents):
        if channels != 1:
            return v1.image.decode_bmp(_without_trailer(contents), channels, name)
        return tf.ensure_shape(decode_bmp(contents), [None, None, 1], name)


def decode_image(
    contents: TensorLike,
    channels: Optional[int] = None,
    dtype: DType = tf.uint8,
    name: Optional[str] = None,
    expand_animations: bool = True,
) -> Tensor:
    """``tf.image.decode_image``. A BMP has its own channels, whatever is asked for."""
    if channels not in (None, 0, 1, 3, 4):
        raise ValueError(f"decode_image: channels must be None, 0, 1, 3 or 4, got {channels!r}")

    def decoded(data: Tensor, depth: DType, channels: Optional[int] = channels) -> Tensor:
        levels = v1.image.decode_image(data, channels, depth, expand_animations=expand_animations)
        return levels if depth == dtype else v1.image.convert_image_dtype(levels, dtype)

    def bmp_or_gif() -> Tensor:
        return flow.when(
            _starts(contents, "BM"),
            lambda: decoded(_without_trailer(contents), tf.uint8, 1 if channels == 1 else 0),  # 1 was an error
            lambda: decoded(_every_frame_opaque(contents), tf.uint8),
        )

    def jpeg_or_png() -> Tensor:
        if dtype in (tf.uint8, tf.uint16, tf.float32):
            return decoded(contents, dtype)
        # For the rarer dtypes later releases go through 16 bits, as 1.15 did for PNG alone.
        is_png = _starts(contents, r"\CPNG")
        return flow.when(is_png, lambda: decoded(contents, tf.uint16), lambda: decoded(contents, tf.uint8))

    dtype = tf.as_dtype(dtype)
    # 1.15 chose the format with 76 ops. Converting the dtype, taking a frame and bytes as constants made more.
    count = 76 + {tf.uint8: 0, tf.uint16: 6}.get(dtype, 8) + (0 if expand_animations else 3)
    count += 0 if internals.is_tensor(contents) else 2
    count = 10 if internals.building_function() else count  # There each branch had a graph of its own.
    with op_count.counted_as(count), v1.name_scope(name, "decode_image"):
        contents = tf.convert_to_tensor(contents, tf.string)
        return flow.when(_starts(contents, "BM|GIF8"), bmp_or_gif, jpeg_or_png)


def decode_and_crop_jpeg(contents: TensorLike, crop_window: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """``tf.image.decode_and_crop_jpeg``. 1.15 gave the whole of a PNG or a GIF, which later kernels refuse."""
    shapes = []

    def cropped() -> Tensor:
        pixels = v1.image.decode_and_crop_jpeg(contents, crop_window, *args, **kwargs)
        shapes.append(pixels.shape)
        return pixels

    with as_one_op(contents, crop_window):
        pixels = flow.when(_starts(contents, r"\CPNG|GIF8"), lambda: decode_jpeg(contents, *args, **kwargs), cropped)
    for shape in shapes:
        pixels.set_shape(shape)
    return pixels


def encode_png(image: TensorLike, compression: int = -1, name: Optional[str] = None) -> Tensor:
    with as_one_op(image):
        return v1.image.encode_png(with_rank(image), compression, name)
