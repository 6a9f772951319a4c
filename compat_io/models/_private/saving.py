"""Tracing a function as ``tf.saved_model.save`` would, and finding the objects that it uses."""

import contextlib
import gc
import importlib
from typing import Any, Iterator, List

from compat_io._tf import internals, tf
from compat_io._types import Graph, Symbol, Tensor


def _module(name: str) -> Symbol:
    return importlib.import_module("tensorflow.python." + name)


def _resources() -> Symbol:
    """The module of the class of tables, which has moved twice."""
    return importlib.import_module(tf.saved_model.experimental.TrackableResource.__module__)


@contextlib.contextmanager
def tracing() -> Iterator[None]:
    """A function that is traced in this block is not traced again when saved. A table that it makes stays alive."""
    tracker = _resources().ResourceTracker()
    as_saved = _module("saved_model.save_context").save_context(tf.saved_model.SaveOptions())
    with as_saved, _resources().resource_tracker_scope(tracker):
        yield


def _saveable(owner: Any) -> Any:
    """A table that is made in a function is filled there, from tensors that exist nowhere else. It is saved empty."""
    if getattr(owner, "_init_op", None) is None:
        return owner
    empty = tf.saved_model.experimental.TrackableResource()
    empty._create_resource, empty._resource_handle = owner._create_resource, owner.resource_handle
    return empty


def owners(graph: Graph) -> List[Any]:
    """The variables, tables and assets whose tensors ``graph`` captures. A tensor does not know its owner."""
    variables = _module("ops.resource_variable_ops")
    kinds = {variables.BaseResourceVariable, _resources().CapturableResource, tf.saved_model.Asset}
    captured: List[Tensor] = graph.external_captures
    if not all(map(internals.is_eager_tensor, captured)):
        raise ValueError(
            "export: fn uses a variable, table or tensor of a graph, whose value only a Session has. "
            "Make it in eager mode, or wrap the model in compat_io.legacy_model."
        )
    found = dict.fromkeys(map(id, captured))
    for thing in gc.get_objects():
        # Not isinstance, which wakes lazy modules. The result of `assign` has its variable's handle.
        if not kinds.isdisjoint(type(thing).__mro__) and type(thing) is not variables._UnreadVariable:
            for name in ("_handle", "_resource_handle", "_resource_handle_value", "_path"):
                if id(vars(thing).get(name)) in found:
                    found[id(vars(thing)[name])] = thing
    return [_saveable(owner) for owner in found.values() if owner is not None]
