"""Text through lookup tables, bucketed by length with queues and with datasets."""

import os

import tensorflow as tf
from tensorflow.contrib import lookup
from tensorflow.python.ops import lookup_ops


def _ids(folder):
    table = lookup.index_table_from_file(os.path.join(folder, "words.txt"), num_oov_buckets=2)
    return lambda line: table.lookup(tf.string_split([line]).values)


def _line(folder):
    files = tf.train.string_input_producer([os.path.join(folder, "text.txt")], num_epochs=1, shuffle=False)
    return tf.TextLineReader().read(files)[1]


def grouped_pipeline(folder):
    words = lookup_ops.index_to_string_table_from_file(os.path.join(folder, "words.txt"), default_value="?")
    dataset = tf.data.TextLineDataset(os.path.join(folder, "text.txt")).map(_ids(folder))
    dataset = dataset.apply(
        tf.contrib.data.group_by_window(
            lambda ids: tf.to_int64(tf.size(ids) // 3), lambda _, window: window.padded_batch(2, [None]), 2
        )
    )
    iterator = dataset.make_initializable_iterator()
    ids = iterator.get_next()
    return (ids, words.lookup(ids)), [iterator.initializer], {}


def bucketed_pipeline(folder):
    ids = _ids(folder)
    dataset = tf.data.TextLineDataset(os.path.join(folder, "text.txt")).map(ids)
    dataset = dataset.apply(tf.contrib.data.bucket_by_sequence_length(tf.size, [3], [2, 3]))
    iterator = dataset.make_initializable_iterator()
    return iterator.get_next(), [iterator.initializer], {}


# Each bucket has a thread of its own, so the batches of these two come in any order.


def unordered_length_pipeline(folder):
    line = _line(folder)
    ids = _ids(folder)(line)
    batches = tf.contrib.training.bucket_by_sequence_length(
        tf.size(ids), {"ids": ids, "line": line}, 2, [3, 6], dynamic_pad=True, allow_smaller_final_batch=True
    )
    return batches, [], {}


def unordered_bucket_pipeline(folder):
    words = tf.string_split([_line(folder)])
    count = tf.size(words.values)
    which, (counts, sparse) = tf.contrib.training.bucket([count, words], count % 2, [1, 2], 2, keep_input=count < 7)
    return (which, counts, sparse), [], {}
