"""Deciding which input of the new side stands for which of the old, and which field for which."""

from typing import Callable, Dict, Hashable, List, NamedTuple, Tuple

from compat_io.verify.compare.distribution import examples
from compat_io.verify.fields import Field, Path, Step, name_of, names_in
from compat_io.verify.recording import Recording, Stream


class Input:
    """A function's steps, or one source of a script."""

    def __init__(self, source: Recording) -> None:
        self.source = source
        self.id = source.id if isinstance(source, Stream) else ("function", "", True)
        self.trains, self.fed = self.id[2], self.id[0] == "feed"
        #: Each field as it first came. A script may feed other placeholders in each of its runs.
        self.first: Step = {}
        for step in source:
            self.first.update({path: field for path, field in step.items() if path not in self.first})
        self.batched = examples.is_batched(self.first, self.fed)
        #: The fields that have no partner yet.
        self.free = list(self.first)

    def name_of(self, path: Path) -> str:
        return self.source.name_of(path) if isinstance(self.source, Stream) else name_of(path)

    def is_setting(self, path: Path) -> bool:
        """Whether the field is a fed scalar, such as a learning rate, and so is not data."""
        return self.fed and not self.first[path].shape

    def needs_partner(self, path: Path) -> bool:
        """Whether the other side must have this field too. A queue's keys, or a fed float state or mask, may go."""
        field = self.first[path]
        if self.is_setting(path):
            return False
        is_largest = field.values.size == max(each.values.size for each in self.first.values())
        return is_largest or not (field.dtype == "string" or (self.fed and "float" in field.dtype))

    def __str__(self) -> str:
        return str(self.source if isinstance(self.source, Stream) else self.source.header.get("target"))


class Pair(NamedTuple):
    old: Input
    new: Input
    paths: List[Tuple[Path, Path]]


def _shape(field: Field) -> Hashable:
    return field.kind, len(field.shape), field.shape[1:], field.dtype == "string"


def _is_name(key: object) -> bool:
    """Whether ``key`` is a name that the user chose: not a position, and not our numbering of fed placeholders."""
    return isinstance(key, str) and "#" not in key


def _family(field: Field) -> Hashable:
    return len(field.shape), field.dtype.rstrip("0123456789")


Rule = Callable[[Path, Field], Hashable]
#: Two fields are partners if one of these gives the same for both. The surest comes first, and ties go by order.
_BY_PATH: List[Rule] = [
    lambda path, field: tuple(name or key for name, key in zip(names_in(path), path)),
    lambda path, field: path,
]
_BY_FORM: List[Rule] = [
    lambda path, field: (path[-1:], field.dtype, _shape(field)),
    lambda path, field: path[-1] if path and _is_name(path[-1]) else object(),
    lambda path, field: (field.dtype, _shape(field)),
    lambda path, field: (_family(field), _shape(field)),
]
_LOOSELY: List[Rule] = [
    lambda path, field: _shape(field),
    lambda path, field: _family(field),
    lambda path, field: (len(field.shape) > 2, field.dtype == "string"),
    lambda path, field: field.dtype == "string",
]


def _partners(old: Input, new: Input, rules: List[Rule], settings: bool = False) -> Dict[Path, Path]:
    found: Dict[Path, Path] = {}
    olds, news = ([path for path in side.free if settings or not side.is_setting(path)] for side in (old, new))
    for rule in rules:
        waiting: Dict[Hashable, List[Path]] = {}
        taken = set(found.values())
        for path in news:
            if path not in taken:
                waiting.setdefault(rule(path, new.first[path]), []).append(path)
        for path in olds:
            alike = waiting.get(rule(path, old.first[path]))
            if path not in found and alike:
                found[path] = alike.pop(0)
    return found


def _take(old: Input, new: Input, partners: Dict[Path, Path]) -> List[Pair]:
    paths = [(path, partners[path]) for path in old.free if path in partners]
    old.free = [path for path in old.free if path not in partners]
    new.free = [path for path in new.free if path not in partners.values()]
    return [Pair(old, new, paths)] if paths else []


def inputs(recording: Recording) -> List[Input]:
    return [Input(source) for source in (recording.inputs if recording.streams else [recording])]


def training(side: List[Input]) -> List[Input]:
    return [each for each in side if each.trains] or side


def pair(olds: List[Input], news: List[Input]) -> List[Pair]:
    """Pairs the inputs and fields of the two sides. A field with no partner stays in its input's ``free``."""
    pairs: List[Pair] = []
    for old in olds:
        for new in news:
            if old.id == new.id:
                rules = [] if old.fed else _BY_PATH
                pairs += _take(old, new, _partners(old, new, rules + _BY_FORM + _LOOSELY, settings=True))

    def promise(sides: Tuple[Input, Input]) -> Tuple[int, int]:
        values = sum(sides[0].first[path].values.size for path in _partners(*sides, _BY_FORM))
        return values, len(_partners(*sides, _LOOSELY))

    candidates = [(old, new) for old in training(olds) for new in training(news)]
    for old, new in sorted(candidates, key=promise, reverse=True):
        # Two queues may have become one iterator, but a second partner has to fit well.
        used = any(old is each.old or new is each.new for each in pairs)
        pairs += _take(old, new, _partners(old, new, _BY_FORM if used else _BY_FORM + _LOOSELY))
    return pairs
