"""The inputs of the goldens, made by arithmetic so that no release of NumPy or Pillow can change them."""

import pathlib

import numpy as np

HERE = pathlib.Path(__file__).resolve().parent

SIZES = [(5, 7), (11, 13), (23, 17), (1, 1)]
PIXEL_DTYPES = ["uint8", "uint16", "float32"]
TF1_METHODS = ["bilinear", "nearest", "bicubic", "area"]
TF2_METHODS = [*TF1_METHODS, "lanczos3", "lanczos5", "gaussian", "mitchellcubic"]

LINES = [b"a::b:c", b"", b"  two  spaces ", b"tab\tand space", b",x,,y,", "caf\u00e9, na\u00efve".encode(), b":::"]
TF1_SPLITS = [(" ", True), (",", False), ("::", True), (", ", False), ("", True)]
TF2_SPLITS = [(None, -1), (",", -1), ("::", -1), (",", 1), (None, 1), ("\u00e9", -1)]

CONVERSIONS = [
    ("uint8", "float32"),
    ("uint8", "uint16"),
    ("uint8", "int16"),
    ("uint16", "float64"),
    ("float32", "uint8"),
    ("float32", "uint16"),
    ("int32", "uint8"),
    ("float32", "float16"),
]

#: Pillow wrote these once.
FILES = ["420.jpg", "444.jpg", "gray.jpg", "rgb.png", "palette.png"]
#: A 4:2:2 file with its sides and its sampling swapped in the header.
FILE_440 = "440.jpg"

SHUFFLES = [(0, 10), (42, 100), (-7, 3)]
EPOCHS = 3


def picture(dtype, shape=(11, 13, 3)):
    """Rough enough that any shift of the sampling grid shows. Floats overshoot [0, 1] on both sides."""
    count = np.arange(int(np.prod(shape)), dtype=np.int64)
    noise = ((count * count * 7919 + count * 104729) % 65536).reshape(shape)
    if dtype == "float32":
        return (noise / 49152.0 - 0.125).astype(dtype)
    return {"uint8": noise // 256, "int32": noise * 40000 - 2**29}.get(dtype, noise).astype(dtype)


def key(*parts):
    return "|".join(map(ascii, parts))
