"""``get_variable``, which in eager mode refuses to draw a model's weights a second time.

Eager mode keeps no variable by name, so a TF1 model function gets new weights at each call. A program may also make
several models on purpose. What tells these apart is who asks, and whether the first weights were dropped untrained.
"""

import functools
import gc
import re
import sys
import weakref
import zlib
from types import FrameType
from typing import Any, Dict, List, MutableMapping, Tuple

import numpy as np

from compat_io._tf import internals, v1
from compat_io._types import Graph, Symbol
from compat_io.v1._private.dropin import installed
from compat_io.v1._private.gradients import is_recording

_LIBRARY = re.compile(r"(tensorflow|tensorflow_core|compat_io|tf_slim)\b")
_LAYER_FUNCTIONS = re.compile(r".*\.(python|contrib)\.layers\.")
#: What has been drawn, for each default graph: ``reset_default_graph`` says that a new model begins.
_drawn: MutableMapping[Graph, Dict[object, Any]] = weakref.WeakKeyDictionary()


def _is_method(frame: FrameType) -> bool:
    return frame.f_code.co_varnames[:1] == ("self",)


def _callers() -> Tuple[List[FrameType], FrameType]:
    """The library's frames between here and the user's code, and the user's frame."""
    frame, between = sys._getframe(), []
    while frame.f_back and _LIBRARY.match(str(frame.f_globals.get("__name__"))):
        between.append(frame)
        frame = frame.f_back
    return between, frame


def _statement(frame: FrameType) -> object:
    """The top-level statement, of a module or a notebook's cell, that is running."""
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code, frame.f_lineno


def _layer_begins_again(drawn: Dict[object, Any], variable: Symbol, name: str, user: FrameType) -> bool:
    """A function such as ``tf.layers.dense`` keeps nothing, and without a name it counts on: dense, dense_1.

    A model may repeat a block, so only the return of a statement's first layer shows that it has begun again.
    """
    layer = user.f_code, user.f_lasti, re.sub(r"_\d+\b", "", name), str(variable.shape)
    if layer in drawn or ("layer", name) in drawn:
        return True
    drawn["layer", name] = True
    if _statement(user) not in drawn:
        drawn[_statement(user)] = drawn[layer] = True
    return False


def _checksum(variable: Symbol) -> int:
    return zlib.crc32(np.asarray(variable.numpy()).tobytes())


def _is_redrawn(variable: Symbol, name: str) -> bool:
    between, user = _callers()
    drawn = _drawn.setdefault(v1.get_default_graph(), {})
    if any(_LAYER_FUNCTIONS.match(frame.f_globals["__name__"]) and not _is_method(frame) for frame in between):
        return _layer_begins_again(drawn, variable, name, user)
    by_a_layer = any(frame.f_code.co_name == "add_weight" for frame in between)
    if _is_method(user) and (by_a_layer or user.f_code.co_name in ("__init__", "build")):
        return False  # an object is making its own weights
    earlier, checksum = drawn.get(name, (None, 0))
    drawn[name] = variable, _checksum(variable)
    if earlier is not None and not by_a_layer and is_recording():
        return True
    if earlier is None or _checksum(earlier) != checksum:
        return False  # the earlier model was trained, as in one round of a search
    earlier = weakref.ref(earlier)
    gc.collect()  # a variable refers to itself
    return earlier() is None


@functools.wraps(v1.get_variable)
def get_variable(name: str, *args: Any, **kwargs: Any) -> Symbol:
    variable = v1.get_variable(name, *args, **kwargs)
    if internals.executing_eagerly():
        store = installed("python.ops.variable_scope")._get_default_variable_store()
        whole = f"{v1.get_variable_scope().name}/{name}".lstrip("/")
        if not store._store_eager_variables and _is_redrawn(variable, whole):
            raise RuntimeError(
                f"{whole} would get new weights: in eager mode, a TF1 model function draws them again at each call. "
                "Wrap the function once, model = compat_io.legacy_model(fn, tf.TensorSpec(...), checkpoint=...), and "
                "call that. For a new model on purpose, call tf.reset_default_graph() first."
            )
    return variable
