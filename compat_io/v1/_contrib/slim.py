"""The names that tf-slim has changed or left out, made of the ones that it has."""

from typing import Any, Optional

import tf_slim
from tf_slim.data import tfexample_decoder
from tf_slim.nets import inception

from compat_io._tf import tf, v1
from compat_io._types import Symbol, Tensor, TensorLike
from compat_io.v1._contrib.slim_core import embedding_lookup_unique, safe_embedding_lookup_sparse
from compat_io.v1._private import slim_parts
from compat_io.v1._resolve import resolve

GDN, gdn = tf_slim.GDN, tf_slim.gdn
slim_parts.register_gdn_gradient(GDN)


class Image(tfexample_decoder.Image):  # type: ignore[misc]
    """tf-slim's own gives raw bytes a picture's rank before it reshapes them, which fails in eager mode."""

    def _decode(self, image_buffer: Any, image_format: Any) -> Any:
        def jpeg() -> Any:
            return resolve("image.decode_jpeg")(image_buffer, channels=self._channels, dct_method=self._dct_method)

        def other() -> Any:
            return resolve("image.decode_image")(image_buffer, channels=self._channels)

        image = v1.cond(
            tf.equal(image_format, "raw") | tf.equal(image_format, "RAW"),
            lambda: v1.decode_raw(image_buffer, self._dtype),
            lambda: tf.cast(v1.cond(v1.image.is_jpeg(image_buffer), jpeg, other), self._dtype),
        )
        if self._shape is not None:
            return tf.reshape(image, self._shape)
        image.set_shape([None, None, self._channels])
        return image


def inception_v3(*args: Any, **kwargs: Any) -> Any:
    """1.15's tenth argument is ``scope``, before which tf-slim has put ``create_aux_logits``, a bool."""
    if len(args) == 10 and not isinstance(args[9], bool):
        args = (*args[:9], kwargs.pop("create_aux_logits", True), args[9])
    return inception.inception_v3(*args, **kwargs)


vars(inception_v3).update(vars(inception.inception_v3))  # default_image_size


def embed_sequence(
    ids: TensorLike,
    vocab_size: Optional[int] = None,
    embed_dim: Optional[int] = None,
    unique: bool = False,
    initializer: Symbol = None,
    regularizer: Symbol = None,
    trainable: bool = True,
    scope: Symbol = None,
    reuse: Symbol = None,
) -> Tensor:
    """The row of the model variable ``embeddings`` for each id."""
    shape = [vocab_size, embed_dim] if vocab_size and embed_dim else None
    if shape is None and not reuse:
        raise ValueError(f"embed_sequence needs vocab_size and embed_dim, or reuse; got {vocab_size} and {embed_dim}")
    with v1.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        table = tf_slim.model_variable("embeddings", shape, tf.float32, initializer, regularizer, trainable)
        return (embedding_lookup_unique if unique else v1.nn.embedding_lookup)(table, ids)


def bow_encoder(
    ids: TensorLike,
    vocab_size: int,
    embed_dim: int,
    sparse_lookup: bool = True,
    initializer: Symbol = None,
    regularizer: Symbol = None,
    trainable: bool = True,
    scope: Symbol = None,
    reuse: Symbol = None,
) -> Tensor:
    """The mean of each example's rows of ``embeddings``. With ``sparse_lookup``, a dense 0 is padding."""
    if not (vocab_size and embed_dim):
        raise ValueError(f"bow_encoder needs vocab_size and embed_dim; got {vocab_size} and {embed_dim}")
    is_sparse = isinstance(ids, tf.SparseTensor)
    if is_sparse and not sparse_lookup:
        raise TypeError("bow_encoder needs sparse_lookup=True for a SparseTensor of ids")
    with v1.variable_scope(scope, "bow_encoder", [ids], reuse=reuse):
        shape = [vocab_size, embed_dim]
        table = tf_slim.model_variable("embeddings", shape, tf.float32, initializer, regularizer, trainable)
        if not sparse_lookup:
            return tf.reduce_mean(v1.nn.embedding_lookup(table, ids), axis=1)
        return safe_embedding_lookup_sparse(table, ids if is_sparse else tf_slim.dense_to_sparse(ids), default_id=0)
