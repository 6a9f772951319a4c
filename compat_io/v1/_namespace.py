"""The lazy modules of the drop-in, which every spelling of an import reaches."""

import functools
import importlib.machinery
import sys
import types
from typing import Any, Dict, List, Optional, Set, Tuple

from compat_io import _imports, legacy_names
from compat_io._tf import has, internals
from compat_io.store import NotSetUp
from compat_io.v1 import _resolve
from compat_io.v1._private import dropin
from compat_io.v1._private.dropin import MISSING

PACKAGE = "compat_io.v1"
_namespaces: Dict[str, "Namespace"] = {}
#: The names that the program has assigned to, and that now live in the real module alone.
_assigned: Set[str] = set()
_SETTINGS = (bool, int, float, str, type(None))


def _path_of(module_name: str) -> str:
    return module_name[len(PACKAGE) + 1 :]


class Namespace(types.ModuleType):
    """A module under ``tf.``. A module-level ``__getattr__`` needs Python 3.7; a module subclass works on 3.6."""

    def __getattr__(self, name: str) -> Any:
        here = _path_of(self.__name__)
        path = f"{here}.{name}".lstrip(".")
        if name == "__all__":
            return _resolve.names_under(here)
        if path == "__version__":
            value = _value("VERSION")
        elif path == "keras.__version__":
            value = _value(path)
        elif name.startswith("__"):  # tools probe every module for these
            value = getattr(dropin.ROOT, name, MISSING) if not here and "version" in name else MISSING
        elif path in _assigned:
            return getattr(_resolve.modules_behind(here)[0], name)
        else:
            value = _value(path)
        if value is MISSING:
            raise AttributeError(_resolve.why_gone(path) or f"module {self.__name__!r} has no attribute {name!r}")
        if isinstance(value, _SETTINGS) and here.startswith("python."):  # TensorFlow may have changed it since
            return getattr(dropin.installed(here), name, value)
        if has("tf2"):  # on TF1 a name changes when eager mode is turned on
            vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        """Passes the assignment on to the real module: legacy code that patches TensorFlow expects it to see that."""
        here = _path_of(self.__name__)
        path = f"{here}.{name}".lstrip(".")
        is_module = issubclass(type(value), types.ModuleType)
        if name.startswith("__") or (is_module and not here and name.startswith("_")):
            super().__setattr__(name, value)
        elif isinstance(value, Gone):
            vars(self)[name] = value
        elif not (is_module and (isinstance(value, Namespace) or value is _resolve.resolve(path))):  # else, an import
            behind = [] if _resolve.is_mended(path) else _resolve.modules_behind(here)
            if behind:
                setattr(behind[0], name, value)
                vars(self).pop(name, None)
                _assigned.add(path)
            else:
                vars(self)[name] = value

    def __delattr__(self, name: str) -> None:
        here = _path_of(self.__name__)
        path = f"{here}.{name}".lstrip(".")
        if path in _assigned:
            delattr(_resolve.modules_behind(here)[0], name)
            _assigned.remove(path)
        else:
            super().__delattr__(name)

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *self.__all__})


class Gone(Namespace):
    """What an import gives for a module or name that is not covered. Using it is the error."""

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        path = _path_of(self.__name__)
        _resolve.resolve(path)  # raises if setup has not been run
        raise AttributeError(_resolve.why_gone(path) or f"tf.{path} went with contrib, and compat_io.v1 lacks it")

    __call__ = _refuse

    def __getattr__(self, name: str) -> Any:
        return [] if name == "__all__" else super().__getattr__(name)

    def __mro_entries__(self, bases: Any) -> Tuple[type]:
        return (type(self.__name__.rpartition(".")[2], (), {"__new__": self._refuse}),)


def _namespace(path: str, kind: type = Namespace) -> Namespace:
    if path not in _namespaces:
        module = _namespaces[path] = kind(f"{PACKAGE}.{path}")
        module.__path__ = []
        module.__spec__ = importlib.machinery.ModuleSpec(module.__name__, None, is_package=True)
    return _namespaces[path]


def _value(path: str) -> Any:
    if not legacy_names.shorten(path):
        return sys.modules[PACKAGE]
    value = _resolve.resolve(path)
    if value is _resolve.EMPTY or (issubclass(type(value), types.ModuleType) and _resolve.has_rows_under(path)):
        return _namespace(path)
    return _picklable(value, path) if has("tf2") and isinstance(value, types.FunctionType) else value


@functools.lru_cache(maxsize=None)
def _picklable(function: Any, path: str) -> Any:
    """Makes a function picklable if, like decode_jpeg, it cannot be found under its own module and name."""
    home = function.__module__ or ""
    if not home.startswith("tensorflow") or getattr(sys.modules.get(home), function.__qualname__, None) is function:
        return function

    @functools.wraps(function)
    def named(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    named.__module__, _, named.__qualname__ = f"{PACKAGE}.{path}".rpartition(".")
    return internals.no_autograph(named)


def _submodule(name: str) -> Optional[types.ModuleType]:
    """What ``import compat_io.v1.a.b`` gives, which is the attribute ``a.b``. None for our own private modules."""
    path = _path_of(name)
    if path.startswith("_"):
        return None
    try:
        value = _value(path)
    except NotSetUp:
        return _namespace(path, Gone)
    if callable(value) and _resolve.hides_module(path):
        return _namespace(path)
    if value is MISSING and _resolve.may_import(path):
        return _namespace(path, Gone)
    if not isinstance(value, types.ModuleType):
        # Not None: Python would search the real parent's folder, and load a second copy from it.
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return value


def install() -> None:
    sys.modules[PACKAGE].__class__ = Namespace
    _imports.supply(PACKAGE, _submodule)
