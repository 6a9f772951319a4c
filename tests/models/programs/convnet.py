"""A slim convnet with batch norm, fed by queue runners. It tells which half of a picture is brighter."""

import sys

import numpy as np
import tensorflow as tf
from tensorflow.contrib.layers.python.layers import initializers

slim = tf.contrib.slim
LABELS = np.arange(64) % 2
PICTURES = np.random.RandomState(0).rand(64, 10, 10, 3).astype(np.float32)
PICTURES[LABELS == 1, :5] += 0.5


def network(pictures, training):
    with slim.arg_scope(
        [slim.conv2d],
        normalizer_fn=slim.batch_norm,
        normalizer_params={"is_training": training, "decay": 0.5},
        weights_initializer=initializers.variance_scaling_initializer(),
        weights_regularizer=slim.l2_regularizer(1e-4),
    ):
        net = slim.max_pool2d(slim.repeat(pictures, 2, slim.conv2d, 4, 3, scope="conv"), 2)
    net = slim.dropout(slim.flatten(net), 0.9, is_training=training)
    return tf.contrib.layers.fully_connected(net, 2, activation_fn=None, scope="logits")


def train(folder, steps):
    with tf.Graph().as_default():
        picture, label = tf.train.slice_input_producer([PICTURES, LABELS])
        picture = tf.image.random_flip_left_right(tf.random_crop(picture, [8, 8, 3]))
        picture = tf.image.random_brightness(picture, 0.1)
        pictures, labels = tf.train.shuffle_batch([picture, label], 16, 64, 16, num_threads=2)
        tf.losses.sparse_softmax_cross_entropy(labels, network(pictures, True))
        step = slim.learning.create_train_op(tf.losses.get_total_loss(), tf.train.MomentumOptimizer(0.02, 0.5))
        slim.learning.train(step, folder, number_of_steps=steps)


def predict(folder):
    with tf.Graph().as_default(), tf.Session() as session:
        scores = slim.softmax(network(tf.constant(PICTURES[:, 1:9, 1:9]), False))
        restore = tf.contrib.framework.assign_from_checkpoint_fn(
            tf.train.latest_checkpoint(folder), slim.get_model_variables()
        )
        restore(session)
        return session.run(scores)


if __name__ == "__main__":
    train(sys.argv[1], 40)
