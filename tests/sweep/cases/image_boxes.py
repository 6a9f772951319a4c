"""tf.image: boxes."""

import numpy as np

from tests.sweep.cases._pictures import batch
from tests.sweep.table import ACCEPTS_MORE, KNOWS_MORE, call, calls, different, fed, picture

_CORNERS = picture(40, 2, dtype="float32") / 2
BOXES = np.concatenate([_CORNERS, _CORNERS + picture(40, 2, dtype="float32", seed=1) / 4 + 0.25], 1)
SCORES = np.random.RandomState(0).permutation(40).astype(np.float32) / 40
#: The second overlaps the first by exactly a half, the third is the fourth upside down, and the last has no area.
EDGES = np.array([[0, 0, 2, 2], [0, 0, 2, 1], [4, 4, 3, 3], [3, 3, 4, 4], [5, 5, 5, 5]], np.float32)
TIES = different("boxes of equal score come in another order", "Non-maximum suppression")


@calls("image.non_max_suppression{,_padded,_with_scores}")
def _(tf):
    boxes, scores = fed(BOXES), fed(SCORES)
    yield call(boxes, scores, 10)
    for most in (100, 0, np.int64(5), fed(5), fed(5, "int64")):
        yield call(boxes, scores, most, 0.3)
    for overlap in (0.0, 1.0, 1.5, fed(0.4)):
        yield call(boxes, scores, 20, overlap, score_threshold=0.5)
    yield call(boxes, fed(SCORES - 1), 10)
    yield call(fed(BOXES[:0]), fed(SCORES[:0]), 10)
    yield call(boxes, fed(SCORES[:5]), 10)
    falling = np.array([0.9, 0.8, 0.7, 0.6, 0.5], np.float32)
    yield call(fed(EDGES[:4]), fed(falling[:4]), 10, 0.5).quick()
    for overlap in (fed(0.5), 1.0):
        yield call(fed(EDGES[:4]), fed(falling[:4]), 10, overlap)
    for overlap in (0.0, fed(0.0), 0.6):
        for order in (falling, falling[::-1], np.roll(falling, 3)):
            yield call(fed(EDGES), fed(order), 10, overlap)
    yield call(EDGES.astype(int).tolist(), falling.tolist(), 10).expect(KNOWS_MORE)
    yield call(EDGES.astype(np.float64), falling.astype(np.float64), 10).expect(KNOWS_MORE, ACCEPTS_MORE)
    yield call(boxes, fed(np.round(SCORES * 3)), 10).expect(TIES)


@calls("image.non_max_suppression_padded")
def to_size(tf):
    for most in (30, fed(30)):
        yield call(fed(BOXES), fed(SCORES), most, pad_to_max_output_size=True)
    yield call(fed(EDGES), fed(SCORES[:5]), 8, pad_to_max_output_size=True)


@calls("image.non_max_suppression_with_scores")
def soft(tf):
    for overlap in (0.5, 1.0, fed(0.3), 0.0):
        yield call(fed(BOXES), fed(SCORES), 20, overlap, 0.1, soft_nms_sigma=0.5)
    for sigma in (fed(0.1), fed(0.0)):
        yield call(fed(BOXES), fed(SCORES), fed(50), soft_nms_sigma=sigma)
    yield call(fed(BOXES), fed(SCORES - 0.5), 30, soft_nms_sigma=0.5)
    for count in (0, 4, 5):
        yield call(fed(EDGES[:count]), fed(SCORES[:count]), 8, soft_nms_sigma=0.5)


@calls("image.non_max_suppression_overlaps")
def _(tf):
    overlaps = np.maximum(picture(40, 40, dtype="float32"), np.eye(40, dtype=np.float32))
    yield call(fed(overlaps), fed(SCORES), 10, 0.8)
    yield call(fed(overlaps), fed(SCORES), fed(30), 0.9, 0.5)
    yield call(fed(np.full((3, 3), 0.5, np.float32)), fed(SCORES[:3]), 3, 0.5).quick()
    yield call(fed(overlaps - 1), fed(SCORES), 10, fed(-0.2))
    yield call(fed(overlaps * (1 - np.diag(SCORES < 0.9)), "float32"), fed(SCORES), 10, 0.8)
    yield call(fed(overlaps), fed(np.round(SCORES * 3)), 10, 0.8).expect(TIES)


@calls("image.combined_non_max_suppression")
def _(tf):
    boxes, scores = fed(BOXES.reshape(2, 20, 1, 4) * 1.5), fed(np.stack([SCORES, 0.99 - SCORES], 1).reshape(2, 20, 2))
    yield call(boxes, scores, 4, 6)
    yield call(boxes, scores, fed(4), fed(20), 0.3, 0.4, pad_per_class=True, clip_boxes=False).expect(ACCEPTS_MORE)
    yield call(fed(BOXES.reshape(1, 20, 2, 4)), fed(SCORES.reshape(1, 20, 2)), 20, 30)
    yield call(fed(EDGES.reshape(1, 5, 1, 4)), fed(SCORES[:5].reshape(1, 5, 1)), 5, 5, clip_boxes=False)
    yield call(boxes, scores, 4, fed(6, "int64"))
    yield call(fed(BOXES.reshape(1, 40, 1, 4)), fed(np.round(SCORES * 3).reshape(1, 40, 1)), 9, 9).expect(TIES)


@calls("image.draw_bounding_boxes")
def _(tf):
    boxes = fed(BOXES[:24].reshape(2, 12, 4))
    for dtype in ("float32", "uint8"):  # float16 ends the process on 1.15
        yield call(batch(dtype), boxes).expect(ACCEPTS_MORE)
    yield call(batch(), boxes, colors=fed([[1.0, 0.0, 0.5, 1.0], [0.0, 0.2, 0.5, 1.0]]))
    yield call(batch(), fed([[[-0.5, 0.2, 1.5, 0.8]], [[0.8, 0.8, 0.2, 0.2]]]))
    yield call(fed(picture(2, 9, 9, 1, dtype="float32")), boxes)
