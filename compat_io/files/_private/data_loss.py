"""Raising DataLossError, with a text of our own, from a graph.

No op does that on request, and a Python function's error loses its class. But the Restore op raises it for a file that
is no checkpoint, and quotes the file's name. So we restore from ``/<text>/../dev/null``. TensorFlow resolves ``..`` by
spelling alone, and opens nothing but /dev/null.
"""

from typing import Sequence

from compat_io._tf import backports, has, internals, tf
from compat_io._types import Tensor

# isort: split
from tensorflow.python.ops import gen_io_ops

#: The name is a glob, so it may hold none of these.
_WILDCARDS = b"*?[\\"


def _percent_encoded(text: Tensor, special: bytes) -> Tensor:
    table: Sequence[bytes] = [b"%%%02X" % byte if byte in special else bytes([byte]) for byte in range(256)]
    return backports.translate(text, table)


def _restore(name: Tensor) -> Tensor:
    return backports.kernel(gen_io_ops, "restore")(name, "", tf.string)


def failing(message: Tensor) -> Tensor:
    """A string tensor that raises DataLossError with the text of ``message`` when it is computed."""
    readable = backports.select(
        backports.is_utf8(message),
        _percent_encoded(message, _WILDCARDS),
        _percent_encoded(message, _WILDCARDS + bytes(range(128, 256))),
    )
    back = backports.translate(readable, [b"/.." if byte == ord("/") else b"" for byte in range(256)])
    name = backports.join(["/\n", readable, "\n/..", back, "/dev/null"])
    return internals.stateless(_restore, tf.string)(name) if has("tf_function") else _restore(name)
