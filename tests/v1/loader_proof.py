"""Calls of the tutorials' loaders and of contrib's feature columns. Each takes ``tf`` and a folder of files.

    python -m tests.v1.loader_proof

on real TensorFlow 1.15 makes the expected values. This file knows nothing of compat_io.
"""

import gzip
import os
import pathlib
import struct
import tempfile

import numpy as np

from tests.v1 import proof

GOLDEN = proof.HERE / "loaders115.npz"
FLOWERS = "4,3,setosa,versicolor,virginica\n5.1,3.5,1e-3,0\n4.9,-3,0.1,2\n16777217,3.2,1.3,1\n0.7, 3.1,1.5,0\n"
ROWS = FLOWERS.partition("\n")[2]


def idx(array):
    return struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape) + array.astype(np.uint8).tobytes()


#: Every pixel value occurs.
MNIST = {
    "train-images-idx3-ubyte": idx(np.arange(23 * 12).reshape(23, 4, 3) * 7 % 256),
    "train-labels-idx1-ubyte": idx(np.arange(23) * 3 % 10),
    "t10k-images-idx3-ubyte": idx(np.arange(6 * 12).reshape(6, 4, 3)),
    "t10k-labels-idx1-ubyte": idx(np.arange(6)),
}


def write_files(folder):
    """All that the calls read. Real 1.15 would download a file that is missing."""
    (folder / "MNIST-data").mkdir()
    for name, content in MNIST.items():
        (folder / (name + ".gz")).write_bytes(gzip.compress(content))
        many = idx(np.arange(5003).reshape([-1, 1, 1] if "images" in name else [-1]) % 251)
        (folder / "MNIST-data" / (name + ".gz")).write_bytes(gzip.compress(many))
    (folder / "header.csv").write_text(FLOWERS)
    (folder / "rows.csv").write_text(ROWS)
    (folder / "named.csv").write_text('cat,1,0\n"dog, big",0,0\n')
    (folder / "words.txt").write_text("red\nblue\n7\n")


def _text(value):
    return np.array(repr(value))


def whole(sets):
    return [[each.images, each.labels, np.array(each.num_examples)] for each in sets]


def _mnist(**options):
    def read(tf, folder):
        sets = tf.contrib.learn.datasets.mnist.read_data_sets(str(folder), **{"validation_size": 5, **options})
        return [whole(sets), _text(sets._fields)]

    return read


def _batches(sizes, seed=None, graph_seed=None, numpy_seed=None, shuffle=True):
    def read(tf, folder):
        tf.set_random_seed(graph_seed)
        sets = tf.contrib.learn.datasets.mnist.read_data_sets(str(folder), validation_size=5, seed=seed)
        tf.set_random_seed(None)
        if numpy_seed is not None:
            np.random.seed(numpy_seed)
        steps = [
            [each.next_batch(size, shuffle=shuffle), np.array(each.epochs_completed), np.array(np.random.rand())]
            for size in sizes
            for each in (sets.train, sets.test)
        ]
        return [steps, whole(sets)]

    return read


def _fake(tf, folder):
    read = tf.contrib.learn.datasets.mnist.read_data_sets
    sets = [read("nowhere", fake_data=True, one_hot=one_hot).validation for one_hot in (False, True)]
    return [_text([each.next_batch(2, fake_data=True), each.num_examples, each.images]) for each in sets]


def _extracted(tf, folder):
    mnist = tf.contrib.learn.datasets.mnist
    with open(str(folder / "t10k-images-idx3-ubyte.gz"), "rb") as file:
        images = mnist.extract_images(file)
    with tf.gfile.Open(
        tf.contrib.learn.datasets.base.maybe_download("t10k-labels-idx1-ubyte.gz", str(folder), ""), "rb"
    ) as file:
        labels = mnist.extract_labels(file, one_hot=True, num_classes=7)
    own = mnist.DataSet(np.linspace(0, 300, 12).reshape(6, 2), labels, reshape=False, seed=1)
    return [images, labels, own.next_batch(4), mnist.dense_to_one_hot(np.array([[2], [0]]), 3)]


def _by_name(tf, folder):
    before = os.getcwd()
    os.chdir(str(folder))
    try:
        return whole(tf.contrib.learn.datasets.load_dataset("mnist"))
    finally:
        os.chdir(before)


def _csv(function, name, *arguments):
    def read(tf, folder):
        loaded = getattr(tf.contrib.learn.datasets.base, function)(str(folder / name), *arguments)
        return [loaded.data, loaded.target]

    return read


