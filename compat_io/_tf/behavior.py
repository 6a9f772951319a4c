"""Switches shapes, control flow, variables, ``==`` and the seeds of ops between TF1's behaviour and TF2's.

But for the seeds, these are what ``disable_v2_behavior`` changes besides eager mode. They are process-wide, so other
threads see them too. Blocks may nest and overlap: the first to enter switches, and the last to leave switches back.
"""

import contextlib
import threading
from typing import Callable, ContextManager, Iterator, List, Optional

from compat_io._tf import op_count
from compat_io._tf.release import has, tf, v1

# isort: split
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.framework import random_seed, tensor_shape
from tensorflow.python.util import deprecation

_lock = threading.Lock()


class _Switch:
    """One setting. True is TF2's way, False is TF1's, and None means that it was never set."""

    def __init__(self, read: Callable[[], Optional[bool]], write: Callable[[Optional[bool]], None]) -> None:
        self._read, self._write = read, write
        self._blocks = 0
        self._outside: Optional[bool] = None

    def _move(self, value: Optional[bool]) -> None:
        if self._read() != value:
            with deprecation.silence():
                self._write(value)

    def set(self, value: bool) -> None:
        self._outside = value
        if not self._blocks:
            self._move(value)

    def enter(self) -> None:
        if not self._blocks:
            self._outside = self._read()
            self._move(False)
        self._blocks += 1

    def leave(self) -> None:
        self._blocks -= 1
        if not self._blocks:
            self._move(self._outside)


def _attribute(owner: object, name: str) -> _Switch:
    return _Switch(lambda: getattr(owner, name), lambda value: setattr(owner, name, value))


def _calls(is_on: Callable[[], bool], turn_on: Callable[[], None], turn_off: Callable[[], None]) -> _Switch:
    return _Switch(lambda: bool(is_on()), lambda value: turn_on() if value else turn_off())


def _seeds() -> _Switch:
    """TensorFlow has no setting for this, so what it reads an op's seed from is replaced."""
    has_counters = hasattr(random_seed, "_graph_to_seed_dict")
    owner, name = (random_seed, "_graph_to_seed_dict") if has_counters else (tf.Graph, "_last_id")
    theirs, ours = vars(owner)[name], op_count.AsCounters() if has_counters else property(op_count.count)
    return _Switch(lambda: vars(owner)[name] is not ours, lambda value: setattr(owner, name, theirs if value else ours))


#: The switches that change which ops a graph gets.
_BUILDING: List[_Switch] = []
#: The switches that an explicit graph does not need: it has TF1's ``==``, and a variable scope of its own.
_OUTSIDE_A_GRAPH: List[_Switch] = []

if has("v2_switches"):
    from tensorflow.python import tf2
    from tensorflow.python.ops import control_flow_util

    _BUILDING += [
        _attribute(tensor_shape, "_TENSORSHAPE_V2_OVERRIDE"),
        _attribute(control_flow_util, "ENABLE_CONTROL_FLOW_V2"),
        _calls(tf2.enabled, tf2.enable, tf2.disable),
    ]
if has("tf2"):
    _BUILDING.append(_seeds())
    _OUTSIDE_A_GRAPH += [
        _attribute(tf.Tensor, "_USE_EQUALITY"),
        _calls(v1.resource_variables_enabled, v1.enable_resource_variables, v1.disable_resource_variables),
    ]
#: On TF1 the process is left as the program has set it.
_ALL = [*_BUILDING, *_OUTSIDE_A_GRAPH] if has("tf2") else []
#: tf.data's debug mode, which runs a dataset's functions eagerly.
_DEBUG_HOME = getattr(dataset_ops, "debug_mode", dataset_ops)
_DEBUGGING = [_attribute(_DEBUG_HOME, "DEBUG_MODE")] if hasattr(_DEBUG_HOME, "DEBUG_MODE") else []


def set_tf1(wanted: bool) -> None:
    """Sets TF1's behaviour, or TF2's, for the process. Inside a ``tf1`` block, it takes effect when that ends."""
    with _lock:
        for switch in _ALL:
            switch.set(not wanted)


@contextlib.contextmanager
def _off(switches: List[_Switch]) -> Iterator[None]:
    with _lock:
        for switch in switches:
            switch.enter()
    try:
        yield
    finally:
        with _lock:
            for switch in switches:
                switch.leave()


@contextlib.contextmanager
def tf1(own_graph: bool = False) -> Iterator[None]:
    """Turns on TF1's behaviour for a block. Pass ``own_graph`` if the default graph is new and is to stay TF1's."""
    with _off(_BUILDING if own_graph else _ALL):
        if own_graph and _BUILDING:
            v1.get_variable_scope().set_use_resource(False)
        yield


def without_debug_mode() -> ContextManager[None]:
    """Turns tf.data's debug mode off for a block, to build datasets whose functions need a graph."""
    return _off(_DEBUGGING)
