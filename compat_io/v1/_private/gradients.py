"""Gives one op another gradient than that of its kind.

``tf.custom_gradient`` would add ops, and a name under which no other process that imports the graph finds a gradient.
An imported graph has the op's usual gradient instead.
"""

import types
from typing import Any, Callable, Optional, Sequence

from compat_io._tf import internals
from compat_io._types import Tensor
from compat_io.v1._private.dropin import MISSING, installed

Gradients = Sequence[Optional[Tensor]]

_registry = installed("python.framework.ops._gradient_registry")
_tapes = installed("python.eager.tape" if installed("python.eager.record") is MISSING else "python.eager.record")


def is_recording() -> bool:
    """Whether a GradientTape is open."""
    return bool(_tapes.could_possibly_record())


def gradient_of(op_type: str, inputs: Sequence[Tensor], upstream: Tensor) -> Gradients:
    """What TensorFlow gives for the inputs of such an op."""
    gradients: Gradients = _registry.lookup(op_type)(types.SimpleNamespace(inputs=inputs), upstream)
    return gradients


def with_gradient(
    op: Callable[..., Tensor], inputs: Sequence[Tensor], gradient: Callable[..., Gradients], **options: Any
) -> Tensor:
    """``op(*inputs)``, a single op. ``gradient(upstream, output, *inputs)`` gives the gradient of each input."""
    with _tapes.stop_recording():
        output = op(*inputs, **options)
    _tapes.record_operation("WithGradient", [output], list(inputs), lambda grad: gradient(grad, output, *inputs))
    if not internals.is_eager_tensor(output):
        output.op._gradient_function = lambda made, grad: gradient(grad, made.outputs[0], *made.inputs)
    return output
