"""A TF1 pipeline and two ports of it, for `compat-io verify`. LIST_FILE has a path, a tab and a label on each line."""

import os

import tensorflow as tf

SIZE = (224, 224)


def legacy():
    v1 = tf.compat.v1

    def load(line):
        fields = v1.string_split([line], "\t").values
        image = v1.image.decode_jpeg(v1.read_file(fields[0]), channels=3)
        return v1.image.resize_images(image, SIZE), v1.string_to_number(fields[1], tf.int32)

    return v1.data.TextLineDataset(os.environ["LIST_FILE"]).map(load).batch(4)


def plain_tf2():
    def load(line):
        fields = tf.strings.split(line, "\t")
        image = tf.io.decode_jpeg(tf.io.read_file(fields[0]), channels=3)
        return tf.image.resize(image, SIZE), tf.strings.to_number(fields[1], tf.int32)

    return tf.data.TextLineDataset(os.environ["LIST_FILE"]).map(load).batch(4)


def with_compat_io():
    import compat_io as cio

    def load(line):
        path, label = cio.split_columns(line, "\t", [tf.string, tf.int32])
        return cio.resize(cio.load_image(path), SIZE), label

    return cio.text_lines(os.environ["LIST_FILE"]).map(load).batch(4)
