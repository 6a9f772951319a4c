"""The functions of tf.image whose result changed after 1.15."""

from typing import Optional

from compat_io._tf import internals, tf, v1
from compat_io._types import DType, Tensor, TensorLike
from compat_io.v1._mends import ops


def central_crop(image: TensorLike, central_fraction: TensorLike) -> Tensor:
    """``tf.image.central_crop``. Later releases round the fraction to float32 if the shape is dynamic."""
    if internals.is_tensor(central_fraction):  # which 1.15 did not take
        return v1.image.central_crop(image, central_fraction)
    if not 0 < central_fraction <= 1:
        raise ValueError("central_fraction must be within (0, 1]")
    with v1.name_scope("central_crop"):
        image = tf.convert_to_tensor(image)
        if central_fraction == 1:
            return image
        if image.shape.ndims not in (3, 4):
            raise ValueError(f"central_crop: the image must have rank 3 or 4, got shape {image.shape}")
        *batch, height, width, channels = image.shape.as_list()
        if height is None or width is None:
            size = tf.shape(image)[-3:-1]
            exact = tf.cast(size, tf.float64)
            margin = tf.cast((exact - exact * tf.constant(central_fraction, tf.float64)) / 2, tf.int32)
            (top, left), (rows, columns) = tf.unstack(margin, 2), tf.unstack(size - 2 * margin, 2)
        else:
            top, left = _margin(height, central_fraction), _margin(width, central_fraction)
            rows, columns = height - 2 * top, width - 2 * left
        cropped = tf.slice(image, [0] * len(batch) + [top, left, 0], [-1] * len(batch) + [rows, columns, -1])
        sides = [side and side - 2 * _margin(side, central_fraction) for side in (height, width)]
        cropped.set_shape([*batch, *sides, channels])
        return cropped


def _margin(side: int, fraction: float) -> int:
    return int((side - side * float(fraction)) / 2)


def per_image_standardization(image: TensorLike) -> Tensor:
    """``tf.image.per_image_standardization``. Integers give float32; floats keep their dtype, as on 1.15."""
    image = tf.convert_to_tensor(image)
    if not image.dtype.is_floating:
        image = tf.cast(image, tf.float32)
    return convert_image_dtype(v1.image.per_image_standardization(image), image.dtype)


def convert_image_dtype(image: TensorLike, dtype: DType, saturate: bool = False, name: Optional[str] = None) -> Tensor:
    """``tf.image.convert_image_dtype``, over 1.15's cast."""
    image, dtype = tf.convert_to_tensor(image), tf.as_dtype(dtype)
    if saturate or not (image.dtype.is_floating and dtype.is_integer):
        return v1.image.convert_image_dtype(image, dtype, saturate, name)
    with v1.name_scope(name, "convert_image") as scope:
        return ops.cast(image * (dtype.max + 0.5), dtype, name=scope)
