"""Read, decode and resize in one step, with errors that name the file."""

from typing import Any, Hashable, List, Optional, Union

import numpy as np

from compat_io._tf import backports, devices, internals, tf
from compat_io._types import DType, PathLike, Tensor, TensorLike
from compat_io.images import catching, decode, fitting, resize
from compat_io.images.options import MAX_PIXELS, Decoded, Options, Stored
from compat_io.ops import arguments, filenames, flow

#: A picture is small up to this many times the pixels of its target.
_SMALL = 5


class Resizer:
    """Brings pictures to ``size`` with a kernel and a fit. Without a size it leaves them as they are."""

    def __init__(self, call: str, size: TensorLike, fit: str, kernel: fitting.Kernel) -> None:
        self._kernel, self._fit = kernel, arguments.one_of(call, "fit", fit, fitting.FITS)
        if fit != "stretch" and size is None:
            raise ValueError(f"{call}: fit={fit!r} needs a size to fit the picture to")
        self.size = None if size is None else resize.Size(call, size)
        #: The height and the width, each None where it is not known before the graph runs.
        self.shape: List[Any] = list(self.size.static) if self.size else [None, None]

    def key(self, *options: Hashable) -> Hashable:
        """Returns a key that is equal for loaders that can share their ops in a graph; None if the size is a tensor."""
        return None if self.size and None in self.shape else (*self.shape, self._fit, *options)

    def __call__(self, pixels: Tensor, picture_size: Optional[Tensor] = None) -> Tensor:
        """Resizes ``pixels``. For a mask, pass its picture's size, so that both are cropped or padded alike."""
        if self.size is None:
            return pixels
        return resize.apply(pixels, self.size, fitting.fitted(self._kernel, self._fit, picture_size))


class Loader:
    """Checks ``load_image``'s options once, and then reads, decodes and resizes pictures with them."""

    def __init__(
        self,
        call: str,
        size: TensorLike,
        *,
        method: Union[str, int] = "bilinear",
        like: str = "tf1",
        align_corners: bool = False,
        antialias: bool = False,
        fast_decode: bool = False,
        fit: str = "stretch",
        **decoding: Any,
    ) -> None:
        self._resized = Resizer(call, size, fit, resize.kernel_for(call, method, like, align_corners, antialias))
        self._bilinear = method == "bilinear" and not antialias
        if fast_decode and size is None:
            raise ValueError(f"{call}: fast_decode needs a size to decode down to")
        self.options = Options(at_least=self._resized.size if fast_decode else None, **decoding).checked(call)
        self.shape = [*self._resized.shape, self.options.channels]
        switches = bool(align_corners), bool(antialias), bool(fast_decode)
        self.key = self._resized.key(method, like, switches, self.options._replace(at_least=None))

    def _finish(self, stored: Tensor) -> Tensor:
        """Resizes, then converts the dtype. Casting a large photo costs more than resizing it, so the kernel casts.

        The bilinear kernel reads floats twice as fast as bytes, to the same bits, so a small picture is cast first.
        """
        worth_casting = self._bilinear and None not in self.shape and stored.dtype == tf.uint8
        small = worth_casting and tf.size(stored, out_type=tf.int64) <= _SMALL * int(np.prod(self.shape))
        resized = flow.when(small, lambda: self._resized(tf.cast(stored, tf.float32)), lambda: self._resized(stored))
        return decode.to_dtype(resized, stored.dtype, self.options.dtype)

    def read(self, path: Tensor) -> Stored:
        return decode.read_image(contents_of(path, self.options), self.options)

    def pixels(self, stored: Stored) -> Tensor:
        """Turns what ``read`` gave into an image of ``self.shape``, even if it is only a bad file's stand-in."""
        pixels = decode.finished(stored, self.options, self._finish)
        pixels.set_shape(self.shape)
        return pixels


def contents_of(path: Tensor, options: Options) -> Tensor:
    """The bytes of a file. ``image_dataset`` names bad files itself, so the plain read is enough for it."""
    return filenames.read(path) if options.foresee else backports.read_file(path)


@internals.no_autograph
def load_image(
    path: Union[PathLike, Tensor],
    size: Optional[TensorLike] = None,
    *,
    channels: int = 3,
    dtype: DType = tf.uint8,
    method: Union[str, int] = "bilinear",
    like: str = "tf1",
    align_corners: bool = False,
    antialias: bool = False,
    dct: str = "fast",
    upright: bool = False,
    native_only: bool = False,
    max_pixels: int = MAX_PIXELS,
    fast_decode: bool = False,
    fit: str = "stretch",
) -> Tensor:
    """Reads the image in a file as ``dtype``, and resizes it to ``size``, (height, width), if that is given.

    The options are those of ``decode_image`` and ``resize``. Integers are rounded after the resize; float32 is the
    resized integers times 1/255, or 1/65535. ``fast_decode`` lets JPEG decode at a half, a quarter or an eighth of its
    size where that still covers ``size``, which changes the pixels.

    >>> cio.evaluate(cio.load_image("cat.jpg", (24, 32))).shape
    (24, 32, 3)
    """
    loader = Loader(
        "load_image",
        size,
        method=method,
        like=like,
        align_corners=align_corners,
        antialias=antialias,
        fast_decode=fast_decode,
        fit=fit,
        channels=channels,
        dtype=dtype,
        dct=dct,
        upright=upright,
        native_only=native_only,
        max_pixels=max_pixels,
        catch=catching.is_worthwhile(native_only),
    )
    name = arguments.scalar_string("load_image", "path", path)

    def attempt(path: Tensor) -> Decoded:
        with devices.cpu():  # here, because in a graph this may become a function
            stored = loader.read(path)
            return stored.problem, loader.pixels(stored)

    return decode.insist(loader.key, attempt, name, ["load_image: cannot load ", name], loader.shape)
