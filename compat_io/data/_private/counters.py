"""Numbers that TensorFlow keeps between runs, that need no initialiser, and that tf.data does not take for state."""

from typing import Callable, List

from compat_io._tf import backports, internals, tf
from compat_io._types import Tensor

# isort: split
from tensorflow.python.ops import gen_functional_ops, gen_lookup_ops

_new_table = backports.kernel(gen_lookup_ops, "mutable_hash_table_v2")
_find = backports.kernel(gen_lookup_ops, "lookup_table_find_v2")
_insert = backports.kernel(gen_lookup_ops, "lookup_table_insert_v2")


def _table() -> Tensor:
    """Each session or server makes the table on first use. A counter has two entries: its next number and its step."""
    return _new_table(key_dtype=tf.int64, value_dtype=tf.int64, shared_name="compat_io_passes")


def _read(table: Tensor, keys: Tensor) -> List[Tensor]:
    entries: List[Tensor] = tf.unstack(_find(table, keys, tf.constant(0, tf.int64)), 2)
    return entries


def _start(keys: Tensor, start: Tensor) -> Tensor:
    table = _table()
    following = tf.maximum(_read(table, keys)[0], start[0])
    with tf.control_dependencies([_insert(table, keys, tf.stack([following, start[1]]))]):
        return tf.identity(keys)


def _advance(keys: Tensor, known: Tensor) -> Tensor:
    table = _table()
    following, step = _read(table, keys)
    number = backports.select(known < 0, following, known)
    with tf.control_dependencies([_insert(table, keys, tf.stack([number + step, step]))]):
        return tf.identity(number)


def _call(fn: Callable[[Tensor, Tensor], Tensor], *args: Tensor) -> Tensor:
    if internals.executing_eagerly():
        return fn(*args)
    function = internals.stateless(fn, tf.int64, tf.int64)
    if internals.building_function():
        return function(*args)
    # A one-shot iterator copies this op into a graph of its own, in which the function's name is no known op.
    return gen_functional_ops.partitioned_call(args, [tf.int64], function)[0]


def started(key: int, start: Tensor) -> Callable[[Tensor], Tensor]:
    """Gives a counter the least number and the step in ``start``. Where that has not run, both are zero."""
    keys = _call(_start, tf.constant([2 * key, 2 * key + 1], tf.int64), start)
    return lambda known: tf.reshape(_call(_advance, keys, known), [])
