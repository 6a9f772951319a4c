"""The packages that stood beside TensorFlow 1, standalone Keras above all, for legacy code under ``run``."""

import sys
from types import ModuleType
from typing import Optional, Sequence

from compat_io import store
from compat_io._tf import has, internals
from compat_io.legacy_names.original import ROOT


def package(name: str, fromlist: Sequence[str]) -> Optional[ModuleType]:
    """What an import of ``name`` gives. None leaves it to what is installed: on TF1, and Keras in an eager program."""
    top = name.partition(".")[0]
    keeps_its_keras = top == "keras" and internals.process_is_eager() and f"{ROOT}.keras" not in sys.modules
    if not has("contrib_removed") or keeps_its_keras:
        return None
    from compat_io.v1._private.original import loader

    try:
        loader.start(f"`import {top}`")
    except store.NotSetUp as error:
        raise ModuleNotFoundError(str(error), name=top) from None
    return loader.package(name, fromlist)
