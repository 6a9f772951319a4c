"""What an eager port gets from the old script's recording: its batches, and the names of its variables."""

import collections
import hashlib
from typing import Container, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

import numpy as np

from compat_io._types import Array, Shape
from compat_io.verify.capture.lockstep import Values
from compat_io.verify.fields import Path, Step, name_of
from compat_io.verify.pairing import About, form_of
from compat_io.verify.recording import Recording


class Part(NamedTuple):
    """One dense tensor of a batch."""

    #: As the report shows it.
    label: str
    #: Its key in a dict, or the name of its placeholder.
    name: str
    value: Array
    #: The shape that the port's dataset promises.
    shape: Shape = None

    def __str__(self) -> str:
        return f"{self.label} ({form_of(self.value)})"


def last_key(path: Path) -> str:
    return next((key for key in reversed(path) if isinstance(key, str)), "").rpartition("/")[2]


def _parts(batch: Step) -> Iterator[Part]:
    """In the order in which TensorFlow takes a sparse or a ragged tensor apart. Single numbers are left out."""
    for path, field in batch.items():
        arrays = [field.values, *field.layout]
        arrays[:2] = arrays[1::-1] if field.kind == "sparse" else arrays[:2]
        for array in (each for each in arrays if each.ndim):
            yield Part(f"{name_of(path[2:])} of {path[1]}", last_key(path[2:]), array)


def _kind(array: Array) -> str:
    return "i" if array.dtype in (np.int32, np.int64) else "f" if array.dtype.kind == "f" else array.dtype.name


def _fits(old: Part, own: Part) -> bool:
    sizes = [None] * own.value.ndim if own.shape is None else own.shape
    is_alike = _kind(old.value) == _kind(own.value) and old.value.ndim == len(sizes)
    return is_alike and all(size in (None, other) for size, other in zip(sizes, old.value.shape))


def _likeness(old: Part, own: Part) -> Tuple[bool, ...]:
    return old.name == own.name != "", old.value.shape[1:] == own.value.shape[1:], old.value.dtype == own.value.dtype


def _split(key: str) -> Tuple[str, str]:
    """A variable's layer, and its name within that."""
    layer, _, name = key.partition("#")[0].rpartition("/")
    return layer, name


def _fingerprint(value: Array) -> Optional[Tuple[str, bytes]]:
    """None for a single number, which says nothing about where it came from."""
    return (form_of(value), hashlib.sha256(value.tobytes()).digest()) if value.size > 1 else None


class Port:
    """``report`` is the header's ``port``. It learns what was handed over, and what could not be."""

    def __init__(self, old: Recording, report: About) -> None:
        self._report = report
        report.update(handed={}, missed={}, offered={})
        self._batches, self._step = old.steps_of("batch"), -1
        self._batch: List[Part] = []
        #: For each place at which the port has read in this step, the parts of the batch that it was given.
        self._given: Dict[str, Set[int]] = {}
        #: For each of the old variables, the form and the fingerprint of its first value.
        self._olds: Dict[str, Tuple[str, object]] = {}
        count = len({name for plan in old.header["plans"] for name in plan["variables"]})
        for step in old.steps_of("state"):
            for (name,), field in step.items():
                self._olds.setdefault(str(name), (form_of(field.values), _fingerprint(field.values)))
            if len(self._olds) == count:
                break
        self._names: Dict[str, Optional[str]] = {}

    def hand(self, step: int, where: str, element: Sequence[Part]) -> List[Array]:
        """The old side's batch of ``step`` in place of an element of the port's, if each tensor has one that fits."""
        while self._step < step:
            self._step, self._given, self._batch = self._step + 1, {}, list(_parts(next(self._batches, {})))
        taken = {number for place, numbers in self._given.items() if place != where for number in numbers}
        chosen: Dict[int, int] = {}
        # Those that the old side has under the same name choose first.
        order = sorted(range(len(element)), key=lambda at: not any(_likeness(o, element[at])[0] for o in self._batch))
        for at, own in ((at, element[at]) for at in order if element[at].value.ndim):
            free = [n for n, old in enumerate(self._batch) if n not in chosen.values() and _fits(old, own)]
            if free:
                chosen[at] = max(free, key=lambda n: (n not in taken, *_likeness(self._batch[n], own), -n))
            elif own.value.dtype != object:  # such as file names, which the model does not see
                if self._batch and not self._given:
                    self._report["missed"][step] = f"{own} fits none of {', '.join(map(str, self._batch))}"
                return [each.value for each in element]
        if chosen:
            self._given[where] = set(chosen.values())
            self._report["missed"].pop(step, None)
            self._report["handed"].update((element[at].label, self._batch[n].label) for at, n in chosen.items())
            self._report["offered"].update((each.label, str(each)) for each in self._batch)
        olds = {at: self._batch[n].value.astype(element[at].value.dtype) for at, n in chosen.items()}
        return [olds.get(at, own.value) for at, own in enumerate(element)]

    def names(self, values: Values, known: Container[str]) -> Dict[str, str]:
        """For those of the port's variables that stand for one of the old side's ``known`` ones, that one's name."""
        self._pair({key: value for key, value in values.items() if key not in self._names})
        return {key: name for key, name in self._names.items() if name is not None and name in known}

    def _pair(self, values: Values) -> None:
        """By name, by first value as after loading one checkpoint, by the end of a name, and by the layer.

        The last finds what the port forgot to load into a layer whose other variables it did load.
        """
        marks = {key: _fingerprint(value) for key, value in values.items()}
        self._names.update(dict.fromkeys(values))
        layers: Set[Tuple[str, str]] = set()

        def is_in_layer(key: str, name: str) -> bool:
            return _split(key)[1] == _split(name)[1] and (_split(key)[0], _split(name)[0]) in layers

        for is_same in (
            lambda key, name: key.partition("#")[0] == name.partition("#")[0],
            lambda key, name: marks[key] is not None and marks[key] == self._olds[name][1],
            lambda key, name: key.partition("#")[0].endswith("/" + name),
            is_in_layer,
        ):
            layers |= {(_split(key)[0], _split(name)[0]) for key, name in self._names.items() if name and "/" in name}
            taken, forms = set(self._names.values()), collections.defaultdict(list)
            for name in (name for name in self._olds if name not in taken):
                forms[self._olds[name][0]].append(name)
            keys = [key for key in values if self._names[key] is None]
            pairs = [(key, name) for key in keys for name in forms[form_of(values[key])] if is_same(key, name)]
            news, olds = (collections.Counter(pair[side] for pair in pairs) for side in (0, 1))
            self._names.update((key, name) for key, name in pairs if news[key] == olds[name] == 1)
