"""An input_fn made by numpy_input_fn and its kind, whose queue runner feeds its own placeholders."""

import importlib
import importlib.util

import numpy as np
import pytest

import compat_io as cio
from compat_io._tf import behavior
from tests.bridge.test_from_legacy import read, session_loop
from tests.bridge.test_threads import no_threads_are_left  # noqa: F401
from tests.support import assert_same, v1

ROWS = np.arange(5)
FEATURES = {"x": np.linspace(0, 1, 10).reshape(5, 2), "word": np.array(list("abcde"))}


@pytest.fixture
def inputs(mode):
    """``tf.estimator.inputs``. Importing the drop-in turns TF1's behaviour on, so it happens inside the test."""
    behavior.set_tf1(mode == "graph")
    yield importlib.import_module("compat_io.v1").estimator.inputs
    behavior.set_tf1(False)


def labels_of(batches):
    return [labels.tolist() for _, labels in batches]


@pytest.mark.slow
def test_each_pass_gives_the_data_again(inputs):
    input_fn = inputs.numpy_input_fn(FEATURES, ROWS, batch_size=3, num_epochs=2, shuffle=False)
    dataset, expected = cio.from_legacy(input_fn), session_loop(input_fn)
    assert labels_of(expected) == [[0, 1, 2], [3, 4, 0], [1, 2, 3], [4]]
    assert_same(read(dataset), expected)
    assert_same(read(dataset, 1), expected[:1])
    assert_same(read(dataset.repeat(2)), expected * 2)


@pytest.mark.slow
def test_two_passes_at_once_do_not_share_their_place(inputs):
    rows = np.arange(600)  # more than a pass reads ahead
    dataset = cio.from_legacy(inputs.numpy_input_fn({"x": rows}, batch_size=1, shuffle=False, queue_capacity=2))
    pairs = read(v1.data.Dataset.zip((dataset, dataset)))
    assert [(one["x"][0], other["x"][0]) for one, other in pairs] == list(zip(rows, rows))


def test_an_endless_one_stops_with_its_reader(inputs):
    dataset = cio.from_legacy(inputs.numpy_input_fn(FEATURES, ROWS, batch_size=4, num_epochs=None, shuffle=False))
    assert labels_of(read(dataset, 3)) == labels_of(read(dataset, 3)) == [[0, 1, 2, 3], [4, 0, 1, 2], [3, 4, 0, 1]]


@pytest.mark.slow
def test_shuffled_passes_are_whole_and_begin_at_different_rows(inputs):
    rows = np.arange(2000)
    dataset = cio.from_legacy(inputs.numpy_input_fn({"x": rows}, rows, 100, shuffle=True, queue_capacity=100))
    passes = [np.concatenate(labels_of(read(dataset))) for _ in range(8)]
    assert all(sorted(labels) == list(rows) for labels in passes)
    # From one start, every first row would be among the same 100. By chance that is less likely than one in 10**7.
    firsts = np.sort([labels[0] for labels in passes])
    assert len(rows) - np.diff(np.append(firsts, firsts[0] + len(rows))).max() > 100


def test_each_thread_reads_its_own_epochs(inputs):
    dataset = cio.from_legacy(inputs.numpy_input_fn(FEATURES, ROWS, 2, shuffle=False, num_threads=2))
    for _ in range(2):
        assert sorted(np.concatenate(labels_of(read(dataset)))) == sorted([*ROWS, *ROWS])


def test_other_placeholders_still_need_a_value(inputs):
    def scaled(feed):
        _, labels = inputs.numpy_input_fn(FEATURES, ROWS, shuffle=False)()
        factor = v1.placeholder(labels.dtype, [], "factor")
        return cio.LegacyInput(labels * factor, feed_dict={factor: 3} if feed else None)

    assert_same(read(cio.from_legacy(lambda: scaled(True))), [ROWS * 3])
    with pytest.raises(ValueError, match=r"nothing feeds the placeholders factor\. "):
        cio.from_legacy(lambda: scaled(False))


def test_pandas_input_fn(inputs):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": ROWS / 2, "word": list("abcde")})
    input_fn = inputs.pandas_input_fn(frame, pandas.Series(ROWS), batch_size=3, shuffle=False)
    dataset, expected = cio.from_legacy(input_fn), session_loop(input_fn)
    assert labels_of(expected) == [[0, 1, 2], [3, 4]]
    assert expected[1][0]["word"].tolist() == [b"d", b"e"]
    assert_same([read(dataset), read(dataset)], [expected, expected])
    named = frame.set_index("word", drop=False)
    for target in (named["word"], named[["word"]]):
        ((_, labels),) = read(cio.from_legacy(inputs.pandas_input_fn(named[["x"]], target, shuffle=False)))
        assert (labels["word"] if target.ndim == 2 else labels).tolist() == [b"a", b"b", b"c", b"d", b"e"]


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("1.15")
def test_generator_input_fn_calls_its_generator_for_each_pass():
    from tensorflow.contrib.learn.python.learn.learn_io.generator_io import generator_input_fn

    def generate():
        yield from ({"x": row} for row in ROWS)

    input_fn = generator_input_fn(generate, batch_size=2, shuffle=False)
    dataset, expected = cio.from_legacy(input_fn), session_loop(input_fn)
    assert expected
    assert_same([read(dataset), read(dataset)], [expected, expected])
