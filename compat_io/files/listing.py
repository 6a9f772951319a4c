"""Finding files."""

import fnmatch
import os
import posixpath
from typing import Iterator, List, Sequence

from compat_io._tf import names
from compat_io._types import PathLike


def _matching(folder: str, parts: Sequence[str]) -> Iterator[str]:
    part, rest = parts[0], parts[1:]
    if part == "**":
        yield from _matching(folder, rest or ["*"])
        rest = parts
    for name in names.gfile.ListDirectory(folder):
        name = name.rstrip("/")  # object stores mark folders so
        if fnmatch.fnmatchcase(name, part):
            path = posixpath.join(folder, name)
            if not names.gfile.IsDirectory(path):
                yield from () if rest else [path]
            elif rest:
                yield from _matching(path, rest)


def list_files(folder: PathLike, pattern: str = "*") -> List[str]:
    """The sorted paths of the files under ``folder`` that match ``pattern``.

    ``folder`` is taken literally. ``pattern`` has the shell's ``*``, ``?`` and ``[]``, is case-sensitive,
    and may have several levels; a level ``**`` stands for any number of folders.
    """
    root = os.fsdecode(folder)
    parts = [part for part in os.fsdecode(pattern).replace(os.sep, "/").split("/") if part not in ("", ".")]
    if not parts or os.path.isabs(pattern):
        raise ValueError(f"list_files: pattern must be relative to the folder, such as '*.jpg'; got {pattern!r}")
    if any("**" in part and part != "**" for part in parts):
        raise ValueError(f"list_files: '**' must be a whole level, as in '**/*.jpg'; got {pattern!r}")
    if not names.gfile.IsDirectory(root):
        raise FileNotFoundError(f"list_files: there is no folder '{root}'")
    found = sorted(set(_matching(root, parts)))
    if not found:
        raise FileNotFoundError(f"list_files: no file in '{root}' matches {pattern!r}")
    return found
