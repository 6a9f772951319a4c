"""Each rule: what it reports, beside what it leaves alone."""

import pytest

from compat_io import legacy_names
from tests.scan.support import TF, names, statuses, survey, uses

pytestmark = pytest.mark.no_tensorflow


class TestDottedName:
    def test_the_four_kinds_with_their_lines(self):
        found = uses(
            TF + "tf.add(1, 2)\n\nx = tf.placeholder()\ntf.image.resize_images(x)\ntf.contrib.ffmpeg.decode_audio(3)\n"
        )
        assert [(use.line, use.name, use.status) for use in found] == [
            (2, "tf.add", "works"),
            (4, "tf.placeholder", "graph-only"),
            (5, "tf.image.resize_images", "drifts"),
            (6, "tf.contrib.ffmpeg.decode_audio", "not-covered"),
        ]
        assert "compat_io.resize" in found[2].use and "decode_wav" in found[3].use

    def test_every_name_in_the_table_gets_its_rows_status(self):
        listed = [
            (name.replace("*", "__doc__"), row.status)
            for row in legacy_names.ROWS
            for name in legacy_names.expand(row.names)
            if not name.startswith((".", "compat.v1"))
        ]
        scanned = survey(TF + "".join(f"tf.{name}\n" for name, _ in listed))
        found = sorted(scanned.uses + scanned.tpu_only, key=lambda use: use.line)
        assert len(listed) > 300
        assert [(name, use.status) for (name, _), use in zip(listed, found)] == listed

    def test_inside_other_expressions(self):
        source = TF + "@tf.make_template\nclass A(tf.Module):\n  def f(self, x=tf.int32): return f'{tf.abs(x).op}'\n"
        assert names(source) == ["tf.make_template", "tf.Module", "tf.int32", "tf.abs"]

    @pytest.mark.parametrize(
        "source",
        [
            TF + "# tf.placeholder\n'tf.placeholder'\nprint(tf)",
            "import torch as tf\ntf.placeholder",
            "import tensorflow_hub as tf\ntf.placeholder",
            "from . import tensorflow as tf\ntf.placeholder",
            TF + "self.tf.placeholder",
            "tf.placeholder",
        ],
    )
    def test_left_alone(self, source):
        assert names(source) == []


class TestImportedName:
    @pytest.mark.parametrize("source", ["from tensorflow.contrib import ffmpeg", "import tensorflow.contrib.ffmpeg"])
    def test_reported(self, source):
        assert statuses(source) == {"tf.contrib.ffmpeg": "not-covered"}

    def test_left_alone(self):
        assert names(TF + "import os\nfrom os import path") == []
        assert [use.line for use in uses("from tensorflow.contrib import ffmpeg\nffmpeg.decode_audio")] == [2]


class TestPositionalArguments:
    @pytest.mark.parametrize(
        "call", ["decode_csv(a, b, c, d, 'name')", "parse_single_example(a, b, 'name')", "io.parse_example(*a)"]
    )
    def test_reported(self, call):
        assert list(statuses(TF + "tf." + call).values()) == ["drifts"]

    @pytest.mark.parametrize("call", ["decode_csv(a, b, c, d, name='name')", "parse_single_example(a, b)"])
    def test_left_alone(self, call):
        assert list(statuses(TF + "tf." + call).values()) == ["works"]


class TestPlainGather:
    @pytest.mark.parametrize("call", ["gather(a, b, axis=2, batch_dims=1)", "gather(a, b, **options)"])
    def test_reported(self, call):
        assert list(statuses(TF + "tf." + call).values()) == ["drifts"]

    @pytest.mark.parametrize("call", ["gather(a, b)", "gather(a, b, axis=1)", "keras.backend.gather(a, b)"])
    def test_left_alone(self, call):
        assert list(statuses(TF + "tf." + call).values()) == ["works"]


