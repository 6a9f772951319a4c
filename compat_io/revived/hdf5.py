"""What h5py 2.10 did. It read strings of any length by their stored encoding: ASCII as bytes, and UTF-8 as text."""

import contextlib
from typing import Any, Callable

import h5py  # type: ignore[import-not-found]
import numpy as np

from compat_io._types import DType


def _as_stored(found: Any, dtype: DType) -> Any:
    stored = h5py.check_string_dtype(dtype.base)
    if stored is None or stored.length is not None or isinstance(found, h5py.Empty):
        return found

    def convert(string: Any) -> Any:
        if stored.encoding == "ascii":
            return string.encode("utf-8", "surrogateescape") if isinstance(string, str) else string
        return string.decode("utf-8") if isinstance(string, bytes) else string

    if not isinstance(found, np.ndarray):
        return convert(found)
    if found.dtype == object:
        found.flat = np.array([convert(string) for string in found.flat], object)
    return found


def read_attribute(plain: Callable[..., object], attributes: Any, name: str) -> object:
    return _as_stored(plain(attributes, name), attributes.get_id(name).dtype)


def write_attribute(plain: Callable[..., None], attributes: Any, name: str, value: object) -> None:
    """A list of bytes was stored as strings of one length, and Keras knows its lists of names by that."""
    is_names = isinstance(value, (list, tuple)) and value and all(isinstance(each, bytes) for each in value)
    plain(attributes, name, np.array(value) if is_names else value)


@property  # type: ignore[misc]
def value(dataset: Any) -> object:
    return _as_stored(dataset[()], dataset.dtype)


def open_file(plain: Callable[..., None], file: Any, name: Any, mode: Any = None, *args: Any, **kwargs: Any) -> None:
    """With no mode, it opens the file for writing, else for reading, and else makes it."""
    if mode is not None or isinstance(name, h5py.h5f.FileID):
        return plain(file, name, mode or "r", *args, **kwargs)
    for each in ("r+", "r"):
        with contextlib.suppress(OSError):
            return plain(file, name, each, *args, **kwargs)
    return plain(file, name, "w-", *args, **kwargs)
