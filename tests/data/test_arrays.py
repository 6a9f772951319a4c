"""What ``from_arrays`` makes of the user's values, and how long it keeps them."""

import gc

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.runtime import graph
from tests.support import RELEASE, assert_same, elements, v1


@pytest.mark.parametrize(
    "mixed", [[1, 2, "3"], ["1", 2], [0.5, b"a"], [[1], ["2"]], [np.int32(1), "2"], [np.arange(1), np.array(["a"])]]
)
def test_numbers_among_strings_are_refused(mixed):
    for call in (cio.from_arrays, cio.function(tf.identity), cio.split):
        with pytest.raises(TypeError, match="only numbers or only strings"):
            call(mixed)


@pytest.mark.also_on("2.4")
def test_values_arrive_as_they_were_meant():
    assert elements(cio.from_arrays([np.array(["a"]), np.array(["bc"])]).batch(2))[0].tolist() == [[b"a"], [b"bc"]]
    swapped = np.array([1, 258], ">i4")
    assert_same(elements(cio.from_arrays(swapped)), list(np.int32([1, 258])))
    assert_same(cio.function(tf.identity)(swapped.astype(">f8")), np.float64([1, 258]))
    with pytest.raises(TypeError, match="no integer dtype"):
        cio.from_arrays([-1, 2**63 + 1])
    if RELEASE >= (2, 8):
        assert_same(elements(cio.from_arrays([1, 2**63 + 1])), list(np.array([1, 2**63 + 1], np.uint64)))


@pytest.mark.once
def test_an_epoch_loop_keeps_only_the_arrays_that_can_still_be_read():
    cio.from_arrays([0], shuffle_seed=0)  # Old releases import tf.contrib here, which keeps the caller's frames.
    with cio.graph_mode() as session:
        kept = cio.from_arrays([7]).batch(1)
        for epoch in range(3):
            assert sorted(elements(cio.from_arrays([epoch, 9], shuffle_seed=epoch).prefetch(1))) == [epoch, 9]
            assert elements(kept) == [7]
        with cio.Iterator(cio.from_arrays([1])) as iterator:
            assert list(iterator) == [1]
        del iterator
        gc.collect()
        cio.from_arrays([8])
        supplies = graph.store(session.graph, "supplies", dict).values()
        first = [[0, 9]] * (RELEASE == (1, 4))  # Its graph keeps the first of equal functions, with its dataset.
        assert sorted(supply.value().tolist() for supply in supplies) == [*first, [7], [8]]


@pytest.mark.releases("newest")
def test_an_eager_dataset_leaves_no_function_that_would_hold_its_arrays(mode):
    if mode == "graph":
        pytest.skip("a graph keeps every function")
    before = v1.get_default_graph().as_graph_def().library
    assert sorted(elements(cio.from_arrays([1, 2], shuffle_seed=0))) == [1, 2]
    assert v1.get_default_graph().as_graph_def().library == before


@pytest.mark.once
@pytest.mark.since("1.15")
def test_arrays_outlive_a_dataset_that_only_the_graph_refers_to():
    with cio.graph_mode():
        source = cio.from_arrays([1])
        iterator = v1.data.make_initializable_iterator(source)
        nested = tf.data.Dataset.from_tensors(cio.from_arrays([2])).flat_map(lambda inner: inner)
        assert elements(source) + elements(nested.take(1)) == [1, 2]
        del source
        gc.collect()
        cio.from_arrays([0])
        cio.evaluate(iterator.initializer)
        assert [cio.evaluate(iterator.get_next()), *elements(nested)] == [1, 2]
