"""Checking a compressed file in Python, before TensorFlow reads it.

TensorFlow ends a cut file without a word, in mid-line. Before 2.8 it also drops, or hangs on,
whatever follows the first member of a gzip file.
"""

import functools
import zlib
from typing import List, Tuple

from compat_io._tf import VERSION, has, names, tf
from compat_io._types import Tensor
from compat_io.runtime import python_op

_BLOCK = 1 << 16
_WINDOW = {"GZIP": 16 + zlib.MAX_WBITS, "ZLIB": zlib.MAX_WBITS}


@functools.lru_cache(maxsize=1024)  # so that only the first epoch pays
def _scan(path: bytes, compression: str, head_size: int, version: Tuple[int, int]) -> Tuple[str, bytes]:
    head = b""
    member = None
    with names.gfile.GFile(path, "rb") as file:
        for data in iter(lambda: file.read(_BLOCK), b""):
            while data:
                if member is not None and member.eof and not has("gzip_members"):
                    return (
                        f"it has several gzip members, which needs TensorFlow 2.8 or later; found {VERSION}. "
                        "Unpack it and compress it again in one piece"
                    ), b""
                if member is None or member.eof:
                    member = zlib.decompressobj(_WINDOW[compression])
                try:
                    head += member.decompress(data)[: head_size - len(head)]
                except zlib.error as error:
                    return f"it is not {compression} data, or is damaged ({error})", b""
                data = member.unused_data
    return ("" if member is None or member.eof else f"the {compression} data is cut short"), head


def inspect(path: Tensor, compression: str, head_size: int) -> List[Tensor]:
    """Two string tensors: what is wrong with the file, if anything, and its first bytes once unpacked."""

    def run(name: bytes) -> Tuple[str, bytes]:
        stat = names.gfile.Stat(name)
        return _scan(name, compression, head_size, (stat.length, stat.mtime_nsec))

    return python_op.call(run, path, [tf.string] * 2, [[], []])
