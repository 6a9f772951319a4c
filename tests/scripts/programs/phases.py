"""A long evaluation, then endless training of a recurrent model whose state is fed back, and a Keras model between."""

import itertools

import numpy as np
import tensorflow as tf
from tensorflow.contrib.learn.python.learn.datasets.mnist import DataSet

tf.set_random_seed(1)
DataSet(np.ones((2, 2, 2, 1)), np.ones(2))  # it seeds NumPy from the graph's seed

held_out = tf.data.Dataset.range(500).make_one_shot_iterator().get_next()  # evaluation
drawn = tf.py_func(lambda: np.random.rand(2), [], tf.float64)  # a generator
with tf.Session() as session:
    for _ in range(500):
        session.run([held_out, drawn])

with tf.Graph().as_default(), tf.Session().as_default():
    model = tf.keras.Sequential([tf.keras.layers.Dropout(0.2, input_shape=[3]), tf.keras.layers.Dense(1)])  # Keras
    model.compile("sgd", "mse")
    model.fit(np.random.rand(8, 3), np.random.rand(8, 1), batch_size=4, verbose=0)

with tf.Graph().as_default(), tf.Session() as session:
    words = tf.placeholder(tf.float32, [4, 3])  # training
    state = tf.placeholder(tf.float32, [4, 5])
    after = tf.tanh(tf.matmul(tf.concat([words, state], 1), tf.get_variable("weights", [8, 5])))
    update = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(tf.square(after - 1)))
    session.run(tf.global_variables_initializer())
    last = np.zeros((4, 5))
    for _ in itertools.count():
        last, _ = session.run([after, update], {words: np.random.rand(4, 3), state: last})
