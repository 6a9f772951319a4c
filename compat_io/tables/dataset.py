"""Tables as people save them.

Python reads each file in *steps*, one call from TensorFlow each. Their number is computed beforehand from the file's
size, because no way of ending a dataset from Python works on every release. A *pass* is one reading of one file.
"""

import itertools
import numbers
import threading
from collections import abc
from typing import Any, Dict, Iterator, List, Mapping, Optional, Sequence, Tuple, Union

import numpy as np

from compat_io._tf import backports, internals, names, tf
from compat_io._types import Array, Dataset, DType, Nest, Paths, Tensor
from compat_io.files import sources
from compat_io.ops import arguments, elements, flow, python_op
from compat_io.strings.split import separator
from compat_io.tables.cells import Column
from compat_io.tables.header import plain_name
from compat_io.tables.rows import Request
from compat_io.tables.values import Piece, pieces

_DTYPES = (tf.string, tf.float32, tf.float64, tf.int8, tf.int16, tf.int32, tf.int64, tf.uint8, tf.uint16, tf.bool)


class _Passes:
    """The files that a dataset's iterators are reading.

    Nothing tells when an iterator is dropped, so only the latest few stay open. Any other is opened again if need be.
    """

    def __init__(self, request: Request) -> None:
        self._request = request
        self._stride = 1 << (16 if request.compression else 19)
        self._tickets = itertools.count()
        self._open: Dict[int, Iterator[List[Piece]]] = {}
        self._room = 8
        self._lock = threading.Lock()

    def begin(self, path: bytes) -> Tuple[Array, Array]:
        """Starts a pass over a file. Returns a number that identifies the pass, and how many steps it takes."""
        return np.int64(next(self._tickets)), np.int64(names.gfile.Stat(path).length // self._stride + 1)

    def _steps(self, path: bytes, count: int) -> Iterator[List[Piece]]:
        found: List[Piece] = []
        done = 1
        for consumed, some in pieces(path, self._request):
            found += some
            if done < count and consumed >= done * self._stride:
                yield found
                found, done = [], done + 1
        yield from itertools.chain([found], itertools.repeat([]))

    def step(self, place: Tuple[bytes, int, int, int]) -> List[Array]:
        """Reads one step of a pass, and returns a matrix of strings with a row for each ``values.Piece``."""
        path, ticket, count, index = place
        with self._lock:
            steps = self._open.pop(ticket, None)
            self._room += bool(steps is None and index)  # More files are being read at once than there was room for.
        steps = steps or itertools.islice(self._steps(path, count), int(index), None)
        found = next(steps)
        if index + 1 < count:
            with self._lock:
                self._open[ticket] = steps
                if len(self._open) > self._room:
                    del self._open[next(iter(self._open))]
        return [np.array(found, object).reshape(-1, 1 + len(self._request.columns))]


def _default(key: Union[str, int], dtype: Any, value: Any) -> Any:
    if value is None:
        return None
    kinds: Dict[str, Any] = {"O": (str, bytes), "b": (bool, np.bool_), "f": numbers.Real}
    what = f"csv_dataset: the default of column {key!r}"
    name = "string" if dtype.kind == "O" else dtype.name
    if not isinstance(value, kinds.get(dtype.kind, numbers.Integral)):
        raise TypeError(f"{what} must suit {name}, got {value!r}")
    if dtype.kind == "O":
        value = value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
        fits = not any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in value)
    elif dtype.kind == "f":
        fits = not float(np.finfo(dtype).max) < abs(float(value)) < float("inf")
    else:
        fits = dtype.kind == "b" or np.iinfo(dtype).min <= value <= np.iinfo(dtype).max
    if not fits:
        raise ValueError(f"{what} does not fit in a {name} cell: {value!r}")
    return value


