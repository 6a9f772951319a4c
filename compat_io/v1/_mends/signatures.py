"""Functions whose arguments have moved, or whose result has another form."""

import inspect
from typing import Any, Optional

from compat_io._tf import tf, v1
from compat_io._types import Leaf, Symbol, Tensor, TensorLike


def top_k(input: TensorLike, k: TensorLike = 1, sorted: bool = True, name: Optional[str] = None, **later: Any) -> Leaf:
    return v1.nn.top_k(input, k, sorted, name=name, **later)


def scatter_nd(
    indices: TensorLike, updates: TensorLike, shape: TensorLike, name: Optional[str] = None, **later: Any
) -> Tensor:
    return v1.scatter_nd(indices, updates, shape, name=name, **later)


def tensor_scatter_add(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: Optional[str] = None, **later: Any
) -> Tensor:
    return v1.tensor_scatter_add(tensor, indices, updates, name=name, **later)


def tensor_scatter_sub(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: Optional[str] = None, **later: Any
) -> Tensor:
    return v1.tensor_scatter_sub(tensor, indices, updates, name=name, **later)


tensor_scatter_nd_add, tensor_scatter_nd_sub = tensor_scatter_add, tensor_scatter_sub


def matmul(*args: Any, **kwargs: Any) -> Leaf:
    """``tf.matmul``, whose ninth argument was ``name``."""
    return v1.matmul(*args[:8], **dict(zip(["name"], args[8:])), **kwargs)


def _without_sentinel(loss: Symbol, *args: Any, _sentinel: None = None, **kwargs: Any) -> Tensor:
    """The cross-entropies had a first argument that had to be None."""
    if args and args[0] is None:
        names = [name for name in inspect.signature(loss).parameters if name != "_sentinel"]
        return loss(**dict(zip(names, args[1:])), **kwargs)
    return loss(*args, **kwargs)


def sigmoid_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Tensor:
    return _without_sentinel(v1.nn.sigmoid_cross_entropy_with_logits, *args, **kwargs)


def softmax_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Tensor:
    return _without_sentinel(v1.nn.softmax_cross_entropy_with_logits, *args, **kwargs)


def sparse_softmax_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Tensor:
    return _without_sentinel(v1.nn.sparse_softmax_cross_entropy_with_logits, *args, **kwargs)


def angle(input: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.angle``. That of a real number is 0, where later releases give pi for a negative one."""
    input = tf.convert_to_tensor(input)
    return v1.angle(input, name) if input.dtype.is_complex else tf.zeros_like(input, name=name)


def _widened(embeddings: Tensor) -> Tensor:
    """Sums of 16-bit embeddings were float32."""
    return tf.cast(embeddings, tf.float32) if embeddings.dtype in (tf.float16, tf.bfloat16) else embeddings


def embedding_lookup_sparse(*args: Any, **kwargs: Any) -> Tensor:
    return _widened(v1.nn.embedding_lookup_sparse(*args, **kwargs))


def safe_embedding_lookup_sparse(*args: Any, **kwargs: Any) -> Tensor:
    return _widened(v1.nn.safe_embedding_lookup_sparse(*args, **kwargs))
