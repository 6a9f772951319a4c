"""Non-maximum suppression, on the installed kernels. 1.15's differed from them in three ways:

- it dropped a box whose overlap equals the threshold, so at a threshold of 0 every box but the first;
- it dropped boxes at the threshold in soft suppression too;
- it dropped a chosen box only by its overlap with itself, so it chose a box of no area until the output was full.
"""

from typing import NamedTuple, Optional, Tuple

import numpy as np

from compat_io._tf import backports, internals, tf, v1
from compat_io._types import Tensor, TensorLike
from compat_io.v1._mends.counts import as_one_op

_NO_LIMIT = float("-inf")
#: A positive float32 times this is the float32 before it.
_ONE_STEP_DOWN = np.float32(1 - 2**-24)


class _Padded(NamedTuple):
    selected_indices: Tensor
    valid_outputs: Tensor


def _floats(values: TensorLike) -> Tensor:
    return values if internals.is_tensor(values) else tf.convert_to_tensor(values, tf.float32)


def _inclusive(most: TensorLike, threshold: TensorLike) -> Tuple[TensorLike, TensorLike]:
    """The output size and the threshold with which later kernels drop the boxes that 1.15's did."""
    most = most if internals.is_tensor(most) else int(most)
    if not internals.is_tensor(threshold):
        return most if threshold else tf.minimum(most, 1), float(np.float32(threshold) * _ONE_STEP_DOWN)
    most = backports.select(tf.equal(threshold, 0), tf.minimum(most, 1), most)
    return most, threshold * _ONE_STEP_DOWN if threshold.dtype.base_dtype == tf.float32 else threshold


def _area(sides: Tensor) -> Tensor:
    height, width = tf.unstack(sides, 2, axis=-1)
    return height * width


def _is_empty(boxes: Tensor, chosen: Tensor) -> Tensor:
    one, other = tf.split(tf.gather(boxes, chosen), 2, 1)
    return tf.equal(_area(other - one), 0)


def _places(is_stuck: Tensor, most: TensorLike) -> Tensor:
    """Which of the chosen boxes is at each place of the output, if the first that ``is_stuck`` fills the rest."""
    count = tf.size(is_stuck)
    first = tf.reduce_min(tf.cast(backports.true_positions(is_stuck), tf.int32))
    return tf.minimum(tf.range(backports.select(first < count, most, count)), first)


def _survivors(
    boxes: Tensor, scores: Tensor, most: TensorLike, threshold: TensorLike, lowest: TensorLike, sigma: TensorLike
) -> Tensor:
    """``scores``, with minus infinity for each box that 1.15's soft suppression did not choose.

    A box that is not chosen changes no other. So the kernel then finds the same boxes, with its own arithmetic.
    """
    threshold, lowest, sigma = (tf.cast(number, scores.dtype) for number in (threshold, lowest, sigma))
    one, other = tf.split(boxes, 2, 1)
    low, high = tf.minimum(one, other), tf.maximum(one, other)
    areas, indices, gone = _area(high - low), tf.range(tf.size(scores)), tf.zeros_like(low[:, 0]) + _NO_LIMIT
    scale = backports.select(sigma > 0, -0.5 / sigma, tf.zeros_like(sigma))

    @internals.no_autograph
    def choose(left: Tensor, chosen: Tensor) -> Tuple[Tensor, Tensor]:
        best = tf.argmax(left, output_type=tf.int32)
        shared = _area(tf.maximum(tf.minimum(high, high[best]) - tf.maximum(low, low[best]), 0))
        overlap = backports.select(shared > 0, shared / (areas + areas[best] - shared), shared)
        is_best = tf.equal(indices, best)
        # The kernel takes a negative score, which the weight would raise, in its first order.
        weighed = tf.minimum(left, left * tf.exp(scale * overlap * overlap))
        return backports.select((weighed > lowest) & (overlap < threshold) & ~is_best, weighed, gone), chosen | is_best

    start = backports.select(scores > lowest, scores, gone), indices < 0
    any_left = internals.no_autograph(lambda left, _: tf.reduce_any(left > lowest))
    shapes = (tf.TensorShape(None),) * 2
    _, chosen = v1.while_loop(any_left, choose, start, shapes, maximum_iterations=tf.reshape(most, []))
    return backports.select(chosen, scores, gone)


def non_max_suppression(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    name: Optional[str] = None,
) -> Tensor:
    inputs = (boxes, scores, max_output_size, iou_threshold, score_threshold)
    with as_one_op(*inputs), v1.name_scope(name, "non_max_suppression"):
        boxes, (most, threshold) = _floats(boxes), _inclusive(max_output_size, iou_threshold)
        chosen = tf.raw_ops.NonMaxSuppressionV3(
            boxes=boxes, scores=scores, max_output_size=most, iou_threshold=threshold, score_threshold=score_threshold
        )
        return tf.gather(chosen, _places(_is_empty(boxes, chosen), most))


def non_max_suppression_with_scores(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    soft_nms_sigma: TensorLike = 0.0,
    name: Optional[str] = None,
) -> Tuple[Tensor, Tensor]:
    inputs = (boxes, scores, max_output_size, iou_threshold, score_threshold, soft_nms_sigma)
    with as_one_op(*inputs), v1.name_scope(name, "non_max_suppression_with_scores"):
        boxes, scores = (tf.stop_gradient(_floats(each)) for each in (boxes, scores))
        most, threshold = _inclusive(max_output_size, iou_threshold)
        if internals.is_tensor(soft_nms_sigma) or soft_nms_sigma > 0:
            scores = _survivors(boxes, scores, most, iou_threshold, score_threshold, soft_nms_sigma)
        limits = (most, threshold, score_threshold, soft_nms_sigma)
        chosen, weighed = v1.image.non_max_suppression_with_scores(boxes, scores, *limits)
        places = _places(_is_empty(boxes, chosen), most)
        return tf.gather(chosen, places), tf.gather(weighed, places)


def non_max_suppression_overlaps(
    overlaps: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    overlap_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    name: Optional[str] = None,
) -> Tensor:
    inputs = (overlaps, scores, max_output_size, overlap_threshold, score_threshold)
    with as_one_op(*inputs), v1.name_scope(name, "non_max_suppression_overlaps"):
        # Overlaps and their threshold may be negative here, so the kernel is given the outcome of the comparison.
        drops, most = _floats(overlaps) >= overlap_threshold, max_output_size
        chosen = v1.image.non_max_suppression_overlaps(tf.cast(drops, tf.float32), scores, most, 0.5, score_threshold)
        return tf.gather(chosen, _places(~tf.gather_nd(drops, tf.stack([chosen, chosen], 1)), most))


def non_max_suppression_padded(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    pad_to_max_output_size: bool = False,
    name: Optional[str] = None,
    *later: object,
    **later_options: object,
) -> Tuple[Tensor, Tensor]:
    """Batches, and the options that 1.15 lacked, go to the later releases' other algorithm."""
    boxes, limits = _floats(boxes), (max_output_size, iou_threshold, score_threshold)
    if later or later_options or (boxes.shape.ndims or 2) > 2:
        return v1.image.non_max_suppression_padded(
            boxes, scores, *limits, pad_to_max_output_size, name, *later, **later_options
        )
    with as_one_op(boxes, scores, *limits), v1.name_scope(name, "non_max_suppression_padded"):
        chosen = non_max_suppression(boxes, scores, *limits)
        count = tf.size(chosen)
        if pad_to_max_output_size:
            chosen = tf.reshape(tf.pad(chosen, [[0, max_output_size - count]]), [max_output_size])
        return _Padded(chosen, count)
