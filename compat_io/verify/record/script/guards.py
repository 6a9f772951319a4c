"""Sends each way of writing, replacing or deleting a checkpoint, an export or an event file through the shadow."""

import builtins
import contextlib
import io
import os
import pathlib
import shutil
import sys
import threading
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence

import numpy as np

from compat_io._imports import after_import
from compat_io._types import Array, Operation, Symbol, Tensor
from compat_io.verify.record.script.patching import Plain, around
from compat_io.verify.record.script.shadow import Shadow

#: Takes a path as text and the arguments after it. Gives the path to use in its place, or None to leave the call out.
Rule = Callable[..., Optional[str]]
_PATH_KEYWORDS = ("path", "file", "src", "name", "logdir", "export_dir")


def _text(path: object) -> Optional[str]:
    return os.fsdecode(path) if isinstance(path, (str, bytes, os.PathLike)) and path else None


def _like(given: object, path: str) -> Any:
    return os.fsencode(path) if isinstance(given, bytes) else path


class Guards:
    """``saw`` is told of each other file that the script reads. ``refuse`` ends the process."""

    def __init__(self, shadow: Shadow, saw: Callable[[str], None], refuse: Callable[[str], None]) -> None:
        self._shadow, self._saw, self._refuse = shadow, saw, refuse
        self._own = threading.local()

    @contextlib.contextmanager
    def _plainly(self) -> Iterator[None]:
        """The shadow's own use of the disk is not guarded."""
        before, self._own.busy = getattr(self._own, "busy", False), True
        try:
            yield
        finally:
            self._own.busy = before

    def _guard(self, owner: object, names: str, rule: Rule, position: int = 0) -> None:
        def guarded(plain: Plain, *args: Any, **kwargs: Any) -> Any:
            keyword = next((name for name in _PATH_KEYWORDS if name in kwargs), None)
            if len(args) == position and keyword:
                args = (*args, kwargs.pop(keyword))
            path = _text(args[position]) if len(args) > position else None
            relative = any(value is not None for name, value in kwargs.items() if name.endswith("dir_fd"))
            if path is None or relative or getattr(self._own, "busy", False):
                return plain(*args, **kwargs)
            with self._plainly():
                other = rule(path, *args[position + 1 :], **kwargs)
            if other is None:
                return None
            changed = args[position] if other == path else _like(args[position], other)
            return plain(*args[:position], changed, *args[position + 1 :], **kwargs)

        for name in names.split():
            if hasattr(owner, name):
                around(owner, name)(guarded)

    def _read(self, path: str, *rest: object, **more: object) -> str:
        return self._shadow.to_read(path)

    def _open(self, path: str, mode: Any = "r", *rest: object, **more: object) -> str:
        mode = _text(mode) or "r"
        if set(mode) & set("wax+"):
            return self._shadow.to_write(path, keeping="w" not in mode)
        self._saw(path)
        return self._shadow.to_read(path)

    def _delete(self, path: str, *rest: object, **more: object) -> Optional[str]:
        return self._shadow.to_delete(path)

    def _move(self, source: str, target: Any = None, *rest: object, **more: Any) -> Optional[str]:
        return None if self._shadow.moved(source, _text(target or more["dst"]) or "") else source

    def _make_folder(self, path: str, *rest: object, **more: object) -> Optional[str]:
        if self._shadow.covers(os.path.join(path, "file")):  # inside an export
            return self._shadow.diverted(path)
        self._shadow.note_folder(path)
        return None if os.path.isdir(path) and self._shadow.is_deleted(path) else path

    def guard_python(self) -> None:
        for owner in (builtins, io):
            self._guard(owner, "open", self._open)
        self._guard(os, "stat chmod utime listxattr getxattr setxattr", self._read)
        self._guard(os, "remove unlink rmdir", self._delete)
        self._guard(shutil, "rmtree", self._delete)
        self._guard(os, "rename replace", self._move)
        self._guard(os, "mkdir", self._make_folder)
        os.supports_follow_symlinks.add(os.stat)  # shutil asks
        if sys.version_info < (3, 11):  # pathlib holds the functions of os that it found
            accessor = vars(pathlib)["_normal_accessor"]
            for name in ("stat", "unlink", "rmdir", "rename", "replace", "mkdir"):
                setattr(accessor, name, getattr(os, name))
            around(pathlib.Path, "open")(lambda plain, path, *args, **kwargs: open(str(path), *args, **kwargs))  # noqa: SIM115
        after_import("h5py", self._guard_h5py)

    def _guard_h5py(self) -> None:
        def opened(path: str, mode: Optional[str] = None, *rest: object, **more: object) -> str:
            # With no mode h5py 2 may write and h5py 3 reads. Data sets are opened so, and are too large to copy.
            return self._open(path, mode) if mode or os.path.exists(path) else self._shadow.to_write(path)

        self._guard(sys.modules["h5py"].File, "__init__", opened, position=1)

    def guard_tensorflow(self) -> None:
        from compat_io.verify._private import patch_points

        files = patch_points.FILES
        self._guard(files, "FileExists Stat IsDirectory GetChildren", self._read)
        self._guard(files, "BufferedInputStream CreateBufferedInputStream", lambda path, *rest: self._open(path))
        self._guard(files, "WritableFile CreateWritableFile", lambda path, mode, *rest: self._open(path, mode))
        self._guard(files, "DeleteFile DeleteRecursively", self._delete)
        self._guard(files, "RenameFile", self._move)
        self._guard(files, "CreateDir RecursivelyCreateDir", self._make_folder)
        self._guard(files, "CopyFile", self._read)
        self._guard(files, "CopyFile", lambda path, *rest: self._shadow.to_write(path), position=1)
        around(files, "GetMatchingFiles")(self._matching)
        self._guard(*patch_points.NEW_EVENT_FILE, self._event_folder, position=1)
        self._guard(*patch_points.NEW_EXPORT, self._export, position=1)
        for point in patch_points.CHECKPOINT_READERS:
            self._guard(
                *point, lambda path, *rest: self._shadow.checkpoint(path), position=int(point.name == "__init__")
            )

    def _event_folder(self, path: str, *rest: object, **more: object) -> str:
        if "://" not in path:
            self._shadow.note_folder(path)
            os.makedirs(path, exist_ok=True)  # as the writer would have, and the script may count on
        return self._shadow.diverted(path)

    def _export(self, path: str, *rest: object, **more: object) -> str:
        if "://" not in path:
            self._shadow.note_folder(os.path.dirname(os.path.abspath(path)))
            os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)  # an exporter lists it
        return self._shadow.export(path)

    def _matching(self, plain: Plain, pattern: bytes, *rest: Symbol) -> Sequence[Any]:
        """A checkpoint is looked for by a pattern. If the script has saved it, the shadow's is the one."""
        with self._plainly():
            path = os.fsdecode(pattern)
            if not self._shadow.covers(path.replace("?", "0")):
                return plain(pattern, *rest)
            twin = self._shadow.diverted(path)
            found = plain(_like(pattern, twin), *rest)
            return found if found or self._shadow.is_deleted(path) else plain(pattern, *rest)

    def divert_op(self, op_type: str, keywords: Dict[str, Any], constant: Callable[[Any], Any]) -> None:
        """Changes the path of a new op that would write a cache or summaries, or read a checkpoint that it names."""
        name = {"CacheDataset": "filename", "CreateSummaryFileWriter": "logdir", "Restore": "prefix"}.get(
            op_type.rstrip("V2")
        )
        path = _text(constant(keywords[name])) if name in keywords and name else None
        with self._plainly():
            if name and path:
                other = (self._shadow.checkpoint if name == "prefix" else self._shadow.diverted)(path)
                keywords[name] = keywords[name] if other == path else other  # up to 1.12 a saver feeds its constant
            elif name == "filename" and constant(keywords[name]) is None:
                keywords[name] = ""  # a path that only the run would tell: cache in memory
            elif name == "logdir":
                keywords[name] = self._shadow.diverted("summaries")
            for given in [constant(keywords[each]) for each in ("filenames", "filename") if each in keywords]:
                for file in filter(None, map(_text, np.ravel(np.array(given, object))[:100])):
                    self._saw(file)

    def divert_checkpoint(
        self, saves: List[Operation], feeds: Dict[str, Array], evaluate: Callable[[List[Tensor]], List[Array]]
    ) -> Dict[str, Array]:
        """The feeds of a run that saves or restores. A saver is fed its path, and returns it to the script."""
        paths = {
            name: _text(value.item()) for name, value in feeds.items() if not value.ndim and value.dtype.kind in "OSU"
        }
        with self._plainly():
            if saves and not any(paths.values()):
                for path in map(os.fsdecode, evaluate([op.inputs[op.type.startswith("Merge")] for op in saves])):
                    if not self._shadow.is_free(path):
                        self._refuse(
                            f"it would write the checkpoint {path} by a path in its graph: put that under {{tmp}}"
                        )
            place = self._shadow.diverted if saves else self._shadow.checkpoint
            return {
                **feeds,
                **{name: np.array(os.fsencode(place(path)), object) for name, path in paths.items() if path},
            }
