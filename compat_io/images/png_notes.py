"""Where a PNG keeps its orientation: in EXIF, in ImageMagick's text of EXIF, or in XMP, before or after the pixels."""

from compat_io._tf import backports, tf
from compat_io._types import Tensor
from compat_io.images import binary, exif
from compat_io.ops import flow

#: The tag and the checksum of the last chunk.
END = b"IEND\xaeB`\x82"
_EXIF_HEADS = (b"II*\0", b"MM\0*", b"Exif")
_PROFILE, _XMP = b"Raw profile type exif\0", b"XML:com.adobe.xmp\0"
# A text chunk's tag and keyword, and then the flags, language and translated keyword that its kind has.
_BEFORE_TEXT = r"^(tEXt[^\x00]*\x00|zTXt[^\x00]*\x00\x00|iTXt[^\x00]*\x00..[^\x00]*\x00[^\x00]*\x00)"
# Compressed text is read up to these many bytes, before and after it is inflated, since it can grow a thousandfold.
_MAX_PACKED, _MAX_INFLATED = 2**18, 2**20
_HEX = [int(letter, 16) if letter in "0123456789abcdefABCDEF" else -1 for letter in map(chr, range(256))]


def _text(contents: Tensor, data: binary.Bytes, at: Tensor, keyword: bytes) -> Tensor:
    """The text of the chunk whose ``keyword`` is at ``at``."""
    length, kind, flag = data.fields(at - 8, [(0, 4), (4, 1), (8 + len(keyword), 1)])
    text = backports.remove(binary.part(contents, at - 4, length + 4), _BEFORE_TEXT, every=False)

    def inflated() -> Tensor:
        return backports.substring(backports.inflate(backports.substring(text, 0, _MAX_PACKED)), 0, _MAX_INFLATED)

    return flow.when(tf.equal(kind, ord("z")) | (tf.equal(kind, ord("i")) & (flag > 0)), inflated, lambda: text)


def _in_profile(text: Tensor) -> Tensor:
    """Reads ImageMagick's form of EXIF: three lines of heading, and then hexadecimal digits."""
    letters = backports.decode_raw(backports.remove(text, r"^(.*\n){3}", every=False), tf.uint8)
    digits = tf.gather(_HEX, tf.cast(letters, tf.int32))
    digits = tf.concat([flow.keep(digits, digits >= 0), [0]], 0)
    values = digits[:-1:2] * 16 + digits[1::2]
    return exif.in_exif(binary.Bytes(tf.cast(values, tf.uint8)), binary.int64(0))


def orientation(contents: Tensor) -> Tensor:
    """Returns the orientation, 1 to 8. Of two chunks of a kind the last counts, as in Pillow."""
    # The pixels may be thousands of chunks. So this does not walk, but looks for a tag and what follows it at once.
    data = binary.Bytes(contents)
    marks = data.offsets_of(ord("X"))
    marks = flow.keep(marks, marks < tf.reduce_min(data.find(END)))
    texts = data.find(b"tEXt", b"zTXt", b"iTXt", among=marks - 2) + 4
    blocks = tf.concat([data.find(b"eXIf", among=marks - 1) + 4, data.find(b"exif\0", among=texts) + 5], 0)
    block = tf.reduce_max(data.find(*_EXIF_HEADS, among=blocks))
    profile, xmp = (tf.reduce_max(data.find(keyword, among=texts)) for keyword in (_PROFILE, _XMP))
    cases = [
        (lambda: block > 0, lambda: exif.in_exif(data, block)),
        (lambda: profile > 0, lambda: _in_profile(_text(contents, data, profile, _PROFILE))),
    ]
    stored = flow.first_of(cases, lambda: binary.int64(-1))
    return exif.orientation(stored, xmp > 0, lambda: _text(contents, data, xmp, _XMP))
