"""Placeholders that compat_io feeds unasked."""

import itertools

import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.runtime import graph
from tests.support import elements, v1

pytestmark = pytest.mark.once


def test_a_fresh_value_is_computed_once_for_each_pass_that_starts():
    counter = itertools.count()
    number = v1.placeholder_with_default(tf.constant(-1, tf.int64), [])
    graph.supply(graph.Supply(number, lambda: next(counter), fresh=True))
    dataset = tf.data.Dataset.from_tensors(number).repeat(2)
    cio.iterate(dataset)  # planned, but never read
    assert elements(tf.data.Dataset.range(1)) == [0]
    assert elements(dataset) == [0, 0]
    with v1.Session() as session:
        assert next(cio.iterate(dataset)) == 1  # abandoned, and so released
        with cio.Iterator(dataset, session=session) as iterator:
            assert next(iterator) == 2
            iterator.restart()
            assert next(iterator) == 3
        assert elements(dataset, feed_dict={number: 9}) == [9, 9]
    assert next(counter) == 4
