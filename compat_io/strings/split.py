"""Splitting strings into tokens."""

from typing import Optional, Tuple, Union

from compat_io._tf import backports, internals, require, tf
from compat_io._types import Leaf, Tensor, TensorLike
from compat_io.ops import arguments
from compat_io.runtime import values


def source_strings(call: str, source: TensorLike) -> Tensor:
    hint = " A column that was read with numeric record_defaults is already a number: give it the default ''."
    return arguments.strings(call, "source", source, hint=hint)


def separator(call: str, sep: object) -> bytes:
    if not isinstance(sep, (str, bytes)):
        raise TypeError(f"{call}: sep must be a str or bytes, got {type(sep).__name__}")
    return values.as_bytes(sep)


def _row_splits(rows: Tensor, flat: Tensor) -> Tensor:
    """Returns ragged row splits for the strings ``flat``. ``rows`` has, for each token, the index of its string."""
    count = values.static_shape(flat)[0]
    bins = tf.size(flat) + 1 if count is None else values.constant(count + 1, tf.int32)
    lengths = backports.segment_sum(backports.ones_like(rows), rows, bins)
    return backports.cumsum(lengths, values.constant(0, tf.int32), True)


def _without_empty(flat: Tensor, indices: Tensor, tokens: Tensor, shape: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
    kept = backports.true_positions(tf.not_equal(tokens, ""))[:, 0]
    rows = tf.gather(indices[:, 0], kept)
    columns = tf.range(tf.size(rows, out_type=tf.int64)) - tf.gather(_row_splits(rows, flat), rows)
    width = tf.reduce_max(tf.pad(columns + 1, [[0, 1]]))
    return tf.stack([rows, columns], 1), tf.gather(tokens, kept), tf.stack([shape[0], width])


def _tokens(
    flat: Tensor, sep: Union[str, bytes, None], like: str, skip_empty: Optional[bool], maxsplit: int
) -> Tuple[Tensor, Tensor, Tensor]:
    if like == "tf2":
        sequence = values.constant(b"" if sep is None else separator("split", sep), tf.string)
        found = backports.split_on_sequence(flat, sequence, maxsplit)
        return _without_empty(flat, *found) if skip_empty else found
    delimiters = b" " if sep is None else separator("split", sep)
    if max(delimiters, default=0) > 127:
        raise ValueError(
            f"split: like='tf1' takes sep as a set of bytes, so the non-ASCII {sep!r} would cut characters "
            "apart; pass like='tf2' to split on it as one sequence"
        )
    if maxsplit != -1:
        raise ValueError("split: TF1's string_split has no maxsplit; pass like='tf2'")
    return backports.split_on_any(flat, values.constant(delimiters, tf.string), skip_empty is None or bool(skip_empty))


def _unflatten(source: Tensor, indices: Tensor, shape: Tensor) -> Tuple[Tensor, Tensor]:
    """Converts the sparse indices and shape of tokens from those of the flattened ``source`` to its real shape."""
    dims = tf.shape(source, out_type=tf.int64)
    sizes = tf.concat([tf.maximum(dims, 1), [1]], 0)  # never empty, for a scalar's sake
    place = indices[:, :1] // backports.cumprod(sizes, 0, exclusive=True, reverse=True) % sizes
    return tf.concat([place[:, :-1], indices[:, 1:]], 1), tf.concat([dims, shape[1:]], 0)


def _ragged(source: Tensor, flat: Tensor, indices: Tensor, tokens: Tensor) -> Leaf:
    rank = source.shape.ndims
    if rank == 0:
        return tokens
    result = internals.ragged(tokens, _row_splits(backports.unpack(indices, 2, 1)[0], flat))
    for axis in range(rank - 1, 0, -1):
        dims = tf.shape(source, out_type=tf.int64)
        splits = tf.range(tf.reduce_prod(dims[:axis]) + 1) * dims[axis]
        result = internals.ragged(result, splits)
    return result


@internals.no_autograph
def split(
    source: TensorLike,
    sep: Optional[Union[str, bytes]] = None,
    *,
    like: str = "tf1",
    skip_empty: Optional[bool] = None,
    maxsplit: int = -1,
    output: str = "sparse",
) -> Leaf:
    """Splits each string of ``source`` into tokens. The result has one more axis than ``source``.

    ``like="tf1"`` is ``tf.string_split``: ``sep`` is a set of bytes, by default a space, and empty tokens
    are dropped. ``like="tf2"`` is ``tf.strings.split``: ``sep`` is one sequence, by default any run of
    white space, and empty tokens are kept. ``output`` is ``"sparse"``, ``"ragged"`` or ``"dense"``.

    >>> cio.evaluate(cio.split(["a b", "c"], output="dense")).tolist()
    [[b'a', b'b'], [b'c', b'']]
    """
    arguments.one_of("split", "like", like, ("tf1", "tf2"))
    arguments.one_of("split", "output", output, ("sparse", "ragged", "dense"))
    maxsplit = arguments.whole_number("split", "maxsplit", maxsplit, -1)
    source = source_strings("split", source)
    rank = source.shape.ndims
    if output == "ragged":
        require("ragged")
        if rank is None:
            raise ValueError("split: output='ragged' needs to know the rank of source; give it with set_shape")
    flat = source if rank == 1 else tf.reshape(source, [-1])
    indices, tokens, shape = _tokens(flat, sep, like, skip_empty, maxsplit)
    if output == "ragged":
        return _ragged(source, flat, indices, tokens)
    if rank != 1:
        indices, shape = _unflatten(source, indices, shape)
    if output == "sparse":
        return tf.SparseTensor(indices, tokens, shape)
    dense = backports.sparse_to_dense(indices, shape, tokens, b"")
    dense.set_shape(source.shape.concatenate([None]))
    return dense
