"""The process runs in one mode, chosen by COMPAT_IO_MODE. In graph mode each test gets a fresh graph."""

import sys

import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, RELEASE_NAME

PROCESS_MODE = cio.mode()


def pytest_report_header():
    return f"TensorFlow {tf.__version__}, {PROCESS_MODE} mode"


def pytest_collection_modifyitems(config, items):
    def runs_here(item):
        releases = item.get_closest_marker("releases")
        if releases and RELEASE_NAME not in releases.args:
            return False
        if item.get_closest_marker("slow") and sys.version_info >= (3, 13):
            return False
        return PROCESS_MODE == "graph" or not item.get_closest_marker("once")

    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = filter(runs_here, items)


@pytest.fixture(autouse=True)
def mode():
    """The mode of the process, checked against TensorFlow's own word before and after each test."""

    def check():
        assert (RELEASE >= (1, 12) and tf.executing_eagerly()) == (PROCESS_MODE == "eager")

    check()
    if PROCESS_MODE == "graph":
        with tf.Graph().as_default():
            yield PROCESS_MODE
    else:
        yield PROCESS_MODE
    check()
