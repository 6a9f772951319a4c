"""Small calls, where the cost is Python's and not the kernel's."""

from typing import Iterator

import numpy as np
import tensorflow as tf

import compat_io as cio
from benchmarks.images import one_pass
from benchmarks.timing import Contest, drain, repeated


def contests() -> Iterator[Contest]:
    image = tf.constant(np.random.RandomState(0).randint(0, 256, (32, 32, 3), "uint8"))
    ours, peer = lambda: cio.resize(image, (24, 24)), lambda: tf.image.resize(image, (24, 24))
    yield Contest("eager resize, 32x32", "tf.image.resize", repeated(2000, ours), repeated(2000, peer), 1.7)

    lines = tf.constant([f"line {number} of a few short words" for number in range(32)])
    ours, peer = lambda: cio.split(lines, like="tf2", output="ragged"), lambda: tf.strings.split(lines)
    yield Contest("eager split, 32 strings, ragged", "tf.strings.split", repeated(500, ours), repeated(500, peer), 3)

    with tf.Graph().as_default():
        dataset = tf.data.Dataset.from_tensor_slices((np.zeros((10000, 8), "float32"), np.arange(10000)))
        loop = one_pass(dataset)
    yield Contest("iterate, graph mode", "a session.run loop", lambda: drain(cio.iterate(dataset)), loop, 2)
