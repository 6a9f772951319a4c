"""What the recorder patches, and calls, in an eager program. This module finds them, and patches none."""

import importlib
from typing import Any, ContextManager, List, Tuple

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
APPLY += [] if has("contrib_removed") else points("keras.optimizer_v2.optimizer_v2:OptimizerV2.apply_gradients")
#: The module that has the second of those under the drop-in.
OLD_KERAS_OPTIMIZERS = ROOT + ".tensorflow_core.python.keras.optimizer_v2.optimizer_v2"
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
