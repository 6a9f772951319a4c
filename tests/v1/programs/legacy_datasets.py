"""tf.contrib.data, as 1.4 had it and as 1.15 had it."""

import os

import tensorflow as tf
import tensorflow.contrib.data
from tensorflow.contrib.data.python.ops import batching

# Gone from contrib by 1.15, whose own Dataset gives the expected values.
Dataset = getattr(tf.contrib.data, "Dataset", None)


def _load(path):
    image = tf.image.resize_images(tf.image.decode_jpeg(tf.read_file(path), channels=3), [6, 8])
    assert image.shape[0].value == 6
    return (image / 255.0 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]


def threads_pipeline(folder):
    paths = sorted(tf.gfile.Glob(os.path.join(folder, "*.jpg")))
    if Dataset is None:
        dataset = tf.data.Dataset.from_tensor_slices(paths).map(_load, 2).prefetch(4)
        dataset = dataset.apply(tf.contrib.data.enumerate_dataset(5))
    else:
        dataset = Dataset.from_tensor_slices(paths).map(_load, num_threads=2, output_buffer_size=4).enumerate(5)
    dataset = dataset.repeat(3).apply(batching.batch_and_drop_remainder(4))
    iterator = tf.data.Iterator.from_structure(dataset.output_types, dataset.output_shapes)
    return iterator.get_next(), [iterator.make_initializer(dataset)], {}


def fused_pipeline(folder):
    paths = tf.data.Dataset.from_tensor_slices([os.path.join(folder, name) for name in ("text.txt", "words.txt")])
    lines = paths.apply(tf.contrib.data.parallel_interleave(tf.data.TextLineDataset, cycle_length=2))
    counts = lines.apply(tf.contrib.data.map_and_batch(lambda line: tf.size(tf.string_split([line]).values), 3))
    dataset = counts.apply(tf.contrib.data.unbatch()).batch(5)
    assert dataset.output_shapes.as_list() == [None]
    return dataset.make_one_shot_iterator().get_next(), [], {}
