"""Applies COMPAT_IO_MODE as soon as TensorFlow is there, without importing TensorFlow for it.

A program may import compat_io first and build tensors before its first compat_io call, so waiting
for that call would be too late; and ``compat-io compare`` must start without TensorFlow.
"""

import importlib
import importlib.util
import os
import sys
from typing import Any

VARIABLE = "COMPAT_IO_MODE"


def _apply() -> None:
    # While compat_io itself is importing TensorFlow, runtime.mode comes next anyway.
    if "compat_io._tf" not in sys.modules:
        importlib.import_module("compat_io.runtime.mode")


class _AfterTensorFlow:
    """An import finder that lets TensorFlow load as usual, applies the mode, and leaves."""

    searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "tensorflow" or self.searching:
            return None
        self.searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_apply(module: Any) -> None:
            del spec.loader.exec_module
            load(module)
            sys.meta_path.remove(self)
            _apply()

        spec.loader.exec_module = load_and_apply
        return spec


def choose(mode: str) -> None:
    """Sets the mode as the variable would have, for this process and those that it starts."""
    os.environ[VARIABLE] = mode
    follow_environment()


def follow_environment() -> None:
    if not os.environ.get(VARIABLE):
        return
    if "tensorflow" in sys.modules:
        _apply()
    elif not any(isinstance(finder, _AfterTensorFlow) for finder in sys.meta_path):
        sys.meta_path.insert(0, _AfterTensorFlow())
