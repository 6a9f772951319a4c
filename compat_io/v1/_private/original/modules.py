"""The original's modules, by *path*: a name under ``tensorflow``, or in one of the packages beside it.

They live under ``ROOT``, so that they meet no installed package of the same name. That is under ``tensorflow``
because AutoGraph and ``verify`` tell a library's code from the user's by the module's name.
"""

import os
import sys
from types import FrameType, ModuleType
from typing import Sequence

from compat_io import _imports
from compat_io._tf import VERSION
from compat_io._types import Symbol
from compat_io.legacy_names.original import PACKAGES, ROOT
from compat_io.v1._private.dropin import MISSING

CORE = ROOT + ".tensorflow_core"


def within(name: str, module: str) -> bool:
    return (name + ".").startswith(module + ".")


def runs(frame: FrameType) -> bool:
    return within(str(frame.f_globals.get("__name__")), ROOT)


def full_name(path: str) -> str:
    return f"{ROOT if path.partition('.')[0] in PACKAGES else CORE}.{path}"


def load(path: str, fromlist: Sequence[str] = ()) -> ModuleType:
    """Imports a module, such as ``contrib.crf`` or ``keras.layers``, and those in it that ``fromlist`` names."""
    try:
        return _imports.plain_import(full_name(path), fromlist or ["__name__"])
    except AttributeError as error:  # which whoever asked for an attribute would take for that one's absence
        raise ImportError(f"the old {path} does not load on TensorFlow {VERSION}: {error}") from error


def package(name: str, fromlist: Sequence[str]) -> ModuleType:
    """What ``__import__`` gives for a module in one of the packages beside TensorFlow."""
    found = load(name, fromlist)
    return found if fromlist else load(name.partition(".")[0])


def exists(path: str) -> bool:
    """Whether the store has a file or a folder for ``path``."""
    parts = full_name(path)[len(ROOT) + 1 :].split(".")
    places = [os.path.join(folder, *parts) for folder in sys.modules[ROOT].__path__]
    return any(os.path.isdir(place) or os.path.isfile(place + ".py") for place in places)


def find(path: str) -> Symbol:
    """What ``path`` names; else MISSING. Only its last part may be a function that hides a module of its name."""
    owner, _, name = path.rpartition(".")
    found = getattr(load(owner) if exists(owner) else find(owner), name, MISSING) if owner else MISSING
    return load(path) if found is MISSING and exists(path) else found
