"""The script of recurrent.npz, which has format version 2. Never edit it: that recording cannot be made again."""

import random

import numpy as np
import tensorflow as tf

words = tf.data.Dataset.range(40).shuffle(40).repeat().batch(4).make_one_shot_iterator().get_next()
state = tf.placeholder(tf.float32, [4, 5])
noise = tf.placeholder(tf.float32, [5])
table = tf.get_variable("table", [40, 5])
after = tf.tanh(tf.nn.dropout(tf.gather(table, words), 0.8) + state + noise)
loss = tf.reduce_mean(tf.square(after - 1))
size = tf.reduce_sum(after)
update = tf.train.AdamOptimizer(0.01).minimize(loss)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    last = np.zeros((4, 5))
    for _ in range(6):
        draws = np.random.rand(5) + np.random.RandomState().rand(5) + random.random()
        last = session.run([after, size, update], {state: last, noise: draws})[0]
