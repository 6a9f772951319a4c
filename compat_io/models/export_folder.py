"""Putting an export in place, whole or not at all."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Iterator, List

from compat_io._types import PathLike

#: Lists the files of an export. Servers leave this folder alone.
_MANIFEST = "assets.extra/exported_files.txt"


def _files(folder: Path) -> List[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def _require_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileExistsError(f"export: {folder} is a file; give the name of a folder")
    manifest = folder / _MANIFEST
    ours = os.fsdecode(manifest.read_bytes()).splitlines() if manifest.is_file() else []
    for name in _files(folder):
        if name not in ours:
            raise FileExistsError(
                f"export: {folder} holds {name}, which no earlier export wrote. Give a new folder, or empty this one."
            )


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[str]:
    """Yields a name at which to write a folder. Unless the block raises, that folder takes the place of ``path``."""
    name = os.fsdecode(path)
    if not name or "://" in name:
        raise ValueError(f"export: folder must be a local path, got {name!r}; export first, and then copy the folder")
    folder = Path(os.path.realpath(name))
    _require_replaceable(folder)
    # On the same disk, so that the move is a rename. TensorFlow Serving watches only for names that are numbers.
    work = Path(tempfile.mkdtemp(prefix=".export-", dir=str(next(filter(Path.exists, folder.parents)))))
    new, old = work / "new", work / "old"
    try:
        yield str(new)
        (new / _MANIFEST).parent.mkdir(exist_ok=True)
        (new / _MANIFEST).write_bytes(os.fsencode("\n".join([*_files(new), _MANIFEST])))
        _require_replaceable(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and new.exists():
            old.rename(folder)
        shutil.rmtree(str(work), ignore_errors=True)