LOADERS = {
    "mnist": _mnist(),
    "mnist_one_hot": _mnist(one_hot=True, validation_size=0),
    "mnist_bytes": _mnist(dtype="uint8", reshape=False, validation_size=23),
    "batches_seed": _batches([4, 5, 6, 3, 6, 1, 20, 2], seed=3),
    "batches_graph_seed": _batches([6] * 5, graph_seed=11),
    "batches_both_seeds": _batches([6], seed=2**31 + 4, graph_seed=11),
    "batches_zero_seeds": _batches([6], seed=0, graph_seed=0),
    "batches_numpy_seed": _batches([5] * 5, numpy_seed=8),
    "batches_in_order": _batches([5] * 5, seed=1, shuffle=False),
    "fake": _fake,
    "extracted": _extracted,
    "by_name": _by_name,
    "csv_header": _csv("load_csv_with_header", "header.csv", int, np.float32),
    "csv_header_column": _csv("load_csv_with_header", "header.csv", np.float32, float, 1),
    "csv_rows": _csv("load_csv_without_header", "rows.csv", int, np.float32),
    "csv_rows_text": _csv("load_csv_without_header", "rows.csv", float, str, -2),
    "csv_named": _csv("load_csv_without_header", "named.csv", str, np.uint8, 0),
}

RECORDS = [
    {"age": [31.0], "size": [1, 9], "color": [b"red", b"pink"], "id": [7, -3, 2**40], "w": [0.5, 2.0], "n": [3, 0]},
    {"size": [4, 4], "id": [5]},
    {"age": [18.0], "color": [b"blue", b"", "é".encode()], "id": [1, 7], "w": [1.0, 0.0, 3.0], "n": [1, 2, 3]},
]


def _feature(tf, items):
    kind = {float: "float_list", int: "int64_list", bytes: "bytes_list"}[type(items[0])]
    return tf.train.Feature(**{kind: {"value": items}})


def _features(tf, record):
    return tf.train.Features(feature={name: _feature(tf, items) for name, items in record.items()})


def examples(tf, records=RECORDS):
    return [tf.train.Example(features=_features(tf, record)).SerializeToString() for record in records]


def columns(tf, folder):
    """Every kind of column, in lists that can be parsed together."""
    layers, words = tf.contrib.layers, str(folder / "words.txt")
    age = layers.real_valued_column("age", default_value=-1, normalizer=lambda x: x - 0.5)
    size = layers.real_valued_column("size", 2, [0, 5], tf.int64)
    ages, sizes = layers.bucketized_column(age, [0, 17.5, 17.5, 30]), layers.bucketized_column(size, (2, 5))
    color = layers.sparse_column_with_hash_bucket("color", 1000)
    number = layers.sparse_column_with_integerized_feature("id", 4)
    keys = layers.sparse_column_with_keys("color", ["blue", "red"], default_value=9)
    weighted = layers.weighted_sparse_column(color, "w")
    crossed = layers.crossed_column([number, color], 10**6 + 3)
    return {
        "real": [age, size],
        "bucketized": [ages, sizes],
        "hashed": [color, layers.sparse_column_with_hash_bucket("id", 50, dtype=tf.int64)],
        "keyed_hashes": [layers.sparse_column_with_hash_bucket("color", 1000, hash_keys=[[1, 2], [3, 4]])],
        "integerized": [number],
        "keys": [keys, layers.sparse_column_with_keys("id", [7, 5], dtype=tf.int64)],
        "vocabulary": [
            layers.sparse_column_with_vocabulary_file("color", words, num_oov_buckets=5, vocab_size=2),
            layers.sparse_column_with_vocabulary_file("id", words, vocab_size=3, default_value=-7, dtype=tf.int64),
        ],
        "weighted": [weighted, layers.weighted_sparse_column(color, "n", tf.int64)],
        "crossed": [crossed, layers.crossed_column({keys, sizes}, 2**62 + 1)],
        "crossed_again": [layers.crossed_column([sizes, crossed, ages], 1000)],
        "crossed_with_key": [
            layers.crossed_column([color, sizes], 1000, hash_key=layers.SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY),
            layers.crossed_column([ages, number], 1000, hash_key=5),
        ],
        "embedded": [layers.embedding_column(weighted, 3), layers.one_hot_column(keys), layers.one_hot_column(crossed)],
        "shared": [
            *layers.shared_embedding_columns([color, weighted], 3),
            *layers.shared_embedding_columns([number], 3),
            layers.scattered_embedding_column("color", 10, 2, 1),
        ],
    }


