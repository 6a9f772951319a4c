"""The feature columns of contrib.layers parse as on real 1.15, and refuse to be a model's input."""

import pytest

import compat_io as cio
from tests.support import RELEASE
from tests.v1 import loader_proof
from tests.v1.test_loaders import GOLDEN, check

pytestmark = pytest.mark.since("2.0")


@pytest.fixture
def layers(tf):
    return tf.contrib.layers


@pytest.mark.parametrize("name", loader_proof.COLUMNS)
def test_columns_give_tf115s_specs_and_arrays(tf, tmp_path, name):
    loader_proof.write_files(tmp_path)
    described, tensors = loader_proof.COLUMNS[name](tf, tmp_path)
    check(name, described, cio.evaluate(tensors) if tensors else [])


def test_columns_parse_inside_a_dataset(tf, layers, tmp_path):
    columns = loader_proof.columns(tf, tmp_path)["crossed_again"]
    records = tf.data.Dataset.from_tensor_slices(loader_proof.examples(tf)).batch(3)
    (found,) = cio.iterate(
        records.map(lambda batch: layers.parse_feature_columns_from_examples(batch, columns)[columns[0]])
    )
    assert found.values.tolist() == GOLDEN["columns_crossed_again/1/4"].tolist()  # the fifth array that 1.15 parsed


@pytest.mark.once
def test_every_import_spelling(layers):
    from compat_io.v1.contrib.layers import feature_column as short
    from compat_io.v1.contrib.layers.python.layers import feature_column, feature_column_ops
    from compat_io.v1.contrib.layers.python.layers.feature_column import real_valued_column

    assert short.real_valued_column is feature_column.real_valued_column is real_valued_column
    assert feature_column_ops.transform_features is layers.transform_features
    assert {real_valued_column("a"): 1}[layers.real_valued_column("a")] == 1
    assert list(layers.create_feature_spec_for_parsing({"other": real_valued_column("a")})) == ["a"]


@pytest.mark.once
def test_a_models_input_is_refused(tf, layers):
    features = {"a": tf.constant([[1]], tf.int64)}
    dense, sparse = layers.real_valued_column("a"), layers.sparse_column_with_integerized_feature("a", 3)
    for name in ("input", "sequence_input", "weighted_sum", "joint_weighted_sum"):
        with pytest.raises(AttributeError, match="tf.feature_column.input_layer"):
            getattr(layers, name + "_from_feature_columns")(features, [dense])
    for build in (tf.feature_column.input_layer, tf.feature_column.linear_model):
        for column in (dense, sparse, layers.embedding_column(sparse, 2)):
            # 2.0's AutoGraph gives the error another class.
            with pytest.raises(cio.UnsupportedError if RELEASE > (2, 0) else Exception, match="parsing only"):
                build(features, [column])


@pytest.mark.once
@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda tf, c: c.real_valued_column("a", None), TypeError, "dimension must be an int"),
        (lambda tf, c: c.real_valued_column("a", 0), ValueError, "dimension must be at least 1"),
        (lambda tf, c: c.real_valued_column("a", dtype=tf.string), ValueError, "integer or a float"),
        (lambda tf, c: c.real_valued_column("a", 2, [1]), ValueError, "must have 2 items"),
        (lambda tf, c: c.real_valued_column("a", 1, 0.5, tf.int64), TypeError, "not of dtype int64"),
        (lambda tf, c: c.bucketized_column(c.real_valued_column("a"), [2, 1]), ValueError, "sorted"),
        (lambda tf, c: c.sparse_column_with_hash_bucket("a", 5, dtype=tf.float32), ValueError, "string or an integer"),
        (lambda tf, c: c.sparse_column_with_hash_bucket("a", 5, hash_keys=[1, 2]), ValueError, "pairs"),
        (lambda tf, c: c.sparse_column_with_vocabulary_file("a", "words.txt"), ValueError, "vocab_size"),
        (lambda tf, c: c.crossed_column([c.real_valued_column("a")] * 2, 5), TypeError, "crossed_column takes"),
        (lambda tf, c: c.crossed_column([c.sparse_column_with_keys("a", "xy")], 5), ValueError, "number of columns"),
        (lambda tf, c: c.check_feature_columns([c.real_valued_column("a")] * 2), ValueError, "'a' twice"),
        (lambda tf, c: c.create_feature_spec_for_parsing(["a"]), TypeError, "make_parse_example_spec"),
    ],
)
def test_mistakes(tf, layers, call, error, message):
    with pytest.raises(error, match=message):
        call(tf, layers)
