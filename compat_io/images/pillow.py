"""The formats that TensorFlow cannot read, or reads differently by release, through Pillow."""

import io
import re
import traceback
from typing import Any, Callable, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import backports, tf
from compat_io._types import Array, Tensor
from compat_io.images.exif import ORIENTATION_TAG
from compat_io.images.options import Options, Stored
from compat_io.ops import python_op

# Named, so that no file reaches a plugin that runs another program, as EPS does. The last two need
# a recent Pillow and the pillow-heif plugin.
_FORMATS = ("BMP", "GIF", "TIFF", "WEBP", "PPM", "JPEG2000", "AVIF", "HEIF")
# Pillow may rescale their samples.
_NOT_FOR_MASKS = _FORMATS[4:]
_BITS_TAG, _PHOTOMETRIC_TAG = 258, 262
# Where a BMP's second header starts, with its own length. The palette follows it.
_BMP_INFO = 14
# Pillow's numbers for the flips and rotations that take an upright picture back to each stored orientation.
_UNDO = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}
# How a file in one of those formats starts. Anything else is known to be no image without asking Pillow.
_SIGNATURE = re.compile(rb"BM|GIF8|II|MM|RIFF|P[0-7Ffy]|\xff\x4f\xff\x51|....(jP  |ftyp)", re.DOTALL)

_OLDEST = (8, 3, 2)
# Starts each problem that is not the file's fault. It is returned as text, since a batch drops any file that raises.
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
    """Whether to blame the file for ``error``. Damage can raise nearly anything in Pillow, but only in Pillow.

    So an ImportError, or a programming error in our own code, is not the file's fault.
    """
    if isinstance(error, (TypeError, AttributeError, NameError)):
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
        return any(module.startswith("PIL.") for module in modules)
    return not isinstance(error, ImportError)


def is_no_fault_of_the_file(problems: Tensor) -> Tensor:
    """Which of a vector of problems say that Pillow is missing, is too old or could not be called."""
    padded = backports.join([problems, " "])  # 1.4 cannot take a part of an empty string
    return tf.equal(backports.substr(padded, 0, len(_NO_FAULT)), _NO_FAULT)


class _Frame(NamedTuple):
    """A file's first frame, with its EXIF orientation not applied, and the facts that Pillow's image leaves out."""

    image: Any
    turn: int
    bits: int
    white_is_zero: bool = False


def _identify(contents: bytes, formats: Sequence[str]) -> Any:
    from PIL import Image, UnidentifiedImageError  # late: `verify` runs in old environments that have no Pillow

    Image.init()
    try:
        return Image.open(io.BytesIO(contents), formats=[name for name in formats if name in Image.OPEN])
    except UnidentifiedImageError:
        raise _RefusedError("") from None
    except Image.DecompressionBombError as error:
        raise _RefusedError(
            f"its header claims too many pixels for the limit PIL.Image.MAX_IMAGE_PIXELS: {error}"
        ) from None


def _palette_bmp(contents: bytes) -> Any:
    """Opens a BMP with a gray or black-and-white palette. Pillow assumes 8 bits or 1 for it, whatever the file says.

    So it is shown a palette whose first colour is a little blue, and that colour is put right afterwards.
    """
    blue = _BMP_INFO + int.from_bytes(contents[_BMP_INFO : _BMP_INFO + 4], "little")
    image = _identify(contents[:blue] + b"\1" + contents[blue + 1 :], ["BMP"])
    image.putpalette([0, 0, 0, *image.getpalette()[3:]])
    return image


def _open(contents: bytes, options: Options) -> _Frame:
    image = _identify(contents, _FORMATS)
    if image.width * image.height > options.max_pixels:
        raise _RefusedError("".join(map(str, options.size_complaint(image.height, image.width))))
    if image.format == "BMP" and image.mode in ("1", "L"):
        return _Frame(_palette_bmp(contents), 1, 8)
    is_tiff = image.format == "TIFF"
    tag = image.getexif().get(ORIENTATION_TAG) if options.upright or is_tiff else 1
    turn = int(tag) if options.upright and tag in _UNDO else 1
    image.load()
    if not is_tiff:
        return _Frame(image, turn, 16 if image.format == "PPM" and image.mode == "I" else 8)
    bits = int(max(np.ravel(image.tag_v2.get(_BITS_TAG, 1))))
    white_is_zero = image.tag_v2.get(_PHOTOMETRIC_TAG, int(bits > 8)) == 0  # the default is what Pillow assumes
    # Pillow turns a TIFF upright as it loads it, and nothing else.
    return _Frame(image.transpose(_UNDO[tag]) if tag in _UNDO else image, turn, bits, white_is_zero)


