"""The arguments of dataset calls that 1.15 took in a form that later releases refuse or misread."""

from typing import Any, Callable, Dict, Tuple

import numpy as np

from compat_io._tf import has, internals, op_count, tf


def _defaults(defaults: Any) -> Any:
    """Later releases take a NumPy default for a dtype, which makes the column required."""
    if not isinstance(defaults, (list, tuple)):
        return defaults
    return [tf.convert_to_tensor(each) if isinstance(each, (np.ndarray, np.generic)) else each for each in defaults]


def _calls(number: Any) -> Any:
    if not (internals.is_tensor(number) and has("int64_parallel_calls")):
        return number
    with op_count.counted_as(0):
        return tf.cast(number, tf.int64)


def _sloppy(allowed: Any) -> Any:
    """It can no longer be a tensor. The fixed order is one of those that it allows."""
    return False if internals.is_tensor(allowed) else allowed


def _reshuffle(wanted: Any) -> Any:
    return None if wanted is None else bool(wanted)


#: By the name of a function, the place and the name of an argument, and what makes it fit. A method's ``self`` is 0.
_CHANGED: Dict[str, Tuple[int, str, Callable[[Any], Any]]] = {
    "CsvDatasetV1": (1, "record_defaults", _defaults),
    "make_csv_dataset_v1": (3, "column_defaults", _defaults),
    "map": (2, "num_parallel_calls", _calls),
    "map_with_legacy_function": (2, "num_parallel_calls", _calls),
    "parallel_interleave": (3, "sloppy", _sloppy),
    "shuffle": (3, "reshuffle_each_iteration", _reshuffle),
}


def call(function: Callable[..., Any], args: Tuple[object, ...], kwargs: Dict[str, object]) -> Any:
    if function.__name__ not in _CHANGED:
        return function(*args, **kwargs)
    place, name, fit = _CHANGED[function.__name__]
    given = [fit(each) if at == place else each for at, each in enumerate(args)]
    return function(*given, **{key: fit(each) if key == name else each for key, each in kwargs.items()})
