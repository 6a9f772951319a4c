"""Numbers that a graph keeps between runs, and that need no initialiser."""

from compat_io._tf import backports, tf
from compat_io._types import Operation, Tensor, TensorLike

# isort: split
from tensorflow.python.ops import gen_lookup_ops

_new_table = backports.kernel(gen_lookup_ops, "mutable_hash_table_v2")
_find = backports.kernel(gen_lookup_ops, "lookup_table_find_v2")
_insert = backports.kernel(gen_lookup_ops, "lookup_table_insert_v2")


def table(name: str) -> Tensor:
    """Returns a table of counters. Each session or server makes it on first use, and then finds it by ``name``."""
    return _new_table(key_dtype=tf.string, value_dtype=tf.int64, shared_name=name)


def read(counters: Tensor, key: str) -> Tensor:
    """An int64 scalar; zero until it is written."""
    return tf.reshape(_find(counters, [key], tf.constant(0, tf.int64)), [])


def write(counters: Tensor, key: str, number: TensorLike) -> Operation:
    return _insert(counters, [key], tf.reshape(tf.cast(number, tf.int64), [1]))
