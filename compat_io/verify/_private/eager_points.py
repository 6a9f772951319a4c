"""What the recorder patches, and calls, in an eager program. This module finds them, and patches none."""

import importlib
import sys
from typing import Any, Callable, ContextManager, List, Tuple

from compat_io._imports import after_import
from compat_io._tf import has, internals, tf
from compat_io._types import Nest, Symbol, Tensor
from compat_io.legacy_names.original import ROOT
from compat_io.verify._private.patch_points import Point, points, resource_ops

ResourceVariable: Symbol = importlib.import_module("tensorflow.python.ops.resource_variable_ops").ResourceVariable
#: Each variable of an eager program is made by one of these, and each tape is opened and asked for gradients by one.
NEW_VARIABLE = points(
    "ops.resource_variable_ops:BaseResourceVariable.__init__", "ops.resource_variable_ops:ResourceVariable.__init__"
)[:1]
NEW_TAPE = points("eager.tape:push_new_tape")
TAPE_GRADIENTS = points("eager.imperative_grad:imperative_grad")
APPLY = points("training.optimizer:Optimizer.apply_gradients")
#: These are in 1.15's Keras: see ``in_old_keras``.
KERAS_APPLY = "optimizer_v2.optimizer_v2:OptimizerV2.apply_gradients"
#: With an optimiser of ``tf.train``, Keras opens no tape: it takes gradients in a graph of its own, and calls that.
KERAS_CALL = "backend:EagerExecutionFunction.__call__"
KERAS_RESULTS = [f"engine.training:Model.{name}" for name in ("predict", "predict_on_batch", "evaluate")]
_ITERATORS = ("OwnedIterator", "IteratorV2", "EagerIterator")
NEXT_ELEMENT = points(*(f"data.ops.iterator_ops:{name}._next_internal" for name in _ITERATORS))[:1]
NEXT_OPTIONAL = points("data.ops.iterator_ops:OwnedIterator.get_next_as_optional")
#: A ``for`` loop inside a ``tf.function``.
TRACED_LOOP = points("autograph.operators:for_stmt") if NEXT_OPTIONAL else []
NEW_FUNCTION = points("eager.def_function:Function.__init__")
#: How Python code takes the value out of a tensor or a variable.
_WAYS = ("numpy", "__float__", "__int__", "__format__", "__str__", "__repr__")
SHOW = points(*(f"framework.ops:_EagerTensorBase.{name}" for name in _WAYS))
SHOW += [Point(point.owner, "numpy") for point in NEW_VARIABLE if hasattr(point.owner, "numpy")]


def in_old_keras(path: str, found: Callable[[List[Point]], None]) -> None:
    """Calls ``found`` with ``module:Class.method`` of TensorFlow 1's Keras. The drop-in loads that when it is used."""
    module, _, method = path.partition(":")
    owner, name = method.split(".")
    full = f"{ROOT}.tensorflow_core.python.keras.{module}"
    if has("contrib_removed"):
        after_import(full, lambda: found([Point(getattr(sys.modules[full], owner), name)]))
    else:
        found(points("keras." + path))


def is_eager_variable(variable: Symbol) -> bool:
    """What an assignment returns is a variable object too, for the same handle."""
    return internals.is_eager_tensor(variable.handle) and type(variable).__name__ != "_UnreadVariable"


def has_value(variable: Symbol) -> bool:
    with internals.eager_scope():
        return bool(resource_ops.var_is_initialized_op(variable.handle))


def value_of(variable: Symbol) -> Tensor:
    """Reads a variable without telling any tape."""
    return resource_ops.read_variable_op(variable.handle, variable.dtype.base_dtype)


def off_tape() -> ContextManager[None]:
    (point,) = points("eager.record:stop_recording", "eager.tape:stop_recording")[:1]
    stopped: ContextManager[None] = getattr(*point)()
    return stopped


def flat_with_paths(element: Nest) -> List[Tuple[Any, Tensor]]:
    nest = importlib.import_module("tensorflow.python.util.nest")
    return list(nest.flatten_with_tuple_paths(element, expand_composites=True))


def is_for_py_function(frame: Any) -> bool:
    """Whether a new tape is the one that ``tf.py_function`` opens around each call."""
    while frame.f_globals["__name__"].startswith(("compat_io.", "tensorflow.python.eager.")):
        frame = frame.f_back
    return bool(frame.f_globals["__name__"].endswith("ops.script_ops"))


def replicas() -> int:
    return int(tf.distribute.get_strategy().num_replicas_in_sync) if has("tf_function") else 1
