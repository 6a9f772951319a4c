"""Imports the original, and answers its own imports.

Its modules live under ``ROOT``, so that they meet no installed package of the same name. That is under ``tensorflow``
because AutoGraph and ``verify`` tell a library's code from the user's by the module's name.
"""

import contextlib
import functools
import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
import warnings
from types import FrameType, ModuleType
from typing import Iterator, Optional, Sequence

from compat_io import _imports, revived, store
from compat_io._tf import VERSION
from compat_io._types import Symbol
from compat_io.legacy_names.original import MODULES, PACKAGES, ROOT
from compat_io.v1._private import dropin
from compat_io.v1._private.dropin import MISSING
from compat_io.v1._private.original import generated, supplied

_CORE = ROOT + ".tensorflow_core"
_ORIGINAL = (*MODULES, *supplied.MODULES)


def _within(path: str, module: str) -> bool:
    return (path + ".").startswith(module + ".")


def _is_original(path: str) -> bool:
    return any(_within(path, module) for module in (*_ORIGINAL, *PACKAGES))


def _runs(frame: FrameType) -> bool:
    return _within(str(frame.f_globals.get("__name__")), ROOT)


def _private_name(path: str) -> str:
    return f"{ROOT if path.partition('.')[0] in PACKAGES else _CORE}.{path}"


def _from_drop_in(path: str) -> Symbol:
    return functools.reduce(
        lambda owner, name: getattr(owner, name, MISSING), filter(None, path.split(".")), sys.modules["compat_io.v1"]
    )


def _today(path: str) -> Symbol:
    """What the original gets for a name that is not in the store; else MISSING."""
    module, _, name = path.rpartition(".")
    entry = supplied.NAMES.get(path, supplied.Moved(""))
    if not isinstance(entry, supplied.Moved):
        return entry
    if any(each.startswith(path + ".") for each in (*supplied.NAMES, *_ORIGINAL)):
        return _view("tensorflow." + path)
    homes = supplied.NAMES.get(module + ".*", supplied.Moved("")).places.split()
    places = [*entry.places.split(), path, *(f"{home}.{name}" for home in homes)]
    return next((value for value in map(_from_drop_in, places) if value is not MISSING), MISSING)


class _View(ModuleType):
    """A module of the drop-in as the original sees it: with the supplied names, and with its own assignments kept."""

    def __getattr__(self, name: str) -> Symbol:
        here = self.__name__.partition(".")[2]
        path = f"{here}.{name}".lstrip(".")
        if name == "__all__":
            names = dir(_from_drop_in(here))
            return [each for each in names if each[0] != "_" and _today(f"{here}.{each}") is not MISSING]
        value = module(path) if _is_original(path) and path.startswith("python.") else _today(path)
        if value is MISSING:
            raise AttributeError(f"TensorFlow 1.15's Python needs {self.__name__}.{name}, which this release lacks")
        if callable(value) or isinstance(value, ModuleType):  # a setting may change
            vars(self)[name] = value
        return value


class _NotInstalled(ModuleType):
    def __getattr__(self, name: str) -> Symbol:
        if name in supplied.OPTIONAL[self.__name__]:
            return supplied.OPTIONAL[self.__name__][name]
        raise AttributeError(f"Keras needs {self.__name__}.{name} for this, and {self.__name__} is not installed")


_view = functools.lru_cache(maxsize=None)(_View)


def module(path: str, fromlist: Sequence[str] = ("__name__",)) -> ModuleType:
    """Imports a module of the original, such as ``contrib.crf`` or ``keras.layers``."""
    try:
        return _imports.plain_import(_private_name(path), fromlist)
    except AttributeError as error:  # which whoever asked for an attribute would take for that one's absence
        raise ImportError(f"{path} of TensorFlow 1.15 does not load on {VERSION}: {error}") from error


