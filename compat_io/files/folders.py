"""What is in a folder, on disk or in another of TensorFlow's file systems."""

import collections
import os
import posixpath
import unicodedata
from typing import Callable, Iterable, Iterator, List, NamedTuple, Set, Tuple

from compat_io._tf import names, tf
from compat_io._types import PathLike
from compat_io.runtime import values


class Contents(NamedTuple):
    """The names in one folder."""

    files: List[str]
    folders: List[str]


def as_text(path: PathLike) -> str:
    """The str that stands for the bytes of ``path``, whatever the locale. Bytes that are not UTF-8 survive."""
    return values.as_bytes(path).decode("utf-8", "surrogateescape")


def composed(name: str) -> str:
    """Returns ``name`` in Unicode's composed form, because macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", name)


def in_order(paths: Iterable[str]) -> List[str]:
    """Sorts names or paths, in the same way however their accents are stored."""
    return sorted(sorted(paths), key=composed)


def _on_disk(path: str) -> bytes:
    """The path for the operating system, or nothing if another file system holds it."""
    local = path[len("file://") :] if path.startswith("file://") else path
    return b"" if "://" in local else values.as_bytes(local)


def require_folder(call: str, folder: PathLike) -> str:
    path = as_text(folder)
    if not is_folder(path):
        raise FileNotFoundError(f"{call}: there is no folder {path!r}")
    return path


def is_folder(path: str) -> bool:
    return os.path.isdir(_on_disk(path)) if _on_disk(path) else bool(names.gfile.IsDirectory(path))


def contents(folder: str) -> Contents:
    """Lists the files and folders in ``folder``. A link counts as what it leads to, and a broken one as a file."""
    found = Contents([], [])
    if not _on_disk(folder):
        for name in names.gfile.ListDirectory(folder):
            name = name.rstrip("/")  # object stores mark folders so
            (found.folders if is_folder(posixpath.join(folder, name)) else found.files).append(name)
        return found
    try:  # not gfile, which fails on a whole folder if one name in it is not UTF-8
        entries = list(os.scandir(_on_disk(folder)))
    except PermissionError as error:
        raise tf.errors.PermissionDeniedError(None, None, f"{folder!r}: {error.strerror}") from None
    for entry in entries:
        inner = os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()
        (found.folders if inner else found.files).append(entry.name.decode("utf-8", "surrogateescape"))
    return found


def _real(path: str) -> bytes:
    return os.path.join(os.path.realpath(_on_disk(path)) if _on_disk(path) else values.as_bytes(path), b"")


def walk(top: str, enter: Callable[[str], bool]) -> Iterator[Tuple[str, Contents]]:
    """Yields the path and the contents of ``top``, and of each folder below it whose name ``enter`` accepts.

    Links are followed last, and not to a folder that has been seen or to one above the link. So each folder comes
    once, under its own name where it has one.
    """
    seen: Set[bytes] = set()
    todo = collections.deque([(top, _real(top))])
    around = [todo[0][1], _real(posixpath.dirname(top.rstrip("/")) or top)]  # these differ if `top` is a link
    while todo:
        folder, real = todo.popleft()
        if real in seen:
            continue
        seen.add(real)
        found = contents(folder)
        yield folder, found
        for name in in_order(filter(enter, found.folders)):
            path = posixpath.join(folder, name)
            target = _real(path)
            if target == os.path.join(real, values.as_bytes(name), b""):
                todo.appendleft((path, target))
            elif not any(inside.startswith(target) for inside in (real, *around)):
                todo.append((path, target))
