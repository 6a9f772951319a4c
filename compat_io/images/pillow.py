"""The formats that TensorFlow cannot read, or reads differently by release, through Pillow."""

import io
import re
import traceback
from typing import Any, Callable, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import backports, tf
from compat_io._types import Array, Tensor
from compat_io.images.exif import ORIENTATION_TAG
from compat_io.images.options import Decoded, Options
from compat_io.runtime import python_op

# Named, so that no file reaches a plugin that runs another program, as EPS does. The last two need
# a recent Pillow and the pillow-heif plugin.
_MASK_FORMATS = ("BMP", "GIF", "TIFF", "WEBP")
_FORMATS = (*_MASK_FORMATS, "PPM", "JPEG2000", "AVIF", "HEIF")
_BITS_TAG = 258
# How a file in one of those formats starts. Anything else is known to be no image without asking Pillow.
_SIGNATURE = re.compile(rb"BM|GIF8|II|MM|RIFF|P[0-7Ffy]|\xff\x4f\xff\x51|....(jP  |ftyp)", re.DOTALL)

_OLDEST = (8, 3, 2)
# Starts each problem that is not the file's. It travels as text, since a batch drops any file that raises.
_NO_FAULT = "the file was not examined: "


class _RefusedError(Exception):
    pass


def _lack() -> Optional[str]:
    """Why Pillow cannot be used, if it cannot."""
    try:
        import PIL.Image
    except ImportError as error:
        found = "none" if error.name == "PIL" else f"one that cannot be imported ({error})"
    else:
        found = getattr(PIL, "__version__", None) or getattr(PIL, "PILLOW_VERSION", "an unknown version")
        if tuple(map(int, re.findall(r"\d+", str(found))[:3])) >= _OLDEST:
            return None
    needed = ".".join(map(str, _OLDEST))
    return f"formats other than JPEG and PNG need Pillow {needed} or later; found {found}. Run pip install -U Pillow"


def _is_damage(error: Exception) -> bool:
    """A damaged file can raise nearly anything inside Pillow. It cannot break an import, or our own calls."""
    if isinstance(error, (TypeError, AttributeError, NameError)):
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        return any(module.startswith("PIL.") for module in modules)
    return not isinstance(error, ImportError)


def is_no_fault_of_the_file(problems: Tensor) -> Tensor:
    """Which of a vector of problems say that Pillow is missing, is too old or could not be called."""
    padded = backports.join([problems, " "])  # 1.4 cannot take a part of an empty string
    return tf.equal(backports.substr(padded, 0, len(_NO_FAULT)), _NO_FAULT)


def _open(contents: bytes, options: Options, formats: Sequence[str]) -> Tuple[Tensor, int]:
    """The first frame, turned as asked, and the bits a sample that a TIFF declares."""
    from PIL import Image, UnidentifiedImageError  # late: `verify` runs in old environments that have no Pillow

    Image.init()
    try:
        image: Any = Image.open(io.BytesIO(contents), formats=[name for name in formats if name in Image.OPEN])
    except UnidentifiedImageError:
        raise _RefusedError("") from None
    except Image.DecompressionBombError as error:
        raise _RefusedError(
            f"its header claims too many pixels for the limit PIL.Image.MAX_IMAGE_PIXELS: {error}"
        ) from None
    if image.width * image.height > options.max_pixels:
        raise _RefusedError("".join(map(str, options.size_complaint(image.height, image.width))))
    is_tiff = image.format == "TIFF"
    bits = max(np.ravel(image.tag_v2.get(_BITS_TAG, 1))) if is_tiff else 8
    # Pillow turns a TIFF upright as it loads it, and nothing else.
    turn = image.getexif().get(ORIENTATION_TAG) if options.upright != is_tiff else 1
    image.load()
    # Pillow's numbers for the flips and rotations that set each orientation upright, or that undo that.
    step = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2 if is_tiff else 4, 7: 6, 8: 4 if is_tiff else 2}.get(turn)
    if image.format == "PPM" and image.mode == "I":
        bits = 16
    return (image if step is None else image.transpose(step)), int(bits)


def _pixels(contents: bytes, options: Options) -> Array:
    """uint8 of shape (H, W, C, bytes a sample), the high byte first."""
    image, bits = _open(contents, options, _FORMATS)
    if image.mode.startswith("I;16") or (image.mode == "I" and bits == 16):
        gray = np.asarray(image)
        if gray.min() < 0:
            raise _RefusedError("it holds negative samples, which have no standard range")
        planes = [gray] * min(options.channels, 3) + [np.full_like(gray, 65535)] * (options.channels == 4)
        pairs = np.stack(planes, -1).astype(">u2")[..., None].view(np.uint8)
        return pairs if options.deep else pairs[..., :1]
    if image.mode in ("I", "F"):
        raise _RefusedError("it holds 32-bit or floating-point samples, which have no standard range")
    if bits > 8 and options.dtype == tf.uint16:
        raise _RefusedError("Pillow reads only 8 of the 16 bits of a colour TIFF; save it as PNG, or ask for uint8")
    if image.mode == "P":
        image = image.convert("RGBA")
    pixels = np.asarray(image.convert({1: "L", 3: "RGB", 4: "RGBA"}[options.channels]))
    return pixels.reshape(image.height, image.width, options.channels, 1)


def _stored_values(contents: bytes, options: Options) -> Array:
    image, bits = _open(contents, options, _MASK_FORMATS)
    if image.mode == "F" or (bits > 8 and len(image.getbands()) > 1):
        raise _RefusedError("its samples cannot be read as class ids; save it as a palette or gray PNG")
    if image.mode in ("LA", "PA"):
        image = image.getchannel(0)
    stored = np.asarray(image if len(image.getbands()) == 1 else image.convert("RGB")).astype(np.int32)
    if image.mode == "L" and bits < 8:  # Pillow stretches these over 0 to 255
        stored //= 255 // (2**bits - 1)
    return stored.reshape(image.height, image.width, -1)


def _call(
    read: Callable[[bytes, Options], Array], contents: Tensor, options: Options, blank: Array, unknown: Tensor
) -> Decoded:
    def run(data: bytes) -> Tuple[bool, str, Array]:
        lack = _lack()
        if lack:
            return bool(_SIGNATURE.match(data)), _NO_FAULT + lack, blank
        try:
            return True, "", read(data, options)
        except _RefusedError as error:
            return bool(str(error)), str(error), blank
        except Exception as error:
            what = f"{type(error).__name__}: {error}"
            if _is_damage(error):
                return True, f"it is damaged or cut short ({what})", blank
            return True, f"{_NO_FAULT}compat_io failed to call Pillow ({what})", blank

    dtypes = [tf.bool, tf.string, tf.as_dtype(blank.dtype)]
    known, problem, pixels = python_op.call(run, contents, dtypes, [[], [], [None] * blank.ndim])
    return tf.gather(tf.stack([unknown, problem]), tf.cast(known, tf.int32)), pixels


def decode(contents: Tensor, options: Options, unknown: Tensor) -> Decoded:
    """Pixels as ``_pixels`` gives them. ``unknown`` is the problem to give for a format that Pillow does not know."""
    return _call(_pixels, contents, options, np.zeros((1, 1, options.channels, 1), np.uint8), unknown)


def stored_values(contents: Tensor, options: Options, unknown: Tensor) -> Decoded:
    """int32 palette indices or gray values in one channel, or a colour file's three channels."""
    return _call(_stored_values, contents, options, np.zeros((1, 1, 1), np.int32), unknown)
