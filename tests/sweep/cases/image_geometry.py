"""tf.image: flipping, cropping and padding."""

import numpy as np

from tests.sweep.cases._pictures import FEW_WAYS, PHOTOS, as_tensors, batch, each_picture, small
from tests.sweep.table import ACCEPTS_MORE, call, calls, constant, fed, picture


@calls("image.{flip_up_down,flip_left_right,transpose,transpose_image}")
def _(tf):
    yield from each_picture()
    yield call(small("uint8", seed=1)).only("unknown").quick()
    yield call(picture(4, 5, 3))
    yield call(fed(picture(0, 4, 5, 3))).expect(ACCEPTS_MORE)


@calls("image.random_flip_{up_down,left_right}")
def _(tf):
    yield from each_picture(seed=1)
    for seed in range(2, 6):
        yield call(small("uint8"), seed).only(*FEW_WAYS)
        yield call(fed(picture(8, 3, 4, 1)), seed).only(*FEW_WAYS)
    yield call(small("uint8"), 6).only("unknown").quick()


@calls("image.rot90")
def _(tf):
    yield from each_picture()
    for k in (0, 2, 3, 5, -1, fed(3), fed(3, "int64")):
        yield call(small("uint8"), k).only(*FEW_WAYS)
    yield call(batch(), k=fed(2))


@calls("image.central_crop")
def _(tf):
    yield call(fed(picture(100, 100, 1)), 0.8)
    yield from each_picture(0.5)
    for size in PHOTOS:
        for fraction in (0.875, 0.8, 0.3):
            yield call(fed(picture(*size, 1)), fraction).only(*FEW_WAYS)
    for fraction in (1.0, 0.0, 1.5, 0.01):
        yield call(small(), fraction).only(*FEW_WAYS)
    yield call(small(), fed(0.5)).expect(ACCEPTS_MORE)


@calls("image.crop_to_bounding_box", expect=ACCEPTS_MORE)
def _(tf):
    yield from each_picture(0, 0, 1, 1)
    for box in as_tensors(1, 2, 5, 6):
        yield call(small("uint8"), *box).quick()
        yield call(batch(), *box).only(*FEW_WAYS)
        yield call(small(), box[0], box[1], 5, 6).only(*FEW_WAYS)
        yield call(small(), 1, 2, box[2], box[3]).only(*FEW_WAYS)
    yield call(small(), *(constant(number, "int64") for number in (1, 2, 5, 6)))
    yield call(small(), *np.array([1, 2, 5, 6], np.int64))
    yield call(small(), fed(1), fed(2, "int64"), 5, 6)
    for box in ((-1, 0, 2, 2), (0, 0, 0, 2), (8, 0, 5, 2), (0, 0, 11, 14), (0, 0, 2.0, 2.0)):
        yield call(small(), *box).only(*FEW_WAYS)
    yield call(small(), *as_tensors(8, 0, 5, 2)[0])
    yield call(fed(picture(1080, 1920, 1)), 28, 448, 1024, 1024)


@calls("image.pad_to_bounding_box")
def _(tf):
    yield from each_picture(1, 2, 13, 17)
    for box in as_tensors(1, 2, 15, 16):
        yield call(small("uint8"), *box)
        yield call(batch(), box[0], box[1], 15, 16).only(*FEW_WAYS)
    for box in ((-1, 0, 20, 20), (0, 0, 11, 14), (5, 0, 12, 14)):
        yield call(small(), *box).only(*FEW_WAYS)


@calls("image.resize_image_with_crop_or_pad", expect=ACCEPTS_MORE)
def _(tf):
    yield from each_picture(8, 17)
    for size in (*as_tensors(14, 9), (11, 14), (0, 4), (1, 1), np.array([8, 17])):
        yield call(small("uint8"), *size).only(*FEW_WAYS)
    for size in PHOTOS:
        yield call(fed(picture(*size, 1)), 448, 448).only(*FEW_WAYS)


@calls("image.random_crop")
def _(tf):
    for seed in range(1, 4):
        yield call(small("uint8"), [5, 6, 3], seed)
    for size in (fed([5, 6, 3]), fed([5, 6, 3], "int64"), [11, 14, 3], [12, 6, 3], [5, 6], [fed(5), 6, 3]):
        yield call(small(), size, seed=1)
    yield call(batch(), [2, 4, 4, 3], seed=1)
    yield call(fed(picture(375, 500, 3)), [224, 224, 3], seed=0)
    yield call(fed(["a", "b", "c"]), [2], seed=1)


@calls("image.sample_distorted_bounding_box")
def _(tf):
    boxes = fed([[[0.1, 0.2, 0.7, 0.9], [0.0, 0.0, 0.4, 0.3]]])
    for seed, size in enumerate(PHOTOS, 1):
        yield call(fed([*size, 3]), boxes, seed)
        yield call(fed([*size, 3], "int64"), boxes, seed, 7, 0.5, (3 / 4, 4 / 3), (0.08, 1.0), 10)
    none = fed(np.zeros((1, 0, 4), np.float32))
    yield call(fed([375, 500, 3]), none, seed=1, use_image_if_no_bounding_boxes=True)
    yield call(fed([375, 500, 3]), none, seed=1)
    yield call(fed([375, 500, 3]), boxes, seed=1, min_object_covered=fed(0.9))
    yield call(fed([375, 500, 3]), boxes, seed=1, min_object_covered=0.0)
    yield call(fed([375, 500, 3]), fed([[[0.1, 0.2, 1.7, 0.9]]]), seed=1)


@calls("image.extract_glimpse")
def _(tf):
    for centered in (True, False):
        for normalized, offsets in ((True, [[0.3, 0.4], [0.5, 0.4]]), (False, [[3.0, 3.0], [2.0, 4.0]])):
            yield call(batch(), [3, 4], fed(offsets), centered, normalized).quick()
    yield call(batch(), fed([2, 2]), fed([[0.0, 0.0], [0.1, -0.1]]))


@calls("image.{extract_image_patches,extract_patches}")
def _(tf):
    for dtype in ("float32", "uint8", "int32"):
        for padding in ("SAME", "VALID"):
            yield call(batch(dtype), [1, 3, 2, 1], [1, 2, 3, 1], [1, 1, 2, 1], padding)
    yield call(batch(), sizes=[1, 12, 2, 1], strides=[1, 1, 1, 1], rates=[1, 1, 1, 1], padding="SAME")
    yield call(small(), [1, 3, 2, 1], [1, 2, 3, 1], [1, 1, 2, 1], "SAME")
