"""A TensorFlow 1 training script that knows nothing of compat_io: ``legacy_train.py LIST_FILE OUTPUT_FOLDER``.

LIST_FILE has a path, a tab and a number on each line. Nothing is seeded. The folder gets a checkpoint, and one
batch with the trained model's predictions.
"""

import os
import sys

import numpy as np
import tensorflow as tf


def load(line):
    fields = tf.string_split([line], "\t").values
    image = tf.image.resize_images(tf.image.decode_jpeg(tf.read_file(fields[0]), channels=3), [36, 36])
    image = tf.image.random_flip_left_right(tf.random_crop(image, [32, 32, 3]))
    return tf.image.random_brightness(image / 255.0, 0.2), tf.string_to_number(fields[1], tf.int32) % 2


def network(images):
    features = tf.nn.relu(tf.nn.conv2d(images, tf.get_variable("kernel", [3, 3, 3, 8]), [1, 2, 2, 1], "SAME"))
    return tf.matmul(tf.reduce_mean(features, [1, 2]), tf.get_variable("weights", [8, 2]))


if __name__ == "__main__":
    dataset = tf.data.TextLineDataset(sys.argv[1]).shuffle(100).repeat().map(load, num_parallel_calls=4)
    images, labels = dataset.batch(4).make_one_shot_iterator().get_next()
    logits = network(images)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    update = tf.train.AdamOptimizer().minimize(loss, tf.train.get_or_create_global_step())
    with tf.train.MonitoredTrainingSession(checkpoint_dir=sys.argv[2]) as session:
        for _ in range(100):
            session.run(update)
        np.savez(os.path.join(sys.argv[2], "predicted.npz"), **session.run({"images": images, "logits": logits}))
