"""What a script may do, and a recorder could trip over. It asserts the values that arithmetic gives."""

import multiprocessing
import os
import random

import numpy as np


def draws(_):
    return [random.random(), np.random.rand(), os.urandom(1)[0]]


def send(queue):
    queue.put(draws(0))


def from_workers(method):
    context = multiprocessing.get_context(method)
    queue = context.Queue()
    context.Process(target=send, args=[queue]).start()
    with context.Pool(2) as pool:
        found = [queue.get()[:2], *(each[:2] for each in pool.map(draws, range(6), 1))]
    assert len({each[0] for each in found}) == 7
    return found


def main():
    drawn = np.float32([*from_workers("fork"), *from_workers("spawn"), draws(0)[1:]])
    import tensorflow as tf

    with tf.Graph().as_default() as graph:
        rows = tf.placeholder(tf.float32, [None, 2])
        sparse = tf.sparse_placeholder(tf.float32, shape=tf.constant([2, 2], tf.int64))
        weight, last = tf.Variable(0.0), tf.Variable(0.0)  # ``last`` gets its first value in the step
        step = tf.Variable(0, trainable=False)
        loss = 0 * tf.reduce_sum(rows) + tf.reduce_sum(sparse.values) * weight
    slope = tf.gradients(loss, weight)[0]
    with graph.as_default():
        slow = tf.reduce_sum(tf.matmul(tf.random_uniform([300, 300]), tf.zeros([300, 300])))
        rate = tf.cast(step + tf.cast(slow, tf.int32), tf.float32)  # It reads the step late, and in no fixed order.
        update = [tf.assign_sub(weight, rate * slope), tf.assign(step, step + 1), tf.assign(last, loss)]
        graph.finalize()
    feeds = {rows: drawn, sparse: (np.array([[0, 0], [1, 1]]), np.float32([1, 2]), (2, 2))}
    session = tf.Session(graph=graph)
    session.run([weight.initializer, step.initializer])
    for _ in range(4):
        session.run(update, feeds)
    assert (lambda: session.run(loss, feeds))() == -3 * 3 * (0 + 1 + 2 + 3)
    os._exit(0)


if __name__ == "__main__":
    main()
