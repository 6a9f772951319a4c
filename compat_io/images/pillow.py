"""The formats that TensorFlow cannot read, or reads differently by release, through Pillow."""

import io
import re
import sys
import traceback
from typing import Any, Callable, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import backports, internals, tf
from compat_io._types import Array, Tensor
from compat_io.images.exif import ORIENTATION_TAG, XMP_LABELS
from compat_io.images.options import LUMA, Options, Stored, lossy
from compat_io.ops import python_op

# Named, so that no file reaches a plugin that runs another program, as EPS does. The last two need
# a recent Pillow and the pillow-heif plugin.
_FORMATS = ("BMP", "GIF", "TIFF", "WEBP", "PPM", "JPEG2000", "AVIF", "HEIF")
_BITS_TAG, _PHOTOMETRIC_TAG, _PLANES_TAG, _XMP_TAG = 258, 262, 284, 700
_IN_XMP = re.compile(b"(?:%s)([0-9])" % b"|".join(XMP_LABELS))
# Pillow's names for 16-bit colour samples, each with the name that gives their low bytes in place of the high ones.
_LOW_BYTES = {
    f"{bands};16{order}": f"{bands};16{other}"
    for bands in ("RGB", "RGBA", "RGBX")
    for order, other in ("LB", "BL", "NB" if sys.byteorder == "little" else "NL")
}
# Where a BMP's second header starts, with its own length. The palette follows it.
_BMP_INFO = 14
# The number of the compression in a BMP with runs of 4-bit pixels.
_RLE4 = 2
# Pillow's numbers for the flips and rotations that take an upright picture back to each stored orientation.
_UNDO = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}
# How a file in one of those formats starts. Anything else is known to be no image without asking Pillow.
_SIGNATURE = re.compile(rb"BM|GIF8|II|MM|RIFF|P[0-7Ffy]|\xff\x4f\xff\x51|....(jP  |ftyp)", re.DOTALL)

_OLDEST = (8, 3, 2)
# Starts each problem that is not the file's fault. It is returned as text, since a batch drops any file that raises.
_NO_FAULT = "the file was not examined: "
_UNSAVEABLE = (
    "It decodes pictures with a Python op, which cannot run in a SavedModel. Pass native_only=True to compat_io's "
    "decoder. From TensorFlow 2.4 on, you can instead save the tf.function itself, with an input_signature, in place "
    "of the result of get_concrete_function()."
)


class _RefusedError(Exception):
    pass


def _numbers(version: object) -> Tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", str(version))[:3]))


def _lack() -> Optional[str]:
    """Why Pillow cannot be used, if it cannot."""
    try:
        import PIL.Image
    except ImportError as error:
        found = "none" if error.name == "PIL" else f"one that cannot be imported ({error})"
    else:
        found = getattr(PIL, "__version__", None) or getattr(PIL, "PILLOW_VERSION", "an unknown version")
        if _numbers(found) >= _OLDEST:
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
    #: The low bytes of a 16-bit colour TIFF, as a second image, if they were asked for.
    low: Any = None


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


def _has_lossy_chunk(webp: bytes) -> bool:
    at = 12
    while at < len(webp) and webp[at : at + 4] not in (b"VP8 ", b"VP8L"):
        size = int.from_bytes(webp[at + 4 : at + 8], "little")
        at += 24 if webp.startswith(b"ANMF", at) else 8 + size + size % 2  # An animation's frame has chunks inside.
    return webp.startswith(b"VP8 ", at)


def _refuse_lossy(image: Any, contents: bytes) -> None:
    if image.format == "WEBP" and _has_lossy_chunk(contents):
        raise _RefusedError(lossy("a lossy WebP"))
    if image.format == "TIFF" and image.info["compression"] in ("jpeg", "tiff_jpeg", "webp"):
        raise _RefusedError(lossy("a TIFF with JPEG or WebP compression"))
    if image.format in ("JPEG2000", "AVIF", "HEIF"):
        raise _RefusedError(lossy(f"{image.format}, which may be lossy"))


def _orientation(image: Any) -> int:
    """EXIF's, or else XMP's, which Pillow's older versions overlook."""
    xmp = image.tag_v2.get(_XMP_TAG) if image.format == "TIFF" else image.info.get("xmp")
    xmp = xmp[0] if isinstance(xmp, tuple) else xmp
    found = _IN_XMP.search(xmp) if isinstance(xmp, bytes) else None
    tag = image.getexif().get(ORIENTATION_TAG, found and int(found.group(1)))
    return int(tag) if tag in _UNDO else 1


def _as_stored(tiff: Any) -> Any:
    """Loads a TIFF. Pillow turns it upright as it does so, and no other format."""
    tag = tiff.getexif().get(ORIENTATION_TAG)
    tiff.load()
    return tiff.transpose(_UNDO[tag]) if tag in _UNDO else tiff


