"""The arguments that ``random`` took up to Python 3.10. Each gives the draws that it gave then."""

from collections.abc import Set
from typing import Any, Callable, List


def _whole(number: Any) -> int:
    if int(number) != number:
        raise ValueError(f"randrange() needs whole numbers, got {number!r}")
    return int(number)


def randrange(plain: Callable[..., int], generator: object, start: Any, stop: Any = None, step: Any = 1) -> int:
    return plain(generator, *map(_whole, (start,) if stop is None and step == 1 else (start, stop, step)))


def sample(plain: Callable[..., object], generator: object, population: Any, *args: Any, **kwargs: Any) -> object:
    return plain(generator, tuple(population) if isinstance(population, Set) else population, *args, **kwargs)


def seed(plain: Callable[..., None], generator: object, a: object = None, version: int = 2) -> None:
    """Any other seed, such as a NumPy integer or a date, counted as its hash without a sign."""
    plain(generator, hash(a) % 2**64, version)


def shuffle(plain: Callable[..., None], generator: object, x: List[object], random: Any = None) -> None:
    if random is None:
        return plain(generator, x)
    for last in range(len(x) - 1, 0, -1):
        other = int(random() * (last + 1))
        x[last], x[other] = x[other], x[last]
    return None
