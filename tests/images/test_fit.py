import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.golden.inputs import picture
from tests.images import made
from tests.support import assert_same, elements, plain, v1

#: A picture's height and width, and the size to fit it to.
CASES = [((6, 10), (4, 4)), ((11, 6), (4, 4)), ((5, 5), (7, 12)), ((3, 7), (3, 7)), ((37, 49), (23, 13))]


def bilinear(image, size):
    return plain(lambda: v1.image.resize_bilinear(image[None], size))[0]


def test_crop_cuts_evenly_and_pad_adds_zeros():
    image = picture("uint8", (6, 10, 3))
    cropped, padded = cio.evaluate([cio.resize(image, (5, 5), fit=fit) for fit in ("crop", "pad")])
    assert_same(cropped, bilinear(image[:, 2:8], (5, 5)))
    assert_same(padded, np.pad(bilinear(image, (3, 5)), [(1, 1), (0, 0), (0, 0)], "constant"))


def test_a_sliver_keeps_a_pixel():
    line = np.full((1, 50, 1), 9, "uint8")
    cropped, padded = cio.evaluate([cio.resize(line, (9, 3), "nearest", fit=fit) for fit in ("crop", "pad")])
    assert_same(cropped, np.full((9, 3, 1), 9, "uint8"))
    assert padded[..., 0].tolist() == [[0] * 3] * 4 + [[9] * 3] + [[0] * 3] * 4


@pytest.mark.since("1.14")
def test_pad_equals_tensorflows():
    for shape, size in CASES:
        batch = picture("uint8", (2, *shape, 3))
        expected = plain(lambda batch=batch, size=size: v1.image.resize_image_with_pad(batch, *size))
        assert_same(cio.evaluate(cio.resize(batch, size, fit="pad")), expected)


@pytest.mark.since("2.8")
def test_crop_equals_kerass():
    for shape, size in CASES:
        image = picture("float32", (*shape, 3))
        expected = plain(lambda i=image, size=size: tf.keras.preprocessing.image.smart_resize(tf.constant(i), size))
        assert_same(cio.evaluate(cio.resize(image, size, like="tf2", fit="crop")), expected)


@pytest.mark.parametrize("fit, rows, columns", [("crop", slice(None), slice(2, 8)), ("pad", slice(None), slice(None))])
@pytest.mark.slow
def test_files_are_fitted_alike_by_each_call(tmp_path, fit, rows, columns):
    ids = made.RGB[..., 0]
    path, mask = (made.write(tmp_path, f"{n}.png", made.saved(each, "PNG")) for n, each in enumerate([made.RGB, ids]))
    size, margins = ((6, 6), (0, 0)) if fit == "crop" else ((10, 10), (2, 2))
    expected = [np.pad(a[rows, columns], [margins, (0, 0), (0, 0)], "constant") for a in (made.RGB, ids[..., None])]
    expected[1] = expected[1].astype("int32")
    assert_same(cio.evaluate([cio.load_image(path, size, fit=fit), cio.load_mask(mask, size, fit=fit)]), expected)
    assert_same(elements(cio.image_dataset([path], masks=[mask], size=size, fit=fit, batch_size=None)), [expected])


def test_mistakes_raise_at_the_call():
    with pytest.raises(ValueError, match="'crop'"):
        cio.resize(made.RGB, (2, 2), fit="cover")
    with pytest.raises(ValueError, match="needs a size"):
        cio.load_image("a.png", fit="pad")
