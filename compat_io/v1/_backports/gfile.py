"""tf.io.gfile, which renamed the arguments of tf.gfile as well as its functions."""

from typing import Any, Iterator, List, Tuple

from compat_io._tf import v1
from compat_io._types import PathLike


def copy(src: PathLike, dst: PathLike, overwrite: bool = False) -> None:
    v1.gfile.Copy(src, dst, overwrite)


def rename(src: PathLike, dst: PathLike, overwrite: bool = False) -> None:
    v1.gfile.Rename(src, dst, overwrite)


def exists(path: PathLike) -> bool:
    return v1.gfile.Exists(path)


def isdir(path: PathLike) -> bool:
    return v1.gfile.IsDirectory(path)


def listdir(path: PathLike) -> List[str]:
    return v1.gfile.ListDirectory(path)


def mkdir(path: PathLike) -> None:
    v1.gfile.MkDir(path)


def remove(path: PathLike) -> None:
    v1.gfile.Remove(path)


def rmtree(path: PathLike) -> None:
    v1.gfile.DeleteRecursively(path)


def stat(path: PathLike) -> Any:
    return v1.gfile.Stat(path)


def walk(top: PathLike, topdown: bool = True) -> Iterator[Tuple[str, List[str], List[str]]]:
    return v1.gfile.Walk(top, topdown)
