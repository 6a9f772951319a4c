"""``tf.estimator.inputs.pandas_input_fn``, for the text columns of pandas 3 too."""

import importlib
from typing import Any, Callable

from compat_io._types import Nest
from compat_io.v1._private import dropin

#: A ``pandas.DataFrame`` or ``pandas.Series``.
Frame = Any

_original = dropin.installed("estimator.inputs.pandas_input_fn")
if _original is dropin.MISSING:
    _original = importlib.import_module("tensorflow_estimator.python.estimator.inputs.pandas_io").pandas_input_fn


def _text_as_objects(frame: Frame) -> Frame:
    """pandas 3 gives text a dtype of its own, which TensorFlow does not know. Before, its dtype was ``object``."""
    if not hasattr(frame, "index") or not hasattr(frame, "dtypes"):
        return frame
    if frame.index.dtype.name == "str":
        frame = frame.set_axis(frame.index.astype(object))
    if frame.ndim == 1:
        return frame.astype(object) if frame.dtype.name == "str" else frame
    text = {name: object for name, dtype in frame.dtypes.items() if dtype.name == "str"}
    return frame.astype(text) if text else frame


def pandas_input_fn(x: Frame, y: Frame = None, *args: Any, **kwargs: Any) -> Callable[[], Nest]:
    return _original(_text_as_objects(x), _text_as_objects(y), *args, **kwargs)
