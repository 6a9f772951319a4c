"""Handing paths to kernels.

A kernel that cannot open a file quotes the path in its error. If the path is not UTF-8, as in a list that Excel saved
as Latin-1, Python cannot take that error: TensorFlow 2 raises UnicodeDecodeError, and 1.15 crashes.
"""

import numpy as np

from compat_io._tf import backports, has, internals, tf
from compat_io._types import Tensor
from compat_io.ops import flow

# Older releases fail, and quote the folder, if what precedes the first backslash or wildcard is in a missing folder.
_SPECIAL = b"\\*?[" + (b"" if has("literal_globs") else bytes(range(128, 256)))
_LITERAL = [(b"\\" if byte in _SPECIAL else b"") + bytes([byte]) for byte in range(256)]


def _is_file(path: Tensor) -> Tensor:
    """Whether ``path`` is a file. Only the glob kernel can look without failing; a folder's contents match too."""
    pattern = backports.translate(path, _LITERAL)
    return tf.equal(tf.size(backports.matching_files(tf.stack([pattern, flow.text(pattern, "/*")]))), 1)


def _if_there(path: Tensor) -> Tensor:
    stand_in = flow.text(backports.escaped(path), " (this name is not UTF-8)")
    return backports.select(_is_file(path), path, stand_in)


def safe(path: Tensor) -> Tensor:
    """Returns the scalar ``path`` in a form that a kernel's error can quote.

    A path that is not UTF-8 and names no file is replaced by a readable one, which names no file either.
    """
    known = path.numpy() if internals.is_eager_tensor(path) else internals.constant_value(path)
    known = known.item() if isinstance(known, np.ndarray) else known
    if isinstance(known, bytes) and known.decode("utf-8", "ignore").encode() == known:
        return path
    return flow.when(backports.is_utf8(path), lambda: tf.identity(path), lambda: _if_there(path))


def read(path: Tensor) -> Tensor:
    """The bytes of the file at the scalar ``path``. A missing file is a NotFoundError, whatever its name."""
    return backports.read_file(safe(path))
