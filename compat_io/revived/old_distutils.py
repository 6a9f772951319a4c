"""What programs took from distutils, which left with Python 3.12: comparing versions, and reading yes or no."""

import operator
import re
from typing import Any, Callable, List, Optional, Sequence, Tuple, Union


def strtobool(val: str) -> int:
    for truth, words in enumerate(("n no f false off 0", "y yes t true on 1")):
        if val.lower() in words.split():
            return truth
    raise ValueError(f"invalid truth value {val.lower()!r}")


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["_Version", object], bool]:
    def compare(self: "_Version", other: object) -> bool:
        other = type(self)(other) if isinstance(other, str) else other
        if not isinstance(other, _Version) or isinstance(other, LooseVersion) != isinstance(self, LooseVersion):
            return NotImplemented
        return holds(self.rank(), other.rank())

    return compare


class _Version:
    """Compares with its own kind, and with text."""

    def __init__(self, vstring: Optional[str] = None) -> None:
        if vstring:
            self.parse(vstring)

    def parse(self, vstring: str) -> None:
        raise NotImplementedError

    def rank(self) -> Sequence[object]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__} ('{self}')"

    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)


class LooseVersion(_Version):
    """Any text, as runs of digits, of lower-case letters and of the rest. A number against a word is a TypeError."""

    def parse(self, vstring: str) -> None:
        self.vstring = vstring
        runs = re.findall(r"\d+|[a-z]+|[^\da-z.]+", vstring)
        self.version: List[Union[int, str]] = [int(run) if run.isdecimal() else run for run in runs]

    def rank(self) -> Sequence[object]:
        return self.version

    def __str__(self) -> str:
        return self.vstring


class StrictVersion(_Version):
    """Two or three numbers, and then perhaps an alpha or a beta, as in ``1.15.0b2``."""

    def parse(self, vstring: str) -> None:
        found = re.match(r"([0-9]+)\.([0-9]+)(?:\.([0-9]+))?(?:([ab])([0-9]+))?$", vstring)
        if found is None:
            raise ValueError(f"invalid version number '{vstring}'")
        self.version = tuple(int(number or 0) for number in found.group(1, 2, 3))
        self.prerelease: Optional[Tuple[str, int]] = (found[4], int(found[5])) if found[4] else None

    def rank(self) -> Sequence[object]:
        return self.version, self.prerelease or ("final", 0)

    def __str__(self) -> str:
        numbers = self.version if self.version[2] else self.version[:2]
        return ".".join(map(str, numbers)) + "".join(map(str, self.prerelease or ()))
