"""Listing files in 1.15's order."""

import functools
import os
from typing import Dict, List, Tuple, Union

from compat_io._tf import v1
from compat_io._types import PathLike


def glob(pattern: Union[PathLike, List[PathLike], Tuple[PathLike, ...]]) -> List[str]:
    """``tf.io.gfile.glob``: folder by folder, as each is listed. Later releases search several folders at once."""
    if isinstance(pattern, (list, tuple)):
        return [path for each in pattern for path in glob(each)]
    paths: List[str] = v1.gfile.Glob(pattern)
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
