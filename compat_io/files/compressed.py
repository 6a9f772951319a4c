"""Reading a compressed file in Python, where TensorFlow would lose a part of it.

TensorFlow ends a cut file without a word, in mid-line, and drops whatever follows the first stream of a ZLIB file.
Before 2.8 it also drops, or hangs on, whatever follows the first member of a gzip file.
"""

import functools
import io
import zlib
from typing import Any, Iterator, List, Tuple

from compat_io._tf import VERSION, has, names, tf
from compat_io._types import Tensor
from compat_io.ops import python_op

_BLOCK = 1 << 16
_WINDOW = {"GZIP": 16 + zlib.MAX_WBITS, "ZLIB": zlib.MAX_WBITS}
#: The first words of the error text for a file that has more streams or members than TensorFlow can read.
SEVERAL = "it has several"
#: How gzip, zlib, zip, old Excel, bzip2, xz and zstd files start, and what to say of one that was to be read as text.
SIGNATURES = (
    b"\x1f\x8b",
    b"x\x9c",
    b"x\x01",
    b"x\xda",
    b"PK\3\4",
    b"\xd0\xcf\x11",
    b"BZh91",
    b"\xfd7zX",
    b"(\xb5/\xfd",
)
UNDECLARED = "it is compressed, or a workbook. Save it as plain text, or set compression to GZIP or ZLIB"


class Unreadable(Exception):
    """Says why the rest of a file cannot be read."""


class Unpacked(io.RawIOBase):
    """A file's bytes, unpacked if ``compression`` is not empty."""

    def __init__(self, path: bytes, compression: str) -> None:
        #: How many of the stored bytes, and how many compressed streams, have been met so far.
        self.consumed = self.streams = 0
        stored = self._stored(path)
        self.blocks = self._inflated(stored, compression) if compression else stored
        self._left = memoryview(b"")

    def _stored(self, path: bytes) -> Iterator[bytes]:
        with names.gfile.GFile(path, "rb") as file:
            for data in iter(lambda: file.read(_BLOCK), b""):
                self.consumed += len(data)
                yield data

    def _inflated(self, stored: Iterator[bytes], compression: str) -> Iterator[bytes]:
        stream = None
        for data in stored:
            while data:
                if stream is None or stream.eof:
                    stream = zlib.decompressobj(_WINDOW[compression])
                    self.streams += 1
                try:
                    block = stream.decompress(data, 16 * _BLOCK)
                except zlib.error as error:
                    raise Unreadable(f"it is not {compression} data, or is damaged ({error})") from None
                if block:
                    yield block
                data = stream.unused_data if stream.eof else stream.unconsumed_tail
        if stream is not None and not stream.eof:
            raise Unreadable(f"the {compression} data is cut short")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self.blocks, b""))
        count = min(len(buffer), len(self._left))
        buffer[:count], self._left = self._left[:count], self._left[count:]
        return count


def version(path: bytes) -> Tuple[int, int]:
    """A file's size and time, which tell whether an earlier check of it still holds."""
    stat = names.gfile.Stat(path)
    return stat.length, stat.mtime_nsec


@functools.lru_cache(maxsize=65536)  # so that only the first epoch pays
def _problem(path: bytes, compression: str, version: Tuple[int, int]) -> str:
    file, problem = Unpacked(path, compression), ""
    try:
        for _ in file.blocks:
            pass
    except Unreadable as error:
        problem = str(error)
    if file.streams < 2 or (compression == "GZIP" and has("gzip_members")):
        return problem
    several = (
        "ZLIB streams, of which TensorFlow reads only the first"
        if compression == "ZLIB"
        else f"gzip members, which needs TensorFlow 2.8 or later; found {VERSION}"
    )
    if problem:
        return f"{SEVERAL} parts, and after the first {problem}"
    return f"{SEVERAL} {several}. Unpack it and compress it again in one piece"


def inspect(path: Tensor, compression: str, head_size: int) -> List[Tensor]:
    """Two string tensors: why TensorFlow would misread the file, if it would, and its first bytes once unpacked."""

    def run(name: bytes) -> Tuple[str, bytes]:
        problem = _problem(name, compression, version(name))
        return problem, b"" if problem else io.BufferedReader(Unpacked(name, compression)).read(head_size)

    return python_op.call(run, path, [tf.string] * 2, [[], []], stateful=False)
