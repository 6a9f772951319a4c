"""Every release, in each mode, against what plain 1.15 and plain 2.22 gave."""

import itertools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.golden import inputs
from tests.golden.inputs import key
from tests.support import RELEASE, assert_same, elements, stateless_uniform

pytestmark = pytest.mark.every_release


def load(name):
    with np.load(str(inputs.HERE / name), allow_pickle=False) as stored:
        return {case: array.astype(object) if array.dtype.kind == "S" else array for case, array in stored.items()}


TF1, TF2 = load("tf1.npz"), load("tf2.npz")


def check(golden, tensors):
    assert tensors
    for case, value in cio.evaluate(tensors).items():
        print(case)  # the last one printed is the one that failed
        assert_same(value, golden[case])


def sparse(name, tokens):
    return {key(*name, part): getattr(tokens, part) for part in ("indices", "values", "dense_shape")}


@pytest.mark.parametrize("method", inputs.TF1_METHODS)
def test_resize_like_tf1(method):
    resized = {
        key("resize", dtype, size, method, corners): cio.resize(
            inputs.picture(dtype), size, method, align_corners=corners
        )
        for dtype, size, corners in itertools.product(inputs.PIXEL_DTYPES, inputs.SIZES, (False, True))
    }
    check(TF1, resized)


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize("method", inputs.TF2_METHODS)
@pytest.mark.slow
def test_resize_like_tf2(method, antialias):
    def resize(dtype, size):
        return cio.resize(inputs.picture(dtype), size, method, like="tf2", antialias=antialias)

    if RELEASE < (1, 14) and method not in ("nearest", "area") and (method, antialias) != ("bilinear", False):
        with pytest.raises(cio.UnsupportedError, match=rf"1\.14 or later; found {tf.__version__}"):
            resize("uint8", (5, 7))
        return
    cases = itertools.product(inputs.PIXEL_DTYPES, inputs.SIZES)
    check(TF2, {key("resize", dtype, size, method, antialias): resize(dtype, size) for dtype, size in cases})


@pytest.mark.parametrize("sep, skip_empty", inputs.TF1_SPLITS)
def test_split_like_tf1(sep, skip_empty):
    check(TF1, sparse(("split", sep, skip_empty), cio.split(inputs.LINES, sep, skip_empty=skip_empty)))


@pytest.mark.parametrize("sep, maxsplit", inputs.TF2_SPLITS)
def test_split_like_tf2(sep, maxsplit):
    check(TF2, sparse(("split", sep, maxsplit), cio.split(inputs.LINES, sep, like="tf2", maxsplit=maxsplit)))


def test_convert_dtype():
    check(TF1, {key("convert", a, b): cio.convert_dtype(inputs.picture(a), b) for a, b in inputs.CONVERSIONS})


@pytest.mark.parametrize("channels", [1, 3])
def test_decode_image(channels):
    decode = cio.function(lambda path: cio.decode_image(cio.read_file(path), channels))
    for name in inputs.FILES:
        assert_same(decode(inputs.HERE / name), TF1[key("decode", name, channels)])
    # A known difference: the libjpeg-turbo in older releases rounds the chroma of 4:4:0 files another way.
    difference = decode(inputs.HERE / inputs.FILE_440).astype(int) - TF1[key("decode", inputs.FILE_440, channels)]
    assert np.abs(difference).max() == (2 if RELEASE < (1, 15) and channels == 3 else 0)


@pytest.mark.slow
def test_load_image_directly_in_a_map_and_in_image_dataset():
    paths = [inputs.HERE / name for name in inputs.FILES]
    expected = [TF1[key("load", name, 3)] for name in inputs.FILES]

    def load_one(path):
        return cio.load_image(path, (7, 9), dtype=tf.float32)

    assert_same(cio.evaluate([load_one(path) for path in paths[:3]]), expected[:3])
    assert_same(elements(cio.from_arrays(paths).map(load_one)), expected)
    assert_same(elements(cio.image_dataset(paths, size=(7, 9), dtype=tf.float32)), [np.stack(expected)])


@pytest.mark.slow
def test_fast_decode_takes_the_largest_ratio_that_covers_the_size():
    load_small = cio.function(lambda path, size: cio.load_image(path, size, method="nearest", fast_decode=True))
    for name, ratio in itertools.product(inputs.FILES[:3], (1, 2, 4, 8)):
        expected = TF1[key("decode", name, 3) if ratio == 1 else key("scaled", name, ratio)]
        assert_same(load_small(inputs.HERE / name, expected.shape[:2]), expected)
    # One row more than an eighth has: a quarter is decoded, 8 by 12, and nearest keeps these rows and columns.
    quarter = TF1[key("scaled", "420.jpg", 4)]
    assert_same(load_small(inputs.HERE / "420.jpg", (5, 6)), quarter[[0, 1, 3, 4, 6], ::2])
    batches = cio.image_dataset([inputs.HERE / "420.jpg"], size=(8, 12), method="nearest", fast_decode=True)
    assert_same(elements(batches), [quarter[None]])


@pytest.mark.parametrize("seed, count", inputs.SHUFFLES)
@pytest.mark.slow
def test_the_shuffle_order(seed, count):
    expected = np.concatenate([TF1[key("shuffle", seed, count, epoch)] for epoch in range(inputs.EPOCHS)])
    items = np.arange(count, dtype=np.int32)
    dataset = cio.from_arrays(items, shuffle_seed=seed, epochs=inputs.EPOCHS, reshuffle=False)
    for _ in range(2):
        assert_same(np.array(elements(dataset)), expected)
    assert_same(np.array(elements(cio.from_arrays(items, shuffle_seed=seed))), expected[:count])
    endless = cio.from_arrays(items, shuffle_seed=seed, epochs=None)
    assert_same(np.array(elements(endless.take(len(expected)))), expected)


@pytest.mark.parametrize("parallel", [None, 4])
def test_the_draws_of_map_seeded(parallel):
    source = tf.data.Dataset.range(20)

    def draws(**options):
        return cio.map_seeded(
            source, lambda _, seed: stateless_uniform([2], seed), 9, num_parallel_calls=parallel, **options
        )

    repeating = draws(reshuffle=False)
    for dataset in (draws(), repeating, repeating):
        assert_same(np.array(elements(dataset)), TF1[key("seeded")])
