"""The functions of tf.image that adjust colours, and that later releases rewrote."""

from typing import Callable, Optional

from compat_io._tf import internals, tf, v1
from compat_io._types import Tensor, TensorLike
from compat_io.v1._mends.images import convert_image_dtype


def adjust_jpeg_quality(
    image: TensorLike, jpeg_quality: TensorLike, name: Optional[str] = None, *, dct_method: str = ""
) -> Tensor:
    """Floats beyond [0, 1] wrap round, a quality beyond 0 to 100 is clipped, and the rank need not be known."""
    if internals.is_tensor(jpeg_quality):
        return _recompress(image, tf.clip_by_value(jpeg_quality, 0, 100), name, dct_method)
    return _recompress(image, min(max(jpeg_quality, 0), 100), name, dct_method)


def _recompress(image: TensorLike, quality: TensorLike, name: Optional[str] = None, dct_method: str = "") -> Tensor:
    with v1.name_scope(name, "adjust_jpeg_quality"):
        image = tf.convert_to_tensor(image)
        levels = convert_image_dtype(image, tf.uint8)
        contents = tf.raw_ops.EncodeJpegVariableQuality(images=levels, quality=quality)
        return convert_image_dtype(v1.image.decode_jpeg(contents, dct_method=dct_method), image.dtype)


def random_jpeg_quality(
    image: TensorLike, min_jpeg_quality: int, max_jpeg_quality: int, seed: Optional[int] = None
) -> Tensor:
    if not 0 <= min_jpeg_quality < max_jpeg_quality <= 100:
        raise ValueError(
            f"random_jpeg_quality: needs 0 <= min < max <= 100, got {min_jpeg_quality} and {max_jpeg_quality}"
        )
    return _recompress(image, v1.random_uniform([], min_jpeg_quality, max_jpeg_quality, tf.int32, seed))


def _in_float32(adjust: Callable[..., Tensor], image: TensorLike, *args: object) -> Tensor:
    """Runs ``adjust`` in float32 for a float16 image. Later releases lack the float16 CPU kernels that 1.15 had."""
    image = tf.convert_to_tensor(image)
    if image.dtype != tf.float16:
        return adjust(image, *args)
    return tf.cast(adjust(tf.cast(image, tf.float32), *args), tf.float16)


def adjust_contrast(images: TensorLike, contrast_factor: TensorLike) -> Tensor:
    return _in_float32(v1.image.adjust_contrast, images, contrast_factor)


def adjust_saturation(image: TensorLike, saturation_factor: TensorLike, name: Optional[str] = None) -> Tensor:
    return _in_float32(v1.image.adjust_saturation, image, saturation_factor, name)


def adjust_hue(image: TensorLike, delta: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.image.adjust_hue`` for any ``delta``. In eager mode, later releases refuse one outside [-1, 1]."""
    if not internals.executing_eagerly() or -1 <= delta <= 1:
        return _in_float32(v1.image.adjust_hue, image, delta, name)
    image = tf.convert_to_tensor(image)
    turned = tf.raw_ops.AdjustHue(images=convert_image_dtype(image, tf.float32), delta=delta)
    return convert_image_dtype(turned, image.dtype)


def random_contrast(image: TensorLike, lower: float, upper: float, seed: Optional[int] = None) -> Tensor:
    return _in_float32(v1.image.random_contrast, image, lower, upper, seed)


def random_saturation(image: TensorLike, lower: float, upper: float, seed: Optional[int] = None) -> Tensor:
    return _in_float32(v1.image.random_saturation, image, lower, upper, seed)


def random_hue(image: TensorLike, max_delta: float, seed: Optional[int] = None) -> Tensor:
    return _in_float32(v1.image.random_hue, image, max_delta, seed)
