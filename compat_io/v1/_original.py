"""The way in to the original, 1.15's own Python. It loads none of that, nor the loader, until it is asked to."""

import importlib
import sys
from types import ModuleType
from typing import Optional, Sequence

from compat_io import store
from compat_io._tf import has, internals
from compat_io._types import Symbol
from compat_io.legacy_names.original import ROOT

_HOME = "compat_io.v1._private.original."


def modules(what: str) -> Symbol:
    """``original.modules``, ready for use. ``what`` is the name that needs it, for the error before setup."""
    importlib.import_module(_HOME + "loader").start(what)
    return importlib.import_module(_HOME + "modules")


def root(name: str) -> Optional[ModuleType]:
    """Supplies the package ``ROOT`` to a pickle that names it, such as that of a Keras tokenizer."""
    if name != ROOT:
        return None
    package: ModuleType = importlib.import_module(_HOME + "loader").start("this pickle")
    del sys.modules[ROOT]  # the import system puts it there, and would else take it for a package that is loading
    return package


def package(name: str, fromlist: Sequence[str], is_for_graphs: bool = False) -> Optional[ModuleType]:
    """What legacy code's import of a package beside TensorFlow gives. None leaves it to what is installed."""
    top = name.partition(".")[0]
    keeps_its_keras = top == "keras" and internals.process_is_eager() and f"{ROOT}.keras" not in sys.modules
    if not has("contrib_removed") or (keeps_its_keras and not is_for_graphs):
        return None
    try:
        found: ModuleType = modules(f"`import {top}`").package(name, fromlist)
    except store.NotSetUp as error:
        raise ModuleNotFoundError(str(error), name=top) from None
    return found
