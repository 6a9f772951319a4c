"""The functions of ``tf.contrib.layers`` that make feature columns. The arguments for a model are kept, and unused."""

from typing import Callable, Iterable, List, Optional, Sequence, Union

from compat_io._tf import tf
from compat_io._types import DType, Tensor
from compat_io.v1._contrib import column_kinds as kinds
from compat_io.v1._contrib.column_kinds import Column

Initializer = Optional[Callable[..., Tensor]]


def _at_least(least: int, name: str, **sizes: int) -> None:
    for argument, size in sizes.items():
        if size < least:
            raise ValueError(f"column {name!r}: {argument} must be at least {least}, got {size}")


def _numeric(name: str, dtype: DType) -> DType:
    if not (dtype.is_integer or dtype.is_floating):
        raise ValueError(f"column {name!r}: dtype must be an integer or a float type, got {dtype.name}")
    return dtype


def _of_kind(function: str, columns: Iterable[object], allowed: Sequence[type]) -> None:
    for column in columns:
        if not isinstance(column, tuple(allowed)):
            wanted = " or ".join(kind.__name__ for kind in allowed)
            raise TypeError(f"{function} takes {wanted} columns of tf.contrib.layers, got {column!r}")


def real_valued_column(
    column_name: str,
    dimension: int = 1,
    default_value: Union[float, List[float], None] = None,
    dtype: DType = tf.float32,
    normalizer: Optional[Callable[[Tensor], Tensor]] = None,
) -> Column:
    if not isinstance(dimension, int):
        raise TypeError(f"column {column_name!r}: dimension must be an int, got {dimension!r}")
    _at_least(1, column_name, dimension=dimension)
    _numeric(column_name, dtype)
    if default_value is None:
        return kinds.RealValued(column_name, dimension, None, dtype, normalizer)
    defaults = default_value if isinstance(default_value, list) else [default_value] * dimension
    if len(defaults) != dimension:
        raise ValueError(f"column {column_name!r}: default_value must have {dimension} items, got {default_value}")
    if not all(isinstance(item, int if dtype.is_integer else (int, float)) for item in defaults):
        raise TypeError(f"column {column_name!r}: default_value {default_value!r} is not of dtype {dtype.name}")
    fixed = tuple(defaults if dtype.is_integer else map(float, defaults))
    return kinds.RealValued(column_name, dimension, fixed, dtype, normalizer)


def bucketized_column(source_column: Column, boundaries: Sequence[float]) -> Column:
    """A boundary that is repeated counts once."""
    _of_kind("bucketized_column", [source_column], [kinds.RealValued])
    if not isinstance(boundaries, (list, tuple)) or not boundaries or list(boundaries) != sorted(boundaries):
        raise ValueError(f"column {source_column.name!r}: boundaries must be a sorted list, got {boundaries!r}")
    return kinds.Bucketized(source_column, tuple(sorted(set(boundaries))))


def _sparse(
    name: str,
    ids: Union[int, kinds.Lookup],
    combiner: str,
    dtype: DType,
    integerized: bool = False,
    hash_keys: Optional[Sequence[Sequence[int]]] = None,
) -> Column:
    """``ids`` is a vocabulary or a number of buckets."""
    if not dtype.is_integer and (integerized or dtype != tf.string):
        wanted = "an integer type" if integerized else "string or an integer type"
        raise ValueError(f"column {name!r}: dtype must be {wanted}, got {dtype.name}")
    if isinstance(ids, kinds.Lookup):
        return kinds.Sparse(name, False, None, ids, combiner, dtype, None)
    _at_least(1, name, bucket_size=ids)
    return kinds.Sparse(name, integerized, ids, None, combiner, dtype, hash_keys)


def sparse_column_with_integerized_feature(
    column_name: str, bucket_size: int, combiner: str = "sum", dtype: DType = tf.int64
) -> Column:
    return _sparse(column_name, bucket_size, combiner, dtype, integerized=True)


def sparse_column_with_hash_bucket(
    column_name: str,
    hash_bucket_size: int,
    combiner: str = "sum",
    dtype: DType = tf.string,
    hash_keys: Optional[List[List[int]]] = None,
) -> Column:
    if hash_keys is None:
        return _sparse(column_name, hash_bucket_size, combiner, dtype)
    if not hash_keys or not all(isinstance(pair, list) and len(pair) == 2 for pair in hash_keys):
        raise ValueError(f"column {column_name!r}: hash_keys must be a list of pairs of integers, got {hash_keys!r}")
    return _sparse(column_name, hash_bucket_size, combiner, dtype, hash_keys=tuple(map(tuple, hash_keys)))


