import itertools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, assert_same, elements, lookup_table, open_sessions, v1


def test_from_arrays_slices_any_nest_with_the_same_dtypes():
    pixels = np.arange(4, dtype="uint8").reshape(2, 2)
    dataset = cio.from_arrays({"x": pixels, "y": ([1, 2], [0.5, 1], ["a\0", "\u00e9"], np.array(["b", "c"]))})
    pixels[:] = 9  # too late to matter, in either mode
    assert cio.output_types(dataset) == {"x": tf.uint8, "y": (tf.int32, tf.float32, tf.string, tf.string)}
    assert cio.output_shapes(dataset)["x"].as_list() == [2]
    first, second = elements(dataset)
    assert_same(first, {"x": np.uint8([0, 1]), "y": (np.int32(1), np.float32(0.5), b"a\0", b"b")})
    assert second["y"][2] == b"\xc3\xa9"


def test_from_arrays_is_fed_after_any_transformation():
    numbers, letters = cio.from_arrays(np.arange(3), epochs=None), cio.from_arrays(["a", "b"], epochs=2)
    inner = cio.from_arrays(np.int64([10]))
    dataset = tf.data.Dataset.zip((numbers.flat_map(lambda n: inner.map(lambda x: x + n)), letters)).skip(1).prefetch(1)
    assert elements(dataset) == [(11, b"b"), (12, b"a"), (10, b"b")]
    assert elements(cio.from_arrays(np.zeros((0, 2)), shuffle_seed=1, epochs=None)) == []


def test_a_shuffle_keeps_rows_together_and_splits_never_leak():
    dataset = cio.from_arrays((np.arange(50), {"double": np.arange(50) * 2}), shuffle_seed=3, reshuffle=False)
    valid, train = elements(dataset.take(10)), elements(dataset.skip(10))
    assert sorted(n for n, _ in valid + train) == list(range(50)) != [n for n, _ in valid + train]
    assert all(row["double"] == 2 * n for n, row in valid + train)


def test_arrays_stay_out_of_the_graph():
    with cio.graph_mode() as session:
        dataset = cio.from_arrays(np.ones((2, 10**6), "f"), shuffle_seed=1).map(tf.reduce_sum)
        assert elements(dataset) == [10**6] * 2
        assert session.graph.as_graph_def().ByteSize() < 100_000


@pytest.mark.parametrize(
    "arrays, options, words",
    [
        (([1, 2], [1]), {}, r"differ in length: \[2, 1\]"),
        (3, {}, "at least one axis"),
        ([np.zeros((2, 2)), np.zeros(2)], {}, "tuple or a dict"),
        ([1], {"epochs": -1}, "epochs"),
    ],
)
def test_from_arrays_mistakes(arrays, options, words):
    with pytest.raises(ValueError, match=words):
        cio.from_arrays(arrays, **options)


@pytest.mark.slow
def test_only_graph_mode_opens_a_session(mode):
    before = open_sessions()
    with cio.Iterator(cio.from_arrays([1, 2])) as numbers:
        assert next(numbers) == 1 and open_sessions() - before == {"graph": 1, "eager": 0}[mode]


def test_iterate_initialises_tables():
    table = lookup_table([b"a", b"b"])
    assert elements(cio.from_arrays(["b", "a"]).map(table.lookup)) == [1, 0]


@pytest.mark.slow
def test_iterate_leaks_no_session_and_adds_no_ops_after_the_first_pass():
    with tf.Graph().as_default() as graph:
        dataset, before = cio.from_arrays(np.arange(100)).prefetch(2), open_sessions()
        held = cio.iterate(dataset)
        assert next(held) == 0 and open_sessions() == before + 1 and v1.get_default_session() is None
        held.close()
        operations = len(graph.get_operations())
        for _ in range(5):
            for number in cio.iterate(dataset):
                if number == 50:
                    break
        assert (open_sessions(), len(graph.get_operations())) == (before, operations)


def test_passes_in_one_session_do_not_disturb_each_other():
    with cio.graph_mode():
        dataset = cio.from_arrays([1, 2])
        assert next(cio.iterate(dataset)) == 1
        pairs = [(a, b) for a in cio.iterate(dataset) for b in cio.iterate(dataset)]
        assert pairs == [(1, 1), (1, 2), (2, 1), (2, 2)]


