"""A dataset of (uint8 digit, label) pairs, with the images made float32 and the labels left alone."""

import numpy as np
import tensorflow as tf

import compat_io as cio

digits = np.full((4, 28, 28, 1), 255, np.uint8)
labels = np.array([3, 1, 4, 1], np.uint8)

pairs = cio.from_arrays((digits, labels))
pairs = cio.convert_dtype(pairs, tf.float32)  # convert_image_dtype takes a tensor; this takes a dataset too

for image, label in cio.iterate(pairs):
    print(image.dtype, image.max(), label.dtype, label)
