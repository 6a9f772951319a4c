"""The one place where the drop-in adds to TensorFlow itself: attributes that it has lost, and hooks."""

import importlib
import operator
import sys
from typing import Any, Callable

from compat_io._tf import has, tf, v1
from compat_io._types import Symbol
from compat_io.v1._private.dropin import MISSING, installed


def _add(module: str, **names: Symbol) -> None:
    owner = importlib.import_module("tensorflow.python." + module)
    for name, value in names.items():
        vars(owner).setdefault(name, value)


def _batch_normalization(*args: Any, **kwargs: Any) -> Symbol:
    """A function, so that the rest of tf-slim works without ``compat-io setup``."""
    return sys.modules["compat_io.v1"].layers.BatchNormalization(*args, **kwargs)


class _Outputs:
    """``Operation._outputs``, which graph_editor's users read. Unlike a property, it yields to an op's own."""

    def __get__(self, op: Symbol, owner: type) -> Symbol:
        return self if op is None else op.outputs


def attributes() -> None:
    """What TensorFlow's own objects had on 1.15. No view of a module can give those back."""
    if not has("tf2"):
        return
    variable = importlib.import_module("tensorflow.python.ops.resource_variable_ops").BaseResourceVariable
    if "initialized_value" in vars(v1.Variable):  # and so the one that resource variables inherit is abstract
        variable.initialized_value = v1.Variable.initialized_value
    tf.Operation._outputs = _Outputs()
    strategy = tf.distribute.Strategy.__base__
    if hasattr(strategy, "run"):
        strategy.experimental_run_v2 = lambda self, *args, **kwargs: self.run(*args, **kwargs)
        strategy._in_multi_worker_mode = lambda self: self.extended._in_multi_worker_mode()


def gradient_of_abs() -> None:
    """It was 0 at a NaN, so that a loss could mask missing labels. No name of the drop-in reaches ``abs(tensor)``."""

    def gradient(op: Symbol, upstream: Symbol) -> Symbol:
        return upstream * sys.modules["compat_io.v1"].sign(op.inputs[0])

    if has("spreading_nan"):
        installed("python.framework.ops._gradient_registry")._registry["Abs"]["type"] = gradient


def _from_keras(path: str) -> Callable[..., Symbol]:
    return lambda *args: operator.attrgetter(path)(sys.modules["compat_io.v1"].keras)(*args)


def keras_hooks() -> None:
    """Checkpoints and TensorFlow Lite reach Keras's session through hooks. On 1.15 they imported it."""
    hooks = {
        "python.checkpoint.checkpoint.register_session_provider": "backend.get_session",
        "python.training.tracking.util.register_session_provider": "backend.get_session",
        "python.util.keras_deps.register_get_session_function": "backend.get_session",
        "python.util.keras_deps.register_clear_session_function": "backend.clear_session",
        "python.util.keras_deps.register_load_model_function": "models.load_model",
    }
    for hook, function in hooks.items() if has("tf2") else ():
        register = installed(hook)
        if register is not MISSING:
            register(_from_keras(function))


def for_tf_slim() -> None:
    """The private names that a program's own ``import tf_slim`` needs."""
    if has("tf2"):
        _add("framework.ops", Tensor=tf.Tensor, IndexedSlices=tf.IndexedSlices)
        _add("ops.array_ops", stack=v1.stack, unstack=v1.unstack)
        _add("ops.control_flow_ops", Assert=v1.Assert, case=v1.case, cond=v1.cond, while_loop=v1.while_loop)
        _add("ops.variable_scope", variable=v1.Variable)
        _add("layers.normalization", BatchNormalization=_batch_normalization)


def in_tf_slim() -> None:
    """Its layers get the drop-in's ``nn``, whose fused batch norm raises a small epsilon."""
    vars(sys.modules["tf_slim.layers.layers"])["nn"] = sys.modules["compat_io.v1"].python.ops.nn
