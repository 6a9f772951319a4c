"""What a caller asks of a decoder, and what it gets.

A decoder reports a bad file by returning a *problem*: a scalar string that says what is wrong, and is empty for a good
file. A bad file's pixels are a *stand-in*, one black pixel, so that the ops after the decoder can still run.
"""

from typing import Any, NamedTuple, Optional, Tuple

from compat_io._tf import tf
from compat_io._types import DType, Tensor, TensorLike
from compat_io.ops import arguments, flow

#: Pixels that a header may claim before the file is refused.
MAX_PIXELS = 250_000_000

#: ITU-R 601's weights of red, green and blue in gray, as parts of 65536.
LUMA = [19595, 38470, 7471]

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
    #: Whether to check for a truncated JPEG or PNG before decoding. Needless if the caller catches the kernel's error.
    foresee: bool = True
    #: Whether, in a graph, to catch the error of a JPEG or PNG kernel and return it as the problem.
    catch: bool = False
    #: Whether to refuse a format that may have changed the pixels, as a mask must.
    lossless: bool = False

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
        """Returns the parts of the message for an image over ``max_pixels``, for ``flow.text`` or ``str`` to join."""
        limit = f" pixels, over the limit of {self.max_pixels} (max_pixels)"
        return "its header claims ", width, "x", height, limit


class Stored(NamedTuple):
    """A decoded file, before resizing. Every decoder gives these dtypes, so that the same ops can follow them all."""

    #: Empty if nothing is wrong with the file. Otherwise the pixels are a stand-in.
    problem: Tensor
    #: The pixels: ``narrow`` is uint8, and ``wide`` is int32 for samples of over 8 bits. The unused one is empty.
    narrow: Tensor
    wide: Tensor
    #: The EXIF orientation, which has not been applied; 1 unless ``upright`` was asked for.
    turn: Tensor

    def is_wide(self) -> Tensor:
        return tf.size(self.wide, out_type=tf.int64) > 0

    def height_and_width(self) -> Tensor:
        return tf.maximum(tf.shape(self.narrow), tf.shape(self.wide))[:2]


def lossy(kind: str) -> str:
    """The problem of a mask that was saved as ``kind``."""
    return (
        f"it is {kind}, and lossy compression gives a mask class ids that it never had; "
        "save the original as PNG, or read this file with load_image and decide which levels are which class"
    )


def found(pixels: Tensor, turn: TensorLike = 1, problem: TensorLike = "") -> Stored:
    narrow, wide = (tf.constant([], dtype, [0, 0, 0]) for dtype in (tf.uint8, tf.int32))
    both = (pixels, wide) if pixels.dtype == tf.uint8 else (narrow, tf.cast(pixels, tf.int32))
    return Stored(flow.text(problem), both[0], both[1], tf.convert_to_tensor(turn))


def refused(problem: TensorLike, channels: int) -> Stored:
    return found(tf.constant(0, tf.uint8, [1, 1, channels]), problem=problem)
