"""Single calls that need no session of their own, so each must give 1.15's result in both modes."""

import numpy as np
import tensorflow as tf
from legacy_common import SENTENCES, pixels

BYTES = pixels(0, 11, 13, 3)
FLOATS = BYTES / np.float32(255)
WARP = [1, 0.25, 3, 0.125, 0.75, -2, 0.001, 0.002]
IMAGE = tf.contrib.image


def _dynamic(array):
    """With its height and width unknown in a graph, as a decoded image has."""
    if tf.executing_eagerly():
        return tf.constant(array)
    return tf.placeholder_with_default(array, [None] * (array.ndim - 1) + [array.shape[-1]])


def _whole(dataset):
    return dataset.batch(1000).make_one_shot_iterator().get_next()


def _mapped(function):
    return lambda: _whole(tf.data.Dataset.range(256).map(lambda n: function(tf.to_float(n))))


def _twice(scaled):
    return scaled * 1.7 + scaled


def _outside_constant():
    divisor = tf.constant(255.0)
    return _mapped(lambda x: x / divisor)()


def _range(count):
    return tf.data.Dataset.range(count)


def _describe(*values):
    return [" ".join(type(value).__name__ for value in values), values[0] + b"\0", np.int64(3)]


def _vocabulary(**options):
    processor = tf.contrib.learn.preprocessing.VocabularyProcessor(5, **options)
    ids = np.array(
        [*processor.fit_transform([*SENTENCES, "HTMLParser isn't CamelCase x-ray"]), *processor.transform(["new cat"])]
    )
    return tf.constant(ids), tf.constant(list(processor.reverse(ids)))


def _hparams():
    settings = tf.contrib.training.HParams(rate=0.5, sizes=[1, 2], name="a", on=False, steps=3)
    settings.parse("rate=1,sizes=[4,5, 6],name=b/c.d,on=true").parse_json('{"steps": 7}').add_hparam("more", 2.5)
    return tf.constant([settings.to_json(sort_keys=True), str(settings.get("none", 4)), str("on" in settings)])


CALLS = {
    "resize": lambda: tf.image.resize(_dynamic(BYTES), [5, 20]),
    "central_crop": lambda: tf.shape(tf.image.central_crop(_dynamic(np.zeros([100, 100, 3], np.uint8)), 0.8)),
    "central_crop_batch": lambda: tf.image.central_crop(_dynamic(BYTES[None]), 0.6),
    "central_crop_static": lambda: tf.image.central_crop(BYTES, 0.33),
    "central_crop_in_map": lambda: _whole(
        _range(60).map(lambda n: tf.shape(tf.image.central_crop(tf.zeros([n * 5 + 5, 10, 1]), 0.8)))
    ),
    "cast": lambda: [tf.cast(_dynamic(FLOATS) * 700 - 200, kind) for kind in (tf.uint8, tf.int8, tf.uint16)],
    "convert_image_dtype": lambda: [
        tf.image.convert_image_dtype(_dynamic(FLOATS * np.float32(1.5)), tf.uint8, saturate) for saturate in (0, 1)
    ],
    "string_to_number": lambda: tf.string_to_number([" ", " 1.5 ", "-2e3"]),
    "string_split": lambda: tf.string_split(["a::b:c", "", "d"], delimiter="::"),
    "strings_split": lambda: tf.strings.split(["a::b:c", "", "d"], "::"),
    "decode_csv": lambda: tf.decode_csv(["1,name", "2,"], [[0], ["none"]], ",", True, "name"),
    "py_func": lambda: tf.py_func(_describe, ["a", 1.5, ["b"]], [tf.string, tf.string, tf.int64]),
    "numpy_function": lambda: tf.numpy_function(_describe, ["a"], [tf.string, tf.string, tf.int64], "name"),
    "map_divide": _mapped(lambda x: x / 255.0),
    "map_normalise": _mapped(lambda x: (x / 255.0 - 0.45) / tf.reshape([0.22, 0.23], [1, 2])),
    "map_products": _mapped(lambda x: tf.identity(x / 255.0) * 2.2),
    "map_sums": _mapped(lambda x: 0.3 - (x - 123.68)),
    "map_read_twice": _mapped(lambda x: _twice(x * 1.3)),
    "map_in_cond": _mapped(lambda x: tf.cond(x > 9, lambda: x / 255.0, lambda: x)),
    "map_outside_constant": _outside_constant,
    "filter_with_equals": lambda: _whole(_range(3).filter(lambda n: n == 1).concatenate(_range(2))),
    "shuffle_once": lambda: _whole(_range(20).shuffle(7, seed=1)),
    "sliding_window": lambda: _whole(
        _range(9).map(lambda n: (n, -n)).apply(tf.contrib.data.sliding_window_batch(3, 2))
    ),
    "padded_batch_and_drop": lambda: _whole(
        _range(5).map(tf.range).apply(tf.contrib.data.padded_batch_and_drop_remainder(2, [4]))
    ),
    "sloppy_interleave": lambda: _whole(_range(4).apply(tf.contrib.data.sloppy_interleave(_range, 1))),
    "assert_element_shape": lambda: _whole(
        _range(4).batch(2).apply(tf.contrib.data.assert_element_shape(tf.TensorShape([2])))
    ),
    "reduce_dataset": lambda: tf.contrib.data.reduce_dataset(
        _range(5), tf.contrib.data.Reducer(lambda _: np.int64(1), lambda total, n: total + n, lambda total: total * 2)
    ),
    "rotate": lambda: IMAGE.rotate(_dynamic(BYTES), 0.3),
    "rotate_gray": lambda: IMAGE.rotate(BYTES[..., 0], np.pi / 2),
    "rotate_batch": lambda: IMAGE.rotate(_dynamic(np.stack([FLOATS, FLOATS])), [1.1, -2.0], "BILINEAR"),
    "translate": lambda: [IMAGE.translate(_dynamic(BYTES), [2.5, -3.25], kind) for kind in ("NEAREST", "BILINEAR")],
    "transform": lambda: IMAGE.transform(_dynamic(FLOATS), WARP, "BILINEAR", [7, 20]),
    "compose": lambda: IMAGE.compose_transforms(
        IMAGE.translations_to_projective_transforms([1, 2]), [2.0, 0, 1, 0, 4, 0, 0, 0]
    ),
    "lookup": lambda: [
        tf.contrib.lookup.index_table_from_tensor(mapping=["a", "b"], num_oov_buckets=3).lookup(
            tf.constant(["b", "z"])
        ),
        tf.contrib.lookup.index_to_string(tf.constant([1, 5], tf.int64), mapping=["c", "d"]),
        tf.contrib.lookup.string_to_index(tf.constant(["f", "z"]), ["e", "f"]),
        tf.contrib.lookup.HashTable(tf.contrib.lookup.KeyValueTensorInitializer(["g"], [7]), -1).lookup(
            tf.constant("g")
        ),
    ],
    "vocabulary": _vocabulary,
    "vocabulary_trimmed": lambda: _vocabulary(min_frequency=2),
    "hparams": _hparams,
}


def run(call):
    with tf.Graph().as_default(), tf.Session() as session:
        result = call()
        session.run(tf.tables_initializer())
        return session.run(result)
