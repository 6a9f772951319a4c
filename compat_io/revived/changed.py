"""Gives a function that still exists its old behaviour, when legacy code calls it. Libraries keep today's."""

import functools
import re
import sys
from types import BuiltinFunctionType, FrameType, MethodType, ModuleType
from typing import Any, Callable, Optional

from compat_io.revived import audience
from compat_io.revived.kinds import Changed

#: Modules that only pass a call on. The recorder wraps ``random.seed``.
_BETWEEN = ("collections.abc.", "compat_io.revived.", "compat_io.verify.patching.", "compat_io.verify.pin.seeds.")


class _OldOrNew:
    """Takes the place of ``plain``, and calls ``old(plain, ...)`` for legacy code."""

    def __init__(self, library: str, path: str, plain: Callable[..., object], old: Any, change: Changed) -> None:
        functools.update_wrapper(self, plain)
        self.__module__, self.__qualname__ = library, path
        self._plain, self._old, self._after = plain, old, change.after
        self._between = (library.partition(".")[0] + ".", *_BETWEEN)

    def _is_for_legacy_code(self) -> bool:
        """Looks past the library's own frames: ``np.save`` calls ``np.asanyarray`` on behalf of its caller."""
        frame: FrameType = sys._getframe()
        while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(self._between):
            frame = frame.f_back
        return audience.includes(frame)

    def __call__(self, *args: Any, **kwargs: Any) -> object:
        if self._after:
            try:
                return self._plain(*args, **kwargs)
            except self._after:
                if not self._is_for_legacy_code():
                    raise
        elif not self._is_for_legacy_code():
            return self._plain(*args, **kwargs)
        return self._old(self._plain, *args, **kwargs)

    def __get__(self, instance: object, owner: Optional[type] = None) -> Callable[..., object]:
        """As a class attribute, it is a method only if ``plain`` would be one."""
        stays = instance is None or isinstance(self._plain, (BuiltinFunctionType, MethodType))
        return self if stays else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.__qualname__


def restore(library: ModuleType, path: str, change: Changed, old: Callable[..., object]) -> None:
    """Replaces the function or ``Class.method`` at ``path``, if this release of ``library`` has the change."""
    package = sys.modules[library.__name__.partition(".")[0]]
    release = vars(package).get("__version__", sys.version)  # The standard library's is Python's.
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < change.since:
        return
    inner, _, name = path.rpartition(".")
    owner = getattr(library, inner) if inner else library
    plain = getattr(owner, name)
    both = _OldOrNew(library.__name__, path, plain, old, change)
    setattr(owner, name, both)
    bound: Any = vars(library).get(name)
    if getattr(bound, "__func__", None) is plain:  # random's functions are the methods of one Random
        setattr(library, name, MethodType(both, bound.__self__))
