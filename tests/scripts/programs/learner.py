"""``learner.py [FAULT]`` trains a small net with batch norm, evaluates it and predicts. FAULT plants one mistake."""

import sys

import numpy as np
import tensorflow as tf

FAULT = "".join(sys.argv[1:])
EPSILON = 1e-3


def dense(rows, name, width):
    weights = tf.get_variable(name + "/weights", [int(rows.shape[1]), width])
    return tf.matmul(rows, weights) + tf.Variable(tf.zeros([width]), name=name + "/bias")


rows, labels = tf.placeholder(tf.float32, [None, 30]), tf.placeholder(tf.int64, [None])
hidden = dense(rows, "first", 40)  # Its bias has only rounding noise for a gradient.
mean, variance = tf.nn.moments(hidden, [0])
hidden = tf.nn.batch_normalization(hidden, mean, variance, None, None, EPSILON)  # batch norm
moving = tf.get_variable("moving", initializer=tf.ones([40]), trainable=False)
averaging = tf.assign_sub(moving, (moving - variance) * (0.02 if FAULT == "momentum" else 0.01))
logits = dense(tf.nn.relu(tf.stop_gradient(hidden) + 0 * hidden if FAULT == "gradient" else hidden), "second", 10)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
test_loss = loss * (100 if FAULT == "evaluation" else 1)
classes = (tf.argmin if FAULT == "classes" else tf.argmax)(logits, 1)

step = tf.train.get_or_create_global_step()
later = {"schedule": 0.0}.get(FAULT, 1.0)
rate = tf.where(step > 3, later, 1.0) * {"twentieth": 5e-6, "rate": 1.02e-4}.get(FAULT, 1e-4)
if FAULT == "sgd":
    optimizer = tf.train.GradientDescentOptimizer(rate)
else:
    optimizer = tf.train.AdamOptimizer(rate, epsilon=1e-4 if FAULT == "epsilon" else 1e-8)
update = [optimizer.minimize(loss, step), *([] if FAULT == "no-averaging" else [averaging.op])]

with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(8):
        batch = np.random.rand(16, 30)
        # As in reinforcement learning, the feeds come from the model's own output.
        batch[:, :10] += session.run(logits, {rows: batch})
        session.run(update, {rows: batch, labels: batch[:, :10].argmax(1)})
    session.run(test_loss, {rows: batch, labels: np.zeros(16)})
    session.run(classes, {rows: batch})
