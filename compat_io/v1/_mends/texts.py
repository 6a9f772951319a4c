"""Parsing and splitting with the shapes that 1.15 gave."""

from typing import Any, Optional

from compat_io._tf import names, tf, v1
from compat_io._types import Leaf, Nest, Tensor, TensorLike


def _vector(serialized: TensorLike) -> Tensor:
    """Gives rank 1 to an input of unknown rank. 1.15 parsed only vectors, so it knew the features' shapes anyway."""
    serialized = tf.convert_to_tensor(serialized, tf.string)
    return tf.ensure_shape(serialized, [None]) if serialized.shape.ndims is None else serialized


def parse_example(serialized: TensorLike, *args: Any, **kwargs: Any) -> Nest:
    return v1.io.parse_example(_vector(serialized), *args, **kwargs)


def parse_sequence_example(serialized: TensorLike, *args: Any, **kwargs: Any) -> Nest:
    return v1.io.parse_sequence_example(_vector(serialized), *args, **kwargs)


def _is_scalar(text: Any) -> bool:
    return isinstance(text, (str, bytes)) or (hasattr(text, "shape") and tf.TensorShape(text.shape).ndims == 0)


def split(
    input: Optional[TensorLike] = None,
    sep: Optional[TensorLike] = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: Optional[TensorLike] = None,
    name: Optional[str] = None,
) -> Leaf:
    """``tf.strings.split``. The ragged result of one string is its tokens, where later releases give a row of them."""
    result = v1.strings.split(input, sep, maxsplit, result_type, source, name)
    text = source if input is None else input
    is_one = isinstance(result, names.RAGGED) and _is_scalar(text)
    return result.values if is_one else result
