"""``np.array`` of rows that differ in length, such as a list of (sentence, label) pairs.

Up to NumPy 1.23 that gave an array of objects, and since then it is an error. Libraries count on the error, so only
the user's own calls get the array.
"""

import functools
import sys
from types import ModuleType
from typing import Any, Callable

from compat_io._types import Array
from compat_io.revived import audience


def _allowing(plain: Callable[..., Array]) -> Callable[..., Array]:
    @functools.wraps(plain)
    def convert(*args: Any, **kwargs: Any) -> Array:
        try:
            return plain(*args, **kwargs)
        except ValueError as error:
            typed = [*args[1:], kwargs.get("dtype")][0] is not None
            caller = sys._getframe(1)
            if typed or "inhomogeneous" not in str(error) or not audience.includes(caller):
                raise
        return plain(*args[:1], **{**kwargs, "dtype": object})

    return convert


def allow_in(numpy: ModuleType) -> None:
    for name in ("array", "asarray", "asanyarray"):
        setattr(numpy, name, _allowing(getattr(numpy, name)))
