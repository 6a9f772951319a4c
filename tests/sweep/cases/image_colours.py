"""tf.image: dtypes, colours, and measures of a picture."""

import numpy as np

from tests.sweep.cases._pictures import DTYPES, FEW_WAYS, HALF, batch, by_dtype, each_picture, small, wild
from tests.sweep.table import ACCEPTS_MORE, call, calls, different, fed, last_bits, picture

EVERY_DTYPE = (*DTYPES, "int8", "int16", "int64")
PHOTO = fed(picture(375, 500, 3))
BITS = last_bits(1e-6)
INT32 = different("1.15 turned the brightest int32 into the darkest", "Pictures of int32")
LOWEST = different("1.15 divided the lowest int16 wrongly", "Pictures of int32, and the lowest int16")
INTEGERS = different("1.15 squeezed the result back into integers", "`per_image_standardization` of integers")


@calls("image.convert_image_dtype", expect=ACCEPTS_MORE)
def _(tf):
    yield call(wild(), tf.uint8)
    for source in EVERY_DTYPE:
        for target in EVERY_DTYPE:
            yield call(small(source), tf.as_dtype(target)).only("dynamic", "map", "eager")
    negative = fed(np.arange(-32767, 32768, 331), "int16")
    for target in ("uint8", "int8", "uint16", "int16", "int32"):
        for saturate in (False, True):
            trial = call(wild(), tf.as_dtype(target), saturate)
            yield trial.expect(INT32) if saturate and target == "int32" else trial
            yield call(negative, tf.as_dtype(target), saturate).only(*FEW_WAYS)
    yield call(fed([np.nan, np.inf, -np.inf, 0.5] * 9), tf.uint8)
    yield call(fed([np.nan, np.inf, -np.inf, 0.5] * 9), tf.uint8, saturate=True)
    yield call(fed([-32768], "int16"), tf.int8).expect(LOWEST)
    yield call(small(), tf.string)
    yield call(fed([True, False]), tf.float32)
    yield call(PHOTO, tf.float32)


def _adjusting(name, usual, *others, expect=(), **dtypes):
    @calls("image.adjust_" + name, expect=expect)
    def _(tf):
        yield from by_dtype(each_picture(usual), **dtypes)
        for amount in (*others, fed(usual), fed(usual, "float64")):
            yield call(small("uint8"), amount).only(*FEW_WAYS)
            yield call(wild(), amount).only(*FEW_WAYS)
        yield call(PHOTO, usual)


_adjusting("brightness", 0.2, -0.3, 32, 0, int32=INT32)
_adjusting("contrast", 1.4, 0.0, -1.0, 2, int32=INT32, float16=HALF)
_adjusting("gamma", 0.7, 2, 1, 0.0, -1.0, expect=BITS, int32=INT32)
_adjusting("hue", 0.1, -0.4, 0.0, 1.0, 1.5, -2.25, float16=HALF)
_adjusting("saturation", 1.4, 0.0, 5, -1.0, float16=HALF)


@calls("image.adjust_gamma", quick=False)
def with_gain(tf):
    for dtype in ("uint8", "float32"):
        yield call(small(dtype), gamma=1.0, gain=1.5)


def _drawing(name, usual, *others, **dtypes):
    @calls("image.random_" + name)
    def _(tf):
        yield from by_dtype(each_picture(*usual, seed=1), **dtypes)
        for amounts in others:
            yield call(small(), *amounts, seed=2).only(*FEW_WAYS)
        yield call(small(), *map(fed, usual), seed=3)


_drawing("brightness", [32 / 255], [63], [0], [-0.1])
_drawing("contrast", [0.5, 1.5], [0, 1], [0, 2], [1.5, 0.5], [-1.0, 1.0], float16=HALF)
_drawing("hue", [0.2], [0.5], [0.6], [0], float16=HALF)
_drawing("saturation", [0.5, 1.5], [0, 1], [1.5, 0.5], [-1.0, 1.0], float16=HALF)
_drawing("jpeg_quality", [30, 90], [0, 100], [90, 30], [30, 101])


@calls("image.adjust_jpeg_quality")
def _(tf):
    yield from each_picture(75)
    yield call(wild(), 100).quick()
    for quality in (0, 100, 101, -1, fed(40), fed(120), fed(40, "int64")):
        yield call(small("uint8"), quality)
    yield call(small(), 50, "named")
    yield call(PHOTO, 60)


@calls("image.per_image_standardization", expect=BITS)
def _(tf):
    yield from by_dtype(each_picture(), float16=last_bits(4e-3), uint8=INTEGERS, uint16=INTEGERS, int32=INTEGERS)
    yield call(fed(np.full((4, 5, 3), 0.5, np.float32)))
    yield call(fed(PHOTO.value.astype(np.float32)))


def _converting(names, **options):
    @calls(names, **options)
    def _(tf):
        yield from by_dtype(each_picture(), float16=HALF)
        yield call(fed(picture(3, dtype="float32")))
        yield call(fed(np.repeat(picture(4, 5, 1, dtype="float32"), 3, -1)))
        yield call(fed(picture(375, 500, 3, dtype="float32")))


_converting("image.{rgb_to_hsv,hsv_to_rgb}", expect=ACCEPTS_MORE)
_converting("image.{rgb_to_yiq,yiq_to_rgb,rgb_to_yuv,yuv_to_rgb}", expect=BITS)
_converting("image.rgb_to_grayscale")


@calls("image.rgb_to_grayscale", quick=False)
def of_bytes(tf):
    yield call(PHOTO)
    yield call(fed(np.repeat(np.arange(256, dtype=np.uint8).reshape(16, 16, 1), 3, -1)))


@calls("image.grayscale_to_rgb")
def _(tf):
    for dtype in DTYPES:
        yield call(small(dtype, channels=1))
    for shape in ((2, 4, 5, 1), (5, 1), (1,), (4, 5, 3), (4, 5)):
        yield call(fed(picture(*shape)))


@calls("image.total_variation", expect=(BITS, ACCEPTS_MORE))
def _(tf):
    yield from by_dtype(each_picture(), float16=last_bits(4e-3))


@calls("image.{image_gradients,sobel_edges}")
def _(tf):
    for dtype in DTYPES:
        yield call(batch(dtype)).expect(ACCEPTS_MORE)
    yield call(wild(1))
    yield call(small())


@calls("image.{psnr,ssim}", expect=last_bits(2e-5))
def _(tf):
    for dtype, most in (("float32", 1.0), ("uint8", 255), ("float64", 1.0), ("float32", fed(1.0))):
        yield call(small(dtype), small(dtype, seed=1), most)
    yield call(batch(), batch(seed=1), max_val=1.0)
    yield call(small(), small(), 1.0)
    yield call(small(), small(channels=1), 1.0)


@calls("image.ssim_multiscale", quick=False, expect=last_bits(5e-5))
def _(tf):
    one, noise = picture(1, 180, 190, 1), picture(1, 180, 190, 1, seed=1)
    yield call(fed(one), fed(one // 2 + noise // 2), 255)
    yield call(fed(one[:, :30, :31] / np.float32(255)), fed(one[:, :30, :31] / np.float32(300)), 1.0, (0.4, 0.6), 7)
