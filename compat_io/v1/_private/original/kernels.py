"""Ops whose compiled code went with contrib, in plain TensorFlow. Each has the name and arguments of 1.15's op."""

from typing import Any, List, Optional, Sequence, Tuple

from compat_io._tf import tf, v1
from compat_io._types import DType, Leaf, Tensor, TensorLike

_HASH_KEY = 0xDECAFCAFFE
#: 0x9E3779B97F4A7800, as an int64.
_MIXER = 0x9E3779B97F4A7800 - 2**64


def gather_tree(
    step_ids: TensorLike,
    parent_ids: TensorLike,
    max_sequence_lengths: TensorLike,
    end_token: TensorLike,
    name: Optional[str] = None,
) -> Tensor:
    """The tokens of each beam, [time, batch, beam], found by following its parents back from its last step."""
    with v1.name_scope(name, "GatherTree"):
        tokens, parents = tf.convert_to_tensor(step_ids), tf.convert_to_tensor(parent_ids)
        shape = tf.shape(tokens)
        begun = tf.range(shape[0])[:, None, None] < tf.reshape(max_sequence_lengths, [1, -1, 1])

        def back(beams: Tensor, step: Tuple[Tensor, Tensor]) -> Tensor:
            return tf.where(step[1], tf.gather(step[0], beams, batch_dims=1), beams)

        last = tf.broadcast_to(tf.range(shape[2]), shape[1:])
        earlier = v1.scan(back, (parents, begun), last, back_prop=False, reverse=True)
        path = tf.gather(tokens, tf.concat([earlier[1:], last[None]], 0), batch_dims=2)
        ended = tf.cumsum(tf.cast(tf.equal(path, end_token), tf.int32), exclusive=True) > 0
        return tf.ensure_shape(tf.where(begun & ~ended, path, end_token), tokens.shape)


def _as_sparse(dense: Tensor) -> Leaf:
    indices = v1.where(tf.fill(tf.shape(dense), True))
    return tf.SparseTensor(indices, tf.reshape(dense, [-1]), tf.shape(dense, out_type=tf.int64))


def _fingerprints(values: Tensor) -> Tensor:
    if values.dtype != tf.string:
        return tf.cast(values, tf.int64)
    # With one string more, because the kernel of early releases refuses an empty batch.
    return tf.bitcast(tf.fingerprint(tf.concat([values, [""]], 0)), tf.int64)[:-1]


def _members(features: List[Leaf], indices: Tensor) -> List[Tensor]:
    """For each feature, the fingerprint of its value in each combination. The last feature changes fastest."""
    rows, place = indices[:, 0], indices[:, 1]
    members = []
    for feature in reversed(features):
        own = feature.indices[:, 0]
        counts = tf.math.unsorted_segment_sum(tf.ones_like(own), own, feature.dense_shape[0])
        first, count = tf.gather(tf.cumsum(counts, exclusive=True), rows), tf.gather(counts, rows)
        members.append(tf.gather(_fingerprints(feature.values), first + place % count))
        place //= count
    return members[::-1]


def sparse_feature_cross_v2(*args: Any, **kwargs: Any) -> Sequence[Tensor]:
    """TensorFlow has kept this one, under another name."""
    order = ("indices", "values", "shapes", "dense_inputs", "hashed_output", "num_buckets")
    crossed: Sequence[Tensor] = tf.raw_ops.SparseCross(**dict(zip(order, args)), **kwargs)
    return crossed


def sparse_feature_cross(
    indices: List[Tensor],
    values: List[Tensor],
    shapes: List[Tensor],
    dense_inputs: List[Tensor],
    hashed_output: bool,
    num_buckets: int,
    **types: DType,
) -> Sequence[Tensor]:
    """Each combination of one value from each feature, row by row, with the hash that came before the keyed one."""
    inputs = indices, values, shapes, dense_inputs, hashed_output, num_buckets
    places, crossed, shape = sparse_feature_cross_v2(*inputs, hash_key=_HASH_KEY, **types)
    if not hashed_output:
        return places, crossed, shape
    hashed = tf.constant(_HASH_KEY, tf.int64)
    for member in _members([*map(tf.SparseTensor, indices, values, shapes), *map(_as_sparse, dense_inputs)], places):
        shifted = tf.bitwise.left_shift(hashed, 10) + tf.bitwise.right_shift(hashed, 4)
        hashed = tf.bitwise.bitwise_xor(hashed, member + _MIXER + shifted)
    # The remainder is that of the unsigned number, which is 2**64 more than a negative int64.
    buckets = num_buckets if num_buckets > 0 else 2**63 - 1
    carry = tf.cast(hashed < 0, tf.int64) * (2**64 % buckets - buckets)
    return places, (hashed % buckets + carry) % buckets, shape
