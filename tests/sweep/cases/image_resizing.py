"""tf.image: resizing."""

import numpy as np

from tests.sweep.cases._pictures import DTYPES, FEW_WAYS, PHOTOS, as_tensors, batch, each_picture, small, wild
from tests.sweep.table import (
    ACCEPTS_MORE,
    call,
    calls,
    constant,
    fed,
    picture,
    program,
)

METHODS = range(4)


@program("image.ResizeMethod")
def _(tf, run):
    return [getattr(tf.image.ResizeMethod, name) for name in ("BILINEAR", "NEAREST_NEIGHBOR", "BICUBIC", "AREA")]


@calls("image.resize_images")
def _(tf):
    yield from each_picture([7, 19])
    for method in METHODS:
        for align_corners in (False, True):
            yield call(small("uint8"), (23, 9), method, align_corners)
        yield call(fed(picture(375, 500, 3)), (224, 224), method)
    for size in (fed([7, 9]), fed([7, 9], "int64"), *as_tensors(7, 9), [fed(7), 9], np.array([7, 9]), constant([7, 9])):
        yield call(small(), size).expect(ACCEPTS_MORE)
    for size in ([11, 14], [0, 4], [7], [7.0, 9.0]):
        yield call(small("uint8"), size)
    for size in PHOTOS:
        yield call(fed(picture(*size, 1)), (299, 299), preserve_aspect_ratio=True)
    yield call(small(), fed([7, 7]), preserve_aspect_ratio=True).expect(ACCEPTS_MORE)
    yield call(small(), (7, 7), 9)


@calls("image.resize")
def _(tf):
    yield call(small("uint8"), (23, 9), align_corners=True)


@calls("image.resize_{bilinear,nearest_neighbor,bicubic,area}")
def _(tf):
    for dtype in DTYPES:
        yield call(batch(dtype), [7, 19]).only(*FEW_WAYS)
    yield call(wild(1), [23, 30], True)
    for size in (fed([7, 9]), fed([7, 9], "int64"), [1, 1], [11, 14], [0, 3]):
        yield call(batch("uint8"), size)
    yield call(small(), [7, 9])
    yield call(fed(picture(1, 1080, 1920, 1)), [224, 224])
    yield call(fed(picture(1, 375, 500, 3)), [513, 513], align_corners=True)


@calls("image.resize_{bilinear,nearest_neighbor,bicubic}", quick=False)
def half_pixels(tf):
    for size in ([7, 19], [22, 28]):
        yield call(batch("uint8"), size, half_pixel_centers=True)
    yield call(batch(), [7, 19], align_corners=True, half_pixel_centers=True)


@calls("image.resize_image_with_pad")
def _(tf):
    yield call(fed(picture(110, 54, 1)), 108, 56)
    yield from each_picture(16, 16)
    for size in PHOTOS:
        for target in ((224, 224), (416, 416), (300, 513)):
            yield call(fed(picture(*size, 1)), *target).only(*FEW_WAYS)
    for method in METHODS:
        yield call(small("uint8"), 20, 9, method, align_corners=True).only(*FEW_WAYS)
    for target in (*as_tensors(20, 9), (11, 14), (11, 20), (0, 4), (1, 1)):
        yield call(small("uint8"), *target).only(*FEW_WAYS)


def _covered(f, tf, sizes, target):
    """How many rows and columns a picture of each size covers, and the first of each."""

    def one(size):
        lit = f(tf.ones([size[0], size[1], 1]), *target, method=1)[..., 0]
        sides = [tf.reduce_max(lit, axis) for axis in (0, 1)]
        return tf.stack([[tf.reduce_sum(side), tf.reduce_sum(1 - tf.sign(tf.cumsum(side)))] for side in sides])

    return tf.map_fn(one, sizes, tf.float32)


@calls("image.resize_image_with_pad", through=_covered, ways=("dynamic", "map-dynamic", "eager"), quick=False)
def many_sizes(tf):
    sizes = fed(np.random.RandomState(0).randint(30, 700, (300, 2)), "int32")
    for target in ((224, 224), (300, 300), (416, 608)):
        yield call(sizes, target)


@calls("image.crop_and_resize")
def _(tf):
    boxes = fed([[0.1, 0.2, 0.8, 0.9], [-0.2, 0.0, 1.3, 1.0], [0.9, 0.9, 0.1, 0.1]])
    for dtype in DTYPES:
        yield call(batch(dtype), boxes, fed([0, 1, 1]), [5, 6])
    yield call(batch(), boxes, box_ind=[0, 1, 1], crop_size=fed([1, 1]), extrapolation_value=7)
    yield call(batch(), boxes, box_indices=[0, 1, 1], crop_size=[5, 6], method="nearest")
    yield call(batch(), boxes, fed([0, 1, 1], "int64"), [5, 6])
    yield call(batch(), boxes, fed([0, 1, 2]), [5, 6])
    yield call(batch(), fed(np.zeros((0, 4), np.float32)), fed([], "int32"), [5, 6])
    yield call(fed(picture(1, 480, 640, 3)), boxes, [0, 0, 0], [224, 224])
