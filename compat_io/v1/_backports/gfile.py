"""tf.io.gfile, which renamed the arguments of tf.gfile as well as its functions."""

from typing import Any, Iterator, List

from compat_io._tf import v1


def copy(src: Any, dst: Any, overwrite: bool = False) -> None:
    v1.gfile.Copy(src, dst, overwrite)


def rename(src: Any, dst: Any, overwrite: bool = False) -> None:
    v1.gfile.Rename(src, dst, overwrite)


def exists(path: Any) -> bool:
    return v1.gfile.Exists(path)


def isdir(path: Any) -> bool:
    return v1.gfile.IsDirectory(path)


def listdir(path: Any) -> List[str]:
    return v1.gfile.ListDirectory(path)


def makedirs(path: Any) -> None:
    v1.gfile.MakeDirs(path)


def mkdir(path: Any) -> None:
    v1.gfile.MkDir(path)


def remove(path: Any) -> None:
    v1.gfile.Remove(path)


def rmtree(path: Any) -> None:
    v1.gfile.DeleteRecursively(path)


def stat(path: Any) -> Any:
    return v1.gfile.Stat(path)


def walk(top: Any, topdown: bool = True) -> Iterator[Any]:
    return v1.gfile.Walk(top, topdown)
