"""Putting a function of ours around one of TensorFlow's or Python's."""

import functools
import types
from typing import Any, Callable, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
#: What a patch is given first: the function that was there.
Plain = Callable[..., Any]


class _LikeABuiltIn:
    """A patch for a built-in function. Like the built-in, it does not become a method when a class keeps it."""

    def __init__(self, ours: Plain, plain: Plain) -> None:
        self._ours, self._plain = ours, plain

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ours(self._plain, *args, **kwargs)


def around(owner: object, name: str) -> Callable[[F], F]:
    """Calls of ``owner.name`` go to the decorated function, which gets the original before the arguments."""

    def patch(ours: F) -> F:
        plain = getattr(owner, name)

        def patched(*args: Any, **kwargs: Any) -> Any:
            return ours(plain, *args, **kwargs)

        made: Plain = _LikeABuiltIn(ours, plain) if isinstance(plain, types.BuiltinFunctionType) else patched
        functools.update_wrapper(made, plain, updated=())
        vars(made)["autograph_info__"] = None  # AutoGraph is not to convert it
        setattr(owner, name, made)
        return ours

    return patch
