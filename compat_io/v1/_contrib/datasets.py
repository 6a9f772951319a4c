"""``tf.contrib.learn.datasets.base``: files that are already on disk, and tables of numbers in CSV files."""

import csv
import io
import os
from typing import List, NamedTuple, Tuple, Union

import numpy as np

from compat_io._tf import names
from compat_io._types import Array, PathLike

#: The number of a line in its file, and its cells.
_Line = Tuple[int, List[str]]
#: What ``numpy.dtype`` takes, such as ``np.float32``, ``int`` or ``"int64"``.
NumpyType = Union[type, str]


class Dataset(NamedTuple):
    data: Array
    target: Array


class Datasets(NamedTuple):
    train: object
    validation: object
    test: object


def in_full(path: str) -> str:
    """``path`` as a message should give it: the reader may not know the program's working folder."""
    return path if "://" in path else os.path.abspath(path)


def is_file(path: str) -> bool:
    return bool(names.gfile.Exists(path) and not names.gfile.IsDirectory(path))


def maybe_download(filename: str, work_directory: PathLike, source_url: str) -> str:
    """The path of ``filename`` in ``work_directory``. It must be there: nothing is downloaded."""
    path = os.path.join(os.fsdecode(work_directory), filename)
    if not names.gfile.Exists(path):
        raise FileNotFoundError(f"compat_io does not download. Fetch {source_url} and save it as {in_full(path)}")
    return path


def _lines(path: str) -> List[_Line]:
    """The lines of a CSV file that are not blank."""
    if not is_file(path):
        raise FileNotFoundError(
            f"there is no file {in_full(path)}. Put the CSV file there; compat_io does not download"
        )
    with names.gfile.GFile(path, "rb") as file:
        content = file.read()
    try:
        reader = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{path} is not CSV text in UTF-8 ({error}). Save it in that form") from None
    if not lines:
        raise ValueError(f"{path} is empty")
    for number, cells in lines:
        if len(cells) == 1:
            raise ValueError(f"{path}, line {number}: expected cells separated by commas, found {cells[0]!r}")
    return lines


def _array(path: str, lines: List[_Line], columns: List[int], dtype: NumpyType) -> Array:
    """Some columns of ``lines``, converted by NumPy."""
    if np.dtype(dtype) == bool:
        raise ValueError(f"{path}: with the dtype bool every cell is True, even '0'. Read the cells as int instead")
    try:
        return np.array([[cells[at] for at in columns] for _, cells in lines], dtype).reshape(len(lines), len(columns))
    except (ValueError, OverflowError):
        for number, cells in lines:
            for at in columns:
                try:
                    np.array([cells[at]], dtype)
                except (ValueError, OverflowError):
                    place = f"{path}, line {number}, column {at + 1}"
                    hint = "" if cells[-1].strip() else ". The line ends with a comma, which makes an empty column"
                    raise ValueError(f"{place}: cannot read {cells[at]!r} as {np.dtype(dtype).name}{hint}") from None
        raise


def _dataset(
    path: str,
    lines: List[_Line],
    width: int,
    target_dtype: NumpyType,
    features_dtype: NumpyType,
    target_column: int,
) -> Dataset:
    if not -width <= target_column < width:
        raise ValueError(f"{path} has {width} columns, so target_column cannot be {target_column}")
    for number, cells in lines:
        # A spreadsheet pads each line with empty cells to the length of the longest.
        if len(cells) < width or "".join(cells[width:]).strip():
            raise ValueError(f"{path}, line {number}: {len(cells)} cells, but the first line calls for {width}")
    features = list(range(width))
    target = features.pop(target_column)
    return Dataset(_array(path, lines, features, features_dtype), _array(path, lines, [target], target_dtype).ravel())


def load_csv_with_header(
    filename: PathLike,
    target_dtype: NumpyType,
    features_dtype: NumpyType,
    target_column: int = -1,
) -> Dataset:
    """A CSV file whose first line starts with the number of rows and the number of features."""
    path = os.fsdecode(filename)
    (number, header), *lines = _lines(path)
    try:
        rows, features = int(header[0]), int(header[1])
    except ValueError:
        raise ValueError(
            f"{path}, line {number}: the header must start with the number of rows and the number of features, "
            f"separated by commas, as in '120,4'; found {','.join(header)!r}"
        ) from None
    dataset = _dataset(path, lines, features + 1, target_dtype, features_dtype, target_column)
    if len(lines) != rows:
        raise ValueError(
            f"{path}: the header says {rows} rows, and {len(lines)} follow it. "
            "Correct the header or, if the file was cut short, copy it again"
        )
    return dataset


def load_csv_without_header(
    filename: PathLike,
    target_dtype: NumpyType,
    features_dtype: NumpyType,
    target_column: int = -1,
) -> Dataset:
    """A CSV file in which every line is a row."""
    path = os.fsdecode(filename)
    lines = _lines(path)
    return _dataset(path, lines, len(lines[0][1]), target_dtype, features_dtype, target_column)
