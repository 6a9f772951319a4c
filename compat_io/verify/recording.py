"""The recording file. docs/recording-format.md is its specification."""

import contextlib
import functools
import io
import json
import operator
import os
import platform
import sys
import tempfile
import zipfile
import zlib
from typing import Any, Dict, Iterator, List, Optional, Tuple, Union

import numpy as np

import compat_io
from compat_io._types import Array
from compat_io.errors import CannotRun
from compat_io.verify.fields import NUMBERS, Field, Path, Step, name_of, named, names_in

FORMAT = "compat_io.recording"
#: The newest version. A file with no streams is still written as version 1.
VERSION = 3
#: How much larger than its file a compressed recording may be.
_INFLATION = 256 << 20
# Steps are grouped in blocks because a zip's index, with an entry for each member, is held in memory.
_BLOCK_BYTES = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, TypeError, ValueError, OverflowError)
_UNREADABLE = (OSError, RuntimeError, MemoryError)  # a wild offset, a flag for encryption, a vast array


def require_writable(path: str) -> None:
    """Raises CannotRun now for a file that ``replacing`` could not write later."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise CannotRun(f"cannot write {path}: it is not a regular file")
    try:
        tempfile.TemporaryFile(dir=os.path.dirname(target)).close()
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None


@contextlib.contextmanager
def replacing(path: str) -> Iterator[str]:
    """The path of a file to make, which takes the place of ``path`` only if the block ends well."""
    require_writable(path)
    target = os.path.realpath(path)
    partial = f"{target}.{os.getpid()}.partial"
    try:
        yield partial
        if os.path.exists(target):  # a power cut must not leave neither
            with open(partial, "ab") as file:
                os.fsync(file.fileno())
        os.replace(partial, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(partial)


def _payload(dtype: str, array: Array) -> List[bytes]:
    if dtype == "string":
        return [np.array([len(item) for item in array.flat], "<i8").tobytes(), *array.flat]
    return [array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()]


class Writer:
    """Appends steps to an open zip. The recording is whole once ``finish`` has been called."""

    def __init__(self, archive: zipfile.ZipFile, prefix: str = "") -> None:
        self._archive, self._prefix = archive, prefix
        self.streams: List[Tuple[Writer, Dict[str, object]]] = []
        self.pending = bytearray()
        self._blocks = 0
        self.steps = 0

    def _member(self, name: str, data: Union[bytes, bytearray]) -> None:
        with self._archive.open(zipfile.ZipInfo(name + ".npy"), "w", force_zip64=True) as member:
            np.save(member, np.frombuffer(data, np.uint8), allow_pickle=False)

    def _flush(self) -> None:
        if self.pending:
            self._member(f"{self._prefix}block{self._blocks}", self.pending)
            self.pending = bytearray()
            self._blocks += 1

    def add(self, step: Step) -> None:
        entries: List[Dict[str, object]] = [
            {"path": path, "kind": kind, "dtype": dtype, "shapes": [array.shape for array in (values, *layout)]}
            for path, (kind, dtype, values, layout) in step.items()
        ]
        for entry, names in zip(entries, map(names_in, step)):
            if any(names):
                entry["names"] = names
        self.pending += json.dumps(entries, separators=(",", ":")).encode() + b"\n"
        for field in step.values():
            for dtype, array in [(field.dtype, field.values), *(("int64", part) for part in field.layout)]:
                self.pending += b"".join(_payload(dtype, array))
        self.steps += 1
        if len(self.pending) >= _BLOCK_BYTES:
            self._flush()

    def stream(self, **about: object) -> "Writer":
        """A series of steps of its own in the same file, such as the reads of one source of a script."""
        self.streams.append((Writer(self._archive, f"stream{len(self.streams)}/"), about))
        return self.streams[-1][0]

    @property
    def size(self) -> int:
        """How many bytes the whole file has so far."""
        return self._archive.start_dir + sum(len(stream.pending) for stream, _ in self.streams)

    def flushed(self) -> Dict[str, object]:
        self._flush()
        return {"steps": self.steps, "blocks": self._blocks}

    def finish(self, ended: bool, **origin: object) -> None:
        header = {"format": FORMAT, "version": 1, **self.flushed(), "ended": ended}
        if self.streams:
            header.update(version=VERSION, streams=[{**about, **stream.flushed()} for stream, about in self.streams])
        tensorflow = getattr(sys.modules.get("tensorflow"), "__version__", None)
        header.update(tensorflow=tensorflow, python=platform.python_version(), compat_io=compat_io.__version__)
        self._member("header", json.dumps({**header, **origin}).encode())


@contextlib.contextmanager
def writing(path: str) -> Iterator[Writer]:
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        yield Writer(archive)


def _take(block: io.BytesIO, size: int) -> bytes:
    data = block.read(size)
    if len(data) != size:
        raise ValueError("a step is cut short")
    return data


def _read_array(block: io.BytesIO, dtype: str, shape: List[int]) -> Array:
    count = functools.reduce(operator.mul, shape, 1)
    if dtype == "string":
        lengths = _read_array(block, "int64", [count]).tolist()
        return np.array([_take(block, length) for length in lengths], dtype=object).reshape(shape)
    if dtype not in NUMBERS:
        raise ValueError(f"unknown dtype {dtype!r}")
    stored = np.dtype("float32" if dtype == "bfloat16" else dtype).newbyteorder("<")
    return np.frombuffer(_take(block, count * stored.itemsize), stored).reshape(shape)


def _is_consistent(field: Field) -> bool:
    kind, _, values, layout = field
    if kind == "sparse":
        return len(layout) == 2 and layout[0].shape == (*values.shape, *layout[1].shape) and layout[0].ndim == 2
    if kind == "ragged":
        inner = [*(len(splits) - 1 for splits in layout[1:]), len(values)]
        return bool(layout) and all(each.ndim == 1 and each[-1] == size for each, size in zip(layout, inner))
    return kind == "dense" and not layout


def _read_field(block: io.BytesIO, entry: Dict[str, Any]) -> Tuple[Tuple[Union[str, int], ...], Field]:
    values = _read_array(block, entry["dtype"], entry["shapes"][0])
    layout = tuple(_read_array(block, "int64", shape) for shape in entry["shapes"][1:])
    field = Field(entry["kind"], entry["dtype"], values, layout)
    if not _is_consistent(field):
        raise ValueError("the parts of a tensor do not fit together")
    path = entry["path"]
    return tuple(map(named, path, entry["names"]) if "names" in entry else path), field


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name + ".npy") as member:
        data = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # reaching the end is also what checks the CRC
            raise ValueError(f"{name} is longer than it says")
    return bytes(data.tobytes())


class Recording:
    """A recording on disk. Each iteration reads it afresh, a block at a time."""

    _prefix = ""

    def __init__(self, path: str) -> None:
        self.path = path
        with self._open() as archive:
            header = json.loads(_read_member(archive, "header")) if "header.npy" in archive.namelist() else None
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise CannotRun(f"{path} is not a recording: make one with `compat-io record`")
            if header["version"] > VERSION:
                raise CannotRun(
                    f"{path} has format version {header['version']}, and this compat_io reads up to {VERSION}: "
                    "upgrade compat_io"
                )
            self.header: Dict[str, Any] = header
            self.steps = int(header["steps"])
            #: Whether the pipeline came to its end, or was stopped with more to give.
            self.ended = bool(header["ended"])
            #: The recording of a function has no streams, and holds its steps itself.
            self.streams = [Stream(self, number) for number in range(len(header.get("streams", ())))]
            self.inputs = self.of_kind("iterator", "queue", "py_func", "feed")

    def of_kind(self, *kinds: str) -> List["Stream"]:
        return [stream for stream in self.streams if stream.header["kind"] in kinds]

    def steps_of(self, kind: str) -> Iterator[Step]:
        """The steps of a kind of stream that a recording has once at most: "runs" or "state"."""
        return (step for stream in self.of_kind(kind) for step in stream)

    @property
    def raised(self) -> Optional[str]:
        """The error that the pipeline raised when it was asked for one more step, if it did."""
        return str(self.header["raised"]) if self.header.get("raised") else None

    @contextlib.contextmanager
    def _open(self) -> Iterator[zipfile.ZipFile]:
        try:
            file = open(self.path, "rb")  # noqa: SIM115
        except OSError as error:
            raise CannotRun(f"cannot read {self.path}: {error.strerror}") from None
        with file:
            start = file.read(2)
            if start != b"PK":
                problem = "is not a recording" if start else "is empty"
                raise CannotRun(f"{self.path} {problem}: make one with `compat-io record`")
            try:
                with zipfile.ZipFile(file) as archive:
                    size = sum(member.file_size for member in archive.infolist())
                    if size > os.path.getsize(self.path) + _INFLATION:
                        raise CannotRun(
                            f"{self.path} would inflate to {size >> 20:,} MiB, and the limit is {_INFLATION >> 20} MiB "
                            "more than the file: if you trust it, unzip it and zip it again without compression"
                        )
                    yield archive
            except _DAMAGE + _UNREADABLE as error:
                raise CannotRun(f"{self.path} is cut short or damaged ({error}): copy or record it again") from None

    def __iter__(self) -> Iterator[Step]:
        with self._open() as archive:
            count = 0
            for number in range(self.header["blocks"]):
                block = io.BytesIO(_read_member(archive, f"{self._prefix}block{number}"))
                for line in iter(block.readline, b""):
                    step = dict(_read_field(block, entry) for entry in json.loads(line))
                    if not step:
                        raise ValueError("a step has no fields")
                    count += 1
                    yield step
            if count != self.steps:
                raise ValueError(f"it holds {count} of {self.steps} steps")

    def name_of(self, path: Path) -> str:
        return name_of(path)

    def __str__(self) -> str:
        origin = "{}, TensorFlow {}, {} mode".format(*map(self.header.get, ("target", "tensorflow", "mode")))
        steps = counted(self.header["trained"], "training step") if self.streams else counted(self.steps, "step")
        return f"{origin}, {steps}{'' if self.ended else ' (stopped there)'}"


#: A stream's kind, its key, and whether it is from runs that train.
StreamId = Tuple[str, str, bool]


class Stream(Recording):
    """One series of steps in the recording of a script: the reads of a source, its runs, or its variables' values."""

    def __init__(self, whole: Recording, number: int) -> None:
        self.path, self._prefix = whole.path, f"stream{number}/"
        self.header = whole.header["streams"][number]
        self.steps = int(self.header["steps"])
        self.ended = self.steps < whole.header["limit"]
        self.id: StreamId = (self.header["kind"], self.header.get("key"), self.header.get("trains"))

    def name_of(self, path: Path) -> str:
        if self.header["kind"] == "feed":
            return f"the feed of {self.header['fields'].get(path[0], path[0])}"
        return f"{name_of(path)} of {self.header['where']}"

    def __str__(self) -> str:
        kind = self.header["kind"].replace("feed", "feeds")
        places = ", ".join(dict.fromkeys(self.header.get("fields", {}).values())) or self.header["where"]
        return f"the {kind} {'of' if kind == 'feeds' else 'at'} {places}" + ("" if self.id[2] else ", outside training")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
