"""Each cause on drift that real TensorFlow makes, and beside it the look-alikes that must stay unexplained."""

import io

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image, ImageFilter

from tests.support import plain, samples, v1
from tests.verify.helpers import compare, scene

pytestmark = [pytest.mark.once, pytest.mark.releases("newest")]

PICTURE, SMALL = scene(0), scene(1, 32, 32)


def tf1(images, size, method="bilinear", **options):
    number = ["bilinear", "nearest", "bicubic"].index(method)
    return plain(lambda: v1.image.resize_images(images, size, number, **options))


def tf2(images, size, method="bilinear", **options):
    return plain(lambda: tf.compat.v2.image.resize(images, size, method, **options))


@pytest.fixture
def explain(tmp_path):
    def run(old, new):
        result = compare(tmp_path, [old], [new])
        return result["causes"], " ".join(each["fix"] for each in result["findings"])

    return run


@pytest.mark.parametrize("method", ["bilinear", "nearest", "bicubic"])
@pytest.mark.parametrize(
    "source, size",
    [(PICTURE, (140, 170)), (PICTURE, (80, 100)), (PICTURE, (48, 48)), (SMALL, (50, 75)), (SMALL, (120, 110))],
)
@pytest.mark.slow
def test_resize_convention(explain, source, size, method):
    causes, fix = explain(tf1(source, size, method), tf2(source, size, method))
    assert causes == ["resize-convention"] and "like='tf1'" in fix and "align_corners" not in fix


@pytest.mark.parametrize("source, size", [(PICTURE, (64, 64)), (SMALL, (64, 64)), (SMALL, (96, 96))])
@pytest.mark.parametrize(
    "finish",
    [
        lambda x: x.astype(np.uint8),
        lambda x: x / 255,
        lambda x: x[..., 0],
        lambda x: np.stack([x / 127.5 - 1] * 10),
        lambda x: x.transpose(2, 0, 1)[None],
    ],
)
@pytest.mark.slow
def test_resize_convention_in_any_dtype_range_and_layout(explain, source, size, finish):
    old, new = finish(tf1(source, size)), finish(tf2(source, size))
    assert explain(old, new) == (["resize-convention"], "use compat_io.resize(like='tf1')")


@pytest.mark.parametrize("source, size", [(PICTURE, (64, 64)), (SMALL, (112, 112))])
def test_the_fix_follows_the_direction_and_align_corners(explain, source, size):
    assert "like='tf2'" in explain(tf2(source, size), tf1(source, size))[1]
    for resize in (tf1, tf2):
        causes, fix = explain(tf1(source, size, align_corners=True), resize(source, size))
        assert causes == ["resize-convention"] and "align_corners=True" in fix


def test_resize_convention_on_a_mask(explain):
    mask = np.array(Image.fromarray(PICTURE[..., 0]).filter(ImageFilter.MedianFilter(7)))[..., None] // 50
    assert explain(tf1(mask, (70, 70), "nearest"), tf2(mask, (70, 70), "nearest"))[0] == ["resize-convention"]


@pytest.mark.slow
def test_resize_convention_on_photos(tmp_path):
    photos = [np.array(Image.open(path).convert("RGB")) for path in samples("photos")]
    old, new = ([resize(photo, (224, 224)) for photo in photos] for resize in (tf1, tf2))
    assert compare(tmp_path, old, new)["causes"] == ["resize-convention"]


def _filtered(kind):
    return lambda x: np.array(Image.fromarray(x).filter(kind))


def _noisy(low, high):
    return lambda x: np.clip(x + np.random.RandomState(0).randint(low, high + 1, x.shape), 0, 255)


def _jpeg(picture, quality):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=quality)
    return file.getvalue()