def _described(spec):
    """Without what the releases spell differently: the repr of a dtype."""
    return _text(
        [
            (name, type(feature).__name__, [getattr(field, "name", field) for field in feature])
            for name, feature in sorted(spec.items())
        ]
    )


def _named(found):
    """Tensors under names and under columns, with the names."""
    items = [((key, False) if isinstance(key, str) else (key.name, True), value) for key, value in found.items()]
    items.sort(key=lambda item: item[0])
    return _text([name for name, _ in items]), [value for _, value in items]


def _parsed(group, records=RECORDS):
    def parse(tf, folder):
        layers, chosen = tf.contrib.layers, columns(tf, folder)[group]
        names, tensors = _named(layers.parse_feature_columns_from_examples(examples(tf, records), chosen))
        specs = layers.create_feature_spec_for_parsing(chosen), tf.feature_column.make_parse_example_spec(chosen)
        return [names, *map(_described, specs), _text([getattr(each, "length", 0) for each in chosen[:2]])], tensors

    return parse


def _dense(tf, folder):
    groups = columns(tf, folder)
    features = {
        "color": tf.constant([["red", ""], ["pink", "blue"]]),
        "id": tf.constant([[7], [-1]], tf.int64),
        "size": tf.constant([[1, 9], [2, 5]], tf.int64),
        "w": tf.constant([[0.5, 0], [1, 2]]),
        "n": tf.constant([[3, 0], [1, 2]], tf.int64),
    }
    chosen = groups["weighted"] + groups["crossed"] + groups["keys"]
    names, tensors = _named(tf.contrib.layers.transform_features(features, chosen))
    other_ranks = {"color": tf.constant(["red", ""]), "id": tf.constant([[[7, -1], [5, 1]]], tf.int64)}
    return [names], [tensors, _named(tf.contrib.layers.transform_features(other_ranks, groups["hashed"]))[1]]


def _sequence(tf, folder):
    groups = columns(tf, folder)
    steps = {"size": [[1, 2], [3, 4]], "color": [[b"red"], [b"blue", b"pink"]]}
    lists = {name: tf.train.FeatureList(feature=[_feature(tf, step) for step in each]) for name, each in steps.items()}
    example = tf.train.SequenceExample(
        context=_features(tf, RECORDS[1]), feature_lists=tf.train.FeatureLists(feature_list=lists)
    )
    parse, record = tf.contrib.layers.parse_feature_columns_from_sequence_examples, example.SerializeToString()
    found = [
        *parse([record], groups["crossed_again"], groups["real"] + groups["hashed"][:1]),
        *parse(record, None, groups["real"]),
    ]
    return [_text([sorted(each) for each in found])], [each for each in found if each]


def _inferred(tf, folder):
    layers = tf.contrib.layers
    given = [tf.zeros([2, 3, 4]), {"a": tf.zeros([5], tf.int32), "b": tf.zeros([5, 2], tf.float64)}]
    return [
        _described(layers.create_feature_spec_for_parsing(layers.infer_real_valued_columns(each))) for each in given
    ], []


def _placeholders(tf, folder):
    with tf.Graph().as_default():
        made = tf.contrib.layers.make_place_holder_tensors_for_base_features(columns(tf, folder)["crossed"])
        dense = made["size"]
        kinds = [(name, isinstance(each, tf.SparseTensor), each.dtype.name) for name, each in sorted(made.items())]
        return [_text([kinds, dense.name, dense.shape.as_list()])], []


_GROUPS = (
    "real bucketized hashed keyed_hashes integerized keys vocabulary weighted crossed crossed_again crossed_with_key"
)
#: Each gives some arrays, and some tensors to evaluate.
COLUMNS = {
    **{"columns_" + group: _parsed(group) for group in [*_GROUPS.split(), "embedded", "shared"]},
    "columns_nothing_to_cross": _parsed("crossed", RECORDS[1:2]),
    "columns_dense": _dense,
    "columns_sequence": _sequence,
    "columns_inferred": _inferred,
    "columns_placeholders": _placeholders,
}


def results(tf):
    """The arrays of every call, on TensorFlow 1 in graph mode."""
    found = {}
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        write_files(folder)
        for name, call in LOADERS.items():
            with tf.Graph().as_default():
                found.update(proof.arrays(name, [call(tf, folder)]))
        for name, call in COLUMNS.items():
            with tf.Graph().as_default(), tf.Session() as session:
                described, tensors = call(tf, folder)
                session.run(tf.tables_initializer())
                found.update(proof.arrays(name, [described, session.run(tensors)]))
    return found


if __name__ == "__main__":
    import tensorflow

    np.savez_compressed(str(GOLDEN), **results(tensorflow))
