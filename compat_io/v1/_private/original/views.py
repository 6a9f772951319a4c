"""Answers the original's imports: with more of the original, or with the drop-in and the supplied names."""

import functools
import importlib.util
import sys
from types import FrameType, ModuleType
from typing import Optional, Sequence

from compat_io._types import Symbol
from compat_io.legacy_names.original import MODULES, PACKAGES, ROOT
from compat_io.v1._private.dropin import MISSING
from compat_io.v1._private.original import modules, supplied

_ORIGINAL = (*MODULES, *supplied.MODULES)


def is_original(path: str) -> bool:
    """Whether the original takes ``tensorflow.<path>`` from the store."""
    return any(modules.within(path, module) for module in _ORIGINAL)


def _from_drop_in(path: str) -> Symbol:
    found: Symbol = sys.modules["compat_io.v1"]
    for name in filter(None, path.split(".")):
        found = getattr(found, name, MISSING)
    return found


def _today(path: str) -> Symbol:
    """What the original gets for a name that is not in the store; else MISSING."""
    module, _, name = path.rpartition(".")
    entry = supplied.NAMES.get(path, supplied.Moved())
    if not isinstance(entry, supplied.Moved):
        return entry
    if any(each.startswith(path + ".") for each in (*supplied.NAMES, *_ORIGINAL)):
        return _view("tensorflow." + path)
    home = supplied.NAMES.get(module + ".*", supplied.Moved()).place
    places = filter(None, [entry.place, path, home and f"{home}.{name}"])
    return next((value for value in map(_from_drop_in, places) if value is not MISSING), MISSING)


class _View(ModuleType):
    """A module of the drop-in as the original sees it. What the original assigns to it stays here."""

    def __getattr__(self, name: str) -> Symbol:
        here = self.__name__.partition(".")[2]
        path = f"{here}.{name}".lstrip(".")
        if name == "__all__":
            names = dir(_from_drop_in(here))
            return [each for each in names if each[0] != "_" and _today(f"{here}.{each}") is not MISSING]
        # Its `tf.contrib` is the drop-in's, which loads a part when it is used.
        value = modules.load(path) if here and is_original(path) else _today(path)
        if value is MISSING:
            raise AttributeError(f"TensorFlow 1.15's Python needs {self.__name__}.{name}, which this release lacks")
        vars(self)[name] = value
        return value


_view = functools.lru_cache(maxsize=None)(_View)


class _NotInstalled(ModuleType):
    def __getattr__(self, name: str) -> Symbol:
        if name in supplied.OPTIONAL[self.__name__]:
            return supplied.OPTIONAL[self.__name__][name]
        raise AttributeError(f"Keras needs {self.__name__}.{name} for this, and {self.__name__} is not installed")


def answer(name: str, fromlist: Sequence[str], asker: FrameType) -> Optional[ModuleType]:
    if not modules.runs(asker) or modules.within(name, ROOT):
        return None
    top, _, path = name.partition(".")
    if top in PACKAGES:
        return modules.package(name, fromlist)
    if top == "tensorflow":
        found = modules.load(path, fromlist) if is_original(path) else _view(name)
        return found if fromlist else _view(top)
    return _NotInstalled(name) if name in supplied.OPTIONAL and importlib.util.find_spec(top) is None else None
