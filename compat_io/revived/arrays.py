"""The functions that NumPy has removed or changed, and that are more than another name for one that it kept."""

from typing import Any, Callable, Optional

import numpy as np

from compat_io._types import Array, ArrayLike, DType


def uneven(plain: Callable[..., Array], *args: Any, **kwargs: Any) -> Array:
    """Makes an array of objects from rows that differ in length, such as (sentence, label) pairs."""
    try:
        return plain(*args, **kwargs)
    except ValueError as error:
        if [*args[1:], kwargs.get("dtype")][0] is not None or "inhomogeneous" not in str(error):
            raise
    return plain(*args[:1], **{**kwargs, "dtype": object})


def from_uneven(plain: Callable[..., Array], a: ArrayLike, *args: Any, **kwargs: Any) -> Array:
    """For a function that converts its argument without calling ``np.asarray``."""
    return plain(np.asarray(a), *args, **kwargs)


def fromstring(
    plain: Callable[..., Array], string: ArrayLike, dtype: DType = float, count: int = -1, sep: str = ""
) -> Array:
    """Parses text if ``sep`` is given. Otherwise it copies the bytes into a writable array."""
    if sep:
        return plain(string, dtype=dtype, count=count, sep=sep)
    return np.frombuffer(string.encode("utf-8") if isinstance(string, str) else string, dtype, count).copy()


dense = property(lambda sparse: sparse.toarray())


def alen(a: ArrayLike) -> int:
    try:
        return len(a)
    except TypeError:
        return len(np.atleast_1d(a))


def asfarray(a: ArrayLike, dtype: DType = np.float64) -> Array:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def asscalar(a: Array) -> object:
    return a.item()


def in1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, invert: bool = False, **options: Any) -> Array:
    return np.isin(ar1, ar2, assume_unique=assume_unique, invert=invert, **options).ravel()


def msort(a: ArrayLike) -> Array:
    return np.sort(a, axis=0)


def transposed_copy(a: ArrayLike) -> Array:
    return np.asarray(a).T.copy()


def obj2sctype(rep: object, default: Optional[type] = None) -> DType:
    kind: DType = rep.dtype if isinstance(rep, np.ndarray) else rep
    if issubclass_(kind, np.generic):  # np.floating, for one, is no dtype
        return kind
    try:
        return np.dtype(kind).type
    except (TypeError, ValueError):
        return default


def sctype2char(sctype: object) -> str:
    kind = obj2sctype(sctype)
    if kind is None:
        raise ValueError(f"{sctype!r} is not a type that NumPy knows")
    return np.dtype(kind).char


def issctype(rep: object) -> bool:
    return isinstance(rep, (type, np.dtype)) and obj2sctype(rep) not in (None, np.object_)


def issubclass_(arg1: DType, arg2: DType) -> bool:
    return isinstance(arg1, type) and issubclass(arg1, arg2)


def issubsctype(arg1: object, arg2: object) -> bool:
    return issubclass(obj2sctype(arg1), obj2sctype(arg2))


class _ByType:
    """A table whose key is a dtype in any spelling."""

    def __init__(self, entry: Callable[[DType], object]) -> None:
        self._entry = entry

    def __getitem__(self, key: object) -> object:
        kind = obj2sctype(key)
        if kind is None:
            raise KeyError(key)
        return self._entry(kind)


cast = _ByType(lambda kind: lambda x: np.asarray(x).astype(kind))
nbytes = _ByType(lambda kind: np.dtype(kind).itemsize)
sctypes = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}
