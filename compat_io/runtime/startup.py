"""What must happen as soon as TensorFlow or a model package is there, arranged without importing either.

A program may import compat_io first and build tensors before its first compat_io call, so applying COMPAT_IO_MODE
at that call would be too late; and ``compat-io compare`` must start without TensorFlow.
"""

import functools
import importlib
import os
import sys
from typing import Any

from compat_io._imports import Fitting, after_import
from compat_io._packages import ESTIMATOR, SLIM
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


def _model_packages() -> Any:
    return importlib.import_module("compat_io._tf.model_packages")


@functools.lru_cache(maxsize=None)
def watch_model_packages() -> None:
    """From now on tf-slim and tensorflow-estimator find the private names that they need, whoever imports them."""
    Fitting(SLIM, lambda: _model_packages().prepare_slim()).install()
    Fitting(
        ESTIMATOR, lambda: _model_packages().prepare_estimator(), lambda: _model_packages().tensorflow_for_estimator()
    ).install()
