"""The functions of ``tf.contrib.layers`` that parse examples as feature columns describe them."""

from typing import Collection, Dict, Iterable, List, Mapping, Optional, Tuple, Union

import numpy as np

from compat_io._tf import tf, v1
from compat_io._types import Leaf, Tensor, TensorLike
from compat_io.v1._contrib.column_kinds import Column, Features, Spec
from compat_io.v1._contrib.columns import real_valued_column


def create_feature_spec_for_parsing(feature_columns: Union[Iterable[Column], Mapping[str, Column]]) -> Spec:
    """The ``features`` argument of ``tf.parse_example``. Of two columns that read one name, the later counts."""
    spec: Spec = {}
    for column in feature_columns.values() if isinstance(feature_columns, Mapping) else feature_columns:
        if not isinstance(column, Column):
            raise TypeError(
                f"expected feature columns of tf.contrib.layers, got {column!r}. "
                "For those of tf.feature_column, use tf.feature_column.make_parse_example_spec."
            )
        spec.update(column.config)
    return spec


def check_feature_columns(feature_columns: Iterable[Column]) -> None:
    if isinstance(feature_columns, dict):
        raise ValueError("feature_columns must be a list or a set, not a dict")
    seen = set()
    for column in feature_columns:
        if column.key in seen:
            raise ValueError(f"feature_columns has the column {column.name!r} twice")
        seen.add(column.key)


def _with_columns(features: Mapping[str, Leaf], columns: Collection[Column]) -> Features:
    check_feature_columns(columns)
    found: Features = {**features}
    for column in sorted(columns, key=lambda column: column.key):  # A set's order would change the graph on each run.
        column.value_in(found)
    return found


def transform_features(features: Mapping[str, Leaf], feature_columns: Collection[Column]) -> Features:
    """Each column's tensor, under the column."""
    found = _with_columns(features, feature_columns)
    return {column: found[column] for column in feature_columns}


def parse_feature_columns_from_examples(
    serialized: TensorLike,
    feature_columns: Collection[Column],
    name: Optional[str] = None,
    example_names: Optional[TensorLike] = None,
) -> Features:
    """The parsed tensors under their names, and under each column, and each that it is made from, its tensor."""
    spec = create_feature_spec_for_parsing(feature_columns)
    return _with_columns(v1.parse_example(serialized, spec, name=name, example_names=example_names), feature_columns)


def _for_each_step(feature: object) -> object:
    """A default is not filled in. It only allows the whole sequence to be missing."""
    if not isinstance(feature, v1.FixedLenFeature):
        return feature
    return v1.FixedLenSequenceFeature(feature.shape, feature.dtype, allow_missing=feature.default_value is not None)


def parse_feature_columns_from_sequence_examples(
    serialized: TensorLike,
    context_feature_columns: Optional[Collection[Column]],
    sequence_feature_columns: Optional[Collection[Column]],
    name: Optional[str] = None,
    example_name: Optional[TensorLike] = None,
) -> Tuple[Dict[str, Leaf], Dict[str, Leaf]]:
    """The context and the sequences of one ``SequenceExample``, under their names and not transformed."""
    check_feature_columns(context_feature_columns or ())
    check_feature_columns(sequence_feature_columns or ())
    context = create_feature_spec_for_parsing(context_feature_columns or ())
    steps = create_feature_spec_for_parsing(sequence_feature_columns or ())
    sequences = {key: _for_each_step(feature) for key, feature in steps.items()}
    return v1.parse_single_sequence_example(tf.reshape(serialized, []), context, sequences, example_name, name)


def make_place_holder_tensors_for_base_features(feature_columns: Iterable[Column]) -> Dict[str, Leaf]:
    """Placeholders for a batch of what the columns would parse."""

    def placeholder(name: str, feature: Leaf) -> Leaf:
        if isinstance(feature, v1.VarLenFeature):
            return v1.sparse_placeholder(feature.dtype, name=name)
        return v1.placeholder(feature.dtype, [None, *feature.shape], name)

    spec = create_feature_spec_for_parsing(feature_columns)
    return {key: placeholder(f"Placeholder_{key}", feature) for key, feature in spec.items()}


def infer_real_valued_columns(features: Union[Tensor, Dict[str, Tensor]]) -> List[Column]:
    """A column for each batch of numbers. That of a lone tensor has the empty name."""
    columns = []
    for name, tensor in features.items() if isinstance(features, dict) else [("", features)]:
        if isinstance(tensor, tf.SparseTensor):
            raise ValueError(f"the feature {name!r} is sparse, so its column cannot be inferred")
        columns.append(real_valued_column(name, int(np.prod(tensor.shape.as_list()[1:])), dtype=tensor.dtype))
    return columns
