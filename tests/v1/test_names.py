"""The namespace, checked against the table of names and against the installed release."""

import functools
import importlib
import pickle
import re
import types

import pytest
import tensorflow

from compat_io import legacy_names
from compat_io.legacy_names import GRAPH_ONLY, INDEX, NOT_COVERED, inputs, loaders, media, older
from tests.support import RELEASE, v1

TF2 = RELEASE >= (2, 0)
NAMES = [name for name, row in INDEX.items() if row.status != NOT_COVERED and name[-1] != "*"]
if RELEASE < (1, 15):  # there the model side is the release's own, which has fewer names
    ROWS = (*inputs.ROWS, *media.ROWS, *loaders.ROWS, *(older.ROWS if RELEASE >= (1, 12) else ()))
    NAMES = [name for name in NAMES if INDEX[name] in ROWS]
# Their kernels or classes came after 1.4.
LATER_THAN_14 = re.compile(
    r"data\.Options|io\.parse_sequence_example|image\.(\w+_jpeg_quality|non_max_suppression_)|.*\.idct|"
    r"data\.experimental\.(?!rejection_resample|parallel_interleave)|image\.resize_image_with_pad|io\.is_jpeg"
)
GONE = {
    "contrib.resampler.resampler": "plain TensorFlow",
    "contrib.image.connected_components": "py_func",
    "contrib.tensor_forest.client": "Decision Forests",
    "contrib.tensorrt.create_inference_graph": "1.15",
}
on_tf2 = pytest.mark.since("2.0")


def reach(root, name):
    return functools.reduce(getattr, name.split("."), root)


def available(name):
    if RELEASE < (1, 12) and LATER_THAN_14.match(name):
        return False
    if RELEASE < (1, 13) and re.match(r"data\.experimental\.\w+Options|random\.experimental\.", name):
        return False
    return RELEASE >= (1, 15) or name != "image.non_max_suppression_with_scores"


@on_tf2
def test_a_raw_op_keeps_its_own_arguments_where_its_wrapper_is_mended(tf):
    from tensorflow.python.ops import gen_image_ops

    assert tf.python.ops.gen_image_ops.adjust_hue is gen_image_ops.adjust_hue


@pytest.mark.releases("newest")
def test_what_left_graph_util_is_found_under_its_public_name(tf):
    assert tf.python.framework.graph_util.convert_variables_to_constants is v1.graph_util.convert_variables_to_constants


@pytest.mark.also_on("1.4", "1.12", "1.14", "2.0", "2.4", "2.8", "2.12", "2.15")
def test_every_name_in_the_table_resolves(tf):
    for name in NAMES:
        if available(name):
            reach(tf, name)
        else:
            with pytest.raises(AttributeError):
                reach(tf, name)


@on_tf2
def test_every_function_and_class_in_the_table_pickles_by_name(tf):
    for name in filter(available, NAMES):
        value = reach(tf, name)
        # No two partials are equal, and FLAGS does not pickle.
        # Nor do TensorFlow's own compiled functions, as is_sequence is on 2.4.
        kinds = (functools.partial, types.BuiltinFunctionType)
        is_exempt = isinstance(value, kinds) or name.endswith(".FLAGS")
        if callable(value) and not is_exempt:
            assert pickle.loads(pickle.dumps(value)) == value, name


@pytest.mark.once
def test_every_name_of_the_installed_tf1_api_resolves_and_is_listed(tf):
    for module in ("", "image", "train", "data", "nn", "gfile", "python_io", "summary", "compat", "logging"):
        ours, theirs = (reach(root, module) if module else root for root in (tf, v1))
        public = {name for name in dir(theirs) if name[0] != "_" and hasattr(theirs, name)}
        assert public <= set(dir(ours))
        assert [name for name in dir(ours) if not hasattr(ours, name)] == []
    version = "1.15.5" if TF2 else tensorflow.__version__
    assert (tf.__version__, tf.float32, tf.Tensor) == (version, tensorflow.float32, tensorflow.Tensor)


@pytest.mark.once
@pytest.mark.releases("1.4", "1.12", "1.14", "1.15")
@pytest.mark.also_on("1.4", "1.12", "1.14")
def test_on_tf1_it_is_the_installed_tensorflow(tf):
    for name in ("placeholder", "Session", "py_func", "data.Dataset", "image.central_crop", "contrib.image.rotate"):
        assert reach(tf, name) is reach(tensorflow, name)


def test_every_import_spelling(tf):
    import compat_io.v1.compat.v1 as again
    import compat_io.v1.contrib.data
    from compat_io.v1.compat.v1.train import Example
    from compat_io.v1.contrib import lookup
    from compat_io.v1.contrib.data.python.ops import grouping
    from compat_io.v1.core.example import example_pb2
    from compat_io.v1.python.framework import ops
    from compat_io.v1.python.ops import array_ops, control_flow_ops, data_flow_ops
    from compat_io.v1.python.util.nest import is_sequence

    from compat_io.v1 import gfile

    assert type(v1.train).__module__ != "compat_io.v1._namespace"  # an import is no assignment
    assert again is tf and tf.compat.v1 is tf and gfile is tf.gfile and lookup is tf.contrib.lookup
    assert Example is example_pb2.Example is tensorflow.train.Example
    assert compat_io.v1.contrib.data.group_by_window is grouping.group_by_window
    assert (ops.Tensor, control_flow_ops.case, array_ops.stack) == (tf.Tensor, tf.case, tf.stack)
    assert data_flow_ops.FIFOQueue is tf.FIFOQueue and is_sequence([1])
    starred = {}
    exec("from compat_io.v1.image import *", starred)
    assert starred["central_crop"] is tf.image.central_crop


