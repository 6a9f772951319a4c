"""The idioms of 1.4 and 1.12. On the release that had one, the drop-in is that release, which so checks each value."""

import copy
import json
import sys

import numpy as np
import pytest
import tensorflow

import compat_io as cio
from compat_io import legacy_names
from tests.processes import python
from tests.support import RELEASE, v1

ABSL = RELEASE >= (1, 5)


@pytest.fixture
def flags(tf, monkeypatch):
    """``tf.app.flags`` with four flags, none of them parsed."""
    monkeypatch.setattr(sys, "argv", ["program"])
    real = v1.flags.FLAGS
    if ABSL:
        monkeypatch.setattr("compat_io.v1._older.flags._written_for_14", False)
        before = set(real)
        real.unparse_flags()
    else:
        monkeypatch.setattr(tensorflow.flags, "_global_parser", type(tensorflow.flags._global_parser)())
        real.__init__()
    tf.app.flags.DEFINE_integer("batch_size", 1, "100% of a batch")
    tf.app.flags.DEFINE_boolean("train", True, "")
    tf.app.flags.DEFINE_float("rate", 0.5, "")
    tf.app.flags.DEFINE_string("data-dir", "here", "")
    yield tf.app.flags
    if ABSL:
        for name in set(real) - before:
            delattr(real, name)
        real.unparse_flags()


DEFAULTS = {"batch_size": 1, "train": True, "rate": 0.5, "data_dir": "here"}


@pytest.mark.once
@pytest.mark.parametrize(
    ("words", "changed", "unknown"),
    [
        ("", {}, []),
        ("--batch_size=7 --other 3 rest", {"batch_size": 7}, ["--other", "3", "rest"]),
        ("--train False --rate -1", {"train": False, "rate": -1.0}, []),
        ("--notrain --data-dir there", {"train": False, "data_dir": "there"}, []),
        ("--train=yes --batch 010", {"train": False, "batch_size": 10}, []),
    ],
)
def test_parse_flags_reads_the_command_line_as_argparse_did(tf, flags, words, changed, unknown):
    sys.argv += words.split()
    assert not flags.FLAGS.__parsed
    assert flags.FLAGS._parse_flags() == unknown
    assert flags.FLAGS.__parsed and tf.flags.FLAGS is flags.FLAGS
    assert flags.FLAGS.__flags == flags.FLAGS.__dict__["__flags"] == {**DEFAULTS, **changed}
    assert json.loads(json.dumps(flags.FLAGS.__flags)) == {name: getattr(flags.FLAGS, name) for name in DEFAULTS}
    assert v1.flags.FLAGS.batch_size == changed.get("batch_size", 1)
    with pytest.raises(SystemExit) as end:
        tf.app.run(lambda argv: (argv, flags.FLAGS.train))
    assert end.value.code == (["program", *unknown], changed.get("train", True))


@pytest.mark.once
def test_flags_are_made_and_set_by_assignment(flags):
    FLAGS = flags.FLAGS
    FLAGS._parse_flags(["--rate=2"])
    FLAGS.classes = ["cat"]
    FLAGS.data_dir = "there"
    FLAGS.__flags["batch_size"] = 3
    copy.deepcopy(FLAGS.__flags)["batch_size"] = 4
    assert (FLAGS.classes, FLAGS.data_dir, FLAGS.batch_size, FLAGS.rate) == (["cat"], "there", 3, 2.0)
    FLAGS._parse_flags([])
    assert FLAGS.__flags == {**DEFAULTS, "classes": ["cat"]}
    assert not hasattr(FLAGS, "nonsense")
    with pytest.raises(SystemExit):
        FLAGS._parse_flags(["--batch_size=many"])


@pytest.mark.once
def test_a_default_of_another_type_stays_as_it_is(flags):
    flags.DEFINE_integer("train_size", np.inf, "")
    flags.DEFINE_integer(flag_name="step", default_value=0.01, docstring="")
    flags.DEFINE_string("sizes", [1, 2], "")
    assert (flags.FLAGS.train_size, flags.FLAGS.step, flags.FLAGS.sizes) == (np.inf, 0.01, [1, 2])
    flags.FLAGS._parse_flags(["--train_size=5"])
    assert (flags.FLAGS.train_size, flags.FLAGS.step) == (5, 0.01)


@pytest.mark.once
@pytest.mark.since("1.12")
def test_a_program_that_never_calls_parse_flags_has_absls_flags(flags):
    sys.argv += ["--train", "False"]
    assert flags.FLAGS.train is True
    assert flags.FLAGS.__flags["rate"] is v1.flags.FLAGS["rate"]
    assert flags.FLAGS.find_module_defining_flag("rate") == __name__
    with pytest.raises(flags.IllegalFlagValueError):
        flags.DEFINE_integer("positive", -1, "", lower_bound=0)
    with pytest.raises(flags.DuplicateFlagError):
        flags.DEFINE_float("rate", 1, "")


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("1.4", "newest")
def test_a_program_may_have_a_log_dir_of_its_own():
    program = "import compat_io.v1 as tf; tf.flags.DEFINE_string('log_dir', 'mine', ''); print(tf.flags.FLAGS.log_dir)"
    assert python("-c", program).stdout == "mine\n"


