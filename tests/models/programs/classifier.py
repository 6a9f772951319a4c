"""An Estimator, fed by tf.data. It tells whether four numbers have a positive sum."""

import sys

import numpy as np
import tensorflow as tf

FEATURES = np.random.RandomState(0).randn(64, 4).astype(np.float32)
LABELS = (FEATURES.sum(1) > 0).astype(np.int64)


def model_fn(features, labels, mode):
    hidden = tf.layers.dense(features["x"], 8, tf.nn.tanh)
    logits = tf.layers.dense(tf.layers.dropout(hidden, 0.1, training=mode == tf.estimator.ModeKeys.TRAIN), 2)
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, predictions=tf.nn.softmax(logits))
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    update = tf.train.AdagradOptimizer(0.3).minimize(loss, tf.train.get_global_step())
    metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1))}
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=update, eval_metric_ops=metrics)


def train_input():
    def jitter(row, label):
        return {"x": row + tf.random_normal([4], stddev=0.05)}, label

    rows = tf.data.Dataset.from_tensor_slices((FEATURES, LABELS)).shuffle(64).repeat()
    return rows.map(jitter, num_parallel_calls=2).batch(16).prefetch(1)


def train(folder, steps):
    everything = tf.estimator.inputs.numpy_input_fn({"x": FEATURES}, LABELS, shuffle=False)
    serving = tf.estimator.export.build_raw_serving_input_receiver_fn({"x": tf.zeros([1, 4])})
    tf.estimator.train_and_evaluate(
        tf.estimator.Estimator(model_fn, folder),
        tf.estimator.TrainSpec(train_input, steps),
        tf.estimator.EvalSpec(everything, exporters=tf.estimator.LatestExporter("latest", serving)),
    )


def predict(folder):
    rows = tf.estimator.inputs.numpy_input_fn({"x": FEATURES}, shuffle=False)
    return np.array(list(tf.estimator.Estimator(model_fn, folder).predict(rows)))


if __name__ == "__main__":
    train(sys.argv[1], 40)
