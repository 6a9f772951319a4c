"""Names that do not exist, beside those that only look as if they did not."""

import gzip
import json

import pytest

from compat_io import legacy_names
from compat_io.legacy_names import inventory
from compat_io.scan.survey import Survey
from tests.scan.support import TF, survey, uses, write

pytestmark = pytest.mark.no_tensorflow


def missing(source):
    return [(use.line, use.name) for use in uses(source) if use.missing]


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("python.framework.ops._gradient_registry_of_old", "never", "1.4, 1.12, 1.14 or 1.15"),
        ("python.ops.rnn_cell_impl._Linear", "removed", "was in TensorFlow 1.4,"),
        ("python.framework.config.get_virtual_device_configuration", "removed", "`tf.config.experimental.get_"),
        ("python.keras.applications.vgg16.VGG16x", "never", "VGG16"),
        ("python.debug.lib.stepper.NodeStepper", "removed", "`tf.python.debug.lib.stepper` was in"),
        ("python.training.learning_rate_decay_v2", "removed", "was in TensorFlow 1.12,"),
        ("python.eager.execution_callbacks.seterr", "removed", "was in TensorFlow 1.15,"),
        ("contrib.slim.conv2D", "never", "perhaps `tf.contrib.slim.conv2d`"),
        ("contrib.layer.xavier_initializer", "never", "perhaps `tf.contrib.layers`"),
        ("estimator.Estimater", "never", "perhaps `tf.estimator.Estimator`"),
        ("estimator.experimental.RNNClassifer", "never", "never did"),
        ("image.resize_imagse", "never", "perhaps `tf.image.resize_images`"),
        ("compat.v1.placeholdr", "never", "perhaps `tf.placeholder`"),
        ("app.flags.DEFINE_strng", "never", "DEFINE_string`"),
        ("keras.layers.Dens", "never", "perhaps `tf.keras.layers.Dense`"),
        ("data.Dataset.from_tensor_slice", "never", "perhaps `tf.data.Dataset.from_tensor_slices`"),
        ("random.set_seed", "never", "`tf.compat.v2.random.set_seed`, if this is TensorFlow 2 code"),
    ],
)
def test_a_missing_name_is_not_covered(name, kind, said):
    (use,) = uses(TF + f"tf.{name}()")
    assert (use.status, use.missing) == ("not-covered", kind)
    assert said in f"{use.why} {use.use}"


@pytest.mark.parametrize(
    "source",
    [
        "tf.flags.FLAGS.batch_size, tf.app.flags.FLAGS.__flags, tf.GraphKeys.MINE, tf.float32.as_numpy_dtype",
        "tf.constant(1).anything, tf.ConfigProto().gpu_options, tf.train.Example.FromString, tf.RunOptions.FULL_TRACE",
        "tf.__version__.split, tf.__file__, tf.VERSION, tf.nn.__dict__, tf.logging.INFO",
        "tf.compat.v2.random.set_seed, tf.compat.v1.compat.v1.add, tf.keras.backend.learning_phase",
        "tf.contrib.slim.nets.resnet_v1.resnet_v1_50, tf.contrib.slim.python.slim.nets.vgg.vgg_16",
        "from tensorflow.python.ops import array_ops, control_flow_ops\narray_ops.np.zeros, control_flow_ops.case",
        "from tensorflow.python.client import device_lib, timeline\ndevice_lib.list_local_devices, timeline.Timeline",
        "from tensorflow.python.tools import freeze_graph\nfreeze_graph.freeze_graph",
        "from tensorflow.core.framework import summary_pb2\nsummary_pb2.Summary.Value",
        "tf.pack = tf.stack\ntf.pack([])",
        "def f(): tf.nn.mine()\nsetattr(tf.nn, 'mine', f)",
    ],
)
def test_no_false_alarm(source):
    assert missing(TF + source) == []


@pytest.mark.parametrize(
    "source",
    [
        "if hasattr(tf, 'pack'): tf.pack",
        "if hasattr(tf, 'stack'): tf.stack\nelse: tf.pack",
        "def f():\n  if not hasattr(tf, 'pack'): return\n  tf.pack",
        "hasattr(tf.nn, 'old') and tf.nn.old.thing",
        "f = getattr(tf, 'pack', None)\nf()",
        "if 'pack' in dir(tf):\n  def f(): tf.pack",
        "f = tf.pack if tf.__version__ < '1' else tf.stack",
        "if TF_VERSION < 1: tf.pack",
        "try: tf.pack\nexcept AttributeError: pass",
        "try: f = tf.stack\nexcept: f = tf.pack\nf()",
        "try: from tensorflow.python.ops import old\nexcept ImportError: old = None\nold.thing",
    ],
)
def test_a_guarded_use_neither_blocks_nor_works(source):
    found = survey(TF + source)
    assert found.guarded and {use.name for use in found.uses} <= {"tf.stack", "tf.nn", "tf.__version__"}


@pytest.mark.parametrize(
    "source",
    [
        "if training: tf.pack",
        "hasattr(tf, 'stack')\ntf.pack",
        "getattr(tf, 'pack')",
        "try: tf.pack\nexcept tf.errors.OutOfRangeError: pass",
        "try:\n  while True: tf.pack\nexcept Exception: stop()",
        "try: tf.pack\nexcept Exception:\n  stop()\n  raise",
        "try: tf.pack\nexcept AttributeError: pass\ntf.pack",
        "tf.pack.limit = 1",
    ],
)
def test_what_is_no_guard(source):
    assert [name for _, name in missing(TF + source)] == ["tf.pack"]


def test_an_import_of_a_missing_name_is_reported_beside_its_uses():
    source = "from tensorflow.python.ops import old\nold.thing()"
    assert missing(source) == [(1, "tf.python.ops.old"), (2, "tf.python.ops.old.thing")]


def test_a_try_around_an_import_from_contrib_catches_nothing():
    assert missing("try: from tensorflow.contrib.data import old\nexcept ImportError: pass") == [
        (1, "tf.contrib.data.old")
    ]


def test_another_file_may_supply_or_guard_a_name():
    write("a.py", TF + "from z import *\ntf.mul(1, 2)\nsummary()\ntf.old_summary()")
    write("z.py", TF + "tf.mul = tf.multiply\ntry: summary = tf.old_summary\nexcept AttributeError: pass")
    assert [(use.file, use.line) for use in Survey(["."]).uses if use.missing] == [("a.py", 5)]


def test_a_name_in_the_table_needs_no_place_in_the_list(monkeypatch, request):
    names = ["python.framework.ops.Added", "added.inner.name", "added_on_top", "io.added_on_top"]
    assert all(map(inventory.absence, names))
    for name in names[:3]:
        monkeypatch.setitem(legacy_names.INDEX, name, legacy_names.Row(name))
    for cached in (legacy_names.children, inventory._names):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    assert not any(map(inventory.absence, names))
    assert inventory.absence("added.inner.other").path == "added.inner.other"


def test_the_list_names_no_folder_of_the_machine_that_made_it():
    with gzip.open(inventory.FILE, "rt") as file:
        text = file.read()
    assert "/" not in text and json.loads(text)["old"] == ["1.4", "1.12", "1.14", "1.15"]
