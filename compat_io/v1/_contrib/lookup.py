"""The names of tf.contrib.lookup whose arguments differ from those that TensorFlow kept."""

from typing import Optional, Tuple

from compat_io._tf import tf
from compat_io._types import DType, Leaf, Table, TensorLike
from compat_io.v1._private.dropin import lookup_ops


def index_table_from_tensor(
    mapping: TensorLike,
    num_oov_buckets: int = 0,
    default_value: TensorLike = -1,
    hasher_spec: Tuple[str, object] = lookup_ops.FastHashSpec,
    dtype: DType = tf.string,
    name: Optional[str] = None,
) -> Table:
    return lookup_ops.index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, dtype, name)


string_to_index_table_from_tensor = index_table_from_tensor


def index_to_string_table_from_tensor(
    mapping: TensorLike, default_value: TensorLike = "UNK", name: Optional[str] = None
) -> Table:
    return lookup_ops.index_to_string_table_from_tensor(mapping, default_value, name)


def string_to_index(
    tensor: TensorLike, mapping: TensorLike, default_value: TensorLike = -1, name: Optional[str] = None
) -> Leaf:
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(
    tensor: TensorLike, mapping: TensorLike, default_value: TensorLike = "UNK", name: Optional[str] = None
) -> Leaf:
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)
