"""Small image files for the tests, and what Pillow sees in them."""

import io
import struct
import zlib

import numpy as np
import PIL
from PIL import Image

from tests.golden.inputs import picture

PILLOW = int(PIL.__version__.split(".")[0])
RGB = picture("uint8", (6, 10, 3))
PHOTO = Image.fromarray(RGB).resize((40, 24), 3)


def saved(image, kind, **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def as_pillow_sees(contents, channels=3):
    image = Image.open(io.BytesIO(contents))
    if image.mode in ("I", "I;16", "I;16B"):  # Pillow would clip these
        image = Image.fromarray((np.asarray(image) >> 8).astype("uint8"))
    pixels = np.asarray(image.convert("RGBA").convert({1: "L", 3: "RGB", 4: "RGBA"}[channels]))
    return pixels.reshape(image.height, image.width, channels)


def chunk(tag, body):
    return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))


def _scanlines(samples, depth):
    def packed(row):
        if depth == 16:
            return row.astype(">u2").tobytes()
        return np.packbits(np.unpackbits(row.astype("uint8").reshape(-1, 1), axis=1)[:, 8 - depth :]).tobytes()

    return b"".join(b"\0" + packed(row) for row in samples if row.size)


def png(samples, depth, colour_type, *extra, interlaced=False, claims=None):
    """Pillow writes neither interlaced nor 16-bit colour nor 2-bit gray files, so these are put together here."""
    passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
    parts = [samples[top::down, left::across] for top, left, down, across in passes] if interlaced else [samples]
    height, width = claims or samples.shape[:2]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(_scanlines(part, depth) for part in parts)))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(extra) + pixels + chunk(b"IEND", b"")


def palette(count):
    return picture("uint8", (count, 3))


def palette_bmp(indices, depth):
    rows = [_scanlines(row[None], depth)[1:] for row in indices[::-1]]
    pixels = b"".join(row + b"\0" * (-len(row) % 4) for row in rows)
    colours = np.pad(palette(2**depth)[:, ::-1], [(0, 0), (0, 1)], "constant").tobytes()
    info = struct.pack("<IiiHHIIiiII", 40, indices.shape[1], len(indices), 1, depth, 0, len(pixels), 0, 0, 0, 0)
    start = 54 + len(colours)
    return b"BM" + struct.pack("<IHHI", start + len(pixels), 0, 0, start) + info + colours + pixels


def exif_block(orientation, order="<", kind=3):
    value = struct.pack(order + "HH", orientation, 0) if kind == 3 else struct.pack(order + "I", orientation)
    entries = struct.pack(order + "HHII", 0x0100, 4, 1, 7) + struct.pack(order + "HHI", 0x0112, kind, 1) + value
    return (b"II" if order == "<" else b"MM") + struct.pack(order + "HIH", 42, 8, 2) + entries + b"\0" * 4


def with_segment(jpeg, marker, body):
    return jpeg[:2] + marker + struct.pack(">H", len(body) + 2) + body + jpeg[2:]


def claiming(jpeg, height, width):
    at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:at] + struct.pack(">HH", height, width) + jpeg[at + 4 :]


# Chroma at full size, because the libjpeg in Pillow 8 enlarges it another way.
JPEG, PNG = saved(PHOTO, "JPEG", quality=90, subsampling=0), saved(PHOTO, "PNG")
THUMBNAILED = with_segment(JPEG, b"\xff\xe1", b"Exif\0\0" + exif_block(1) + saved(RGB, "JPEG"))


def _with_bad_pixels(contents):
    at = contents.index(b"IDAT") + 20
    return contents[:at] + b"\xff" * 16 + contents[at + 16 :]


#: Files that are found out before a kernel runs, and words that the error must hold.
BAD = {
    "empty.jpg": (b"", "empty"),
    "page.jpg": (b"\xef\xbb\xbf\n<!DOCTYPE html><html>404</html>", "HTML"),
    "cut.jpg": (JPEG[:-200], "JPEG is cut short"),
    "cut_after_thumbnail.jpg": (THUMBNAILED[:-200], "JPEG is cut short"),
    "cut_in_header.jpg": (JPEG[:30], "JPEG is cut short"),
    "cut.png": (PNG[:-200], "PNG is cut short"),
    "cut_in_header.png": (PNG[:12], "PNG is cut short"),
    "cut.bmp": (saved(PHOTO, "BMP")[:-200], "cut short"),
    "cut.gif": (saved(PHOTO, "GIF")[:-200], "cut short"),
    "phone.jpg": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(40), "HEIC"),
    "pointer.jpg": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "notes.jpg": (b"x", "not an image"),
    "huge.jpg": (claiming(JPEG, 60000, 50000), "claims 50000x60000 pixels, over the limit of 250000000"),
    "huge.png": (png(RGB, 8, 2, claims=(2**31 - 1, 70000)), "claims 70000x2147483647 pixels"),
    "huge.gif": (b"GIF89a\xff\xff\xff\xff" + saved(PHOTO, "GIF")[10:], "claims"),
}
#: Files that only the kernel finds out.
DAMAGED = {"pixels.png": _with_bad_pixels(PNG), "header.jpg": JPEG[:4] + bytes(300) + JPEG[-2:]}


def write(folder, name, contents):
    (folder / name).write_bytes(contents)
    return folder / name
