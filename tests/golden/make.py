"""Makes the golden outputs with plain TensorFlow: tf1.npz on 1.15, tf2.npz on 2.22. It never imports compat_io.

python -m tests.golden.make            writes the file of the installed release
python -m tests.golden.make --check    fails if the committed one differs
"""

import itertools
import sys

import numpy as np
import tensorflow as tf

from tests.golden import inputs
from tests.golden.inputs import key


def sparse(name, tokens):
    return {key(*name, part): getattr(tokens, part) for part in ("indices", "values", "dense_shape")}


def tf1():
    wanted = {}
    for dtype, size, method, corners in itertools.product(
        inputs.PIXEL_DTYPES, inputs.SIZES, inputs.TF1_METHODS, (False, True)
    ):
        # A dynamic shape, or resize_images hands back an image of the same size as it is.
        image = tf.placeholder_with_default(inputs.picture(dtype), [None, None, 3])
        number = inputs.TF1_METHODS.index(method)
        wanted[key("resize", dtype, size, method, corners)] = tf.image.resize_images(image, size, number, corners)
    for sep, skip_empty in inputs.TF1_SPLITS:
        wanted.update(sparse(("split", sep, skip_empty), tf.string_split(inputs.LINES, sep, skip_empty)))
    for source, target in inputs.CONVERSIONS:
        converted = tf.image.convert_image_dtype(inputs.picture(source), tf.as_dtype(target), saturate=True)
        wanted[key("convert", source, target)] = converted
    for name, channels in itertools.product([*inputs.FILES, inputs.FILE_440], (1, 3)):
        contents = tf.read_file(str(inputs.HERE / name))
        decode = tf.image.decode_jpeg if name.endswith(".jpg") else tf.image.decode_png
        wanted[key("decode", name, channels)] = pixels = decode(contents, channels)
        wanted[key("load", name, channels)] = tf.image.resize_images(pixels, (7, 9)) * (1 / 255)
    for name, ratio in itertools.product(inputs.FILES[:3], (2, 4, 8)):
        small = tf.image.decode_jpeg(tf.read_file(str(inputs.HERE / name)), 3, ratio=ratio)
        wanted[key("scaled", name, ratio)] = small
    for (seed, count), epoch in itertools.product(inputs.SHUFFLES, range(inputs.EPOCHS)):
        draws = tf.random.stateless_uniform([count], tf.constant([seed, -1 - epoch], tf.int64), dtype=tf.float64)
        wanted[key("shuffle", seed, count, epoch)] = tf.argsort(draws, direction="DESCENDING")
    wanted[key("seeded")] = tf.stack([tf.random.stateless_uniform([2], np.int64([9, at])) for at in range(20)])
    with tf.Session() as session:
        return session.run(wanted)


def tf2():
    wanted = {}
    for dtype, size, method, antialias in itertools.product(
        inputs.PIXEL_DTYPES, inputs.SIZES, inputs.TF2_METHODS, (False, True)
    ):
        resized = tf.image.resize(inputs.picture(dtype), size, method, antialias=antialias)
        wanted[key("resize", dtype, size, method, antialias)] = resized
    for sep, maxsplit in inputs.TF2_SPLITS:
        wanted.update(sparse(("split", sep, maxsplit), tf.strings.split(inputs.LINES, sep, maxsplit).to_sparse()))
    return {name: tensor.numpy() for name, tensor in wanted.items()}


def main():
    name, make = {"1.15": ("tf1.npz", tf1), "2.22": ("tf2.npz", tf2)}[tf.__version__.rsplit(".", 1)[0]]
    made = {name: array.astype(bytes) if array.dtype == object else array for name, array in make().items()}
    assert "compat_io" not in sys.modules
    if sys.argv[1:] != ["--check"]:
        np.savez_compressed(str(inputs.HERE / name), **made)
        return 0
    with np.load(str(inputs.HERE / name), allow_pickle=False) as stored:

        def same(case):
            both = case in made and case in stored
            return both and made[case].dtype == stored[case].dtype and np.array_equal(made[case], stored[case])

        differing = sorted(case for case in {*made, *stored} if not same(case))
    print(f"{name}: {len(made)} outputs made again, {len(differing)} differ", *differing, sep="\n  ")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
