import collections
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, assert_same, lookup_table, v1

Pair = collections.namedtuple("Pair", "left right")


@pytest.mark.also_on("1.12")
def test_any_nest_comes_back_as_numpy():
    sparse = tf.SparseTensor([[0, 1]], [2.5], [1, 3])
    result = cio.evaluate(
        {"z": Pair(tf.constant(b"a\0"), [tf.range(2), None]), "a": sparse, "n": tf.constant(1.0), "k": 4}
    )
    assert list(result) == ["z", "a", "n", "k"]
    assert (result["z"].left, result["z"].right[1], result["k"]) == (b"a\0", None, 4)
    assert_same([result["z"].right[0], result["n"]], [np.int32([0, 1]), np.float32(1)])
    assert isinstance(result["n"], np.float32)
    parts = result["a"].indices, result["a"].values, result["a"].dense_shape
    assert_same(parts, (np.int64([[0, 1]]), np.float32([2.5]), np.int64([1, 3])))
    if RELEASE >= (1, 14):
        assert cio.evaluate(tf.ragged.constant([[[1], []], [[2, 3]]])).to_list() == [[[1], []], [[2, 3]]]


def test_the_tables_that_a_value_reads_are_initialised_once():
    ids = lookup_table([b"a", b"b"]).lookup(tf.constant([b"b", b"?"]))
    assert cio.evaluate(ids).tolist() == [1, -1]
    with cio.graph_mode() as session:
        ids = lookup_table([b"a", b"b"]).lookup(tf.constant([b"b"]))
        session.run(v1.tables_initializer())
        lookup_table(v1.placeholder(tf.string, [2]))  # not ready, and not needed
        assert [cio.evaluate(ids).tolist() for _ in range(2)] == [[1], [1]]


def test_sessions_and_feeds():
    with cio.graph_mode() as session:
        weight, x = tf.Variable(3), v1.placeholder(tf.int32, [2], name="x")
        session.run(weight.assign(5))
        product = weight * x
        assert cio.evaluate(product, {x: [1, 2]}).tolist() == [5, 10]
        with pytest.raises(ValueError, match=r"x:0 has shape \(2,\), but was fed \(3,\)"):
            cio.evaluate(product, {x: [1, 2, 3]})
        with tf.Graph().as_default(), v1.Session():
            assert cio.evaluate(product, {"x:0": [1, 1]}, session).tolist() == [5, 5]
    # A session of its own must not pass initial values off as the trained ones.
    with pytest.raises(tf.errors.OpError, match="uninitialized|Could not find variable"):
        cio.evaluate(product, {x: [1, 2]})


def test_a_feed_that_does_not_fit_is_a_value_error_in_both_modes():
    pair = tf.constant([1, 2])
    with pytest.raises(ValueError, match="feed_dict"):
        cio.evaluate(pair, {pair.name if cio.mode() == "graph" else "pair": [1, 2, 3]})


def test_what_has_no_value_says_where_to_go():
    with pytest.raises(TypeError, match="iterate"):
        cio.evaluate(tf.data.Dataset.range(1))


def test_function_takes_nests_and_python_values():
    def fn(pair, scale=None, text=None):
        return {"sum": (pair[0] + pair[1]["b"]) * scale, "text": text}

    call = cio.function(fn)
    assert_same(
        call(([1.0, 2], {"b": np.float32(1)}), 2.0, text="\u00e9"), {"sum": np.float32([4, 6]), "text": b"\xc3\xa9"}
    )
    assert_same(call((np.int64([[1]]), {"b": 2**40}), np.int64(1))["sum"], np.int64([[2**40 + 1]]))
    sparse = v1.SparseTensorValue(np.int64([[1]]), np.int32([7]), np.int64([3]))
    assert cio.function(v1.sparse_tensor_to_dense)(sparse).tolist() == [0, 7, 0]


def test_function_builds_once_for_each_dtype_and_rank():
    traced = []
    with cio.graph_mode() as session:
        double = cio.function(lambda x: traced.append(x) or x * 2)
        double(np.zeros(1)), double(np.zeros((1, 1))), double(np.zeros(1, "f"))
        operations = len(session.graph.get_operations())
        for length in range(300):
            assert_same(double(np.arange(length, dtype="d")), np.arange(length) * 2.0)
        assert len(session.graph.get_operations()) == operations
        assert len(traced) == 3


@pytest.mark.once
@pytest.mark.parametrize("count", [1, 2])
def test_threads_may_share_a_function_in_one_graph_or_several(count):
    graphs, traced, gate = [tf.Graph() for _ in range(count)], [], threading.Barrier(4)

    @cio.function
    def double(x):
        traced.append(x)
        time.sleep(0.01)  # so that the others arrive meanwhile
        return x * 2

    def work(number):
        with graphs[number % count].as_default():
            gate.wait()
            return [double(number + step) for step in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [[2 * (number + step) for step in range(5)] for number in range(4)]
    assert len(traced) == count
