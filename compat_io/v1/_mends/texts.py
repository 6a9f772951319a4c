"""Writing and parsing records, and splitting text, with the results and shapes that 1.15 gave."""

from typing import Any, Iterable, Iterator, Optional

import numpy as np

from compat_io._tf import names, tf, v1
from compat_io._types import DType, Leaf, Nest, Symbol, Tensor, TensorLike
from compat_io.v1._mends.counts import as_one_op


def _vector(serialized: TensorLike) -> Tensor:
    """Gives rank 1 to an input of unknown rank. 1.15 parsed only vectors, so it knew the features' shapes anyway."""
    serialized = tf.convert_to_tensor(serialized, tf.string)
    return tf.ensure_shape(serialized, [None]) if serialized.shape.ndims is None else serialized


def parse_example(serialized: TensorLike, *args: Any, **kwargs: Any) -> Nest:
    return v1.io.parse_example(_vector(serialized), *args, **kwargs)


def parse_sequence_example(serialized: TensorLike, *args: Any, **kwargs: Any) -> Nest:
    return v1.io.parse_sequence_example(_vector(serialized), *args, **kwargs)


def decode_raw(
    input_bytes: Optional[TensorLike] = None,
    out_type: Optional[DType] = None,
    little_endian: bool = True,
    name: Optional[str] = None,
    bytes: Optional[TensorLike] = None,
) -> Tensor:
    """``tf.decode_raw``. 1.15 reversed a big-endian complex number as a whole, which swaps its two parts."""
    if little_endian or out_type not in (tf.complex64, tf.complex128):
        return v1.decode_raw(input_bytes, out_type, little_endian, name, bytes)
    with as_one_op(bytes if input_bytes is None else input_bytes):
        parts = v1.decode_raw(input_bytes, tf.as_dtype(out_type).real_dtype, False, bytes=bytes)
        return tf.complex(parts[..., 1::2], parts[..., ::2], name)


def to_dense(sp_input: Leaf, *args: Any, **kwargs: Any) -> Tensor:
    """``tf.sparse.to_dense``. Later releases hide the shape of a ``sparse_placeholder`` from the kernel."""
    dense = v1.sparse.to_dense(sp_input, *args, **kwargs)
    if isinstance(sp_input, tf.SparseTensor):
        dense.set_shape(sp_input.shape)
    return dense


class _TakesBools(type):
    """Protobuf lets nothing derive from a message's class. So this makes, and answers for, the real one."""

    def __call__(cls, *, value: Optional[Iterable[Any]] = None) -> Symbol:
        items: Any = list(value) if isinstance(value, Iterator) else value
        try:
            return v1.train.Int64List(value=items)
        except TypeError:
            return v1.train.Int64List(value=[int(n) if isinstance(n, (bool, np.bool_)) else n for n in items])

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, v1.train.Int64List)

    def __getattr__(cls, name: str) -> Symbol:
        return getattr(v1.train.Int64List, name)


class Int64List(metaclass=_TakesBools):
    """``tf.train.Int64List``. It takes bools, which newer protobuf refuses."""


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
