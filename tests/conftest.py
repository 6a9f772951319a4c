"""The process runs in one mode, chosen by COMPAT_IO_MODE. In graph mode each test gets a fresh graph.

TensorFlow is imported only by the test files that need it.
"""

import gc
import sys

import pytest

import compat_io as cio
from tests import matrix


def pytest_report_header():
    return f"TensorFlow {matrix.dotted(matrix.RELEASE)}, {matrix.MODE} mode"


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(config, items):
    def runs_here(item):
        marks = list(item.iter_markers())
        try:
            if not any(matrix.applies(marks, each.release, mode) for each, mode in matrix.PROCESSES):
                raise ValueError("its markers leave it out of every environment")
            if matrix.is_quirk(marks):
                item.add_marker("quirk")
        except ValueError as error:
            raise pytest.UsageError(f"{item.nodeid}: {error}") from None
        return matrix.applies(marks)

    kept = {item for item in items if runs_here(item)}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    config.left_to_other_processes = len(kept) < len(items)
    items[:] = [item for item in items if item in kept]


def pytest_collection_finish():
    # TensorFlow is a million objects that live for ever. Each full collection would walk them all.
    if hasattr(gc, "freeze"):
        gc.freeze()


def pytest_sessionfinish(session, exitstatus):
    """Choosing tests that belong to the other mode or another release is no failure."""
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and session.config.left_to_other_processes:
        session.exitstatus = pytest.ExitCode.OK


@pytest.fixture(autouse=True)
def mode():
    """The mode of the process, checked against TensorFlow's own word before and after each test."""
    tf = sys.modules.get("tensorflow")
    if tf is None:
        yield matrix.MODE
        return

    def check():
        assert (matrix.RELEASE >= (1, 12) and tf.executing_eagerly()) == (matrix.MODE == "eager")

    assert cio.mode() == matrix.MODE
    check()
    if matrix.MODE == "graph":
        with tf.Graph().as_default():
            yield matrix.MODE
    else:
        yield matrix.MODE
    check()
