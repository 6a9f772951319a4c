"""The decoders and encoders of tf.image that later releases rewrote."""

from typing import Optional

from compat_io._tf import tf, v1
from compat_io._types import DType, Tensor, TensorLike
from compat_io.v1._mends.geometry import with_rank


def decode_image(
    contents: TensorLike,
    channels: Optional[int] = None,
    dtype: DType = tf.uint8,
    name: Optional[str] = None,
    expand_animations: bool = True,
) -> Tensor:
    """``tf.image.decode_image``. For the rarer dtypes later releases go through 16 bits, as 1.15 did for PNG alone."""
    if channels not in (None, 0, 1, 3, 4):
        raise ValueError(f"decode_image: channels must be None, 0, 1, 3 or 4, got {channels!r}")
    if tf.as_dtype(dtype) in (tf.uint8, tf.uint16, tf.float32):
        return v1.image.decode_image(contents, channels, dtype, name, expand_animations)

    def through(depth: DType) -> Tensor:
        levels = v1.image.decode_image(contents, channels, depth, expand_animations=expand_animations)
        return v1.image.convert_image_dtype(levels, dtype)

    with v1.name_scope(name, "decode_image"):
        is_png = tf.equal(tf.strings.substr(contents, 0, 3), b"\x89PN")
        return tf.cond(is_png, lambda: through(tf.uint16), lambda: through(tf.uint8))


def decode_bmp(contents: TensorLike, channels: int = 0, name: Optional[str] = None) -> Tensor:
    """``tf.image.decode_bmp``. Later kernels refuse ``channels=1``, even for a gray file."""
    if channels != 1:
        return v1.image.decode_bmp(contents, channels, name)
    return tf.ensure_shape(v1.image.decode_bmp(contents), [None, None, 1], name)


def encode_png(image: TensorLike, compression: int = -1, name: Optional[str] = None) -> Tensor:
    return v1.image.encode_png(with_rank(image), compression, name)
