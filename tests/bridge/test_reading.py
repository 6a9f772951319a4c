"""Reading a graph that someone else built."""

import pytest
import tensorflow as tf

from compat_io.bridge import reading
from tests.support import lookup_table, v1

pytestmark = pytest.mark.once


def test_it_finds_what_lies_behind_some_tensors_and_no_more():
    graph = v1.get_default_graph()
    scale, unused = v1.placeholder(tf.int64, [], "scale"), v1.placeholder(tf.int64, [], "unused")
    iterator = v1.data.Dataset.range(3).make_initializable_iterator()
    words = v1.train.string_input_producer(["a", "b"], num_epochs=1, name="words")
    other = v1.train.range_input_producer(3, name="other").dequeue()
    result = lookup_table(["a"]).lookup(words.dequeue()) + iterator.get_next() * scale
    graph.finalize()

    behind = reading.Reader(graph).behind([result])
    assert behind.iterators == [iterator.initializer.inputs[1].op]
    assert behind.queues == [words.queue_ref.op]
    assert [runner.queue for runner in behind.runners] == [words]
    assert len(behind.tables) == 1
    assert behind.placeholders == [scale.op]
    assert len(behind.initializers) == 3  # the iterator, the count of epochs and the table
    assert behind.ops.isdisjoint([unused.op, other.op])

    fed = reading.Reader(graph, fed=[scale]).behind([result], started=[iterator.initializer])
    assert fed.placeholders == [] and fed.initializers == behind.initializers[1:]
