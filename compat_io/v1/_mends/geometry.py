"""The functions of tf.image that move pixels, and that later releases rewrote."""

from typing import Optional

from compat_io._tf import internals, op_count, tf, v1
from compat_io._types import Tensor, TensorLike


def with_rank(image: TensorLike) -> Tensor:
    """Gives rank 3 to a tensor of unknown rank, such as ``decode_image`` returns, as 1.15's image functions did.

    Later releases leave the rank unknown, and then ``resize_images`` refuses the result.
    """
    image = tf.convert_to_tensor(image)
    if image.shape.ndims is None:
        with op_count.counted_as(0):
            image = tf.identity(image)
        image.set_shape([None] * 3)
    return image


def flip_left_right(image: TensorLike) -> Tensor:
    return v1.image.flip_left_right(with_rank(image))


def flip_up_down(image: TensorLike) -> Tensor:
    return v1.image.flip_up_down(with_rank(image))


def random_flip_left_right(image: TensorLike, seed: Optional[int] = None) -> Tensor:
    return v1.image.random_flip_left_right(with_rank(image), seed)


def random_flip_up_down(image: TensorLike, seed: Optional[int] = None) -> Tensor:
    return v1.image.random_flip_up_down(with_rank(image), seed)


def rot90(image: TensorLike, k: TensorLike = 1, name: Optional[str] = None) -> Tensor:
    return v1.image.rot90(with_rank(image), k, name)


def transpose(image: TensorLike, name: Optional[str] = None) -> Tensor:
    return v1.image.transpose(with_rank(image), name)


def crop_to_bounding_box(
    image: TensorLike,
    offset_height: TensorLike,
    offset_width: TensorLike,
    target_height: TensorLike,
    target_width: TensorLike,
) -> Tensor:
    """``tf.image.crop_to_bounding_box``. Later releases refuse int64 tensors, which is what an Example holds."""
    box = (offset_height, offset_width, target_height, target_width)
    return v1.image.crop_to_bounding_box(image, *map(_as_int32, box))


def resize_with_crop_or_pad(image: TensorLike, target_height: TensorLike, target_width: TensorLike) -> Tensor:
    return v1.image.resize_with_crop_or_pad(image, _as_int32(target_height), _as_int32(target_width))


def _as_int32(number: TensorLike) -> TensorLike:
    if internals.is_tensor(number) and number.dtype.base_dtype == tf.int64:
        return tf.saturate_cast(number, tf.int32)  # so that a number far out of range does not wrap into it
    return number


def resize_image_with_pad(
    image: TensorLike, target_height: TensorLike, target_width: TensorLike, method: int = 0, align_corners: bool = False
) -> Tensor:
    """``tf.image.resize_image_with_pad``. Later releases fit the picture in float32, and often round to another size.

    The arithmetic is in tensors even where the sizes are known, because 1.15's size also depends on whether its graph
    optimiser made a multiplication of each division.
    """
    targets = (target_height, target_width)
    if any(not internals.is_tensor(target) and target <= 0 for target in targets):
        raise ValueError(f"resize_image_with_pad: the target size must be positive, got {targets}")
    with v1.name_scope("resize_image_with_pad"):
        image = with_rank(image)
        if image.shape.ndims not in (3, 4):
            raise ValueError(f"resize_image_with_pad: the image must have rank 3 or 4, got shape {image.shape}")
        known = zip((-3, -2), image.shape.as_list()[-3:-1])
        sides = [tf.cast(tf.shape(image)[axis] if side is None else side, tf.float64) for axis, side in known]
        room = [tf.cast(target, tf.float64) for target in targets]
        shrink = tf.maximum(sides[0] / room[0], sides[1] / room[1])
        fitted = [side / shrink for side in sides]
        # A cast rounds towards zero, which is also right for a margin that is a rounding error below it.
        top, left = (tf.cast((whole - part) / 2, tf.int32) for whole, part in zip(room, fitted))
        size = [tf.cast(tf.floor(side), tf.int32) for side in fitted]
        resized = v1.image.resize_images(image, size, method, align_corners)
        return v1.image.pad_to_bounding_box(resized, top, left, target_height, target_width)