def _columns(columns: object, defaults: object) -> List[Column]:
    if not isinstance(columns, (abc.Mapping, list, tuple)):
        raise TypeError(f"csv_dataset: columns must be a dict of names and dtypes, or a list of dtypes: {columns!r}")
    if isinstance(columns, abc.Mapping) and not all(isinstance(key, str) for key in columns):
        raise TypeError(f"csv_dataset: the keys of columns must be names, got {list(columns)!r}")
    asked: Dict[Any, DType] = dict(columns if isinstance(columns, abc.Mapping) else enumerate(columns))
    if not asked or not all(plain_name(str(key)) for key in asked):
        raise ValueError("csv_dataset: columns is empty, or has a blank name")
    if isinstance(columns, (list, tuple)) and isinstance(defaults, (list, tuple)):
        if len(defaults) != len(columns):
            raise ValueError(f"csv_dataset: there are {len(columns)} columns but {len(defaults)} defaults")
        defaults = dict(enumerate(defaults))
    if not isinstance(defaults, abc.Mapping):
        raise TypeError(f"csv_dataset: defaults must be a dict with keys of columns, got {defaults!r}")
    for key in defaults:
        arguments.one_of("csv_dataset", "each key of defaults", key, list(asked))
    dtypes = {key: np.dtype(arguments.dtype("csv_dataset", asked[key], _DTYPES).as_numpy_dtype) for key in asked}
    return [Column(key, dtype, _default(key, dtype, defaults.get(key))) for key, dtype in dtypes.items()]


def _separator(sep: Union[str, bytes]) -> str:
    letter = separator("csv_dataset", sep).decode("latin-1" if isinstance(sep, bytes) else "utf-8")
    if len(letter) != 1 or letter in '"\r\n\0':
        raise ValueError(f"csv_dataset: sep must be one character, and no quote or line end; got {sep!r}")
    return letter


def _encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"csv_dataset: Python knows no text encoding {encoding!r}") from None
    return encoding


def _vector(column: Column, packed: Tensor) -> Tensor:
    if column.dtype.kind == "O":
        return backports.split_on_any(tf.reshape(packed, [1]), "\0", False)[1][:-1]
    return tf.cast(backports.decode_raw(packed, tf.as_dtype(column.carrier)), tf.as_dtype(column.dtype))


@internals.no_autograph
def csv_dataset(
    paths: Union[Paths, Dataset],
    columns: Union[Mapping[str, DType], Sequence[DType]],
    *,
    sep: Optional[str] = None,
    defaults: Union[Mapping[Any, Any], Sequence[Any], None] = None,
    encoding: str = "utf-8",
    compression: Optional[str] = None,
    decimal: Optional[str] = None,
    quotes: Optional[bool] = None,
    strict: bool = True,
) -> Dataset:
    """Returns a dataset that streams the rows of CSV files.

    ``columns`` maps header names to dtypes, and the elements are dicts with those keys. With a list of dtypes the files
    have no header, and the elements are tuples. ``defaults`` fills empty cells, by name or by position. ``sep`` and
    ``decimal``, the decimal mark, are taken from each file unless they are given. ``quotes`` says whether quotes
    enclose cells or are plain letters, for a file that leaves it open. ``strict=False`` reads rows that look like
    totals, or that have spare empty cells, as they are.

    >>> rows = cio.csv_dataset("train.csv", {"path": tf.string, "label": tf.int32})
    >>> [(row["path"], row["label"].tolist()) for row in cio.iterate(rows)]
    [(b'cat.jpg', 3), (b'cat.jpg', 4)]
    """
    request = Request(
        _columns(columns, {} if defaults is None else defaults),
        None if sep is None else _separator(sep),
        arguments.one_of("csv_dataset", "decimal", decimal, [None, ".", ","]),
        _encoding(encoding),
        sources.compression_type("csv_dataset", compression),
        None if quotes is None else bool(arguments.one_of("csv_dataset", "quotes", quotes, [None, True, False])),
        arguments.one_of("csv_dataset", "strict", strict, [True, False]),
    )
    passes = _Passes(request)

    def read(pair: Tuple[Tensor, Tensor]) -> Dataset:
        path = pair[0]
        ticket, count = python_op.call(passes.begin, path, [tf.int64] * 2, [[], []])
        shape = [None, 1 + len(request.columns)]
        return elements.map_whole(
            tf.data.Dataset.range(count),
            lambda index: python_op.call(passes.step, (path, ticket, count, index), [tf.string], [shape])[0],
        )

    def unpack(piece: Tensor) -> Nest:
        piece = flow.checked(tf.equal(piece[0], ""), lambda: piece[0], piece)
        vectors = [_vector(*pair) for pair in zip(request.columns, tf.unstack(piece)[1:])]
        return dict(zip(columns, vectors)) if isinstance(columns, abc.Mapping) else tuple(vectors)

    # TensorFlow opens each file first, so that a missing one is its NotFoundError.
    steps = elements.flat_map_whole(sources.with_head(sources.files("csv_dataset", paths), 1), read)
    return names.unbatch(elements.map_whole(names.unbatch(steps.prefetch(1)), unpack))
