"""One step of a pipeline as a flat set of named fields, in NumPy alone."""

from typing import Any, Dict, Iterator, List, Mapping, NamedTuple, Optional, Tuple, Union

import numpy as np

from compat_io._types import Array, Leaf, Nest
from compat_io.errors import CannotRun

#: The keys and positions that lead from an element to one of its tensors.
Path = Tuple[Union[str, int], ...]

NUMBERS = frozenset(
    ["bool", "bfloat16", "float16", "float32", "float64", "complex64", "complex128"]
    + [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
)


class Named(int):
    """A position in a named tuple. It equals the plain position, and also knows the name that it has there."""

    name: str


def named(key: Union[str, int], name: Optional[str]) -> Union[str, int]:
    if name is None:
        return key
    position = Named(key)
    position.name = name
    return position


def names_in(path: Path) -> List[Optional[str]]:
    """For each key of ``path``, its name in a named tuple."""
    return [key.name if isinstance(key, Named) else None for key in path]


class Field(NamedTuple):
    """One tensor. Strings are object arrays of bytes, and bfloat16 is widened to float32."""

    kind: str
    dtype: str
    values: Array
    #: Where the values sit, as int64: nothing (dense), indices and dense shape (sparse), or row splits (ragged).
    layout: Tuple[Array, ...] = ()

    @property
    def shape(self) -> Tuple[Any, ...]:
        if self.kind == "sparse":
            return tuple(self.layout[1].tolist())
        if self.kind == "ragged":
            return (len(self.layout[0]) - 1, *[None] * len(self.layout), *self.values.shape[1:])
        return tuple(self.values.shape)

    def __str__(self) -> str:
        kind = "" if self.kind == "dense" else self.kind + " "
        return f"{kind}{self.dtype} {list(self.shape)}"


Step = Dict[Path, Field]


def name_of(path: Path) -> str:
    """The field as the user's code would reach it: ``element[0]['image']``."""
    return "element" + "".join(f"[{key!r}]" for key in path)


def _array(path: Path, value: Leaf) -> Tuple[str, Array]:
    if np.ma.is_masked(value):
        raise CannotRun(f"{name_of(path)} is a masked array, whose mask would be lost: yield its .filled()")
    array = np.array(value, dtype=object) if isinstance(value, (bytes, str)) else np.asarray(value)
    if array.dtype.names and len(array.dtype.names) == 1:  # qint8 and its kin
        array = array[array.dtype.names[0]]
    if array.dtype.name in NUMBERS:
        return array.dtype.name, array.astype(np.float32) if array.dtype.name == "bfloat16" else array
    if array.dtype.kind in "OSU" and all(isinstance(item, (bytes, str)) for item in array.flat):
        items = [item.encode("utf-8", "surrogateescape") if isinstance(item, str) else item for item in array.flat]
        return "string", np.array([bytes(item) for item in items], dtype=object).reshape(array.shape)
    found = array.dtype.name if isinstance(value, np.ndarray) else type(value).__name__
    raise CannotRun(f"{name_of(path)} is of type {found}; only numbers and strings can be recorded")


def _has(value: Nest, part: str) -> bool:
    """Whether ``value`` is a sparse or ragged tensor with the attribute ``part``, and not a nest with such a field."""
    is_nest = isinstance(value, Mapping) or (isinstance(value, tuple) and len(value) > 3)
    return not is_nest and hasattr(value, part)


def _walk(value: Nest, path: Path) -> Iterator[Tuple[Path, Field]]:
    if _has(value, "dense_shape"):
        shape = np.asarray(value.dense_shape, np.int64)
        indices = np.asarray(value.indices, np.int64).reshape(len(value.values), len(shape))
        yield path, Field("sparse", *_array(path, value.values), (indices, shape))
    elif _has(value, "nested_row_splits"):
        splits = tuple(np.asarray(each, np.int64) for each in value.nested_row_splits)
        yield path, Field("ragged", *_array(path, value.flat_values), splits)
    elif isinstance(value, Mapping):
        for key in sorted(value, key=repr):
            yield from _walk(value[key], (*path, key if isinstance(key, (str, int)) else repr(key)))
    elif isinstance(value, (tuple, list)):
        names = getattr(value, "_fields", [None] * len(value))
        for position, (name, item) in enumerate(zip(names, value)):
            yield from _walk(item, (*path, named(position, name)))
    elif value is not None:
        yield path, Field("dense", *_array(path, value))


def flatten(element: Nest) -> Step:
    """The fields of a nest of NumPy values. Tuples, named tuples and lists are all read by position."""
    step: Step = {}
    for path, field in _walk(element, ()):
        if step.setdefault(path, field) is not field:
            raise CannotRun(f"two keys are both written as {name_of(path)}: use strings as keys")
    if not step:
        raise CannotRun(f"the pipeline yielded {element!r}, which holds no tensor")
    return step


def same_layout(old: Field, new: Field) -> bool:
    """Whether the two have a value in just the same places."""
    return (old.kind, old.shape, old.values.shape) == (new.kind, new.shape, new.values.shape) and all(
        np.array_equal(one, other) for one, other in zip(old.layout, new.layout)
    )


def rows(field: Field) -> List[List[Any]]:
    """The innermost rows as lists. A dense row loses its padding of empty strings; a sparse one, its gaps."""
    values = field.values
    if field.kind == "ragged":
        splits = field.layout[-1]
        return [values[start:end].ravel().tolist() for start, end in zip(splits, splits[1:])]
    if field.kind == "sparse":
        found: Dict[Tuple[int, ...], List[Any]] = {}
        for index, value in zip(field.layout[0].tolist(), values.tolist()):
            found.setdefault(tuple(index[:-1]), []).append(value)
        # Empty rows are listed only where they cannot outnumber the values by far: the shape may be vast.
        if np.prod(field.shape[:-1], dtype=float) > 1e5 + len(values):
            return list(found.values())
        return [found.get(index, []) for index in np.ndindex(*field.shape[:-1])]
    if values.ndim < 2:
        return [values.ravel().tolist()]
    padded: List[List[Any]] = values.reshape(int(np.prod(values.shape[:-1])), values.shape[-1]).tolist()
    for row in padded:
        while row and row[-1] == b"":
            row.pop()
    return padded
