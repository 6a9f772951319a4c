"""Importing the drop-in turns TF1's behaviour on for the process, so it happens inside each test here."""

import importlib

import pytest

from compat_io._tf import dropin


@pytest.fixture
def tf(mode):
    dropin.set_tf1_behavior(mode == "graph")
    yield importlib.import_module("compat_io.v1")
    dropin.set_tf1_behavior(False)
