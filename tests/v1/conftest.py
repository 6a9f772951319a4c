"""Importing the drop-in turns TF1's behaviour on for the process, so it happens inside each test here."""

import importlib

import pytest

from compat_io._tf import behavior


@pytest.fixture
def tf(mode):
    behavior.set_tf1(mode == "graph")
    yield importlib.import_module("compat_io.v1")
    behavior.set_tf1(False)
