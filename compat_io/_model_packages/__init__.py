"""Lets tf-slim and tensorflow-estimator load on the releases that have dropped names that they need.

The drop-in and ``run`` both use this, and ``run`` must not import TensorFlow before the script does.
"""

import functools
import importlib
from typing import Any

from compat_io._imports import before_import
from compat_io._packages import ESTIMATOR, SLIM


def _preparations() -> Any:
    return importlib.import_module("compat_io._model_packages._private")


@functools.lru_cache(maxsize=None)
def watch() -> None:
    """From now on TensorFlow is prepared just before either package is imported, whoever imports it."""
    before_import(SLIM, lambda: _preparations().prepare_slim())
    before_import(ESTIMATOR, lambda: _preparations().prepare_estimator())