@pytest.mark.once
@pytest.mark.releases("1.4", "1.12", "1.15", "2.0", "newest")
@pytest.mark.also_on("1.4", "1.12", "2.0")
def test_tables_have_init_and_table_ref(tf, tmp_path):
    lookup = tf.contrib.lookup
    (tmp_path / "words").write_text("a\nb\n")
    with tf.Graph().as_default(), tf.Session():
        ids = [lookup.index_table_from_file(str(tmp_path / "words")), lookup.index_table_from_tensor(["a", "b"], 1)]
        ids.append(lookup.HashTable(lookup.KeyValueTensorInitializer(["b"], [1]), 0))
        words = lookup.index_to_string_table_from_tensor(mapping=["a", "b"])
        for table in (*ids, words):
            table.init.run()
        assert [table.lookup(tf.constant("b")).eval() for table in ids] == [1, 1, 1]
        assert words.lookup(tf.constant(1, tf.int64)).eval() == b"b"
        assert ids[0].table_ref.dtype == ids[2].table_ref.dtype == tf.resource


@pytest.mark.once
@pytest.mark.releases("1.4", "1.12", "1.15", "2.0", "newest")
@pytest.mark.also_on("1.4", "1.12", "2.0")
def test_mutable_tables_share_their_entries_by_name(tf):
    with tf.Graph().as_default(), tf.Session():
        make = tf.contrib.lookup.MutableHashTable
        tables = [make(tf.string, tf.int64, -1, shared_name=name, name="t" + str(n)) for n, name in enumerate("aab")]
        tables[0].insert(tf.constant("key"), tf.constant(5, tf.int64)).run()
        assert [table.lookup(tf.constant("key")).eval() for table in tables] == [5, 5, -1]


@pytest.mark.releases("1.4", "1.12", "1.15", "2.0", "newest")
@pytest.mark.also_on("1.4", "1.12", "2.0")
def test_a_stateless_draw_takes_its_dtype_third(tf):
    draw = tf.contrib.stateless.stateless_random_uniform
    third, named = cio.evaluate([draw([2], [1, 2], tf.float64, "a_name"), draw([2], [1, 2], dtype=tf.float64)])
    assert third.dtype == np.float64 and third.tolist() == named.tolist()


@pytest.mark.since("1.12")
def test_options_have_the_flat_names_of_112(tf):
    options = tf.data.Options()
    assert options.experimental_map_fusion is options.experimental_autotune is None
    options.experimental_map_fusion = options.experimental_map_vectorization = True
    options.experimental_autotune = options.experimental_latency_all_edges = False
    dataset = tf.data.Dataset.range(3).map(tf.negative).map(tf.square).with_options(options)
    assert [int(n) for n in cio.iterate(dataset)] == [0, 1, 4]
    assert options.experimental_map_fusion is True and options.experimental_autotune is False
    if RELEASE > (1, 12):
        assert dataset.options().experimental_optimization.map_fusion is True
    if RELEASE >= (2, 8):
        assert dataset.options().autotune.enabled is False
        for name in ("experimental_hoist_random_uniform", "experimental_latency_all_edges"):
            with pytest.raises(ValueError, match="not in this TensorFlow"):
                setattr(tf.data.Options(), name, True)


@pytest.mark.since("1.12")
def test_a_dataset_runs_in_a_private_thread_pool(tf):
    from compat_io.v1.contrib.data.python.ops import threadpool

    dataset = threadpool.override_threadpool(tf.data.Dataset.range(3), threadpool.PrivateThreadPool(2, "pool"))
    assert [int(n) for n in cio.iterate(dataset)] == [0, 1, 2]
    if RELEASE >= (2, 15):
        assert dataset.options().threading.private_threadpool_size == 2


@pytest.mark.once
def test_a_shape_function_is_taken_and_returned(tf):
    from compat_io.v1.python.framework import common_shapes, ops

    assert ops.RegisterShape("OneOfOurs")(None) is None
    assert ops.RegisterShape("Another")(common_shapes.call_cpp_shape_fn) is common_shapes.call_cpp_shape_fn
    with tf.Graph().as_default():
        op = tf.negative([1, 2]).op
    assert common_shapes.unchanged_shape(op) == [[2]] and common_shapes.scalar_shape(op) == [[]]
    assert common_shapes.unknown_shape(op)[0].ndims is None
    with pytest.raises(TypeError):
        ops.RegisterShape(5)


@pytest.mark.once
@pytest.mark.releases("newest")
@pytest.mark.parametrize(
    "name", ["data.experimental.set_stats_aggregator", "contrib.training.enqueue_in_queue_dataset"]
)
def test_what_cannot_come_back_says_what_to_use(tf, name):
    module, _, last = name.rpartition(".")
    with pytest.raises(AttributeError, match=r"does not cover it.*Use "):
        getattr(getattr(getattr(tf, module.split(".")[0]), module.split(".")[1]), last)
    assert legacy_names.lookup("tf." + name).status == legacy_names.NOT_COVERED


@pytest.mark.no_tensorflow
def test_c_code_may_import_with_no_python_frame_above_it(tmp_path):
    (tmp_path / "script.py").write_text("import atexit, time\natexit.register(time.strptime, '2020', '%Y')\n")
    assert python("-m", "compat_io", "run", tmp_path / "script.py").stderr == ""
