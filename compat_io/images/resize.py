"""Resizing, by TF1's convention or by TF2's."""

import functools
from typing import Hashable, List, Optional, Tuple, Union

from compat_io._tf import backports, internals, tf
from compat_io._types import Dataset, Nest, Tensor, TensorLike
from compat_io.images import dtypes, fitting
from compat_io.images.fitting import Kernel
from compat_io.ops import arguments, elements, flow
from compat_io.runtime import values

#: In the order of TF1's ``ResizeMethod`` numbers.
TF1_METHODS = ("bilinear", "nearest", "bicubic", "area")
TF2_METHODS = (*TF1_METHODS, "lanczos3", "lanczos5", "gaussian", "mitchellcubic")
_ANTIALIASED = {"bilinear": "triangle", "bicubic": "keyscubic"}


def kernel_for(call: str, method: Union[str, int], like: str, align_corners: bool, antialias: bool) -> Kernel:
    """Checks the options, and returns the function ``kernel(batch, size)`` that resizes with them."""
    arguments.one_of(call, "like", like, ("tf1", "tf2"))
    if not isinstance(method, (str, bool)) and method in range(len(TF1_METHODS)):
        method = TF1_METHODS[method]
    method = str(arguments.one_of(call, "method", method, TF2_METHODS))
    if like == "tf1" and (antialias or method not in TF1_METHODS):
        raise ValueError(f"{call}: TF1 has no {'antialias' if antialias else method}; pass like='tf2'")
    if like == "tf2" and align_corners:
        raise ValueError(f"{call}: TF2 has no align_corners; pass like='tf1'")
    if method not in TF1_METHODS or (antialias and method in _ANTIALIASED):
        return backports.filter_kernel(_ANTIALIASED.get(method, method), bool(antialias))
    return backports.resize_kernel(method, bool(align_corners), like == "tf2")


class Size:
    """A target height and width, each known now or only when the graph runs."""

    def __init__(self, call: str, size: TensorLike) -> None:
        self._tensor = None
        if isinstance(size, tf.TensorShape):
            size = size.as_list()
        if internals.is_tensor(size) or (isinstance(size, (tuple, list)) and any(map(internals.is_tensor, size))):
            self._tensor, size = self._from_tensors(call, size)
        if isinstance(size, (str, bytes)) or not hasattr(size, "__len__") or len(size) != 2:
            raise ValueError(f"{call}: size must be (height, width), got {size!r}")
        self.static: Tuple[Optional[int], ...] = tuple(
            # TF1's Dimension holds its number in `value`.
            None if n is None and self._tensor is not None else _side(call, getattr(n, "value", n))
            for n in size
        )

    @staticmethod
    def _from_tensors(call: str, size: TensorLike) -> Tuple[Tensor, List[Optional[int]]]:
        parts = [values.as_tensor(part) for part in (size if isinstance(size, (tuple, list)) else [size])]
        if not all(part.dtype.is_integer for part in parts):
            raise TypeError(f"{call}: size must be integers, got {[part.dtype.name for part in parts]}")
        parts = [tf.cast(part, tf.int32) for part in parts]
        tensor = tf.stack(parts) if isinstance(size, (tuple, list)) else parts[0]
        if not tensor.shape.is_compatible_with([2]):
            raise ValueError(f"{call}: size must be (height, width), got a tensor of shape {tensor.shape}")
        known = [internals.constant_value(part) for part in parts]
        if len(known) == 1:
            known = [None, None] if known[0] is None else list(known[0])
        return tensor, [None if n is None else int(n) for n in known]

    def tensor(self) -> Tensor:
        return self._tensor if None in self.static else values.constant(self.static, tf.int32)


def _side(call: str, length: object) -> int:
    return arguments.whole_number(call, "each side of size", length, 1)


def _of_unknown_rank(images: Tensor, size: Size, kernel: Kernel) -> Tensor:
    rank = tf.rank(images)
    explain = functools.partial(flow.text, "resize: images must have rank 3 or 4, got rank ", rank)
    shape = flow.checked((rank >= 3) & (rank <= 4), explain, tf.shape(images))
    resized = kernel(tf.reshape(images, tf.concat([[-1], shape[-3:]], 0)), size.tensor())
    return tf.reshape(resized, tf.concat([shape[:-3], tf.shape(resized)[1:]], 0))


def apply(images: Tensor, size: Size, kernel: Kernel) -> Tensor:
    """Resizes one image or a batch."""
    shape = values.static_shape(images)
    if shape is None:
        return _of_unknown_rank(images, size, kernel)
    if len(shape) not in (3, 4):
        hint = "; a gray image needs a channel axis: image[..., None]" if len(shape) == 2 else ""
        raise ValueError(f"resize: images must have rank 3 (H, W, C) or 4 (N, H, W, C), got shape {shape}{hint}")
    if 0 in shape[-3:]:
        raise ValueError(f"resize: cannot resize an empty image, of shape {shape}")
    if len(shape) == 4:
        resized = kernel(images, size.tensor())
    else:
        batch = backports.expand_dims(images, values.constant(0, tf.int32))
        resized = backports.squeeze(kernel(batch, size.tensor()), [0])
    if not internals.executing_eagerly():
        resized.set_shape([*shape[:-3], *size.static, shape[-1]])
    return resized


@internals.no_autograph
def resize(
    images: Union[TensorLike, Dataset, Nest],
    size: TensorLike,
    method: Union[str, int] = "bilinear",
    *,
    like: str = "tf1",
    align_corners: bool = False,
    antialias: bool = False,
    preserve_dtype: bool = False,
    key: Optional[Hashable] = None,
    fit: str = "stretch",
) -> Union[Tensor, Dataset, Nest]:
    """Resizes an image or a batch to ``size``, which is (height, width).

    ``like="tf1"`` equals 1.15's ``resize_images`` and ``"tf2"`` equals 2.x's ``tf.image.resize``. Nearest keeps
    the dtype and the rest give float32, unless ``preserve_dtype`` rounds and saturates back. ``fit="crop"`` keeps the
    proportions by cutting evenly from two sides, and ``"pad"`` by adding zeros to them.
    ``images`` may be a dataset: the element, a tuple's first item or a dict's entry ``key`` is resized.

    >>> row = np.float32([0, 10, 20, 30]).reshape(1, 4, 1)
    >>> cio.evaluate(cio.resize(row, (1, 2))).ravel().tolist()
    [0.0, 20.0]
    """
    kernel = kernel_for("resize", method, like, align_corners, antialias)
    kernel = fitting.fitted(kernel, arguments.one_of("resize", "fit", fit, fitting.FITS))
    target = Size("resize", size)

    def one(tensor: Tensor) -> Tensor:
        dtypes.require_pixels("resize", tensor)
        resized = apply(tensor, target, kernel)
        return dtypes.round_to(resized, tensor.dtype) if preserve_dtype and resized.dtype != tensor.dtype else resized

    return elements.on_images("resize", images, key, one)
