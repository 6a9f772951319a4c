"""Reading and choosing the mode."""

import contextlib
import logging
import os
from typing import Any, Iterator, Optional

from compat_io._tf import behavior, devices, has, internals, tf
from compat_io.runtime import MODES, VARIABLE, shutdown  # noqa: F401 (registers the exit handler)

_chosen: Optional[str] = None
_drop_in_imported = False


@internals.no_autograph
def mode() -> str:
    """Returns ``"graph"`` or ``"eager"``: the mode that the calling code runs in.

    >>> with cio.graph_mode():
    ...     cio.mode()
    'graph'
    """
    return "eager" if internals.executing_eagerly() else "graph"


def chosen_mode() -> Optional[str]:
    """What ``set_mode`` or COMPAT_IO_MODE asked for, if either did."""
    return _chosen


def set_mode(mode: str) -> None:
    """Chooses ``"graph"`` or ``"eager"`` mode for the whole process. Call it before any tensor is made.

    >>> cio.set_mode("graph")  # doctest: +SKIP
    >>> cio.mode()  # doctest: +SKIP
    'graph'
    """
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
    if _drop_in_imported and internals.executing_eagerly() == eager:
        behavior.set_tf1(not eager)
    _chosen = mode


def start_as_tf1() -> None:
    """Starts graph mode for the import of compat_io.v1, unless the program has chosen a mode or is running eagerly.

    Graph mode then has TF1's shapes, ``==``, variables and control flow. An eager program keeps TF2's.
    """
    global _drop_in_imported
    _drop_in_imported = True
    if _chosen is None and internals.process_is_eager() and has("tf2"):
        log = logging.getLogger("compat_io").warning
        if internals.process_has_started():
            log("compat_io.v1: staying in eager mode, which is in use. Run graph code with compat_io.from_legacy.")
        else:
            internals.switch_process(eager=False)
            log(
                "compat_io.v1: starting in graph mode, as TensorFlow 1 did. "
                f"To choose, call compat_io.set_mode('eager') or set {VARIABLE} to graph or eager."
            )
    if not internals.process_is_eager():
        behavior.set_tf1(True)


@contextlib.contextmanager
def graph_mode() -> Iterator[Any]:
    """Makes a new Graph and Session the defaults inside a ``with`` block, and closes the session after it.

    >>> with cio.graph_mode() as session:
    ...     session.run(tf.add(1, 2)).tolist()
    3
    """
    with tf.Graph().as_default() as graph, devices.users_session(graph) as session:
        yield session


def _follow_environment() -> None:
    wanted = os.environ.get(VARIABLE, "").strip().lower()
    if wanted and wanted not in MODES:
        raise ValueError(f"{VARIABLE} must be 'graph' or 'eager', got {os.environ[VARIABLE]!r}")
    if wanted:
        set_mode(wanted)


_follow_environment()
