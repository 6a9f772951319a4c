"""Converting pixels between dtypes."""

from typing import Hashable, Optional, Union

import numpy as np

from compat_io._tf import backports, internals, tf
from compat_io._types import Dataset, DType, Nest, Tensor, TensorLike
from compat_io.ops import arguments, elements

#: The dtypes that images may have on every release.
DTYPES = (tf.uint8, tf.uint16, tf.int8, tf.int16, tf.int32, tf.int64, tf.float16, tf.float32, tf.float64)


def require_pixels(call: str, images: Tensor) -> None:
    if images.dtype not in DTYPES:
        hint = "; decode_image turns bytes into pixels" if images.dtype == tf.string else ""
        raise TypeError(f"{call}: images cannot have dtype {images.dtype.name}{hint}")


def saturate(floats: Tensor, dtype: DType) -> Tensor:
    """Clips floats to an integer dtype's range, and truncates. A bare cast out of range differs from CPU to CPU."""
    if dtype.size > 2:
        floats = tf.cast(floats, tf.float64)
    top = float(dtype.max) if dtype.size < 8 else float(np.nextafter(2.0**63, 0))
    return tf.cast(tf.maximum(tf.minimum(floats, top), float(dtype.min)), dtype)


def round_to(floats: Tensor, dtype: DType) -> Tensor:
    """The nearest value of ``dtype``; halves go to the even one."""
    return tf.cast(floats, dtype) if dtype.is_floating else saturate(backports.rint(floats), dtype)


def convert(images: Tensor, dtype: DType) -> Tensor:
    source = images.dtype
    if source == dtype or (source.is_floating and dtype.is_floating):
        return tf.cast(images, dtype)
    if dtype.is_floating:
        # float16 cannot hold the top of a 16-bit range.
        work = tf.float32 if dtype == tf.float16 and source.size > 1 else dtype
        return tf.cast(tf.cast(images, work) * (1.0 / source.max), dtype)
    if source.is_floating:
        if source == tf.float16:
            images = tf.cast(images, tf.float32)
        numbers = backports.select(tf.equal(images, images), images, tf.zeros_like(images))  # NaN becomes 0
        return saturate(numbers * (dtype.max + 0.5), dtype)
    wide, old, new = tf.cast(images, tf.int64), int(source.max) + 1, int(dtype.max) + 1
    scaled = wide // (old // new) if old > new else wide * (new // old)
    return tf.cast(tf.maximum(scaled, int(dtype.min)), dtype)


@internals.no_autograph
def convert_dtype(
    images: Union[TensorLike, Dataset, Nest], dtype: DType, *, key: Optional[Hashable] = None
) -> Union[Tensor, Dataset, Nest]:
    """Converts pixels to ``dtype`` as ``tf.image.convert_image_dtype`` does, but clips values that are out of range.

    Floats span [0, 1], and integers 0 to their maximum. ``images`` may be a dataset: the element, a tuple's first item
    or a dict's entry ``key`` is converted.

    >>> cio.evaluate(cio.convert_dtype([0.0, 0.5, 2.0], tf.uint8)).tolist()
    [0, 127, 255]
    """
    target = arguments.dtype("convert_dtype", dtype, DTYPES)

    def apply(tensor: Tensor) -> Tensor:
        require_pixels("convert_dtype", tensor)
        return convert(tensor, target)

    return elements.on_images("convert_dtype", images, key, apply)
