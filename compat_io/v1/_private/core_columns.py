"""How ``tf.feature_column`` and the estimators see a feature column of ``tf.contrib.layers``."""

from typing import Dict, NoReturn

from compat_io.errors import UnsupportedError

# isort: split
from tensorflow.python.feature_column import feature_column


class ParsingColumn(feature_column._DenseColumn, feature_column._CategoricalColumn):  # type: ignore[misc]
    """A column that ``make_parse_example_spec`` accepts, and that refuses to be a model's input."""

    @property
    def _parse_example_spec(self) -> Dict[str, object]:
        return self.config

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise UnsupportedError(
            f"the column {self.name!r} is from tf.contrib.layers, whose columns compat_io.v1 supplies for parsing "
            "only. To feed a model, make it with tf.feature_column, as in tf.feature_column.numeric_column."
        )

    _transform_feature = _get_dense_tensor = _get_sparse_tensors = _refuse
    _variable_shape = _num_buckets = property(_refuse)
