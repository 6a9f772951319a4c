"""Tensors to NumPy, in whichever mode they were made."""

import functools
from typing import Callable, Optional, Union

import numpy as np

from compat_io._tf import internals, names, tf, v1
from compat_io._types import Array, Feeds, Leaf, Nest, Operation, Session, Tensor
from compat_io.runtime import eager, graph, values


def _is_symbolic(part: Union[Tensor, Operation, Array]) -> bool:
    if isinstance(part, (np.ndarray, tf.Tensor, tf.Operation)):
        return not isinstance(part, np.ndarray) and not internals.is_eager_tensor(part)
    return not internals.is_eager_tensor(getattr(part, "handle", None))  # a variable


@internals.no_autograph
def evaluate(value: Nest, feed_dict: Feeds = None, session: Optional[Session] = None) -> Nest:
    """Returns the values of any nest of dense, sparse and ragged tensors as NumPy.

    Graph mode uses ``session``, else the default session, else one of its own, and initialises the
    lookup tables that ``value`` reads. It never initialises variables.

    >>> cio.evaluate({"sum": tf.add([1, 2], 10)})["sum"].tolist()
    [11, 12]
    """
    if any(isinstance(leaf, names.DATASET) for leaf in values.leaves(value)):
        raise TypeError("evaluate: got a dataset; use compat_io.iterate(dataset) for its elements")
    parts = values.components(value)
    symbolic = [part for part in parts if _is_symbolic(part)]
    if not symbolic:
        if internals.executing_eagerly():
            eager.refuse_feeds("evaluate", feed_dict)
        return eager.to_numpy(value)
    if symbolic[0].graph.building_function:
        raise TypeError("evaluate: a tensor inside Dataset.map or tf.function has no value yet; use compat_io.tap")
    results = iter(graph.evaluate(symbolic, feed_dict, session))
    return values.rebuild_numpy(value, [next(results) if _is_symbolic(p) else eager.to_numpy(p) for p in parts])


def _as_argument(leaf: Leaf) -> Leaf:
    if leaf is None or isinstance(leaf, (v1.SparseTensorValue, names.RAGGED_VALUE)):
        return values.rebuild_numpy(leaf, map(values.as_array, values.components(leaf)))
    return values.as_array(evaluate(leaf) if internals.is_tensor(leaf) else leaf)


def function(fn: Callable[..., Nest]) -> Callable[..., Nest]:
    """Turns ``fn``, which works on tensors, into a function from NumPy to NumPy.

    Tuples and dicts among the arguments are nests; a list is one array. Graph mode builds
    placeholders once for each dtype and rank, and reuses them.

    >>> double = cio.function(lambda x: x * 2)
    >>> double([1, 2]).tolist()
    [2, 4]
    """
    if not callable(fn):
        raise TypeError(f"function: expected a callable, got {type(fn).__name__}")
    traced = graph.Function(fn)

    @functools.wraps(fn)
    def call(*args: Nest, **kwargs: Nest) -> Nest:
        arguments = values.map_leaves(_as_argument, (args, kwargs), tuple)
        if not internals.executing_eagerly():
            return evaluate(*traced.feed(arguments))
        args, kwargs = values.rebuild_tensors(arguments, map(values.as_tensor, values.components(arguments)))
        return evaluate(fn(*args, **kwargs))

    return call