LOOK_ALIKES = {
    "moved down": lambda x: np.roll(x, 1, 0),
    "moved on": lambda x: np.roll(x, (-1, -1), (0, 1)),
    "moved back": lambda x: np.roll(x, (1, 1), (0, 1)),
    "moved far": lambda x: np.roll(x, (3, 3), (0, 1)),
    "turned": lambda x: np.array(Image.fromarray(x).rotate(1.5, Image.BILINEAR)),
    "mirrored": lambda x: x[:, ::-1],
    "upside down": lambda x: x[::-1],
    "blurred": _filtered(ImageFilter.GaussianBlur(0.8)),
    "sharpened": _filtered(ImageFilter.SHARPEN),
    "noise of one level": _noisy(-1, 1),
    "noise of ten levels": _noisy(-10, 10),
    "noise that brightens": _noisy(-1, 2),
    "compressed again": lambda x: np.array(Image.open(io.BytesIO(_jpeg(x, 98)))),
    "one level brighter": lambda x: x + 1.0,
    "a patch brighter": lambda x: x + (np.arange(len(x)) < 12)[:, None, None],
    "more contrast": lambda x: x * 1.1,
    "half as bright": lambda x: x * 0.5,
    "gamma": lambda x: 255 * (x / 255) ** 0.9,
    "negative": lambda x: 255 - x,
    "gray": lambda x: x[..., [1, 1, 1]],
    "black": lambda x: x * 0,
    "another picture": lambda x: scene(9, *x.shape[:2]),
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
@pytest.mark.slow
def test_look_alikes_are_unknown(explain, name):
    for picture in (scene(2, 64, 80), SMALL):
        assert explain(picture.astype(np.float32), LOOK_ALIKES[name](picture).astype(np.float32))[0] == ["unknown"]


def test_other_changes_round_a_resize_are_unknown(explain):
    size = (64, 64)
    old = tf2(PICTURE, size)
    assert explain(old, tf2(PICTURE, size, "bicubic"))[0] == ["unknown"]
    assert explain(old, tf2(PICTURE, size, antialias=True))[0] == ["unknown"]
    assert explain(tf2(PICTURE[1:-1, 1:-1], size), old)[0] == ["unknown"]  # central_crop's drift
    assert explain(tf2(PICTURE[:-1], size), tf2(PICTURE[1:], size))[0] == ["unknown"]
    assert explain(tf2(PICTURE[:-5, :-5], size), tf2(PICTURE[5:, 5:], size))[0] == ["unknown"]


def _decoded(picture, quality):
    contents = _jpeg(picture, quality)
    return plain(lambda: [tf.image.decode_jpeg(contents, dct_method=dct) for dct in ("", "INTEGER_ACCURATE")])


@pytest.mark.parametrize("quality", [60, 75, 95])
@pytest.mark.parametrize("picture", [PICTURE, SMALL, PICTURE[..., 1].copy()])
@pytest.mark.slow
def test_jpeg_dct(explain, picture, quality):
    fast, accurate = _decoded(picture, quality)
    assert explain(fast, accurate) == (["jpeg-dct"], "use compat_io.decode_image(dct='fast')")
    assert explain(accurate / 255, fast / 255) == (["jpeg-dct"], "use compat_io.decode_image(dct='accurate')")
    for noise in (_noisy(-1, 1), _noisy(-3, 3)):
        assert explain(accurate, noise(accurate).astype(np.uint8))[0] == ["unknown"]


@pytest.mark.parametrize("size", [(64, 64), (224, 224)])
def test_jpeg_dct_outlasts_a_resize(explain, size):
    assert explain(*(tf1(each, size) for each in _decoded(PICTURE, 85)))[0] == ["jpeg-dct"]


def test_value_range(tmp_path, explain):
    cast, unit = plain(lambda: [tf.cast(SMALL, tf.float32), tf.image.convert_image_dtype(SMALL, tf.float32)])
    standard = ((unit - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).astype(np.float32)
    for old, new, names in [
        (cast, unit, "[0, 255] and new to [0, 1]"),
        (unit, cast, "[0, 1] and new to [0, 255]"),
        (unit, unit * 2 - 1, "[0, 1] and new to [-1, 1]"),
        (unit, cast / 256, "[0, 1] and new to [0, 255/256]"),
        (unit, standard, "[0, 1] and new to ImageNet's mean and deviation"),
    ]:
        (finding,) = compare(tmp_path, [old], [new])["findings"]
        assert (finding["cause"], finding["evidence"]) == ("value-range", "old is scaled to " + names)
    assert explain(SMALL, unit)[0] == ["value-range", "dtype"]
    assert explain(cast, scene(5, 32, 32) / np.float32(255))[0] == ["unknown"]


def test_labels_that_start_at_another_number_are_no_value_range(explain):
    labels = np.random.RandomState(0).randint(0, 2, 64)
    assert explain(labels, labels + 1)[0] == ["unknown"]


def test_channel_order(explain):
    swapped = plain(lambda: tf.reverse(SMALL, [-1]))
    assert explain(SMALL, swapped)[0] == ["channel-order"]
    assert explain(SMALL.transpose(2, 0, 1)[None], swapped.transpose(2, 0, 1)[None])[0] == ["channel-order"]
    causes, fix = explain(SMALL, SMALL[..., [1, 2, 0]])
    assert causes == ["channel-order"] and "tf.gather(images, [2, 0, 1], axis=-1)" in fix


def test_several_causes_at_once(explain):
    old, new = tf1(PICTURE, (90, 90)), tf2(PICTURE, (90, 90))
    assert explain(old, new[..., ::-1] / 255)[0] == ["channel-order", "value-range", "resize-convention"]
    assert explain(old.astype(np.uint8), new)[0] == ["resize-convention", "dtype"]
    assert explain(old, _noisy(-9, 9)(old).astype(np.float32) / 255)[0] == ["value-range", "unknown"]


def test_rounding_of_floats(tmp_path, explain):
    levels = SMALL.astype(np.float32)
    divided, multiplied = plain(lambda: [tf.constant(levels) / 255, tf.constant(levels) * (1 / 255)])
    causes, fix = explain(divided, multiplied)
    assert causes == ["rounding"]
    assert compare(tmp_path, [divided], [multiplied], "--atol", fix.split()[-1])["match"]
    assert explain(divided, divided + np.float32(1e-3))[0] == ["unknown"]
    assert explain(np.float32([1e6, 0.5]), np.float32([1e6, 0.51]))[0] == ["unknown"]
    assert explain(np.float32([1e6, 2e6]), np.float32([1e6 + 1, 2e6]))[0] == ["unknown"]
    assert explain(np.float32([1e-9, 3e-9]), np.float32([2e-9, 3e-9]))[0] == ["unknown"]


def test_rounding_by_a_cast(explain):
    resized = tf1(PICTURE, (70, 70))
    cut, rounded = plain(lambda: [tf.cast(resized, tf.uint8), tf.cast(tf.round(resized), tf.uint8)])
    assert explain(cut, rounded) == (["rounding"], "use tf.cast, not preserve_dtype or tf.round")
    assert "preserve_dtype=True" in explain(rounded, cut)[1]
    assert explain(cut, resized)[0] == explain(resized, rounded)[0] == ["rounding", "dtype"]
    assert explain(cut, cut + cut % 2)[0] == ["unknown"]


def test_dtype_and_shape(explain):
    assert explain(SMALL, tf2(SMALL, (32, 32)))[0] == ["dtype"]
    for new, fix in [(SMALL[None], "reshape"), (SMALL.transpose(2, 0, 1), "transpose"), (SMALL[1:-1, 1:-1], "crops")]:
        causes, said = explain(SMALL, new)
        assert causes == ["shape"] and fix in said