def _rule(name: str, fromlist: Sequence[str], asker: FrameType) -> Optional[ModuleType]:
    top, _, path = name.partition(".")
    if name in supplied.OPTIONAL and _runs(asker) and importlib.util.find_spec(top) is None:
        return _NotInstalled(name)
    if top not in ("tensorflow", *PACKAGES) or _within(name, ROOT) or not _runs(asker):
        return None
    if top != "tensorflow":
        return package(name, fromlist)
    if not _is_original(path) or path.partition(".")[0] in PACKAGES:
        return _view(name if fromlist else top)
    found = module(path, fromlist or ["__name__"])
    return found if fromlist else _view(top)


def package(name: str, fromlist: Sequence[str]) -> ModuleType:
    """What ``__import__`` gives for a module in one of ``PACKAGES``."""
    found = module(name, fromlist or ["__name__"])
    return found if fromlist else module(name.partition(".")[0])


def _bare(name: str, folders: Sequence[str]) -> ModuleType:
    spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = list(folders)
    return importlib.util.module_from_spec(spec)


def _made(name: str) -> Optional[ModuleType]:
    """The modules whose own file is not run: generated ones, and packages that would import all that is in them."""
    path = name[len(_CORE) + 1 :]
    is_bare = path in ("contrib", "_api.v1", "_api.v1.nn") or not _is_original(path)
    if not _within(name, _CORE) or not (is_bare or generated.PATTERN.search(path)):
        return None
    spec = importlib.machinery.PathFinder.find_spec(name, sys.modules[name.rpartition(".")[0]].__path__)
    if spec is None:
        return None
    return _bare(name, spec.submodule_search_locations or ()) if is_bare else generated.module(spec)


@contextlib.contextmanager
def _then_mending(loaded: ModuleType) -> Iterator[None]:
    yield
    if not _within(loaded.__name__, ROOT):
        return
    for path, value in supplied.NAMES.items():
        inside = _private_name(path)[len(loaded.__name__) + 1 :].split(".")
        if _within(_private_name(path), loaded.__name__) and (len(inside) == 1 or inside[0][0].isupper()):
            owner = getattr(loaded, inside[0]) if len(inside) > 1 else loaded
            if not isinstance(value, supplied.Wrapped):
                setattr(owner, inside[-1], value)
            elif hasattr(owner, inside[-1]):  # it depends on the version of Keras
                setattr(owner, inside[-1], value.wrap(getattr(owner, inside[-1])))
    if _within(loaded.__name__, _CORE + ".python.feature_column"):
        # The layers are 1.15's, and the columns in them are those of tf.feature_column.
        path = loaded.__name__[len(_CORE) + 1 :]
        for today in map(dropin.installed, (path + "_types", path)):
            vars(loaded).update({name: getattr(today, name) for name in dir(today) if name.endswith("Column")})


def start(what: str) -> None:
    """Makes the original importable. ``what`` is the name that needs it, for the error if it has not been fetched."""
    if ROOT in sys.modules:
        return
    folders = store.import_path()
    if not folders:
        raise store.NotSetUp(what)
    # What today's Python and NumPy think of this code is nothing that the user can act on.
    for category in (SyntaxWarning, DeprecationWarning):
        warnings.filterwarnings("ignore", category=category, module=f"{re.escape(store.folder())}|{ROOT}")
    revived.serve(_runs)
    _imports.add_rule(_rule)
    _imports.supply(ROOT, _made)
    _imports.around_import(None, _then_mending)
    sys.modules[ROOT] = _bare(ROOT, folders)


def find(path: str) -> Symbol:
    """What a dotted name is in the original; else MISSING. Only its last part may be a function that hides a module."""
    owner, _, name = path.rpartition(".")
    if not owner:
        return module(name) if is_module(name) else MISSING
    found = getattr(module(owner) if is_module(owner) else find(owner), name, MISSING)
    return module(path) if found is MISSING and is_module(path) else found


def is_module(path: str) -> bool:
    """Whether the original has a file or a folder for ``path``."""
    parts = _private_name(path)[len(ROOT) + 1 :].split(".")
    places = [os.path.join(folder, *parts) for folder in sys.modules[ROOT].__path__]
    return any(os.path.isdir(place) or os.path.isfile(place + ".py") for place in places)
