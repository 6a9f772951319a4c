"""Wraps the functions of the original that count on the NumPy, pandas or scikit-learn of their time.

Under NumPy 1 a float32 scalar times a Python number was a float64, so that Keras added up its losses in float64.
"""

import functools
import importlib
from typing import Any, Dict, List, Optional

import numpy as np

from compat_io._types import Symbol


def _widened(value: object) -> object:
    return np.float64(value) if isinstance(value, np.float32) else value


def logging_in_float64(plain: Symbol) -> Symbol:
    def on_batch_end(logger: Symbol, batch: int, logs: Optional[Dict[str, Any]] = None) -> None:
        plain(logger, batch, {**(logs or {}), "size": np.int64((logs or {}).get("size", 0))})

    return on_batch_end


def evaluating_in_float64(plain: Symbol) -> Symbol:
    def test_loop(model: Symbol, step: Symbol, *args: Any, **kwargs: Any) -> object:
        return plain(model, lambda inputs: list(map(_widened, step(inputs))), *args, **kwargs)

    return test_loop


def adding_in_float64(plain: Symbol) -> Symbol:
    def aggregate(aggregator: Symbol, results: List[object], *args: Any, **kwargs: Any) -> None:
        plain(aggregator, [_widened(results[0]), *results[1:]], *args, **kwargs)

    return aggregate


def none_as_a_list(plain: Symbol) -> Symbol:
    """A layer with no weights has an empty array of their names, which today's NumPy does not take for false."""

    def __getitem__(group: Symbol, name: str) -> Symbol:
        found = plain(group, name)
        return [] if name == "weight_names" and not len(found) else found

    return __getitem__


def check_array(array: object, dtype: Symbol) -> object:
    """``np.array(copy=False)`` made a copy where it had to, and now refuses."""
    return np.asarray(array, dtype) if isinstance(array, (np.ndarray, list)) else array


def one_as_a_scalar(plain: Symbol) -> Symbol:
    """Today's NumPy refuses to put an array of one number in the place of a number."""

    def access(*args: Any) -> Symbol:
        found = plain(*args)
        return found[0] if isinstance(found, np.ndarray) and found.shape == (1,) else found

    return access


def sklearn_tags(wrapper: Symbol) -> Symbol:
    """Today's scikit-learn asks for these. The old one took no wrapper for a classifier, and stratified no folds."""
    tags = importlib.import_module("sklearn.base").BaseEstimator().__sklearn_tags__()
    tags.requires_fit = False
    return tags


def _text_as_objects(frame: Symbol) -> Symbol:
    """pandas 3 gives text a dtype of its own, which TensorFlow does not know. Before, its dtype was ``object``."""
    if not hasattr(frame, "index") or not hasattr(frame, "dtypes"):
        return frame
    if frame.index.dtype.name == "str":
        frame = frame.set_axis(frame.index.astype(object))
    if frame.ndim == 1:
        return frame.astype(object) if frame.dtype.name == "str" else frame
    text = {name: object for name, dtype in frame.dtypes.items() if dtype.name == "str"}
    return frame.astype(text) if text else frame


def taking_pandas_3(plain: Symbol) -> Symbol:
    @functools.wraps(plain)
    def pandas_input_fn(x: Symbol, y: Symbol = None, *args: Any, **kwargs: Any) -> Symbol:
        return plain(_text_as_objects(x), _text_as_objects(y), *args, **kwargs)

    return pandas_input_fn
