"""What a file of cases is written with, and the table that the files fill. Imports no TensorFlow."""

import importlib
import inspect
import pathlib
import re
import zlib
from typing import Any, Callable, NamedTuple, Optional, Tuple

import numpy as np

from compat_io.legacy_names import expand

HERE = pathlib.Path(__file__).resolve().parent
MODULES = sorted(path.stem for path in (HERE / "cases").glob("[!_]*.py"))
CALL_WAYS = {"graph": ("static", "dynamic", "unknown", "map", "map-dynamic"), "eager": ("eager", "eager-map")}
EVERY_WAY = CALL_WAYS["graph"] + CALL_WAYS["eager"]
#: Every ``different(...)`` that a file has written.
DIFFERENCES = []
_cases = {}
_excuses = {}


class Expectation(NamedTuple):
    kind: str
    bound: float = 0.0
    reason: str = ""
    row: str = ""
    ways: Optional[Tuple[str, ...]] = None
    releases: Optional[Tuple[str, str]] = None
    when: Optional[Callable] = None

    def applies(self, way, release):
        first, last = (tuple(map(int, each.split("."))) for each in self.releases or ("0", "99"))
        return (self.ways is None or way in self.ways) and first <= release <= last


IDENTICAL = Expectation("identical")


def last_bits(bound, ways=None, releases=None):
    """Floats may differ by ``bound`` times the largest magnitude in their tensor. Everything else is identical."""
    assert 0 < bound <= 4e-3, "even float16's last bits are smaller"
    return Expectation("last bits", bound, ways=ways, releases=releases)


def different(reason, row, ways=None, releases=None, when=None):
    """``row`` is text from the first cell of a row in docs/known-differences.md.

    ``releases`` is the first and the last on which it differs, as in ``("2.0", "2.8")`` or ``("2.16", "99")``.
    ``when(place, found, wanted)`` says which entries of an outcome may differ; without it, all may.
    """
    assert reason and row
    DIFFERENCES.append(Expectation("different", reason=reason, row=row, ways=ways, releases=releases, when=when))
    return DIFFERENCES[-1]


def _knows_more(place, found, wanted):
    """Whether two notes of a static shape agree wherever 1.15's says anything."""
    if not (place.endswith(" is") and found and wanted):
        return False
    (kind, shape), (old_kind, old_shape) = (note.split(", static shape ") for note in (found, wanted))
    pattern = ".*" if old_shape == "unknown" else re.escape(old_shape).replace("None", r"\w+")
    return kind == old_kind and re.fullmatch(pattern, shape) is not None


#: Two differences that many names have, and that cannot change what a working program computes.
ACCEPTS_MORE = different(
    "1.15 refuses the call; later releases accept it, or refuse it with another class of error",
    "A call that 1.15 refused",
    when=lambda place, found, wanted: place == "raises" and wanted is not None,
)
KNOWS_MORE = different(
    "a static dimension is known that 1.15 did not know",
    "A static shape that 1.15 did not know",
    when=_knows_more,
)


class Fed(NamedTuple):
    value: np.ndarray


class Made(NamedTuple):
    function: Callable
    args: Tuple[Any, ...]


def _array(value, dtype):
    """Python's numbers and strings get the dtypes that TensorFlow would give them."""
    array = np.asarray(value, dtype)
    if array.dtype.kind in "SU":
        return np.asarray(value, object)
    if dtype is None and not isinstance(value, (np.ndarray, np.generic)):
        return array.astype({"i": np.int32, "f": np.float32}.get(array.dtype.kind, array.dtype))
    return array


def fed(value, dtype=None):
    return Fed(_array(value, dtype))


def made(function, *args):
    return Made(function, args)


def _constant(tf, value):
    return tf.constant(value, tf.string if value.dtype == object else None)


def constant(value, dtype=None):
    return made(_constant, _array(value, dtype))


def _sparse(tf, indices, values, shape):
    return tf.SparseTensor(indices, values, shape)


def sparse(dense, dtype=None):
    """A SparseTensor of the entries that are not zero or empty."""
    dense = _array(dense, dtype)
    kept = dense.astype(bool)
    return made(_sparse, fed(np.argwhere(kept), "int64"), fed(dense[kept]), fed(dense.shape, "int64"))


