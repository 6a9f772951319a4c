import collections
import random

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.golden.inputs import TF1_METHODS, picture
from tests.images import made
from tests.support import RELEASE, assert_same, elements, plain, v1

KERNELS = dict(zip(TF1_METHODS, ["resize_bilinear", "resize_nearest_neighbor", "resize_bicubic", "resize_area"]))
DTYPES = ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]


def random_cases(seed, count):
    draw, pixels = random.Random(seed), np.random.RandomState(seed)
    for _ in range(count):
        height, width, new_height, new_width = (draw.choice([1, 1, 2, 3, 7, 16, 29]) for _ in range(4))
        shape = (draw.randint(1, 2), height, width, draw.choice([1, 3, 4]))
        yield pixels.uniform(0, 127, shape).astype(draw.choice(DTYPES)), (new_height, new_width), draw


@pytest.mark.parametrize("method", TF1_METHODS)
def test_like_tf1_is_the_legacy_kernel_for_static_and_dynamic_shapes(method):
    cases = [(images, size, draw.random() < 0.5) for images, size, draw in random_cases(TF1_METHODS.index(method), 12)]
    kernel = getattr(v1.image, KERNELS[method])
    expected = plain(lambda: [kernel(images, size, corners) for images, size, corners in cases])
    assert_same(cio.evaluate([cio.resize(i, size, method, align_corners=c) for i, size, c in cases]), expected)
    dynamic = [cio.function(lambda i, size, c=c: cio.resize(i, size, method, align_corners=c)) for c in (False, True)]
    assert_same([dynamic[c](images[0], size) for images, size, c in cases], [batch[0] for batch in expected])


def half_pixel(images, size, method):
    """TF2's bilinear and nearest, in float32 NumPy."""
    for axis in (2, 1):
        old, new = images.shape[axis], size[axis - 1]
        centres = (np.arange(new, dtype="f") + np.float32(0.5)) * (np.float32(old) / np.float32(new))
        if method == "nearest":
            images = images.take(np.floor(centres).astype(int), axis, mode="clip")
            continue
        at = centres - np.float32(0.5)
        before, after = (
            images.astype("f").take(side(at).astype(int), axis, mode="clip") for side in (np.floor, np.ceil)
        )
        images = before + (after - before) * (at - np.floor(at)).reshape([-1] + [1] * (3 - axis))
    return images


@pytest.mark.parametrize("method", ["bilinear", "nearest"])
def test_like_tf2_samples_at_pixel_centres(method):
    cases = [case[:2] for case in random_cases(5, 12)]
    expected = [half_pixel(images, size, method) for images, size in cases]
    assert_same(cio.evaluate([cio.resize(images, size, method, like="tf2") for images, size in cases]), expected)
    dynamic = cio.function(lambda images, size: cio.resize(images, size, method, like="tf2"))
    assert_same([dynamic(*case) for case in cases], expected)


def test_the_two_conventions_on_one_row():
    row = np.uint8([0, 10, 20, 30]).reshape(1, 4, 1)
    old, new = cio.evaluate([cio.resize(row, (1, 2), like=like) for like in ("tf1", "tf2")])
    assert (old.ravel().tolist(), new.ravel().tolist()) == ([0, 20], [5, 25])


def test_dtype_and_static_shape_do_not_depend_on_the_size_or_the_context():
    image = picture("uint8")
    for size in [(11, 13), (4, 5), tf.constant([4, 5]), (tf.constant(4), 5), np.int64([4, 5]), tf.TensorShape([4, 5])]:
        resized = cio.resize(image, size)
        assert resized.dtype == tf.float32
        assert resized.shape.as_list() in ([11, 13, 3], [4, 5, 3])
    mapped = cio.from_arrays(image[None]).map(lambda one: cio.resize(one, (11, 13)))
    assert cio.output_shapes(mapped).as_list() == [11, 13, 3]
    assert_same(elements(mapped), [image.astype("f")])
    assert cio.resize(image, (4, 5), tf.image.ResizeMethod.NEAREST_NEIGHBOR).dtype == tf.uint8


@pytest.mark.also_on("1.4")
def test_preserve_dtype_rounds_and_saturates():
    stripes = np.tile(np.uint8([0, 0, 255, 255]), 4).reshape(1, 16, 1)
    raw = plain(lambda: v1.image.resize_bicubic(stripes[None], (1, 37)))[0]
    assert raw.min() < 0 and raw.max() > 255
    kept = cio.evaluate(cio.resize(stripes, (1, 37), "bicubic", preserve_dtype=True))
    assert_same(kept, np.rint(raw).clip(0, 255).astype("uint8"))
    for dtype in ("uint16", "int32", "int64", "float64"):
        top = np.full((2, 2, 1), np.iinfo(dtype).max if "int" in dtype else 0.5, dtype)
        kept = cio.evaluate(cio.resize(top, (1, 1), preserve_dtype=True))
        # float64 is 1024 apart just under 2**63.
        assert kept.dtype == dtype and 0 <= top[0, 0, 0] - kept.item() < (1024 if dtype == "int64" else 1)


def test_an_image_of_unknown_rank():
    image = picture("uint8")
    expected = plain(lambda: v1.image.resize_bilinear(image[None], (3, 4)))

    def hiding(array):
        rankless = tf.data.Dataset.from_generator(lambda: [array], tf.uint8)
        return elements(rankless.map(lambda pixels: cio.resize(pixels, (3, 4))))[0]

    assert_same(hiding(image), expected[0])
    assert_same(hiding(image[None]), expected)
    with pytest.raises(tf.errors.InvalidArgumentError, match="rank 3 or 4, got rank 2"):
        hiding(image[0])


