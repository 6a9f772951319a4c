"""Ops that give 1.15's values today, and other gradients."""

from typing import Any, Callable, Optional, Sequence

from compat_io._tf import internals, op_count, tf, v1
from compat_io._types import Leaf, Symbol, Tensor, TensorLike
from compat_io.v1._private.gradients import Gradients, with_gradient

_SELU_SCALE, _SELU_DEPTH = 1.0507009873554805, 1.7580993408473768


def _activation(plain: Symbol, gradient: Callable[..., Gradients], features: Leaf, name: Optional[str]) -> Leaf:
    if isinstance(features, tf.RaggedTensor):
        return plain(features, name)
    return with_gradient(plain, [tf.convert_to_tensor(features)], gradient, name=name)


def elu(features: Leaf, name: Optional[str] = None) -> Leaf:
    """``tf.nn.elu``. Its gradient is worked out from its output, and is finite at a NaN."""

    def gradient(upstream: Tensor, output: Tensor, features: Tensor) -> Gradients:
        return [tf.raw_ops.EluGrad(gradients=upstream, outputs=output)]

    return _activation(tf.nn.elu, gradient, features, name)


def selu(features: Leaf, name: Optional[str] = None) -> Leaf:
    """``tf.nn.selu``, likewise. Here the gradient's kernel has changed too."""

    def gradient(upstream: Tensor, output: Tensor, features: Tensor) -> Gradients:
        return [tf.where(output < 0, output + _SELU_DEPTH, _SELU_SCALE) * upstream]

    return _activation(tf.nn.selu, gradient, features, name)


def xlogy(x: TensorLike, y: TensorLike, name: Optional[str] = None) -> Tensor:
    """``tf.math.xlogy``. Where ``x`` is 0 so is its gradient, and not ``log(y)``, which may be infinite."""
    if isinstance(x, (tf.Tensor, tf.Variable)):
        with v1.name_scope("flat_at_zero", values=[x]), op_count.counted_as(0):
            x = tf.where(tf.equal(x, 0), tf.zeros([], x.dtype.base_dtype), x)
    return v1.math.xlogy(x, y, name)


def dynamic_stitch(indices: Sequence[TensorLike], data: Sequence[TensorLike], name: Optional[str] = None) -> Tensor:
    """``tf.dynamic_stitch``. A value that a later one overwrites gets the gradient too."""
    count = len(indices)
    dtype = next((each.dtype.base_dtype for each in data if internals.is_tensor(each)), None)
    inputs = [
        *(tf.convert_to_tensor(each, tf.int32) for each in indices),
        *(tf.convert_to_tensor(each, dtype) for each in data),
    ]

    def gradient(upstream: Tensor, output: Tensor, *inputs: Tensor) -> Gradients:
        whole = tf.convert_to_tensor(upstream)
        return [*[None] * count, *(tf.gather(whole, places) for places in inputs[:count])]

    return with_gradient(lambda *both: v1.dynamic_stitch(both[:count], both[count:], name), inputs, gradient)


def reduce_euclidean_norm(input_tensor: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
    """``tf.math.reduce_euclidean_norm``, which had no gradient."""
    input_tensor = tf.convert_to_tensor(input_tensor)
    with op_count.counted_as(0):
        input_tensor = tf.stop_gradient(input_tensor, "without_gradient")
    return v1.math.reduce_euclidean_norm(input_tensor, *args, **kwargs)


def bincount(arr: TensorLike, weights: Optional[TensorLike] = None, *args: Any, **kwargs: Any) -> Tensor:
    """``tf.bincount``, which had a gradient for its weights."""
    counts = v1.bincount(arr, None, *args, **kwargs)
    return counts if weights is None else v1.unsorted_segment_sum(weights, arr, tf.size(counts))
