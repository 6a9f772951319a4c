"""Listing, making and reading files as 1.15 did."""

import functools
import os
import re
from typing import Dict, Iterator, List, Tuple, Union

from compat_io._tf import tf, v1
from compat_io._types import PathLike, Symbol
from compat_io.v1 import _graph_only
from compat_io.v1._private import dropin


def _require_folder(pattern: str) -> None:
    """Raises, as 1.15 does, if the folder in which a glob starts cannot be listed. Later releases find nothing."""
    folder = os.path.dirname(re.split(r"[*?[\\]", pattern)[0]) or "."
    if not os.path.exists(folder):
        raise tf.errors.NotFoundError(None, None, f"{folder}; No such file or directory")
    if not os.path.isdir(folder):
        raise tf.errors.FailedPreconditionError(None, None, f"{folder}; Not a directory")


def glob(pattern: Union[PathLike, List[PathLike], Tuple[PathLike, ...]]) -> List[str]:
    """``tf.io.gfile.glob`` in 1.15's order: folder by folder, as listed. Later releases search several at once."""
    if isinstance(pattern, (list, tuple)):
        return [path for each in pattern for path in glob(each)]
    paths: List[str] = v1.gfile.Glob(pattern)
    text = os.fsdecode(pattern)
    if "://" not in text:  # other file systems have searches of their own
        if not paths:
            _require_folder(text)
        if text.endswith("/"):  # 1.15 compared it with names, which never end so
            return []
    folders = {os.path.dirname(path) for path in paths}
    if len(folders) < 2:
        return paths
    # Not commonpath, which would rewrite the "//" of a scheme.
    top = os.path.dirname(os.path.commonprefix(list(folders)))  # noqa: RUF071

    @functools.lru_cache(maxsize=None)
    def listing(folder: str) -> Dict[str, int]:
        return {name.rstrip("/"): place for place, name in enumerate(v1.gfile.ListDirectory(folder or "."))}

    def place(path: str) -> Tuple[int, ...]:
        folder, name = os.path.split(path)
        return () if len(path) <= len(top) else (*place(folder), listing(folder).get(name, 0))

    return sorted(paths, key=place)


def Glob(filename: Union[PathLike, List[PathLike], Tuple[PathLike, ...]]) -> List[str]:
    return glob(filename)


def makedirs(path: PathLike) -> None:
    """``tf.io.gfile.makedirs``. A file of that name is no error."""
    try:
        v1.gfile.MakeDirs(path)
    except tf.errors.FailedPreconditionError:
        if not v1.gfile.Exists(path):
            raise


def MakeDirs(dirname: PathLike) -> None:
    makedirs(dirname)


def _file_class(original: Symbol) -> Symbol:
    def close(self: Symbol) -> None:
        """A file that was never written to stays as it was. Later releases make it, or empty it."""
        if not dropin.close_unwritten(self):
            original.close(self)

    namespace = {"close": close, "__module__": __name__, "__doc__": original.__doc__}
    return _graph_only.stand_in_for(original)(original.__name__, (original,), namespace)


Open = GFile = _file_class(v1.gfile.GFile)
FastGFile = _file_class(v1.gfile.FastGFile)


def tf_record_iterator(path: PathLike, options: object = None) -> Iterator[bytes]:
    """A generator: it opens the file for the first record, and stays ended after the last one or an error."""
    yield from v1.python_io.tf_record_iterator(path, options)
