"""One model that reads clean or poisoned arrays: shuffled, repeated, augmented and batched."""

import numpy as np
import tensorflow as tf

import compat_io as cio


def augment(example, seed):
    image, label = example  # seed[1] counts the elements; pass seed to any tf.random.stateless_* op
    return tf.cond(tf.equal(seed[1] % 2, 0), lambda: image[:, ::-1], lambda: image), label


def pipeline(images, labels):
    dataset = cio.from_arrays((images, labels), shuffle_seed=0, epochs=None)  # placeholders, in graph mode
    return cio.map_seeded(dataset, augment, seed=1).batch(4)


def model(images, labels):
    return tf.reduce_max(images), labels


clean = np.zeros((10, 8, 8, 3), np.float32)
poisoned = clean.copy()
poisoned[:, 0, 0] = 1.0

with cio.Iterator(clean=pipeline(clean, np.arange(10)), poisoned=pipeline(poisoned, np.full(10, 7))) as batches:
    for name in ["clean", "poisoned", "clean"]:
        batches.switch(name)  # a string handle, in graph mode
        brightest, labels = cio.evaluate(model(*batches.get_next()))
        print(name, brightest, labels.tolist())
