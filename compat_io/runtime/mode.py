"""Reading and choosing the mode."""

import contextlib
import os
from typing import Any, Iterator, Optional

from compat_io._startup import VARIABLE
from compat_io._tf import internals, tf, v1

MODES = ("graph", "eager")
_chosen: Optional[str] = None


@internals.no_autograph
def mode() -> str:
    """``"graph"`` or ``"eager"``: what the calling code runs under."""
    return "eager" if internals.executing_eagerly() else "graph"


def chosen_mode() -> Optional[str]:
    """What ``set_mode`` or COMPAT_IO_MODE asked for, if either did."""
    return _chosen


def set_mode(mode: str) -> None:
    """Chooses the mode of the process. Call it before any tensor is made."""
    global _chosen
    if mode not in MODES:
        raise ValueError(f"set_mode: the mode must be 'graph' or 'eager', got {mode!r}")
    eager = mode == "eager"
    if eager != internals.process_is_eager():
        if internals.process_has_started():
            raise RuntimeError(
                f"set_mode: too late to switch to {mode} mode, because TensorFlow is already in use in the other. "
                f"Call set_mode first in the program, or set {VARIABLE}={mode}. "
                "For one block of graph code, use `with compat_io.graph_mode():`."
            )
        internals.switch_process(eager)
    _chosen = mode


@contextlib.contextmanager
def graph_mode() -> Iterator[Any]:
    """A fresh Graph and Session, both the defaults inside the block. The session is closed on exit."""
    with tf.Graph().as_default(), v1.Session() as session:
        yield session


def _follow_environment() -> None:
    wanted = os.environ.get(VARIABLE, "").strip().lower()
    if wanted and wanted not in MODES:
        raise ValueError(f"{VARIABLE} must be 'graph' or 'eager', got {os.environ[VARIABLE]!r}")
    if wanted:
        set_mode(wanted)


_follow_environment()
