"""Branches and data checks that read the same, and fail the same way, in each mode."""

from typing import Callable, Sequence, Tuple, Union

from compat_io._tf import backports, has, internals, tf
from compat_io._types import Nest, Tensor, TensorLike
from compat_io.runtime import values

Branch = Callable[[], Nest]


def when(condition: Union[bool, Tensor], then: Branch, otherwise: Branch) -> Nest:
    """``tf.cond``. A Python bool builds only its own branch."""
    if isinstance(condition, bool) or internals.executing_eagerly():
        return then() if condition else otherwise()
    return tf.cond(condition, then, otherwise)


def first_of(cases: Sequence[Tuple[Branch, Branch]], default: Branch) -> Nest:
    """Runs the branch of the first true condition in ``cases``, else ``default``. Later conditions are not computed."""
    if not cases:
        return default()
    condition, then = cases[0]
    return when(condition(), then, lambda: first_of(cases[1:], default))


def text(*parts: TensorLike) -> Tensor:
    """Joins Python strings, string tensors and integer tensors into one scalar string tensor."""
    tensors = [values.as_tensor(part) for part in parts]
    texts = [tensor if tensor.dtype == tf.string else tf.as_string(tensor) for tensor in tensors]
    return texts[0] if len(texts) == 1 else backports.join(texts)


def choose(cases: Sequence[Tuple[TensorLike, TensorLike]], default: TensorLike = "") -> Tensor:
    """Returns the value of the first of ``cases`` whose scalar condition is true, else ``default``."""
    result = values.as_tensor(default)
    for condition, phrase in reversed(cases):
        result = backports.select(condition, values.as_tensor(phrase), result)
    return result


def keep(vector: Tensor, wanted: Tensor) -> Tensor:
    """``tf.boolean_mask`` of a vector, in fewer ops and without 1.15's deprecation warning."""
    return tf.gather(vector, backports.reshape(backports.true_positions(wanted), [-1]))


def _fail(message: Tensor) -> Tensor:
    if internals.executing_eagerly():
        raise tf.errors.InvalidArgumentError(None, None, message.numpy().decode("utf-8", "backslashreplace"))
    zero = tf.constant(0.0)
    if has("string_ops"):
        message = backports.escaped(message)  # Python cannot take an error that is not UTF-8, and 1.15 crashes on it.
        # Assert escapes quotes and other alphabets, which garbles a path. This kernel quotes its input as it is.
        garbled = backports.matches(message, r"""[^\x00]*([^[:ascii:]]|['"\\\t])[^\x00]*""")
        zero = backports.to_number(choose([(garbled, text("\n", message))], "0"))
    with tf.control_dependencies([tf.Assert(zero > 0.0, [message])]):
        return tf.constant(False)


def checked(ok: Tensor, message: Branch, value: Tensor) -> Tensor:
    """Returns the tensor ``value`` if ``ok`` is true; else raises InvalidArgumentError with the text ``message()``."""
    passed = when(ok, lambda: tf.constant(True), lambda: _fail(message()))
    with tf.control_dependencies([passed]):
        return tf.identity(value)
