"""The image functions of SciPy 1.2's ``scipy.misc``, with its arguments and its numbers.

Pillow is imported by the first call, and no default of Pillow's is relied on: they have changed.
"""

from typing import IO, TYPE_CHECKING, Optional, Sequence, Union

import numpy as np

from compat_io._types import Array, ArrayLike
from compat_io.revived import rescaling

if TYPE_CHECKING:
    from PIL.Image import Image

File = Union[str, IO[bytes]]

#: Pillow's numbers for its filters. The names that it gives them differ by release.
_RESAMPLING = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}
_FILTERS = "blur contour detail edge_enhance edge_enhance_more emboss find_edges sharpen smooth smooth_more"
#: By the number of channels, the default first.
_COLOUR_MODES = {3: ("RGB", "YCbCr"), 4: ("RGBA", "CMYK")}


def bytescale(
    data: Array, cmin: Optional[float] = None, cmax: Optional[float] = None, high: float = 255, low: float = 0
) -> Array:
    """Stretches ``cmin..cmax``, by default the data's own range, to ``low..high`` as uint8. Leaves uint8 as it is."""
    return rescaling.to_bytes(data, cmin, cmax, high, low)


def _image(mode: str, pixels: Array) -> "Image":
    import PIL.Image

    return PIL.Image.frombytes(mode, (pixels.shape[1], pixels.shape[0]), pixels.tobytes())


def _channels_last(data: Array, axis: Optional[int]) -> Array:
    """Moves the channel ``axis`` to the end. By default it is the first axis of length 3, or else of length 4."""
    fitting = [each for count in _COLOUR_MODES for each, length in enumerate(data.shape) if length == count]
    if data.ndim != 3 or not fitting or (axis is not None and axis not in fitting):
        where = "" if axis is None else f" on axis {axis}"
        raise ValueError(f"expected a 2-D array, or a 3-D one with 3 or 4 channels{where}; got shape {data.shape}")
    return np.moveaxis(data, fitting[0] if axis is None else axis, -1)


def toimage(
    arr: ArrayLike,
    high: float = 255,
    low: float = 0,
    cmin: Optional[float] = None,
    cmax: Optional[float] = None,
    pal: Optional[ArrayLike] = None,
    mode: Optional[str] = None,
    channel_axis: Optional[int] = None,
) -> "Image":
    """An array as a Pillow image, stretched as by ``bytescale``. Only the mode "F" keeps the values."""
    data = np.asarray(arr)
    if data.dtype.kind == "c":
        raise ValueError("complex numbers cannot be made into an image")
    limits = (cmin, cmax, high, low)
    if data.ndim != 2:
        data = _channels_last(data, channel_axis)
        modes = _COLOUR_MODES[data.shape[2]]
        if mode is None or mode in modes:
            return _image(mode or modes[0], rescaling.to_bytes(data, *limits))
    elif mode == "F":
        return _image(mode, data.astype(np.float32))
    elif mode == "I":
        return _image(mode, rescaling.to_words(data, *limits))
    elif mode == "1":  # SciPy's mistake is kept: it gave a byte for each pixel, where Pillow reads a bit.
        return _image(mode, data > high)
    elif mode in (None, "L", "P"):
        image = _image("L", rescaling.to_bytes(data, *limits))
        if pal is not None or mode == "P":
            image.putpalette(np.asarray(np.arange(256).repeat(3) if pal is None else pal, np.uint8).tobytes())
        return image
    raise ValueError(f"an array of shape {np.shape(arr)} cannot be an image of mode {mode!r}")


def fromimage(im: "Image", flatten: bool = False, mode: Optional[str] = None) -> Array:
    """A Pillow image as an array: in ``mode`` if given, and then as float32 grey if ``flatten``."""
    import PIL.Image

    if not isinstance(im, PIL.Image.Image):
        raise TypeError(f"expected a Pillow image, got {type(im).__name__}")
    im.load()  # NumPy can swallow the error of a damaged file, and give an array that holds the image object.
    if (im.format, im.mode) == ("PNG", "I;16"):  # Pillow used to open these as 32-bit.
        im = im.convert("I")
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if (im.mode, mode) == ("P", "L"):  # Pillow 8 rounds a palette's greys down, and all others to the nearest.
        im = im.convert("RGB")
    if mode not in (None, im.mode):
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: File, flatten: bool = False, mode: Optional[str] = None) -> Array:
    """An image file as an array, as ``fromimage`` gives it."""
    import PIL.Image

    with PIL.Image.open(name) as image:
        return fromimage(image, flatten, mode)


def ndimage_imread(fname: File, flatten: bool = False, mode: Optional[str] = None) -> Array:
    return imread(fname, flatten, mode)


def imsave(name: File, arr: ArrayLike, format: Optional[str] = None) -> None:
    """Writes an array with its channels last, stretched as by ``bytescale``."""
    toimage(arr, channel_axis=2).save(name, format)


def _resized(image: "Image", width: int, height: int, resample: int) -> "Image":
    """Resizes the width first, as Pillow did before 13. Each step rounds and clips, so the order changes pixels."""
    if resample == _RESAMPLING["nearest"] or image.mode in ("1", "P") or image.size == (width, height):
        return image.resize((width, height), _RESAMPLING["nearest"])
    if image.mode == "RGBA":  # Colours are weighted by alpha once for both passes.
        return _resized(image.convert("RGBa"), width, height, resample).convert("RGBA")
    return image.resize((width, image.height), resample).resize((width, height), resample)


def imresize(
    arr: ArrayLike, size: Union[float, Sequence[int]], interp: str = "bilinear", mode: Optional[str] = None
) -> Array:
    """Stretches as ``toimage`` does, and resizes. ``size`` is a per cent (int), a factor (float) or (height, width)."""
    image = toimage(arr, mode=mode)
    if isinstance(size, (int, np.signedinteger)) and not isinstance(size, bool):
        size = int(size) / 100
    if isinstance(size, (float, np.floating)):
        size = [int(length * float(size)) for length in (image.height, image.width)]
    height, width = size[0], size[1]  # type: ignore[index]
    return fromimage(_resized(image, width, height, _RESAMPLING[interp]))


def imrotate(arr: ArrayLike, angle: float, interp: str = "bilinear") -> Array:
    """Stretches as ``toimage`` does, and turns anticlockwise by ``angle`` degrees within the same frame."""
    return fromimage(toimage(arr).rotate(angle, _RESAMPLING[interp]))  # type: ignore[arg-type]


def imfilter(arr: ArrayLike, ftype: str) -> Array:
    """Stretches as ``toimage`` does, and applies one of Pillow's fixed filters."""
    import PIL.ImageFilter

    if ftype not in _FILTERS.split():
        raise ValueError(f"there is no filter {ftype!r}; there are: {_FILTERS}")
    return fromimage(toimage(arr).filter(getattr(PIL.ImageFilter, ftype.upper())))
