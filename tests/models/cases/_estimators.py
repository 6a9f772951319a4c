"""A tiny model and its data, for the cases that run estimators."""

import functools
import os
import tempfile
import zlib

import numpy as np
import tensorflow as tf

from tests.models.calls import numbers

X = numbers(4, 2)
Y = np.array([[0], [1], [1], [0]], np.float32)
_ROOT = tempfile.TemporaryDirectory()
#: One run serves every name that takes part in it.
once = functools.lru_cache(maxsize=None)


def folder():
    return tempfile.mkdtemp(dir=_ROOT.name)


def batches():
    return tf.data.Dataset.from_tensors(({"x": X}, Y)).repeat()


def batch():
    return batches().take(1)


def columns():
    return [tf.feature_column.numeric_column("x", [2])]


def line(features):
    """Returns a prediction for each row."""
    return tf.matmul(features["x"], tf.get_variable("w", initializer=numbers(2, 1, seed=1)))


def model_fn(features, labels, mode):
    y = line(features)
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, {"y": y})
    loss = tf.identity(tf.losses.mean_squared_error(labels, y), "error")
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, {"y": y}, loss, step, {"mean": tf.metrics.mean(y)})


@once
def trained():
    """Nothing may train it further."""
    return tf.estimator.Estimator(model_fn, folder()).train(batches, steps=2)


def receiver():
    x = tf.placeholder(tf.float32, [None, 2])
    return tf.estimator.export.ServingInputReceiver({"x": x}, {"x": x})


def weights(estimator):
    return {name: estimator.get_variable_value(name) for name in estimator.get_variable_names()}


def served(path, feed=X, signature="serving_default"):
    """What an exported model gives for its one input."""
    with tf.Graph().as_default(), tf.Session() as session:
        found = tf.saved_model.loader.load(session, ["serve"], tf.compat.as_str(path)).signature_def[signature]
        [(key, given)] = found.inputs.items()
        outputs = session.run({key: each.name for key, each in found.outputs.items()}, {given.name: feed})
    return found.method_name, key, outputs


def files(path, ending=""):
    return sorted(name for name in os.listdir(path) if name.endswith(ending))


def start_from_names():
    """A hook that gives the variables values that follow from their names, as the cases' own variables get."""

    class Start(tf.train.SessionRunHook):
        def after_create_session(self, session, coord):
            for each in tf.trainable_variables():
                each.load(numbers(*each.shape.as_list(), seed=zlib.crc32(each.op.name.encode())), session)

    return Start()
