"""The ids of a crossed feature column of ``tf.contrib.layers``. Its kernel went with contrib."""

from typing import List, Optional

from compat_io._tf import tf, v1
from compat_io._types import Leaf, Tensor

SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY = 0xDECAFCAFFE
#: 0x9E3779B97F4A7800, as an int64.
_MIXER = 0x9E3779B97F4A7800 - 2**64


def as_sparse(dense: Tensor, keep: Tensor) -> Leaf:
    """The entries of ``dense`` at which ``keep`` is true."""
    indices = v1.where(keep)
    return tf.SparseTensor(indices, tf.gather_nd(dense, indices), tf.shape(dense, out_type=tf.int64))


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


def cross(features: List[Leaf], buckets: int, hash_key: Optional[int]) -> Leaf:
    """A bucket for each combination of one value from each feature, row by row.

    With a key it is TensorFlow's own hash. Without one, contrib used an older hash, which is computed here.
    """
    crossed = tf.sparse.cross_hashed(features, buckets, hash_key)
    if hash_key:
        return crossed
    sparse = [each for each in features if isinstance(each, tf.SparseTensor)]
    dense = [each for each in features if not isinstance(each, tf.SparseTensor)]
    sparse += [as_sparse(each, tf.fill(tf.shape(each), True)) for each in dense]
    hashed = tf.constant(SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY, tf.int64)
    for member in _members(sparse, crossed.indices):
        shifted = tf.bitwise.left_shift(hashed, 10) + tf.bitwise.right_shift(hashed, 4)
        hashed = tf.bitwise.bitwise_xor(hashed, member + _MIXER + shifted)
    # The remainder is that of the unsigned number, which is 2**64 more than a negative int64.
    carry = tf.cast(hashed < 0, tf.int64) * (2**64 % buckets - buckets)
    return tf.SparseTensor(crossed.indices, (hashed % buckets + carry) % buckets, crossed.dense_shape)
