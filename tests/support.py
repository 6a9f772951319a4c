"""What the tests that use TensorFlow share."""

import gc
import itertools
import os
import pathlib

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.matrix import RELEASE
from tests.processes import ROOT
from tests.processes import python as python

SAMPLES = pathlib.Path(os.environ.get("COMPAT_IO_SAMPLES", ROOT.parent / "shared" / "samples"))

v1 = tf.compat.v1 if RELEASE >= (1, 13) else tf


def samples(folder):
    if not (SAMPLES / folder).is_dir():
        pytest.skip(f"no {folder} under {SAMPLES}; set COMPAT_IO_SAMPLES")
    return sorted(path for path in (SAMPLES / folder).iterdir() if path.suffix != ".txt")


def plain(build):
    """What plain TensorFlow gives for ``build()``, in a graph of its own."""
    with tf.Graph().as_default(), v1.Session() as session:
        return session.run(build())


def assert_same(actual, expected):
    """Equal in nesting, dtype, shape and every value. NaN equals NaN."""
    if isinstance(expected, dict):
        assert sorted(actual) == sorted(expected)
        for key in expected:
            assert_same(actual[key], expected[key])
    elif isinstance(expected, (tuple, list)):
        assert isinstance(actual, (tuple, list)) and len(actual) == len(expected)
        for one, other in zip(actual, expected):
            assert_same(one, other)
    elif hasattr(expected, "to_list"):
        assert actual.to_list() == expected.to_list()
    elif isinstance(expected, bytes):
        assert isinstance(actual, bytes) and actual == expected
    else:
        assert isinstance(actual, (np.ndarray, np.generic)), type(actual)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        np.testing.assert_array_equal(actual, expected)


def elements(dataset, **options):
    return list(cio.iterate(dataset, **options))


def stateless_uniform(shape, seed):
    if RELEASE >= (1, 13):
        return tf.random.stateless_uniform(shape, seed)
    return tf.contrib.stateless.stateless_random_uniform(shape, seed)


def message_of(error):
    """The text of an error without the source lines and node descriptions that TensorFlow adds to it."""
    return "\n".join(line for line in error.value.message.splitlines() if "[[" not in line and "File " not in line)


_TABLES = itertools.count()


def lookup_table(words):
    """A table from each word to its position, and from anything else to -1."""
    from tensorflow.python.ops import lookup_ops

    words = tf.convert_to_tensor(words)
    name = f"table{next(_TABLES)}"  # eager 1.12 gives all unnamed tables one store
    return lookup_ops.HashTable(
        lookup_ops.KeyValueTensorInitializer(words, tf.range(tf.size(words, out_type=tf.int64))), -1, name
    )


def open_sessions():
    gc.collect()
    return sum(issubclass(type(thing), v1.Session) and not thing._closed for thing in gc.get_objects())
