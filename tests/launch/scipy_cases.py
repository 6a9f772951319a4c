"""Calls of SciPy 1.2's image functions, on seeded arrays and files.

With real SciPy 1.2, ``python -m tests.launch.scipy_cases`` writes the goldens again.
"""

import hashlib
import io
import itertools
import json
import pathlib
import warnings

import numpy as np
from PIL import Image

GOLDENS = pathlib.Path(__file__).with_name("scipy_goldens.json")
INTERPS = ("nearest", "lanczos", "bilinear", "bicubic", "cubic")
FILTERS = "blur contour detail edge_enhance edge_enhance_more emboss find_edges sharpen smooth smooth_more"
DTYPES = ("uint8", "int8", "uint16", "int16", "int32", "int64", "float16", "float32", "float64", "bool")
SHAPES = ((13, 17), (13, 17, 3), (9, 7, 4), (3, 8, 5), (6, 4, 5), (4, 6, 3), (5, 6, 1), (7,))
LIMITS = (
    {},
    {"cmin": 0, "cmax": 255},
    {"cmin": 0.0, "cmax": 1.0},
    {"cmin": -1, "cmax": 1},
    {"cmin": 3},
    {"cmax": 70000},
    {"cmin": np.float32(0.1), "cmax": 90.7},
    {"high": 200, "low": 100},
    {"high": 254.5, "low": 0.25},
    {"cmin": 5, "cmax": 5},
    {"cmin": 5, "cmax": 4},
    {"high": 256},
)


def array(dtype, shape, seed=0):
    values = np.random.RandomState(seed).random_sample(shape)
    if dtype == "bool":
        return values > 0.5
    return (values * 255 if dtype.startswith("u") else values * 110 - 10).astype(dtype)


def on_the_edge(dtype, top):
    """Values that land halfway between two levels, where the last bit decides."""
    return (np.arange(511.0) / 510 * top).astype(dtype).reshape(7, 73)


def file(mode, kind="PNG", **options):
    if mode == "I;16":
        image = Image.frombytes(mode, (7, 9), (array("uint16", (9, 7)) * 200).astype("<u2").tobytes())
    elif mode == "P":
        image = Image.frombytes(mode, (7, 9), array("uint8", (9, 7)).tobytes())
        image.putpalette(array("uint8", (768,)).tobytes())
    else:
        image = Image.frombytes("RGBA", (7, 9), array("uint8", (9, 7, 4)).tobytes()).convert(mode)
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def _saved(misc, data):
    stream = io.BytesIO()
    misc.imsave(stream, data, "png")
    return Image.open(stream)


def _results(misc):
    """Each group's name, with a call."""
    for dtype in DTYPES:
        for limits in LIMITS:
            yield f"bytescale {dtype}", misc.bytescale, (array(dtype, (40, 50)),), limits
            for mode in (None, "P", "I", "F", "1"):
                # Below cmin, "I" casts a negative float to uint32, which C leaves undefined.
                if mode != "I" or not {"cmin", "cmax"} & set(limits):
                    yield f"toimage {dtype}", misc.toimage, (array(dtype, (8, 9)),), {"mode": mode, **limits}
        yield f"toimage {dtype}", misc.toimage, (array(dtype, (8, 9)),), {"mode": "I", "cmin": -20, "cmax": 300}
        yield f"toimage {dtype}", misc.toimage, (array(dtype, (8, 9)),), {"pal": array("uint8", (256, 3))}
        yield f"bytescale {dtype}", misc.bytescale, (np.ones((2, 2), dtype),), {}
        for shape in SHAPES:
            yield f"imsave {dtype}", _saved, (misc, array(dtype, shape)), {}
    for shape, axis, mode in itertools.product(SHAPES, (None, 0, 1, 2), (None, "RGB", "YCbCr", "CMYK", "L")):
        yield "toimage channels", misc.toimage, (array("float32", shape),), {"channel_axis": axis, "mode": mode}
    for dtype, top in itertools.product(("float16", "float32", "float64"), (1, 0.7, 3.3, 255, 1e-3, 977.1)):
        for limits in ({}, {"cmin": 0}, {"cmin": 0, "cmax": top}):
            yield f"halfway {dtype}", misc.bytescale, (on_the_edge(dtype, top),), limits
    sizes = ((5, 8), (4, 30), (30, 4), [20, 31, 3], np.array([13, 17]), 50, np.int32(230), 0.7, np.float32(1.3))
    for interp, dtype, shape in itertools.product(INTERPS, ("uint8", "int32", "float32", "float64"), SHAPES[:4]):
        for size, mode in itertools.product(sizes, (None, "F", "P", "I") if len(shape) == 2 else (None,)):
            yield f"imresize {interp} {mode}", misc.imresize, (array(dtype, shape), size, interp, mode), {}
        for angle in (0, 90, 33.3, -170):
            yield f"imrotate {interp}", misc.imrotate, (array(dtype, shape), angle, interp), {}
    for shape in ((600, 3), (3, 600)):
        yield "imresize thin", misc.imresize, (array("uint8", shape), (7, 7)), {}
    yield "defaults", misc.imresize, (array("float32", SHAPES[1]).tolist(), (6, 30)), {}
    yield "defaults", misc.imrotate, (array("float32", SHAPES[1]), 10), {}
    yield "defaults", misc.toimage, (np.ones((2, 2), complex),), {}
    yield "defaults", misc.fromimage, (np.ones((2, 2)),), {}
    for name in [*FILTERS.split(), "unknown"]:
        yield f"imfilter {name}", misc.imfilter, (array("float64", SHAPES[1]), name), {}
    files = {mode: file(mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")}
    files.update(clear=file("P", transparency=3), gif=file("P", "GIF"), bmp=file("RGB", "BMP"), tiff=file("F", "TIFF"))
    for (name, data), flatten, mode in itertools.product(files.items(), (False, True), (None, "L", "RGB", "RGBA", "F")):
        yield f"imread {name}", misc.imread, (io.BytesIO(data), flatten, mode), {}


def _describe(call, args, kwargs):
    try:
        result = call(*args, **kwargs)
    except (TypeError, ValueError, KeyError) as error:
        return [next(kind for kind in (TypeError, ValueError, KeyError) if isinstance(error, kind)).__name__]
    if isinstance(result, Image.Image):
        return [result.mode, result.size, result.tobytes(), result.getpalette()]
    return [str(result.dtype), result.shape, result.tobytes()]


def outcomes(misc):
    """By group, the dtype, shape and bytes that each call gave, or the kind of its error."""
    groups = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for group, *call in _results(misc):
            groups.setdefault(group, []).append(_describe(*call))
    return groups


def digests(groups):
    return {name: hashlib.sha256(repr(each).encode()).hexdigest()[:16] for name, each in groups.items()}


if __name__ == "__main__":
    import scipy.misc

    assert scipy.__version__.startswith("1.2.")
    GOLDENS.write_text(json.dumps(digests(outcomes(scipy.misc)), indent=1, sort_keys=True) + "\n")
