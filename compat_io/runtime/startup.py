"""Applies COMPAT_IO_MODE as soon as TensorFlow has been imported, without importing it.

A program may import compat_io first and build tensors before its first compat_io call, so applying COMPAT_IO_MODE
at that call would be too late; and ``compat-io compare`` must start without TensorFlow.
"""

import importlib
import os
import sys

from compat_io._imports import after_import
from compat_io.runtime import VARIABLE


def _apply() -> None:
    # While compat_io itself is importing TensorFlow, runtime.mode comes next anyway.
    if "compat_io._tf" not in sys.modules:
        importlib.import_module("compat_io.runtime.mode")


def choose(mode: str) -> None:
    """Sets the mode as the variable would have, for this process and those that it starts."""
    os.environ[VARIABLE] = mode
    follow_environment()


def follow_environment() -> None:
    if os.environ.get(VARIABLE):
        after_import("tensorflow", _apply)