class TestDatasetMethod:
    @pytest.mark.parametrize(
        "source",
        [
            "d = tf.data.TFRecordDataset(f).map(g)\nd = d.shuffle(10)",
            "d = tf.contrib.data.Dataset.range(3).repeat().shuffle(buffer_size=10)",
            "def f(dataset): return dataset.batch(2).shuffle(10)",
            "self.train_ds = self.train_ds.shuffle(10)",
            "d = make_dataset(files)\ne = d.shuffle(10)",
            "import tensorflow_datasets as tfds\nd = tfds.load('a').shuffle(10)",
        ],
    )
    def test_shuffle(self, source):
        assert statuses(TF + source)["Dataset.shuffle"] == "drifts"

    def test_iterators(self):
        source = "it = d.make_initializable_iterator()\nrun(it.initializer, it.output_types)"
        assert statuses(source) == {
            "Dataset.make_initializable_iterator": "graph-only",
            "Dataset.initializer": "graph-only",
            "Dataset.output_types": "works",
        }

    def test_the_line_is_the_methods_own(self):
        source = TF + "d = (tf.data.Dataset.range(3)\n  # shuffle\n  .map(f,\n    2)\n  .shuffle(9)\n  .batch(2))"
        assert [use.line for use in uses(source) if use.name == "Dataset.shuffle"] == [6]

    @pytest.mark.parametrize(
        "source",
        [
            "import random\nx = random.shuffle(dataset)",
            "import numpy as np\nrng = np.random.RandomState(0)\nx = rng.shuffle(dataset)",
            "from sklearn import utils\ndataset = utils.shuffle(dataset)",
            "from datasets import load_dataset\ndataset = load_dataset('a').shuffle(42)",
            "dataset.shuffle(order)",
            "x = deck.shuffle(3)",
            "x = dataset.shuffle",
            "global_iter = tf.Variable(0)\nrun(global_iter.initializer, table.initializer, layer.output_shapes)",
        ],
    )
    def test_left_alone(self, source):
        assert [name for name in names(TF + source) if name.startswith("Dataset.")] == []


class TestDiffersThroughTheDropIn:
    @pytest.mark.parametrize(
        "source",
        [
            "tf.set_random_seed(1)",
            "tf.compat.v1.random.set_random_seed(1)",
            "tf.contrib.data.shuffle_and_repeat(9, seed=1)",
            "tf.data.experimental.shuffle_and_repeat(9, seed=1)",
            "d = tf.data.Dataset.range(9).shuffle(9, seed=1).repeat()",
            "d = tf.data.Dataset.range(9)\nif training: d = d.shuffle(9, 0)\nd = d.repeat(2)",
            "self.ds = self.ds.shuffle(buffer_size=9, seed=s)\nself.ds = self.ds.repeat()",
        ],
    )
    def test_reported(self, source):
        assert [use.status for use in uses(TF + source) if use.differs] == ["drifts"]

    @pytest.mark.parametrize(
        "source",
        [
            "d = dataset.shuffle(9).repeat()",
            "d = dataset.shuffle(9, seed=None).repeat()",
            "d = dataset.shuffle(9, seed=1).map(f).repeat()",
            "d = dataset.repeat().shuffle(9, seed=1)",
            "d = deck.shuffle(9, seed=1).repeat(2)",
        ],
    )
    def test_left_alone(self, source):
        assert [use for use in uses(TF + source) if use.differs] == []

    def test_no_row_both_works_and_differs(self):
        assert [row.names for row in legacy_names.ROWS if row.differs and row.status == "works"] == []


class TestTensorEquality:
    @pytest.mark.parametrize("predicate", ["x: x == 1", "x, y: 0 != y['a']", "x: x % 2 == 0", "x: tf.size(x) == 2"])
    def test_reported(self, predicate):
        assert statuses(TF + f"d = dataset.filter(lambda {predicate})")["== in Dataset.filter"] == "drifts"

    @pytest.mark.parametrize(
        "source",
        [
            "dataset.filter(lambda x: tf.equal(x, 1))",
            "dataset.filter(lambda x: x > 1)",
            "dataset.filter(lambda x: mode == 'train')",
            "dataset.map(lambda x: x.shape.ndims == 1)",
            "rdd.filter(lambda x: x == 1)",
            "filter(lambda x: x == 1, dataset)",
        ],
    )
    def test_left_alone(self, source):
        assert "== in Dataset.filter" not in names(TF + source)
