"""Move TensorFlow 1 code to TensorFlow 2 without changing a number.

Names load on first use, so importing this package neither imports nor changes TensorFlow.
"""

import ast
import importlib
import pkgutil
import sys
import types
from typing import TYPE_CHECKING, List

from compat_io import errors
from compat_io.runtime import startup

__version__ = "0.2.0"

#: The module that defines each public name.
_HOMES = {
    statement.names[0].name: str(statement.module)
    for statement in ast.parse(pkgutil.get_data(__name__, "_api.py") or b"").body
    if isinstance(statement, ast.ImportFrom)
}

if TYPE_CHECKING:
    from compat_io._api import *  # noqa: F403
else:
    __all__ = sorted(_HOMES)
    UnsupportedError = errors.UnsupportedError  # the one name that needs no TensorFlow


class _LazyPackage(types.ModuleType):
    """A module-level ``__getattr__`` needs Python 3.7; a module subclass works on 3.6."""

    def __getattr__(self, name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'compat_io' has no attribute {name!r}")
        importlib.import_module("compat_io.runtime.mode")  # applies COMPAT_IO_MODE
        value = getattr(importlib.import_module(_HOMES[name]), name)
        setattr(self, name, value)
        return value

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *_HOMES})


sys.modules[__name__].__class__ = _LazyPackage
startup.follow_environment()
