"""The kinds of feature column in ``tf.contrib.layers``: what each one parses, and what it makes of that.

They are named tuples with 1.15's fields, so equal columns are the same key in a dict.
"""

from collections import namedtuple
from typing import Dict, List, Union

from compat_io._tf import tf, v1
from compat_io._types import Leaf, Nest, Tensor
from compat_io.runtime import values
from compat_io.v1._contrib.crossing import as_sparse, cross
from compat_io.v1._private.core_columns import ParsingColumn
from compat_io.v1._private.dropin import lookup_ops

#: The ``features`` argument of ``tf.parse_example``.
Spec = Dict[str, object]
#: Parsed tensors under their names, and transformed ones under their columns.
Features = Dict[Union[str, "Column"], Nest]

_FUNCTIONS = ("normalizer", "initializer")

Lookup = namedtuple("Lookup", "vocabulary_file keys num_oov_buckets vocab_size default_value")


class Column(ParsingColumn):
    @property
    def name(self) -> str:
        return self.column_name

    @property
    def config(self) -> Spec:
        raise NotImplementedError

    @property
    def key(self) -> str:
        """What tells it from other columns. Functions do not count."""
        fields = [f"{name}={value}" for name, value in self._asdict().items() if name not in _FUNCTIONS]
        return f"{type(self).__name__}({', '.join(fields)})"

    def transform(self, features: Features) -> Nest:
        raise NotImplementedError

    def value_in(self, features: Features) -> Nest:
        """Its transformed tensor, which is added to ``features`` the first time."""
        if self not in features:
            features[self] = self.transform(features)
        return features[self]


def _raw(features: Features, name: str) -> Leaf:
    return v1.convert_to_tensor_or_sparse_tensor(features[name])


def _with_values(sparse: Leaf, new: Tensor) -> Leaf:
    return tf.SparseTensor(sparse.indices, new, sparse.dense_shape)


def _as_text(tensor: Tensor) -> Tensor:
    return tf.as_string(tensor) if tensor.dtype.is_integer else tensor


class RealValued(Column, namedtuple("RealValued", "column_name dimension default_value dtype normalizer")):
    @property
    def config(self) -> Spec:
        default = None if self.default_value is None else list(self.default_value)
        return {self.name: v1.FixedLenFeature([self.dimension], self.dtype, default)}

    def transform(self, features: Features) -> Tensor:
        value = features[self.name]
        return tf.cast(value if self.normalizer is None else self.normalizer(value), tf.float32)


class Bucketized(Column, namedtuple("Bucketized", "source_column boundaries")):
    @property
    def name(self) -> str:
        return f"{self.source_column.name}_bucketized"

    @property
    def length(self) -> int:
        return len(self.boundaries) + 1

    @property
    def config(self) -> Spec:
        return self.source_column.config

    def transform(self, features: Features) -> Tensor:
        return tf.raw_ops.Bucketize(input=self.source_column.value_in(features), boundaries=list(self.boundaries))

    def crossable(self, features: Features) -> List[Leaf]:
        """Each dimension has a range of ids to itself."""
        dimension = self.source_column.dimension
        ids = tf.reshape(self.value_in(features), [-1, dimension]) + tf.range(dimension) * self.length
        return [as_sparse(ids, ids >= 0)]