def _low_bytes(contents: bytes) -> Any:
    """Pillow keeps the high byte of a 16-bit colour. Told that the bytes are the other way round, it keeps the low."""
    tiff = _identify(contents, ["TIFF"])
    if tiff.tag_v2.get(_PLANES_TAG) == 2 or tiff.tile[0][3][0] not in _LOW_BYTES:
        raise _RefusedError("Pillow reads only 8 of the 16 bits of this kind of TIFF; save it as PNG, or ask for uint8")
    for at, tile in enumerate(tiff.tile):
        args = (_LOW_BYTES[tile[3][0]], *tile[3][1:])
        tiff.tile[at] = tile._replace(args=args) if hasattr(tile, "args") else (*tile[:3], args)
    return _as_stored(tiff)


def _open(contents: bytes, options: Options) -> _Frame:
    import PIL

    image = _identify(contents, _FORMATS)
    if image.width * image.height > options.max_pixels:
        raise _RefusedError("".join(map(str, options.size_complaint(image.height, image.width))))
    if options.lossless:
        _refuse_lossy(image, contents)
    if image.format == "BMP" and image.info["compression"] == _RLE4 and _numbers(PIL.__version__) < (13,):
        raise _RefusedError("Pillow before 13 misreads a 4-bit run-length BMP; upgrade Pillow, or save it as PNG")
    if image.format == "BMP" and image.mode in ("1", "L"):
        return _Frame(_palette_bmp(contents), 1, 8)
    turn = _orientation(image) if options.upright else 1
    if image.format != "TIFF":
        image.load()
        return _Frame(image, turn, 16 if image.format == "PPM" and image.mode == "I" else 8)
    bits = int(max(np.ravel(image.tag_v2.get(_BITS_TAG, 1))))
    white_is_zero = image.tag_v2.get(_PHOTOMETRIC_TAG, int(bits > 8)) == 0  # the default is what Pillow assumes
    deep_colour = bits > 8 and len(image.getbands()) > 1
    if deep_colour and image.tag_v2.get(_PLANES_TAG) == 2 and image.info["compression"] == "raw":
        raise _RefusedError("Pillow misreads an uncompressed 16-bit TIFF with a plane for each colour; save it as PNG")
    low = _low_bytes(contents) if deep_colour and options.deep else None
    return _Frame(_as_stored(image), turn, bits, white_is_zero, low)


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


def _deep_colour(frame: _Frame, options: Options) -> Array:
    high, low = (np.asarray(image.convert("RGBA"), np.int32) for image in (frame.image, frame.low))
    pixels = high * 256 + low
    if options.channels == 1:
        return ((pixels[..., :3].dot(np.array(LUMA, np.int64)[:, None]) + 32768) // 65536).astype(np.int32)
    return pixels[..., : options.channels]


def _pixels(frame: _Frame, options: Options) -> Array:
    """Returns the frame's pixels with the channels that were asked for: uint8, or int32 for 16-bit samples."""
    image = frame.image
    if image.mode.startswith("I;16") or (image.mode == "I" and frame.bits == 16):
        return _deep_gray(frame, options)
    if image.mode in ("I", "F"):
        raise _RefusedError("it holds 32-bit or floating-point samples, which have no standard range")
    if frame.low is not None:
        return _deep_colour(frame, options)
    if image.mode == "P":
        image = image.convert("RGBA")
    return np.atleast_3d(np.asarray(image.convert({1: "L", 3: "RGB", 4: "RGBA"}[options.channels])))


def _stored_values(frame: _Frame, _: Options) -> Array:
    image = frame.image
    # Pillow may rescale the samples of a PPM.
    if image.mode == "F" or image.format == "PPM" or (frame.bits > 8 and len(image.getbands()) > 1):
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
    if not internals.executing_eagerly():
        internals.refuse_saving(_UNSAVEABLE)
        # TF1's exporters save the op all the same. Where they are loaded, its number may be another decoder's.
        asked = options.channels, options.dtype.name, options.upright, options.lossless, read.__name__
        internals.add_remark(known.op, f"{asked} (Pillow runs only in the process that built this graph)")
    return Stored(tf.gather(tf.stack([unknown, problem]), tf.cast(known, tf.int32)), *rest)


def decode(contents: Tensor, options: Options, unknown: Tensor) -> Stored:
    """Decodes an image with Pillow. ``unknown`` is the problem to report for a format that Pillow does not know."""
    return _call(_pixels, contents, options, unknown)


def stored_values(contents: Tensor, options: Options, unknown: Tensor) -> Stored:
    """Decodes a mask with Pillow: palette indices or gray values in one channel, or else RGB or RGBA."""
    return _call(_stored_values, contents, options, unknown)
