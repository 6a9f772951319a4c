"""Non-maximum suppression. 1.15 dropped a box whose overlap equals the threshold, and later kernels keep it."""

from typing import Optional, Tuple

import numpy as np

from compat_io._tf import internals, tf, v1
from compat_io._types import Tensor, TensorLike

_NO_LIMIT = float("-inf")
#: A positive float32 times this is the float32 before it.
_ONE_STEP_DOWN = np.float32(1 - 2**-24)


def _inclusive(threshold: TensorLike) -> TensorLike:
    if internals.is_tensor(threshold):
        return threshold * _ONE_STEP_DOWN if threshold.dtype.base_dtype == tf.float32 else threshold
    return float(np.float32(threshold) * _ONE_STEP_DOWN)


def non_max_suppression(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    name: Optional[str] = None,
) -> Tensor:
    limits = (max_output_size, _inclusive(iou_threshold), score_threshold)
    return v1.image.non_max_suppression(boxes, scores, *limits, name)


def non_max_suppression_with_scores(
    boxes: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    iou_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    soft_nms_sigma: TensorLike = 0.0,
    name: Optional[str] = None,
) -> Tuple[Tensor, Tensor]:
    limits = (max_output_size, _inclusive(iou_threshold), score_threshold)
    return v1.image.non_max_suppression_with_scores(boxes, scores, *limits, soft_nms_sigma, name)


def non_max_suppression_overlaps(
    overlaps: TensorLike,
    scores: TensorLike,
    max_output_size: TensorLike,
    overlap_threshold: TensorLike = 0.5,
    score_threshold: TensorLike = _NO_LIMIT,
    name: Optional[str] = None,
) -> Tensor:
    limits = (max_output_size, _inclusive(overlap_threshold), score_threshold)
    return v1.image.non_max_suppression_overlaps(overlaps, scores, *limits, name)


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
    """Uses 1.15's op. Batches, and the options that 1.15 lacked, go to the later releases' other algorithm."""
    boxes = tf.convert_to_tensor(boxes)
    if later or later_options or (boxes.shape.ndims or 2) > 2:
        limits = (max_output_size, iou_threshold, score_threshold, pad_to_max_output_size)
        return v1.image.non_max_suppression_padded(boxes, scores, *limits, name, *later, **later_options)
    return tf.raw_ops.NonMaxSuppressionV4(
        boxes=boxes,
        scores=scores,
        max_output_size=max_output_size,
        iou_threshold=_inclusive(iou_threshold),
        score_threshold=score_threshold,
        pad_to_max_output_size=pad_to_max_output_size,
        name=name,
    )