class Sparse(
    Column, namedtuple("Sparse", "column_name is_integerized bucket_size lookup_config combiner dtype hash_keys")
):
    """Any number of strings or integers for each example. They become ids by a remainder, a hash or a vocabulary."""

    @property
    def length(self) -> int:
        lookup = self.lookup_config
        return self.bucket_size if lookup is None else lookup.vocab_size + lookup.num_oov_buckets

    @property
    def config(self) -> Spec:
        return {self.name: v1.VarLenFeature(self.dtype)}

    def _input(self, features: Features) -> Leaf:
        """In a dense tensor, "" and -1 stand for no value."""
        raw = _raw(features, self.name)
        if isinstance(raw, tf.SparseTensor):
            return raw
        if len(values.static_shape(raw) or ()) != 2:
            raw = tf.reshape(raw, [tf.shape(raw)[0], tf.reduce_prod(tf.shape(raw)[1:])])
        return as_sparse(raw, tf.not_equal(raw, "" if raw.dtype == tf.string else -1))

    def transform(self, features: Features) -> Leaf:
        raw, lookup = self._input(features), self.lookup_config
        if self.is_integerized:
            return _with_values(raw, raw.values % self.bucket_size)
        if lookup is not None and lookup.keys is not None:
            table = lookup_ops.index_table_from_tensor(lookup.keys, 0, lookup.default_value, dtype=self.dtype)
            return table.lookup(raw)
        text = _as_text(raw.values)
        if lookup is not None:
            table = lookup_ops.index_table_from_file(
                lookup.vocabulary_file, lookup.num_oov_buckets, lookup.vocab_size, lookup.default_value
            )
            return _with_values(raw, table.lookup(text))
        if self.hash_keys is None:
            return _with_values(raw, v1.string_to_hash_bucket_fast(text, self.bucket_size))
        hashes = [v1.string_to_hash_bucket_strong(text, self.bucket_size, key) for key in self.hash_keys]
        return v1.sparse_concat(1, [_with_values(raw, ids) for ids in hashes])

    def crossable(self, features: Features) -> List[Leaf]:
        """A cross hashes the values themselves, not their ids."""
        return [_raw(features, self.name)]


class Crossed(
    Column, namedtuple("Crossed", "columns hash_bucket_size hash_key combiner ckpt_to_load_from tensor_name_in_ckpt")
):
    @property
    def name(self) -> str:
        return "_X_".join(column.name for column in self.columns)

    @property
    def length(self) -> int:
        return self.hash_bucket_size

    @property
    def config(self) -> Spec:
        return {name: feature for column in self.columns for name, feature in column.config.items()}

    def transform(self, features: Features) -> Leaf:
        return cross(self.crossable(features), self.hash_bucket_size, self.hash_key)

    def crossable(self, features: Features) -> List[Leaf]:
        return [tensor for column in self.columns for tensor in column.crossable(features)]


class _OverIds(Column):
    """A column that tells a model what to do with the ids of another."""

    @property
    def length(self) -> int:
        return self.sparse_id_column.length

    @property
    def config(self) -> Spec:
        return self.sparse_id_column.config

    def transform(self, features: Features) -> Nest:
        return self.sparse_id_column.value_in(features)


class Weighted(_OverIds, namedtuple("Weighted", "sparse_id_column weight_column_name dtype")):
    @property
    def name(self) -> str:
        return f"{self.sparse_id_column.name}_weighted_by_{self.weight_column_name}"

    @property
    def config(self) -> Spec:
        return {**super().config, self.weight_column_name: v1.VarLenFeature(self.dtype)}

    def transform(self, features: Features) -> Nest:
        weights = _raw(features, self.weight_column_name)
        if not isinstance(weights, tf.SparseTensor):
            weights = as_sparse(weights, tf.not_equal(weights, 0))
        return super().transform(features), weights if self.dtype.is_floating else tf.cast(weights, tf.float32)


class OneHot(_OverIds, namedtuple("OneHot", "sparse_id_column")):
    @property
    def name(self) -> str:
        return f"{self.sparse_id_column.name}_one_hot"


class Embedding(
    _OverIds,
    namedtuple(
        "Embedding",
        "sparse_id_column dimension combiner initializer ckpt_to_load_from tensor_name_in_ckpt max_norm trainable "
        "shared_embedding_name",
    ),
):
    @property
    def name(self) -> str:
        shared = "" if self.shared_embedding_name is None else "_shared"
        return f"{self.sparse_id_column.name}{shared}_embedding"


class Scattered(Column, namedtuple("Scattered", "column_name size dimension hash_key combiner initializer")):
    @property
    def name(self) -> str:
        return f"{self.column_name}_scattered_embedding"

    @property
    def config(self) -> Spec:
        return {self.column_name: v1.VarLenFeature(tf.string)}

    def transform(self, features: Features) -> Leaf:
        return features[self.column_name]
