"""Through the drop-in in eager mode, a TF1 model function must not draw new weights without a word."""

import contextlib

import numpy as np
import pytest

from tests.eager_models import old_runs

pytestmark = old_runs.EAGER


@pytest.fixture
def tf():
    import compat_io.v1 as tf

    tf.reset_default_graph()
    yield tf
    tf.reset_default_graph()


def reusing(tf, rows):
    with tf.variable_scope("model", reuse=tf.AUTO_REUSE):
        return tf.matmul(rows, tf.get_variable("w", [3, 3]))


def blocks(tf, rows):
    for width in (4, 4, 4, 4):
        rows = tf.layers.dense(rows, width)
    return rows


FUNCTIONS = {
    "reuse": reusing,
    "get_variable": lambda tf, rows: tf.matmul(rows, tf.get_variable("w", [3, 3])),
    "a named layer": lambda tf, rows: tf.layers.dense(rows, 2, name="fc"),
    "unnamed layers": blocks,
    "slim": lambda tf, rows: tf.contrib.slim.fully_connected(rows, 2),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("taped", [False, True])
def test_the_second_call_is_an_error(tf, name, taped):
    with tf.GradientTape() if taped else contextlib.ExitStack():
        FUNCTIONS[name](tf, tf.ones([1, 3]))
        with pytest.raises(RuntimeError, match=r"would get new weights.*legacy_model"):
            FUNCTIONS[name](tf, tf.ones([1, 3]))
    tf.reset_default_graph()
    FUNCTIONS[name](tf, tf.ones([1, 3]))


def test_objects_that_keep_their_weights_may_share_names(tf):
    class Model:
        def __init__(self):
            self.weights, self.layer = tf.get_variable("w", [3, 3]), tf.layers.Dense(2, name="fc")

        def __call__(self, rows):
            return self.layer(tf.matmul(rows, self.weights))

    for _ in range(2):
        model = Model()
        np.testing.assert_array_equal(model(tf.ones([1, 3])), model(tf.ones([1, 3])))
        del model
    layers = [tf.layers.Dense(2, name="twin") for _ in range(2)]
    assert [layer(tf.ones([1, 3])).shape for layer in layers] == [(1, 2)] * 2


def test_models_that_are_kept_or_trained_may_share_names(tf):
    kept = [tf.get_variable("twin", [1]) for _ in range(2)]
    trained = [float(tf.get_variable("round", initializer=1.0).assign_add(rate)) for rate in (1.0, 2.0)]
    assert kept[0] is not kept[1] and trained == [2, 3]


def test_a_template_and_a_store_keep_their_weights(tf):
    template = tf.make_template("net", lambda: FUNCTIONS["a named layer"](tf, tf.ones([1, 3])))
    np.testing.assert_array_equal(template(), template())
    with tf.contrib.eager.EagerVariableStore().as_default():
        np.testing.assert_array_equal(*(reusing(tf, tf.ones([1, 3])) for _ in range(2)))
