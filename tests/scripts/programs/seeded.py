"""Splits its data by a graph seed. The arguments say how, which ops come first, and the seed of the op that splits."""

import sys

import tensorflow as tf

way, first, seed = sys.argv[1], sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else None
tf.set_random_seed(3)
numbers = tf.data.Dataset.range(40).map(lambda n: n + 1, 2).cache().prefetch(1)
numbers.make_initializable_iterator()
tf.FIFOQueue(1, tf.int32)
if first == "more":
    tf.contrib.stateless.stateless_random_uniform([], [1, 2])  # later releases make more ops for this
if way == "dataset":
    shuffled = numbers.shuffle(40, seed, reshuffle_each_iteration=False).map(lambda n: n * 2)  # shuffle
    valid, train = shuffled.take(8), shuffled.skip(8)
else:
    order = tf.random_shuffle(tf.range(40), seed)  # indices
    valid, train = (tf.data.Dataset.from_tensor_slices(part) for part in (order[:8], order[8:]))
valid, train = valid.batch(8), train.shuffle(8, seed=1).repeat().batch(4)  # order
iterators = valid.make_initializable_iterator(), train.make_initializable_iterator()
held_out, batch = (each.get_next() for each in iterators)
tf.contrib.stateless.stateless_random_uniform([], [1, 2])
weight = tf.get_variable("weight", [])  # weight
step = tf.train.GradientDescentOptimizer(0.01).minimize(tf.reduce_mean((tf.to_float(batch) - weight) ** 2))
with tf.Session() as session:
    session.run([tf.global_variables_initializer(), *(each.initializer for each in iterators)])
    print("held out", session.run(held_out))
    for _ in range(2):
        session.run(step)