@pytest.mark.also_on("1.12")
def test_a_dataset_runs_where_it_was_made():
    outer = cio.from_arrays([1, 2])
    if RELEASE >= (1, 14):  # older datasets belong to no graph
        with cio.graph_mode():
            assert elements(outer) == [1, 2]
    assert elements(outer) == [1, 2]


def test_the_users_own_placeholders():
    with cio.graph_mode():
        rows = v1.placeholder(tf.int32, [None, 2], name="rows")
        dataset = tf.data.Dataset.from_tensor_slices(rows)
        assert_same(elements(dataset, feed_dict={rows: [[1, 2]]}), [np.int32([1, 2])])
        with pytest.raises(ValueError, match="has shape"):
            cio.iterate(dataset, {rows: [1, 2]})
        with pytest.raises(ValueError, match="placeholders rows"):
            cio.iterate(dataset)
        with cio.Iterator(dataset) as iterator:
            with pytest.raises(ValueError, match="restart"):
                next(iterator)
            for feed in ({rows: [[3, 4]]}, None):
                iterator.restart(feed_dict=feed)
                assert_same(list(iterator), [np.int32([3, 4])])


@pytest.mark.slow
def test_iterator_keeps_each_position_and_rewinds():
    small, large = cio.from_arrays(np.arange(3)).batch(1), cio.from_arrays(np.arange(100, 106).reshape(3, 2))
    before = open_sessions()
    with cio.Iterator(small=small, large=large) as iterator:
        assert next(iterator).tolist() == [0]
        iterator.switch("large")
        assert cio.evaluate(iterator.get_next() * 2).tolist() == [200, 202]
        iterator.switch("small")
        assert [row.tolist() for row in iterator] == [[1], [2]]
        with pytest.raises(tf.errors.OutOfRangeError):
            cio.evaluate(iterator.get_next(), iterator.feed_dict, iterator.session)
        iterator.restart()
        iterator.restart("large")
        assert (iterator.current, next(iterator).tolist()) == ("small", [0])
        iterator.switch("large")
        assert next(iterator).tolist() == [100, 101]
        with pytest.raises(ValueError, match="there are small, large"):
            iterator.switch("test")
    assert open_sessions() == before
    with pytest.raises(ValueError, match="closed"):
        next(iterator)


def test_one_model_switches_by_string_handle():
    with cio.graph_mode() as session:
        with cio.Iterator(a=cio.from_arrays([1, 2]), b=cio.from_arrays([10, 20])) as iterator:
            model, seen = iterator.get_next() + 1, []
            for name in "abab":
                iterator.switch(name)
                seen.append(session.run(model, iterator.feed_dict))
        assert seen == [2, 11, 3, 21]
        assert session.run(tf.constant(1)) == 1  # the session was not the iterator's to close


@pytest.mark.since("1.15")
def test_switch_reaches_into_a_traced_function():
    ragged = [cio.from_arrays([text]).batch(1).map(lambda s: cio.split(s, output="ragged")) for text in ("a", "b c")]
    with cio.Iterator(a=ragged[0], b=ragged[1]) as iterator:
        step, seen = tf.function(lambda: iterator.get_next()), []
        for name in "ab":
            iterator.switch(name)
            seen.append(cio.evaluate(step()).to_list())
        assert seen == [[[b"a"]], [[b"b", b"c"]]]
        with pytest.raises(tf.errors.OutOfRangeError):
            cio.evaluate(step())


def test_iterator_mistakes():
    with pytest.raises(TypeError, match="'a' yields .*int32.*'b' yields .*float32"):
        cio.Iterator(a=cio.from_arrays([1]), b=cio.from_arrays([1.0]))
    with pytest.raises(ValueError, match="give a dataset"):
        cio.Iterator()
    for call in (cio.Iterator, cio.iterate, cio.output_types):
        with pytest.raises(TypeError, match="expected a tf.data.Dataset, got list"):
            call([1])
    assert list(itertools.islice(cio.Iterator(cio.from_arrays([7], epochs=None)), 3)) == [7] * 3
