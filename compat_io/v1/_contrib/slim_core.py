"""Functions of contrib's framework and layers that TensorFlow itself has, with other arguments. None needs tf-slim."""

from typing import Any, Optional, Tuple

from compat_io._tf import tf, v1
from compat_io._types import Symbol, Tensor, TensorLike
from compat_io.v1._private import slim_parts


def _with_first_argument(name: str, keyword: str) -> Symbol:
    """``tf.train.<name>``, whose first argument contrib called ``keyword``."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if keyword in kwargs:
            args = (kwargs.pop(keyword), *args)
        return getattr(v1.train, name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    return call


init_from_checkpoint = _with_first_argument("init_from_checkpoint", "checkpoint_dir")
list_variables = _with_first_argument("list_variables", "checkpoint_dir")
load_checkpoint = _with_first_argument("load_checkpoint", "filepattern")
load_variable = _with_first_argument("load_variable", "checkpoint_dir")


def remove_squeezable_dimensions(
    predictions: TensorLike, labels: TensorLike, name: Optional[str] = None
) -> Tuple[Tensor, Tensor]:
    """TensorFlow's own has the labels first."""
    labels, predictions = slim_parts.remove_squeezable_dimensions(labels, predictions, name=name)
    return predictions, labels


def safe_embedding_lookup_sparse(
    embedding_weights: TensorLike,
    sparse_ids: Tensor,
    sparse_weights: Optional[Tensor] = None,
    combiner: Optional[str] = None,
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    """``tf.nn``'s, where no combiner means the mean."""
    combiner = combiner or "mean"
    return v1.nn.safe_embedding_lookup_sparse(embedding_weights, sparse_ids, sparse_weights, combiner, *args, **kwargs)


def embedding_lookup_unique(
    params: TensorLike, ids: TensorLike, partition_strategy: str = "mod", name: Optional[str] = None
) -> Tensor:
    """``tf.nn.embedding_lookup``, which fetches each row once."""
    with v1.name_scope(name, "EmbeddingLookupUnique"):
        ids = tf.convert_to_tensor(ids)
        distinct, places = tf.unique(tf.reshape(ids, [-1]))
        places = tf.reshape(places, tf.shape(ids))
        places.set_shape(ids.shape)
        return tf.gather(v1.nn.embedding_lookup(params, distinct, partition_strategy), places)
