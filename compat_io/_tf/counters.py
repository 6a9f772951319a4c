"""Numbers that a graph keeps between runs, and that need no initialiser."""

from compat_io._tf.release import tf
from compat_io._types import Operation, Symbol, Tensor, TensorLike

# isort: split
from tensorflow.python.ops import gen_lookup_ops


def _kernel(name: str) -> Symbol:
    return getattr(gen_lookup_ops, name, None) or getattr(gen_lookup_ops, "_" + name)


def table(name: str) -> Tensor:
    """Made when it is first used, and found by its name from then on: in each session, and in each server."""
    return _kernel("mutable_hash_table_v2")(key_dtype=tf.string, value_dtype=tf.int64, shared_name=name)


def read(counters: Tensor, key: str) -> Tensor:
    """An int64 scalar; zero until it is written."""
    return tf.reshape(_kernel("lookup_table_find_v2")(counters, [key], tf.constant(0, tf.int64)), [])


def write(counters: Tensor, key: str, number: TensorLike) -> Operation:
    return _kernel("lookup_table_insert_v2")(counters, [key], tf.reshape(tf.cast(number, tf.int64), [1]))
