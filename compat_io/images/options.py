"""What a caller asks of a decoder."""

from typing import Any, NamedTuple, Optional, Sequence, Tuple

from compat_io._tf import tf
from compat_io._types import DType, Tensor, TensorLike
from compat_io.runtime import arguments, flow

#: Pixels that a header may claim before the file is refused.
MAX_PIXELS = 250_000_000

#: A scalar string that says what is wrong with a file, empty if nothing is, and the pixels or a stand-in.
Decoded = Tuple[Tensor, Tensor]


class Options(NamedTuple):
    channels: int = 3
    dtype: DType = tf.uint8
    dct: str = "fast"
    upright: bool = False
    native_only: bool = False
    max_pixels: int = MAX_PIXELS
    #: Lets JPEG decode at a smaller scale, down to this ``resize.Size``.
    at_least: Optional[Any] = None
    #: Whether to find a cut JPEG or PNG before its kernel does. A caller that catches the kernel's error need not.
    foresee: bool = True

    def checked(self, call: str) -> "Options":
        return self._replace(
            channels=arguments.one_of(
                call, "channels", arguments.whole_number(call, "channels", self.channels), (1, 3, 4)
            ),
            dtype=arguments.dtype(call, self.dtype, (tf.uint8, tf.uint16, tf.float32)),
            dct=arguments.one_of(call, "dct", self.dct, ("fast", "accurate")),
            upright=bool(self.upright),
            max_pixels=min(arguments.whole_number(call, "max_pixels", self.max_pixels, 1), 2**62),
        )

    @property
    def deep(self) -> bool:
        """Whether a 16-bit file keeps its 16 bits."""
        return bool(self.dtype != tf.uint8)

    def too_large(self, height: TensorLike, width: TensorLike) -> Tensor:
        return tf.cast(height, tf.float64) * tf.cast(width, tf.float64) > float(self.max_pixels)

    def size_complaint(self, height: TensorLike, width: TensorLike) -> Tuple[TensorLike, ...]:
        """The parts of the message, for ``flow.text`` or for ``str``."""
        limit = f" pixels, over the limit of {self.max_pixels} (max_pixels)"
        return "its header claims ", width, "x", height, limit


def fine(pixels: Tensor) -> Decoded:
    return tf.constant(""), pixels


def refused(problem: TensorLike, shape: Sequence[int], dtype: DType = tf.uint8) -> Decoded:
    return flow.text(problem), tf.fill(shape, tf.constant(0, dtype))
