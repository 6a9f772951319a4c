"""A two-layer bidirectional RNN, fed from NumPy. It tags each word by whether the word before it is even."""

import os
import sys

import numpy as np
import tensorflow as tf
from tensorflow.contrib import layers, rnn

WORDS = np.random.RandomState(0).randint(0, 6, (64, 5))
LABELS = np.roll(WORDS, 1, 1) % 2 * (np.arange(5) > 0)


def network(words, keep):
    def cells():
        return [rnn.DropoutWrapper(rnn.LSTMCell(8), output_keep_prob=keep), rnn.GRUCell(8)]

    table = tf.get_variable("embedding", [6, 4], initializer=layers.xavier_initializer())
    embedded = tf.nn.embedding_lookup(table, words)
    outputs, _, _ = rnn.stack_bidirectional_dynamic_rnn(cells(), cells(), embedded, dtype=tf.float32)
    return tf.layers.dense(outputs, 2)


def train(folder, steps):
    with tf.Graph().as_default(), tf.Session() as session:
        words = tf.placeholder(tf.int64, [None, 5])
        tags = tf.placeholder(tf.int64, [None, 5])
        loss = tf.losses.sparse_softmax_cross_entropy(tags, network(words, 0.9))
        count = tf.train.get_or_create_global_step()
        update = tf.train.AdamOptimizer(0.03).minimize(loss, count)
        saver = tf.train.Saver()
        if tf.train.latest_checkpoint(folder):
            saver.restore(session, tf.train.latest_checkpoint(folder))
        else:
            session.run(tf.global_variables_initializer())
        for _ in range(session.run(count), steps):
            chosen = np.random.choice(len(WORDS), 16)
            session.run([update, loss], {words: WORDS[chosen], tags: LABELS[chosen]})
        saver.save(session, os.path.join(folder, "model"), count)


def predict(folder):
    with tf.Graph().as_default(), tf.Session() as session:
        scores = tf.nn.softmax(network(tf.constant(WORDS), 1.0))
        tf.train.Saver().restore(session, tf.train.latest_checkpoint(folder))
        return session.run(scores)


if __name__ == "__main__":
    train(sys.argv[1], 40)
