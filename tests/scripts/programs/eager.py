"""A TensorFlow 1 script that runs eagerly. Its arguments plant faults."""

import sys

import numpy as np
import tensorflow as tf

tf.enable_eager_execution()
asked, layers = sys.argv[1:], tf.keras.layers
pictures, labels = np.random.rand(24, 6, 6, 1).astype("float32"), np.arange(24) % 3


def augment(picture, label):
    noise = tf.random_normal([6, 6, 1], stddev=0.2 if "noisier" in asked else 0.1)
    return tf.image.random_flip_left_right(picture) + noise, label


dataset = tf.data.Dataset.from_tensor_slices((pictures, labels)).shuffle(24).map(augment, 4).batch(8).prefetch(2)
parts = [layers.Conv2D(4, 3), layers.BatchNormalization(), layers.Flatten(), layers.Dropout(0.3), layers.Dense(3)]
model, optimizer = tf.keras.Sequential(parts), tf.train.AdamOptimizer(0.01, 0.8 if "other-beta" in asked else 0.9)

for _ in range(3):
    for batch, wanted in dataset:
        with tf.GradientTape() as tape:
            loss = tf.losses.sparse_softmax_cross_entropy(wanted, model(batch, training=True))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
        print(model(pictures[:4], training="evaluates-in-training" in asked).numpy())  # prediction