def _deep_gray(frame: _Frame, options: Options) -> Array:
    """Returns 12 or 16-bit gray pixels. For these, Pillow neither stretches to 16 bits nor heeds white-is-zero."""
    gray = np.asarray(frame.image).astype(np.int32)
    if gray.min() < 0:
        raise _RefusedError("it holds negative samples, which have no standard range")
    if frame.bits == 12:
        gray = (gray * 65535 + 2047) // 4095
    if frame.white_is_zero:
        gray = 65535 - gray
    alpha = [np.full_like(gray, 65535)] if options.channels == 4 else []
    pixels = np.stack([gray] * min(options.channels, 3) + alpha, -1)
    return pixels if options.deep else (pixels >> 8).astype(np.uint8)


def _pixels(frame: _Frame, options: Options) -> Array:
    """Returns the frame's pixels with the channels that were asked for: uint8, or int32 for 16-bit samples."""
    image = frame.image
    if image.mode.startswith("I;16") or (image.mode == "I" and frame.bits == 16):
        return _deep_gray(frame, options)
    if image.mode in ("I", "F"):
        raise _RefusedError("it holds 32-bit or floating-point samples, which have no standard range")
    if frame.bits > 8 and options.dtype == tf.uint16:
        raise _RefusedError("Pillow reads only 8 of the 16 bits of a colour TIFF; save it as PNG, or ask for uint8")
    if image.mode == "P":
        image = image.convert("RGBA")
    return np.atleast_3d(np.asarray(image.convert({1: "L", 3: "RGB", 4: "RGBA"}[options.channels])))


def _stored_values(frame: _Frame, _: Options) -> Array:
    image = frame.image
    if image.mode == "F" or image.format in _NOT_FOR_MASKS or (frame.bits > 8 and len(image.getbands()) > 1):
        raise _RefusedError("its samples cannot be read as class ids; save it as a palette or gray PNG")
    if image.mode == "PA":
        image = image.getchannel(0)
    stored = np.asarray(image if len(image.getbands()) == 1 else image.convert("RGBA")).astype(np.int32)
    if image.mode == "L" and frame.bits < 8:  # Pillow stretches these over 0 to 255
        stored //= 255 // (2**frame.bits - 1)
    if frame.white_is_zero and frame.bits <= 8:  # and has inverted these
        stored = 2**frame.bits - 1 - stored
    return np.atleast_3d(stored)


def _call(read: Callable[[_Frame, Options], Array], contents: Tensor, options: Options, unknown: Tensor) -> Stored:
    def attempt(data: bytes) -> Tuple[bool, str, Array, int]:
        blank, lack = np.zeros((1, 1, options.channels), np.uint8), _lack()
        if lack:
            return bool(_SIGNATURE.match(data)), _NO_FAULT + lack, blank, 1
        try:
            frame = _open(data, options)
            return True, "", read(frame, options), frame.turn
        except _RefusedError as error:
            return bool(str(error)), str(error), blank, 1
        except Exception as error:
            what = f"{type(error).__name__}: {error}"
            if _is_damage(error):
                return True, f"it is damaged or cut short ({what})", blank, 1
            return True, f"{_NO_FAULT}compat_io failed to call Pillow ({what})", blank, 1

    def run(data: bytes) -> Tuple[bool, str, Array, Array, Array]:
        known, problem, pixels, turn = attempt(data)
        narrow, wide = (pixels if pixels.dtype == kind else np.zeros((0, 0, 0), kind) for kind in (np.uint8, np.int32))
        return known, problem, narrow, wide, np.int32(turn)

    dtypes = [tf.bool, tf.string, tf.uint8, tf.int32, tf.int32]
    known, problem, *rest = python_op.call(run, contents, dtypes, [[], [], [None] * 3, [None] * 3, []])
    return Stored(tf.gather(tf.stack([unknown, problem]), tf.cast(known, tf.int32)), *rest)


def decode(contents: Tensor, options: Options, unknown: Tensor) -> Stored:
    """Decodes an image with Pillow. ``unknown`` is the problem to report for a format that Pillow does not know."""
    return _call(_pixels, contents, options, unknown)


def stored_values(contents: Tensor, options: Options, unknown: Tensor) -> Stored:
    """Decodes a mask with Pillow: palette indices or gray values in one channel, or else RGB or RGBA."""
    return _call(_stored_values, contents, options, unknown)
