"""What from_legacy refuses when it is called."""

import pytest
import tensorflow as tf

import compat_io as cio
from tests.bridge.test_from_legacy import Dataset, numbers
from tests.support import RELEASE, python, v1


@pytest.mark.once
def test_a_reinitializable_iterator_must_be_told_its_dataset():
    def input_fn(choose):
        iterator = v1.data.Iterator.from_structure(tf.int64, [])
        _, valid = iterator.make_initializer(Dataset.range(5)), iterator.make_initializer(Dataset.range(2))
        return cio.LegacyInput(iterator.get_next(), valid if choose else ())

    assert numbers(cio.from_legacy(lambda: input_fn(True))) == [0, 1]
    with pytest.raises(ValueError, match="has 2 initializers"):
        cio.from_legacy(lambda: input_fn(False))


@pytest.mark.parametrize(
    ("input_fn", "error", "message"),
    [
        ("input_fn", TypeError, "expected a function"),
        (lambda: None, TypeError, "returned no tensors"),
        (lambda: (Dataset.range(3), 3), TypeError, "must return a dataset"),
        (lambda: (tf.zeros([]), tf.no_op()), TypeError, r"init=\[op\]"),
        (lambda: v1.placeholder(tf.int32, name="size") + 1, ValueError, "nothing feeds the placeholders size"),
        (lambda: Dataset.from_tensors(v1.placeholder(tf.int32, name="x")), ValueError, "placeholders x"),
        (lambda: cio.LegacyInput(tf.zeros([]), init=print), TypeError, "init takes ops"),
        (lambda: cio.LegacyInput(tf.zeros([]), feed_dict=[1]), TypeError, "must be a dict"),
        (lambda: cio.LegacyInput(tf.zeros([]), (), {v1.placeholder(tf.int32, [2]): [1]}), ValueError, "has shape"),
    ],
)
@pytest.mark.once
def test_mistakes_are_refused_at_the_call(input_fn, error, message):
    with pytest.raises(error, match=message):
        cio.from_legacy(input_fn)


@pytest.mark.also_on("1.12")
def test_tensors_from_outside_are_refused():
    outside, dataset = tf.zeros([]), tf.data.Dataset.range(3)
    with pytest.raises(ValueError, match="made outside it"):
        cio.from_legacy(lambda: outside)
    if RELEASE >= (1, 14):
        with pytest.raises(ValueError, match="made outside it"):
            cio.from_legacy(lambda: dataset)


@pytest.mark.once
@pytest.mark.releases("2.8", "newest")
@pytest.mark.slow
def test_debug_mode_is_for_the_users_datasets_and_does_not_break_a_legacy_one():
    code = """
import tensorflow as tf
import compat_io as cio

tf.data.experimental.enable_debug_mode()
native = cio.from_legacy(lambda: tf.data.Dataset.range(3).map(lambda x: x + 1))
queued = cio.from_legacy(lambda: tf.compat.v1.train.range_input_producer(3, 1, shuffle=False).dequeue())
print([[int(x) for x in each] for each in (native, queued, native.map(lambda x: x * int(tf.executing_eagerly())))])
"""
    assert python("-c", code).stdout == "[[1, 2, 3], [0, 1, 2], [1, 2, 3]]\n"
