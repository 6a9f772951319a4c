"""The three readers, behind queue runners."""

import os

import tensorflow as tf
from tensorflow.contrib import learn
from tensorflow.python.platform import gfile


def _files(*paths):
    return tf.train.string_input_producer(list(paths), num_epochs=2, shuffle=False)


def whole_file_pipeline(folder):
    _, contents = tf.WholeFileReader().read(_files(*sorted(gfile.Glob(os.path.join(folder, "*.png")))))
    image = tf.image.central_crop(tf.image.decode_png(contents, channels=3), 0.8)
    image = tf.image.resize_images(image, [7, 9], align_corners=True) - 128.0
    assert image.get_shape()[2].value == 3
    return tf.train.batch([image], 4, allow_smaller_final_batch=True), [], {}


def text_line_pipeline(folder):
    _, line = tf.TextLineReader(skip_header_lines=1).read(_files(os.path.join(folder, "table.csv")))
    number, size, name = tf.decode_csv(line, [[0], [-1.0], [""]], ",", True, "row")
    upper = tf.py_func(lambda text: text.upper(), [name], tf.string)
    upper.set_shape([])
    return tf.train.batch({"id": number, "size": size, "name": upper}, 3), [], {}


def record_pipeline(folder):
    _, record = tf.TFRecordReader().read(_files(os.path.join(folder, "data.tfrecord")))
    spec = {"label": tf.FixedLenFeature([], tf.int64), "tags": tf.VarLenFeature(tf.int64)}
    return tf.train.batch(tf.parse_single_example(record, spec, "example"), 2), [], {}


def learn_pipeline(folder):
    spec = {"label": tf.FixedLenFeature([], tf.int64), "tags": tf.VarLenFeature(tf.int64)}
    pattern = os.path.join(folder, "*.tfrecord")
    return learn.io.read_batch_features(pattern, 2, spec, tf.TFRecordReader, False, 1, num_enqueue_threads=1), [], {}
