"""TensorFlow 1 with an LSTM, batch norm, dropout and a regulariser. It resumes from the folder that it is given."""

import sys

import numpy as np
import tensorflow as tf


def network(words, training):
    vectors = tf.nn.embedding_lookup(tf.get_variable("embedding", [30, 6]), words)
    outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.BasicLSTMCell(5), vectors, dtype=tf.float32)
    hidden = tf.layers.dense(outputs[:, -1], 7, kernel_regularizer=lambda kernel: 0.01 * tf.reduce_sum(kernel**2))
    hidden = tf.nn.relu(tf.layers.batch_normalization(hidden, training=training))
    return tf.layers.dense(tf.layers.dropout(hidden, 0.25, training=training), 3)


if __name__ == "__main__":
    data = tf.data.Dataset.from_tensor_slices(
        {"words": np.random.randint(30, size=(64, 4)), "label": np.arange(64) % 3}
    )
    batch = data.shuffle(64).repeat().batch(16).make_one_shot_iterator().get_next()
    tf.losses.sparse_softmax_cross_entropy(batch["label"], network(batch["words"], True))
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        update = tf.train.AdamOptimizer(0.01).minimize(tf.losses.get_total_loss(), tf.train.get_or_create_global_step())
    with tf.train.MonitoredTrainingSession(checkpoint_dir=sys.argv[1], save_summaries_steps=None) as session:
        for _ in range(30):
            session.run(update)
