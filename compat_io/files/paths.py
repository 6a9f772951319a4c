"""Finding files and reading them whole."""

import fnmatch
import os
import posixpath
from typing import Iterator, List, Sequence

from compat_io._tf import backports, internals, names, tf
from compat_io._types import PathLike, Paths, Tensor
from compat_io.runtime import arguments


@internals.no_autograph
def read_file(path: Paths) -> Tensor:
    """The bytes of a file, or of each of a vector of files, as a string tensor of the same shape."""
    paths = arguments.strings("read_file", "path", path, [0, 1])
    if paths.shape.ndims == 0:
        return backports.read_file(paths)
    if paths.shape.num_elements() == 0:
        return paths
    contents = tf.map_fn(internals.no_autograph(lambda one: backports.read_file(one)), tf.reshape(paths, [-1]))
    contents = tf.reshape(contents, tf.shape(paths))
    contents.set_shape(paths.shape)
    return contents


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
