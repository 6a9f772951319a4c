"""The script of ``version3.npz``: each of two steps halves the weights, and then it predicts."""

import tensorflow as tf

rows, weights = tf.placeholder(tf.float32, [2]), tf.Variable([4.0, 8.0], name="weights")
update = tf.train.GradientDescentOptimizer(0.25).minimize(tf.reduce_sum(tf.square(rows * weights)))

with tf.Session() as session:
    session.run(weights.initializer)
    for _ in range(2):
        session.run(update, {rows: [1, 1]})
    session.run(tf.argmax(rows * weights), {rows: [3, 1]})