def _ragged(tf, values, lengths):
    return tf.RaggedTensor.from_row_lengths(values, lengths)


def ragged(rows, dtype=None):
    return made(_ragged, fed([item for row in rows for item in row], dtype), fed(list(map(len, rows)), "int64"))


def picture(*shape, dtype="uint8", seed=0):
    """Noise: floats from 0 to 1, or integers from 0 to their largest."""
    count = int(np.prod(shape))
    levels = np.frombuffer(np.random.RandomState(seed).bytes(count), np.uint8).reshape(shape)
    if np.dtype(dtype).kind == "f":
        return (levels / 255).astype(dtype)
    return levels if dtype == "uint8" else (levels / 256 * np.iinfo(dtype).max).astype(dtype)


def describe(value):
    """An argument in words that are the same on every release, and that change when it does."""
    if isinstance(value, Fed):
        return "fed " + describe(value.value)
    if isinstance(value, Made):
        return value.function.__name__.strip("_") + describe(value.args)
    if isinstance(value, (np.ndarray, np.generic)):
        if value.size <= 4:
            return f"{value.dtype.name} {describe(value.tolist())}"
        data = ascii(value.tolist()).encode() if value.dtype == object else value.tobytes()
        return f"{value.dtype.name}{list(value.shape)}#{zlib.crc32(data):08x}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {describe(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(describe, value)) + "]"
    if isinstance(value, (str, bytes)) and len(value) > 40:
        return f"{value[:12]!a}#{zlib.crc32(ascii(value).encode()):08x}"
    if value is None or isinstance(value, (str, bytes, int, float)):
        return ascii(value)
    return value.name if hasattr(value, "as_numpy_dtype") else "..."


class Trial:
    """One call, or one step of a program."""

    def __init__(self, label, args, kwargs, function=None):
        self.label, self.args, self.kwargs, self.function = label, args, kwargs, function
        self.expectations, self.ways, self.is_quick = (), None, False
        #: What it last raised, for the report.
        self.error = None

    def expect(self, *expectations):
        self.expectations += expectations
        return self

    def only(self, *ways):
        self.ways = ways
        return self

    def quick(self):
        self.is_quick = True
        return self


def call(*args, **kwargs):
    words = [*map(describe, args), *(f"{key}={describe(kwargs[key])}" for key in sorted(kwargs))]
    return Trial(", ".join(words), args, kwargs)


def step(label, function, *args, **kwargs):
    return Trial(label, args, kwargs, function)


class Case(NamedTuple):
    #: Its key in the goldens.
    title: str
    names: Tuple[str, ...]
    function: Callable
    is_program: bool
    #: Whether it is given the thing of its one name.
    each: bool
    through: Optional[Callable]
    expectations: Tuple[Expectation, ...]
    ways: Tuple[str, ...]
    quick: bool


def _register(names, is_program, each, through, expect, ways, quick):
    def register(function):
        table = _cases.setdefault(function.__module__.rpartition(".")[2], {})
        listed = tuple(expand(names))
        expectations = (expect,) if isinstance(expect, Expectation) else tuple(expect)
        for group in [(name,) for name in listed] if each else [listed]:
            title = group[0] if function.__name__ == "_" else f"{group[0]} ({function.__name__})"
            assert title not in table, f"two cases are called {title}: give the function a name"
            table[title] = Case(title, group, function, is_program, each, through, expectations, tuple(ways), quick)
        return function

    return register


def calls(names, through=None, expect=IDENTICAL, ways=EVERY_WAY, quick=True):
    assert set(ways) <= set(EVERY_WAY)
    return _register(names, False, True, through, expect, ways, quick)


def program(names, each=False, expect=IDENTICAL, ways=("graph", "eager"), quick=True):
    assert set(ways) <= {"graph", "eager"}
    return _register(names, True, each, None, expect, ways, quick)


def excuse(names, reason):
    """Names that have no case, and why."""
    assert reason
    module = inspect.currentframe().f_back.f_globals["__name__"].rpartition(".")[2]
    _excuses.setdefault(module, {}).update(dict.fromkeys(expand(names), reason))


def cases(module):
    importlib.import_module("tests.sweep.cases." + module)
    return list(_cases.get(module, {}).values())


def excuses(module):
    cases(module)
    return _excuses.get(module, {})
