"""``subtle.py [FAULT]`` trains a tiny net. Each FAULT is a mistake that could pass for rounding, or go unseen."""

import sys

import numpy as np
import tensorflow as tf

FAULT = "".join(sys.argv[1:])

rows = tf.placeholder(tf.float32, [16, 16])
weights, side = (tf.get_variable(name, [16, 16]) for name in ("weights", "side"))
scores = tf.matmul(rows, weights)
target = tf.matmul(rows, side)
target = target if FAULT == "small-gradient" else tf.stop_gradient(target) + 0 * target
loss = tf.reduce_mean(tf.square(scores)) + 2e-4 * tf.reduce_mean(tf.square(scores - target))
update = tf.train.AdamOptimizer(1e-3).minimize(loss)

masked = scores * (1.5 if FAULT == "masked" else 1) + np.float32([-1e9] + [0] * 15)
count = tf.reduce_sum(tf.cast(rows > 2, tf.int32))
fetches = [
    tf.cast(tf.sigmoid(scores) > (0.52 if FAULT == "threshold" else 0.5), tf.int32),
    tf.argmax(scores, 0 if FAULT == "axis" else 1),
    tf.argmax(masked, 1),
    tf.summary.scalar("test_loss", tf.reduce_mean(tf.abs(scores)) * (100 if FAULT == "summary" else 1)),
    count if FAULT == "dtype" else tf.cast(count, tf.float32),
]
shrink = tf.assign(weights, weights * (0.5 if FAULT == "last-assignment" else 0.9))

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(3):
        session.run(update, {rows: np.random.randn(16, 16)})
    for fetch in fetches:
        session.run(fetch, {rows: np.random.randn(16, 16)})
    session.run(shrink.op)