def sparse_column_with_keys(
    column_name: str,
    keys: Iterable[Union[str, bytes, int]],
    default_value: int = -1,
    combiner: str = "sum",
    dtype: DType = tf.string,
) -> Column:
    words = tuple(keys)
    return _sparse(column_name, kinds.Lookup(None, words, 0, len(words), default_value), combiner, dtype)


def sparse_column_with_vocabulary_file(
    column_name: str,
    vocabulary_file: str,
    num_oov_buckets: int = 0,
    vocab_size: Optional[int] = None,
    default_value: int = -1,
    combiner: str = "sum",
    dtype: DType = tf.string,
) -> Column:
    if vocab_size is None:
        raise ValueError(f"column {column_name!r}: vocab_size must be given")
    lookup = kinds.Lookup(vocabulary_file, None, num_oov_buckets, vocab_size, default_value)
    return _sparse(column_name, lookup, combiner, dtype)


def weighted_sparse_column(sparse_id_column: Column, weight_column_name: str, dtype: DType = tf.float32) -> Column:
    return kinds.Weighted(sparse_id_column, weight_column_name, _numeric(weight_column_name, dtype))


def crossed_column(
    columns: Iterable[Column],
    hash_bucket_size: int,
    combiner: str = "sum",
    ckpt_to_load_from: Optional[str] = None,
    tensor_name_in_ckpt: Optional[str] = None,
    hash_key: Optional[int] = None,
) -> Column:
    """The columns are crossed in the order of their names."""
    given = list(columns)
    _of_kind("crossed_column", given, [kinds.Sparse, kinds.Bucketized, kinds.Crossed])
    ordered = tuple(sorted(given, key=lambda column: column.name))
    crossed = kinds.Crossed(ordered, hash_bucket_size, hash_key, combiner, ckpt_to_load_from, tensor_name_in_ckpt)
    _at_least(2, crossed.name, hash_bucket_size=hash_bucket_size, **{"the number of columns": len(given)})
    return crossed


def one_hot_column(sparse_id_column: Column) -> Column:
    return kinds.OneHot(sparse_id_column)


def embedding_column(
    sparse_id_column: Column,
    dimension: int,
    combiner: str = "mean",
    initializer: Initializer = None,
    ckpt_to_load_from: Optional[str] = None,
    tensor_name_in_ckpt: Optional[str] = None,
    max_norm: Optional[float] = None,
    trainable: bool = True,
) -> Column:
    for_model = (dimension, combiner, initializer, ckpt_to_load_from, tensor_name_in_ckpt, max_norm, trainable)
    return kinds.Embedding(sparse_id_column, *for_model, None)


def shared_embedding_columns(
    sparse_id_columns: Sequence[Column],
    dimension: int,
    combiner: str = "mean",
    shared_embedding_name: Optional[str] = None,
    initializer: Initializer = None,
    ckpt_to_load_from: Optional[str] = None,
    tensor_name_in_ckpt: Optional[str] = None,
    max_norm: Optional[float] = None,
    trainable: bool = True,
) -> Sequence[Column]:
    """A tuple of columns or, as on 1.15, a list where there is only one."""
    _of_kind("shared_embedding_columns", sparse_id_columns, [kinds.Sparse, kinds.Weighted])
    if not sparse_id_columns:
        raise ValueError("shared_embedding_columns needs at least one column")
    for_model = (dimension, combiner, initializer, ckpt_to_load_from, tensor_name_in_ckpt, max_norm, trainable)
    if len(sparse_id_columns) == 1:
        return [kinds.Embedding(sparse_id_columns[0], *for_model, shared_embedding_name)]
    return tuple(kinds.Embedding(column, *for_model, shared_embedding_name or "") for column in sparse_id_columns)


def scattered_embedding_column(
    column_name: str, size: int, dimension: int, hash_key: int, combiner: str = "mean", initializer: Initializer = None
) -> Column:
    _at_least(1, column_name, size=size, dimension=dimension)
    return kinds.Scattered(column_name, size, dimension, hash_key, combiner, initializer)
