"""What the sweep does not see of the drop-in's arithmetic: the names of ops, loops, and imported graphs."""

import importlib.util

import numpy as np
import pytest

from tests.support import v1

pytestmark = pytest.mark.releases("1.15", "2.8", "2.15", "newest")
NAN = float("nan")


@pytest.fixture
def session(tf):
    with tf.Graph().as_default(), tf.Session() as session:
        yield session


def test_a_maximum_keeps_its_name_and_takes_no_other(tf, session):
    x = tf.placeholder(tf.float32)
    made = [tf.maximum(1.0, x), tf.math.maximum(x, 1), tf.minimum(x, x, "low"), tf.less(x, x), tf.constant(1)]
    assert [each.op.name for each in made] == ["Maximum", "Maximum_1", "low", "Less", "Const"]
    assert made[1].op.type == "Maximum"  # a plain number needs no second op


def test_a_maximum_passes_over_nan_in_a_loop_and_has_a_gradient_there(tf, session):
    x = tf.placeholder(tf.float32, [3])
    _, y = tf.while_loop(lambda step, y: step < 2, lambda step, y: (step + 1, tf.maximum(1.0, y * 2)), (0, x))
    value, (gradient,) = session.run([y, tf.gradients(y, x)], {x: [NAN, 3, -1]})
    assert (value.tolist(), gradient.tolist()) == ([2, 12, 2], [4, 4, 0])


def test_an_exported_maximum_names_no_gradient_of_ours(tf, session):
    x = tf.placeholder(tf.float32, [2], "x")
    tf.maximum(1.0, x, "y")
    exported = session.graph.as_graph_def()
    assert not any("_gradient_op_type" in node.attr for node in exported.node)
    with v1.Graph().as_default(), v1.Session() as other:
        x, y = v1.import_graph_def(exported, return_elements=["x:0", "y:0"])
        assert other.run(y, {x: [NAN, 3]}).tolist() == [1, 3]
        assert other.run(v1.gradients(y, x), {x: [0, 3]})[0].tolist() == [0, 1]


def test_a_keras_model_with_a_bare_maximum_can_be_saved(tf, session, tmp_path):
    x = tf.keras.Input([2])
    tf.keras.Model(x, tf.reduce_max(tf.maximum(x, -x), 1)).save(str(tmp_path / "model.h5"))
    assert tf.keras.models.load_model(str(tmp_path / "model.h5")).predict(np.float32([[1, -3]])).tolist() == [3]


@pytest.mark.parametrize(
    "layer",
    [
        lambda tf, x: tf.nn.fused_batch_norm(x, [1.0], [0.0], epsilon=1e-8)[0],
        lambda tf, x: tf.layers.batch_normalization(x, epsilon=1e-8, training=True),
        lambda tf, x: tf.contrib.layers.batch_norm(x, epsilon=1e-8),
        lambda tf, x: tf.keras.layers.BatchNormalization(epsilon=1e-8)(x, training=True),
    ],
    ids=["nn", "layers", "contrib", "keras"],
)
def test_fused_batch_norm_raises_a_tiny_epsilon(tf, session, layer):
    y = layer(tf, tf.constant([-1e-3, 1e-3], shape=[2, 1, 1, 1]))
    session.run(tf.global_variables_initializer())
    np.testing.assert_allclose(session.run(y).max(), 1e-3 / np.sqrt(1e-6 + 1.001e-5), 1e-5)  # float32's rounding


@pytest.mark.skipif(not importlib.util.find_spec("tf_slim"), reason="needs tf-slim")
def test_so_does_a_programs_own_tf_slim(tf, session):
    y = importlib.import_module("tf_slim").batch_norm(tf.ones([2, 1, 1, 1]), epsilon=1e-8, updates_collections=None)
    (norm,) = [op for op in y.graph.get_operations() if op.type.startswith("FusedBatchNorm")]
    assert norm.get_attr("epsilon") == np.float32(1.001e-5)
