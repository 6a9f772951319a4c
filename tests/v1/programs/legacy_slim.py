"""slim's data provider and example decoders, in a file that also names the model side."""

import os

import tensorflow as tf
from tensorflow.contrib import rnn, seq2seq  # noqa: F401
from tensorflow.contrib.slim.python.slim.data import tfexample_decoder

slim = tf.contrib.slim


def provider_pipeline(folder):
    features = {
        "image/encoded": tf.FixedLenFeature([], tf.string),
        "image/format": tf.FixedLenFeature([], tf.string),
        "label": tf.FixedLenFeature([], tf.int64),
        **{"box/" + side: tf.VarLenFeature(tf.float32) for side in ("ymin", "xmin", "ymax", "xmax")},
    }
    handlers = {
        "image": tfexample_decoder.Image(shape=[-1, 3]),
        "label": slim.tfexample_decoder.Tensor("label"),
        "boxes": slim.tfexample_decoder.BoundingBox(prefix="box/"),
    }
    dataset = slim.dataset.Dataset(
        data_sources=os.path.join(folder, "data.tfrecord"),
        reader=tf.TFRecordReader,
        decoder=slim.tfexample_decoder.TFExampleDecoder(features, handlers),
        num_samples=5,
        items_to_descriptions={},
    )
    provider = slim.dataset_data_provider.DatasetDataProvider(dataset, shuffle=False, num_epochs=1)
    image, label, boxes = provider.get(["image", "label", "boxes"])
    batch = tf.train.batch([tf.reshape(image[-16:], [16, 3]), label, tf.reshape(boxes, [2, 4])], 1)
    return tuple(slim.prefetch_queue.prefetch_queue(batch).dequeue()), [], {}