@pytest.mark.parametrize("name", ["nonsense", "image.nonsense", "contrib.nonsense", "python.ops.nonsense"])
def test_a_name_that_never_was_is_an_ordinary_error(tf, name):
    with pytest.raises(AttributeError):
        reach(tf, name)
    with pytest.raises(ImportError):
        importlib.import_module("compat_io.v1." + name)


@on_tf2
@pytest.mark.parametrize("name", sorted(GONE))
def test_what_is_gone_says_where_it_went(tf, name):
    module, _, last = name.rpartition(".")
    with pytest.raises(AttributeError, match=GONE[name]):
        getattr(importlib.import_module("compat_io.v1." + module), last)
    assert legacy_names.lookup("tf." + name).status == NOT_COVERED


@on_tf2
def test_importing_or_subclassing_what_is_gone_is_not_yet_using_it(tf):
    from compat_io.v1.contrib.ffmpeg import decode_audio
    from compat_io.v1.contrib.tensor_forest.python import tensor_forest
    from compat_io.v1.contrib.tensor_forest.python.tensor_forest import RandomForestGraphs

    class Mine(RandomForestGraphs):
        pass

    for use in (Mine, decode_audio, lambda: tensor_forest.ForestHParams):
        with pytest.raises(AttributeError, match="does not cover"):
            use()
    assert (tf.estimator.ModeKeys.PREDICT, tf.contrib.learn.ModeKeys.TRAIN) == ("infer", "train")


@pytest.mark.since("1.12")
def test_graph_only_names_give_the_ways_out_with_eager_on(tf, mode):
    dataset = tf.data.Dataset.range(3)
    uses = [
        lambda: tf.placeholder(tf.int32),
        dataset.make_initializable_iterator,
        lambda: tf.data.make_initializable_iterator(dataset),
        lambda: tf.data.Iterator.from_structure(tf.int64),
        lambda: tf.contrib.data.Iterator.from_string_handle("", tf.int64),
        lambda: dataset.make_one_shot_iterator().string_handle(),
        lambda: tf.FIFOQueue(1, tf.int32),
        tf.TFRecordReader,
        lambda: tf.train.string_input_producer(["a"]),
    ]
    if mode == "graph":
        assert all(use() is not None for use in uses)
        return
    names = [name for name in filter(available, NAMES) if INDEX[name].status == GRAPH_ONLY]
    for use in uses + [reach(tf, name) for name in names]:
        with pytest.raises(RuntimeError, match=r"from_legacy.*Iterator.*graph_mode"):
            use()
    graph = tf.Graph()
    with graph.as_default():
        fed = tf.placeholder(tf.int32)
    with tf.Session(graph=graph) as session:
        assert isinstance(session, tf.Session) and session.run(fed, {fed: 4}) == 4


@pytest.mark.once
@pytest.mark.releases("1.15", "2.15", "newest")
@pytest.mark.also_on("2.15")
def test_layers_and_rnn_cells_build_and_run(tf):
    steps = tf.layers.dense(tf.ones([2, 4, 3]), 5, kernel_initializer=tf.ones_initializer())
    _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(6), steps, dtype=tf.float32)
    convolved = tf.contrib.slim.conv2d(tf.ones([1, 4, 4, 3]), 2, 3)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        steps, state, convolved = session.run([steps, state, convolved])
    assert (steps == 3).all() and state.shape == (2, 6) and convolved.shape == (1, 4, 4, 2)


@pytest.mark.once
@pytest.mark.releases("newest")
class TestTheTable:
    @pytest.mark.parametrize(
        ("name", "status"),
        [
            ("tf.nn.relu", "works"),
            ("tf.contrib.training", "works"),
            ("tf.data.Dataset.from_tensors", "works"),
            ("tf.estimator.ModeKeys.TRAIN", "works"),
            ("tensorflow.compat.v1.placeholder", "graph-only"),
            ("tensorflow.python.ops.data_flow_ops.FIFOQueue", "graph-only"),
            ("tensorflow.contrib.slim.python.slim.data.parallel_reader.parallel_read", "graph-only"),
            ("compat_io.v1.image.resize_images", "drifts"),
            ("tf.contrib.ffmpeg", "not-covered"),
            ("tf.contrib.framework.zero_initializer", "not-covered"),
        ],
    )
    def test_lookup(self, name, status):
        assert legacy_names.lookup(name).status == status

    def test_no_name_has_two_rows_and_each_problem_has_a_way_out(self):
        assert sum(len(legacy_names.expand(row.names)) for row in legacy_names.ROWS) == len(INDEX)
        assert all(row.why and row.use for row in legacy_names.ROWS if row.status != "works")
