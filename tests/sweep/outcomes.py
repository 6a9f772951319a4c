"""What a call gave, as JSON, and how far two such outcomes are apart. Imports no TensorFlow.

An outcome is a flat dict. A key is a place in the result, and its value a string, or a dict for an array.
"""

import enum
import hashlib
import json
import lzma

import numpy as np

from tests.sweep.table import HERE

#: An array is kept as a digest and this many of its values. More are kept where the values may differ.
FEW, MANY = 12, 64
_BLOCKS = 16


def raised(error):
    return {"raises": type(error).__name__}


def _digest(data):
    return hashlib.sha256(data).hexdigest()[:12]


def _spread(flat, count):
    """The same ``count`` entries of any array of this size."""
    return flat if flat.size <= count else flat[np.random.RandomState(0).randint(0, flat.size, count)]


def _text(value):
    text = ascii(value)
    return text if len(text) <= 200 else f"{text[:60]}... #{_digest(text.encode())}"


def _array(array, count):
    found = {"dtype": array.dtype.name, "shape": list(array.shape)}
    flat = np.ascontiguousarray(array).reshape(-1)
    if array.dtype.kind in "OSU":
        return {**found, "dtype": "string", "values": _text(flat.tolist())}
    if array.dtype.kind == "c":
        flat = flat.view(flat.real.dtype)
    if flat.dtype.kind != "f":
        return {**found, "digest": _digest(flat.tobytes()), "values": _spread(flat, FEW).tolist()}
    flat = np.where(np.isnan(flat), flat.dtype.type("nan"), flat)  # a NaN's sign and payload mean nothing
    found["digest"] = _digest(flat.tobytes())
    floats = _spread(flat, count).tolist()
    if count == MANY and flat.size > count:  # so that every value has a say
        finite = np.where(np.isfinite(flat), flat, 0).astype(np.float64)
        floats += [finite.min(), finite.max(), *(block.mean() for block in np.array_split(finite, _BLOCKS))]
        found["finite"] = int(np.isfinite(flat).sum())
    return {**found, "floats": " ".join(format(each, ".17g" if flat.itemsize == 8 else ".9g") for each in floats)}


def parts(value):
    """The members of a dict, tuple or list, each with a word for its place; else None."""
    if isinstance(value, dict):
        return [(f"[{key!r}]", value[key]) for key in sorted(value)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return [("." + name, item) for name, item in zip(value._fields, value)]
    if isinstance(value, (list, tuple)):
        return [(f"[{number}]", item) for number, item in enumerate(value)]
    return None


def leaf(value, count):
    if isinstance(value, (np.ndarray, np.generic)):
        return _array(np.asarray(value), count)
    if isinstance(value, enum.Enum):
        return value.name
    if not (value is None or isinstance(value, (str, bytes, int, float))):
        raise NotImplementedError(f"a case gave a {type(value).__name__}, which cannot be compared")
    return _text(value)


def floats(array):
    """The values that an outcome keeps of an array."""
    return np.array([float(word) for word in array["floats"].split()])


def float_gap(found, wanted, ignored=None):
    """The relative distance of two arrays, or infinity. ``ignored(floats)`` marks values of ``wanted`` to leave out."""
    if not all(isinstance(each, dict) and "floats" in each for each in (found, wanted)):
        return np.inf
    keys = ("dtype", "shape") if ignored else ("dtype", "shape", "finite")
    if any(found.get(key) != wanted.get(key) for key in keys):
        return np.inf
    one, other = floats(found), floats(wanted)
    if one.shape != other.shape:
        return np.inf
    if ignored:
        one, other = one[~ignored(other)], other[~ignored(other)]
    finite = np.isfinite(other)
    if str(one[~finite]) != str(other[~finite]) or not np.isfinite(one[finite]).all():
        return np.inf
    tiny = np.finfo(np.float32).tiny  # the digests differ, so the gap is never zero
    return max(np.abs(one[finite] - other[finite]).max(initial=0) / np.abs(other[finite]).max(initial=tiny), tiny)


def gaps(found, wanted):
    """Each place where two outcomes differ, with its floats' relative distance, or else infinity."""
    places = ["raises"] if "raises" in found or "raises" in wanted else sorted({*found, *wanted})
    differing = [place for place in places if found.get(place) != wanted.get(place)]
    return {place: float(float_gap(found.get(place), wanted.get(place))) for place in differing}


def _path(module):
    return HERE / "goldens" / (module + ".json.xz")


def load(module):
    """For each case's title, the names that it was seen to call, and the outcome of each trial in each way."""
    return json.loads(lzma.decompress(_path(module).read_bytes()).decode()) if _path(module).exists() else {}


def save(module, goldens):
    _path(module).parent.mkdir(exist_ok=True)
    _path(module).write_bytes(lzma.compress(json.dumps(goldens, sort_keys=True).encode()))
