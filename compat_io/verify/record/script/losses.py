"""Finds the loss, which a script need not fetch: it is whatever scalar the gradients are of."""

from typing import Any, List, Optional

from compat_io._tf import tf
from compat_io._types import Nest, Tensor
from compat_io.verify._private import patch_points
from compat_io.verify.record.script import plans
from compat_io.verify.record.script.patching import Plain


def _after(losses: List[Tensor], gradient: Optional[Tensor]) -> Optional[Tensor]:
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(_after(losses, gradient.values), gradient.indices, gradient.dense_shape)
    with tf.control_dependencies(losses):
        return None if gradient is None else tf.identity(gradient)


def _values(gradients: List[Optional[Tensor]]) -> List[Tensor]:
    return [getattr(each, "values", each) for each in gradients if each is not None]


def gradients(plain: Plain, ys: Nest, *args: Any, **kwargs: Any) -> List[Optional[Tensor]]:
    """Wraps TensorFlow's gradients to wait for the loss, which else might read a weight before or after its update."""
    from compat_io.runtime.graph import ancestors

    found = plain(ys, *args, **kwargs)
    given = ys if isinstance(ys, (list, tuple)) else [ys]
    losses = [each for each in given if isinstance(each, tf.Tensor) and plans.is_float_scalar(each)]
    if not losses or patch_points.is_function(losses[0].graph):
        return found
    needed = ancestors(_values(found))
    free = [loss for loss in losses if plans.is_free(loss, needed)]
    found = [_after(free, each) for each in found] if free else found
    for loss in losses:
        plans.notes(loss.graph).losses.append((loss.name, {each.op.name for each in _values(found)}))
    return found
