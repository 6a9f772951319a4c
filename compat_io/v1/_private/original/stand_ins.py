"""The functions behind the table in ``supplied``."""

import contextlib
import functools
import weakref
from typing import Any, Callable, Iterator

from compat_io._tf import tf
from compat_io._types import Symbol
from compat_io.legacy_names.original import ROOT
from compat_io.v1._private.dropin import installed


def nothing(*args: Any, **kwargs: Any) -> None:
    return None


@contextlib.contextmanager
def no_context(*args: Any) -> Iterator[None]:
    yield


class Inert:
    """An export decorator or a usage counter that records nothing, as TensorFlow has its own of the same names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.export_constant = self.set = nothing

    def __call__(self, decorated: Symbol) -> Symbol:
        return decorated

    def get_cell(self, *labels: str) -> "Inert":
        return self


def register_gradient(op: str) -> Callable[[Symbol], Symbol]:
    """Where TensorFlow has a gradient of its own for the op, that one stays."""

    def register(function: Symbol) -> Symbol:
        with contextlib.suppress(KeyError):
            tf.RegisterGradient(op)(function)
        return function

    return register


def remove_undocumented(module_name: str, *args: Any, **kwargs: Any) -> None:
    """contrib also calls this on modules of TensorFlow itself, which must keep their names."""
    if module_name.startswith(ROOT):
        installed("python.util.all_util.remove_undocumented")(module_name, *args, **kwargs)


class _OperationKind(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, tf.Operation)

    def __call__(cls, *args: Any, **kwargs: Any) -> Symbol:
        return getattr(tf.Operation, "from_node_def", tf.Operation)(*args, **kwargs)


class Operation(metaclass=_OperationKind):
    """``tf.Operation``, made from a NodeDef."""


def cached_per_instance(method: Callable[[Symbol], Symbol]) -> Symbol:
    results: weakref.WeakKeyDictionary[Symbol, Symbol] = weakref.WeakKeyDictionary()

    def cached(owner: Symbol) -> Symbol:
        if owner not in results:
            results[owner] = method(owner)
        return results[owner]

    vars(cached)["cache"] = results
    return functools.wraps(method)(cached)


def saver_with_op_caching(root: Symbol) -> Symbol:
    checkpoints = installed("python.checkpoint")
    return checkpoints.checkpoint.TrackableSaver(checkpoints.graph_view.ObjectGraphView(weakref.ref(root)))


class RegisteredOps:
    def __getitem__(self, op: str) -> Symbol:
        return installed("python.framework.op_def_registry.get")(op)


def _with_old_methods(strategy: Symbol) -> Symbol:
    if "experimental_run_v2" not in vars(strategy):
        vars(strategy).update(
            experimental_run_v2=strategy.run, _in_multi_worker_mode=strategy.extended._in_multi_worker_mode
        )
    return strategy


def get_strategy() -> Symbol:
    strategy = tf.distribute.get_strategy()
    return _with_old_methods(strategy) if tf.distribute.has_strategy() else strategy


def given_a_strategy(plain: Symbol) -> Symbol:
    return lambda strategy: plain(_with_old_methods(strategy))


def device_names() -> Any:
    return [device.name for device in tf.config.list_logical_devices()]
