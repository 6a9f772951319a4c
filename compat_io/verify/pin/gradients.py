"""Sees each call of ``tf.gradients``: it tells which scalar is the loss, and which tensor is a variable's gradient."""

import contextlib
from typing import Any, List, Optional

from compat_io._tf import op_count, tf, v1
from compat_io._types import Nest, Tensor
from compat_io.verify import graphs
from compat_io.verify._private import patch_points
from compat_io.verify.patching import Plain


def listed(value: Nest) -> List[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def after(losses: List[Tensor], gradient: Optional[Tensor]) -> Optional[Tensor]:
    if isinstance(gradient, tf.IndexedSlices):
        return tf.IndexedSlices(after(losses, gradient.values), gradient.indices, gradient.dense_shape)
    if gradient is None:
        return None
    with gradient.graph.as_default(), gradient.graph.control_dependencies(losses), op_count.counted_as(0):
        return tf.identity(gradient)


def _values(gradients: List[Optional[Tensor]]) -> List[Tensor]:
    return [getattr(each, "values", each) for each in gradients if each is not None]


def gradients(plain: Plain, ys: Nest, xs: Nest, *args: Any, **kwargs: Any) -> List[Optional[Tensor]]:
    """Wraps TensorFlow's gradients to wait for the loss, which else might read a weight before or after its update."""
    from compat_io.runtime.graph import ancestors

    # The gradient of a loop adds ops to that loop. If they waited for an op that follows it, as batch norm's update
    # does, a loop that the recorder lets take one turn at a time would never end. So only the gradients wait.
    graph = v1.get_default_graph()
    is_freed = patch_points.waits_after_a_loop(graph)
    with graph.control_dependencies(None) if is_freed else contextlib.ExitStack():
        found = plain(ys, xs, *args, **kwargs)
    if not _values(found) or patch_points.is_function(_values(found)[0].graph):
        return found
    notes = graphs.notes(_values(found)[0].graph)
    losses = [each for each in listed(ys) if isinstance(each, tf.Tensor) and graphs.is_float_scalar(each)]
    needed = ancestors(_values(found)) if losses else set()
    free = [loss for loss in losses if graphs.is_free(loss, needed)]
    found = [after(free, each) for each in found] if free or is_freed else found
    notes.losses += [(loss.name, {each.op.name for each in _values(found)}) for loss in losses]
    for x, each in zip(listed(xs), found):
        if each is not None:
            gradient = graphs.Gradient(getattr(each, "values", each), getattr(each, "indices", None))
            name = graphs.name_of(x) if hasattr(x, "initializer") else graphs.root(x).name
            notes.gradients.setdefault(name, []).append(gradient)
    return found
