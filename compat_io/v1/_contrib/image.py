"""tf.contrib.image's projective transforms.

A transform is eight numbers, the first of a 3x3 matrix that takes an output pixel's (x, y, 1) to the input's.
"""

from typing import Optional

from compat_io._tf import has, tf, v1
from compat_io._types import Tensor, TensorLike
from compat_io.v1._private import dropin


def _batch(value: TensorLike, rank: int, what: str) -> Tensor:
    """One item of ``rank``, or a batch of them, as a float32 batch."""
    value = tf.convert_to_tensor(value, tf.float32)
    if value.shape.ndims not in (rank, rank + 1):
        raise TypeError(f"{what} must have rank {rank} or {rank + 1}, got shape {value.shape}")
    return value[None] if value.shape.ndims == rank else value


def _as_images(images: Tensor) -> Tensor:
    if images.shape.ndims not in (2, 3, 4):
        raise TypeError(f"images must have a known rank of 2, 3 or 4, got shape {images.shape}")
    return images[None, :, :, None] if images.shape.ndims == 2 else images[None] if images.shape.ndims == 3 else images


def angles_to_projective_transforms(
    angles: TensorLike, image_height: TensorLike, image_width: TensorLike, name: Optional[str] = None
) -> Tensor:
    """Turns anticlockwise about the centre, by angles in radians."""
    with v1.name_scope(name, "angles_to_projective_transforms"):
        angles = _batch(angles, 0, "angles")
        cos, sin, zero = tf.cos(angles), tf.sin(angles), tf.zeros_like(angles)
        right, bottom = image_width - 1, image_height - 1
        x = (right - (cos * right - sin * bottom)) / 2.0
        y = (bottom - (sin * right + cos * bottom)) / 2.0
        return tf.stack([cos, -sin, x, sin, cos, y, zero, zero], axis=1)


def translations_to_projective_transforms(translations: TensorLike, name: Optional[str] = None) -> Tensor:
    with v1.name_scope(name, "translations_to_projective_transforms"):
        x, y = tf.unstack(-_batch(translations, 1, "translations"), 2, axis=1)
        zero, one = tf.zeros_like(x), tf.ones_like(x)
        return tf.stack([one, zero, x, zero, one, y, zero, zero], axis=1)


def flat_transforms_to_matrices(transforms: TensorLike) -> Tensor:
    flat = tf.reshape(transforms, [-1, 8])
    return tf.reshape(tf.concat([flat, tf.ones_like(flat[:, :1])], axis=1), [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: TensorLike) -> Tensor:
    flat = tf.reshape(transform_matrices, [-1, 9])
    return flat[:, :8] / flat[:, 8:]


def compose_transforms(first: TensorLike, *others: TensorLike) -> Tensor:
    product = flat_transforms_to_matrices(first)
    for other in others:
        product = tf.matmul(product, flat_transforms_to_matrices(other))
    return matrices_to_flat_transforms(product)


def rotate(
    images: TensorLike, angles: TensorLike, interpolation: str = "NEAREST", name: Optional[str] = None
) -> Tensor:
    with v1.name_scope(name, "rotate"):
        images = tf.convert_to_tensor(images)
        size = tf.cast(tf.shape(_as_images(images)), tf.float32)
        return transform(images, angles_to_projective_transforms(angles, size[1], size[2]), interpolation)


def translate(
    images: TensorLike, translations: TensorLike, interpolation: str = "NEAREST", name: Optional[str] = None
) -> Tensor:
    with v1.name_scope(name, "translate"):
        apply = transform if has("tf2") else dropin.installed("contrib.image.transform")
        return apply(images, translations_to_projective_transforms(translations), interpolation)


def transform(
    images: TensorLike,
    transforms: TensorLike,
    interpolation: str = "NEAREST",
    output_shape: Optional[TensorLike] = None,
    name: Optional[str] = None,
) -> Tensor:
    """Samples ``images`` where ``transforms`` point; outside them lies 0."""
    interpolation = interpolation.upper()
    if interpolation not in ("NEAREST", "BILINEAR"):
        raise ValueError(f"interpolation must be 'NEAREST' or 'BILINEAR', got {interpolation!r}")
    with v1.name_scope(name, "transform"):
        images = tf.convert_to_tensor(images)
        batch = _as_images(images)
        size = tf.shape(batch)[1:3] if output_shape is None else tf.convert_to_tensor(output_shape, tf.int32)
        result = (dropin.projective_kernel() or _sample)(
            images=batch, transforms=_batch(transforms, 1, "transforms"), output_shape=size, interpolation=interpolation
        )
        known = batch.shape[1:3] if output_shape is None else tf.get_static_value(size)
        result.set_shape(
            batch.shape[:1].concatenate([None, None] if known is None else known).concatenate(batch.shape[3:])
        )
        return result[0, :, :, 0] if images.shape.ndims == 2 else result[0] if images.shape.ndims == 3 else result


def _sample(images: Tensor, transforms: Tensor, output_shape: Tensor, interpolation: str) -> Tensor:
    """The kernel's arithmetic in plain ops, for releases that have no kernel."""
    count, height, width, _ = tf.unstack(tf.shape(images), 4)
    a, b, c, d, e, f, g, h = tf.unstack(tf.broadcast_to(transforms, [count, 8])[:, :, None, None], 8, axis=1)
    across = tf.cast(tf.range(output_shape[1]), tf.float32)[None, None, :]
    down = tf.cast(tf.range(output_shape[0]), tf.float32)[None, :, None]
    depth = _sum(g * across, h * down, 1.0)
    # A point at infinity is outside the image.
    x, y = (
        tf.where(tf.equal(depth, 0.0), -2.0, part / depth)
        for part in (_sum(a * across, b * down, c), _sum(d * across, e * down, f))
    )
    framed = tf.pad(images, [[0, 0], [1, 1], [1, 1], [0, 0]])

    def read(row: Tensor, column: Tensor) -> Tensor:
        places = [
            tf.cast(tf.clip_by_value(place, -1.0, tf.cast(side, tf.float32)), tf.int32) + 1
            for place, side in ((row, height), (column, width))
        ]
        return tf.gather_nd(framed, tf.stack(places, axis=-1), batch_dims=1)

    if interpolation == "NEAREST":
        return read(_round_away_from_zero(y), _round_away_from_zero(x))
    left, top = tf.floor(x), tf.floor(y)

    def along(row: Tensor) -> Tensor:
        near, far = (tf.cast(read(row, column), tf.float32) for column in (left, left + 1.0))
        return _sum(left, 1.0, -x)[..., None] * near + (x - left)[..., None] * far

    return tf.cast(_sum(top, 1.0, -y)[..., None] * along(top) + (y - top)[..., None] * along(top + 1.0), images.dtype)


def _sum(total: Tensor, *terms: TensorLike) -> Tensor:
    """A float32 sum from left to right. The casts stop the graph optimiser from regrouping it."""
    for term in terms:
        total = tf.cast(tf.cast(total, tf.float64) + tf.cast(term, tf.float64), tf.float32)
    return total


def _round_away_from_zero(value: Tensor) -> Tensor:
    exact = tf.cast(value, tf.float64)
    return tf.cast(tf.sign(exact) * tf.floor(tf.abs(exact) + 0.5), tf.float32)