Pair = collections.namedtuple("Pair", "image label")


@pytest.mark.slow
def test_datasets_change_the_image_and_leave_the_labels():
    images, labels = picture("uint8", (2, 4, 4, 1)), np.uint8([7, 9])
    small = images[1, ::2, ::2]

    def last(arrays, **options):
        return elements(cio.resize(cio.from_arrays(arrays), (2, 2), "nearest", **options))[1]

    assert_same(last(images), small)
    assert_same(last((images,)), (small,))
    assert_same(last((images, labels, labels)), (small, labels[1], labels[1]))
    assert_same(last({"x": images, "y": labels}, key="x"), {"x": small, "y": labels[1]})
    assert_same(last(({"x": images}, labels), key="x"), ({"x": small}, labels[1]))
    assert_same(last(Pair(images, labels)).image, small)
    with pytest.raises(ValueError, match=r"key= must be one of \['x', 'y'\]"):
        last({"x": images, "y": labels})


@pytest.mark.parametrize(
    "shape, size, options, error, words",
    [
        ((4, 4), (2, 2), {}, ValueError, "rank 3 .* channel axis"),
        ((1, 1, 4, 4, 3), (2, 2), {}, ValueError, "rank 3"),
        ((0, 4, 3), (2, 2), {}, ValueError, "empty image"),
        ((4, 4, 3), (0, 2), {}, ValueError, "at least 1"),
        ((4, 4, 3), 2, {}, ValueError, r"\(height, width\)"),
        ((4, 4, 3), (2, 2, 3), {}, ValueError, r"\(height, width\)"),
        ((4, 4, 3), (2.5, 2), {}, TypeError, "integer"),
        ((4, 4, 3), (2, 2), {"method": "cubic"}, ValueError, "'bicubic'.*got 'cubic'"),
        ((4, 4, 3), (2, 2), {"like": "v1"}, ValueError, "'tf1', 'tf2'"),
        ((4, 4, 3), (2, 2), {"method": "lanczos3"}, ValueError, "TF1 has no lanczos3"),
        ((4, 4, 3), (2, 2), {"antialias": True}, ValueError, "TF1 has no antialias"),
        ((4, 4, 3), (2, 2), {"like": "tf2", "align_corners": True}, ValueError, "TF2 has no align_corners"),
    ],
)
def test_mistakes_raise_at_the_call(shape, size, options, error, words):
    with pytest.raises(error, match=words):
        cio.resize(np.zeros(shape, "uint8"), size, **options)


def test_bytes_are_not_pixels():
    with pytest.raises(TypeError, match="decode_image"):
        cio.resize(b"\xff\xd8", (2, 2))


def test_convert_dtype_saturates_wherever_the_value_stands():
    floats = np.float32([260 / 255, -3, np.nan, np.inf, 0.5] * 13)
    assert_same(cio.evaluate(cio.convert_dtype(floats, tf.uint8)), np.uint8([255, 0, 0, 255, 127] * 13))
    assert_same(cio.evaluate(cio.convert_dtype(floats[:2], tf.int32)), np.int32([2**31 - 1, -(2**31)]))
    assert_same(cio.evaluate(cio.convert_dtype(np.int16([-200, 32767]), tf.uint8)), np.uint8([0, 255]))
    assert_same(cio.evaluate(cio.convert_dtype(np.uint16([255, 256, 65535]), tf.uint8)), np.uint8([0, 1, 255]))


@pytest.mark.also_on("1.12")
def test_convert_dtype_is_one_multiplication_in_every_context():
    digits, labels = np.arange(256, dtype="uint8").reshape(2, 128), np.uint8([3, 4])
    expected = digits.astype("f") * np.float32(1 / 255)
    assert_same(cio.function(lambda x: cio.convert_dtype(x, tf.float32))(digits), expected)
    assert_same(elements(cio.convert_dtype(cio.from_arrays((digits, labels)), tf.float32)), list(zip(expected, labels)))
    if RELEASE >= (1, 14):
        assert_same(cio.evaluate(tf.function(lambda x: cio.convert_dtype(x, "float32"))(digits)), expected)


@pytest.mark.parametrize("options", [{}, {"align_corners": True}, {"like": "tf2"}], ids=["tf1", "corners", "tf2"])
@pytest.mark.slow
def test_a_mask_is_resized_as_the_nearest_kernel_does_it(tmp_path, options):
    draw = np.random.RandomState(0)
    load = cio.function(lambda path, size: cio.load_mask(path, size, **options))
    sides = [draw.choice([1, 2, 3, 7, 29, 224, 375], 4) for _ in range(12)]
    masks = [draw.randint(0, 256, (1, *four[:2], 1)).astype("int32") for four in sides]
    cases = [(mask, four[2:].astype("int32")) for mask, four in zip(masks, sides)]
    if "like" in options:
        expected = [half_pixel(mask, size.tolist(), "nearest") for mask, size in cases]
    else:
        expected = plain(lambda: [v1.image.resize_nearest_neighbor(*case, **options) for case in cases])
    for (mask, size), resized in zip(cases, expected):
        path = made.write(tmp_path, "mask.png", made.saved(mask[0, ..., 0].astype("uint8"), "PNG"))
        assert_same(load(str(path), size), resized[0])
