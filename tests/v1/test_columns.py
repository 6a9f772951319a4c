"""The feature columns of contrib.layers parse as on real 1.15, with crosses that we hash ourselves."""

import pytest

import compat_io as cio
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
