"""Running one function in both modes, in one process."""

import os
import tempfile
from typing import Callable, ContextManager, Dict, Iterable, Optional, Sequence

import numpy as np

from compat_io._tf import internals, names, require, v1
from compat_io._types import Array, Leaf, Nest, Tensor
from compat_io.data.iterators import iterate
from compat_io.errors import CannotRun
from compat_io.runtime import MODES, graph, values
from compat_io.runtime.evaluate import evaluate
from compat_io.runtime.mode import graph_mode
from compat_io.verify.capture import elements
from compat_io.verify.capture.caches import Caches
from compat_io.verify.compare.causes import length
from compat_io.verify.compare.exact import Exact
from compat_io.verify.compare.tolerance import Tolerance
from compat_io.verify.recording import Recording, writing


def scope(mode: str) -> ContextManager[object]:
    return graph_mode() if mode == "graph" else internals.eager_scope()


def _as_tensor(array: Array) -> Tensor:
    tensor = values.as_tensor(array)
    if internals.executing_eagerly():
        return tensor
    # It is fed, as a constant would be folded away. The modes differ in how the optimiser rewrites the arithmetic.
    fed = v1.placeholder_with_default(tensor, tensor.shape)
    graph.supply(graph.Supply(fed, lambda: values.as_array(array)))
    return fed


def _argument(leaf: Leaf) -> Leaf:
    return values.rebuild_tensors(leaf, map(_as_tensor, values.components(leaf)))


def _elements(fn: Callable[..., Nest], args: Sequence[Nest]) -> Iterable[Nest]:
    """A dataset's elements, or a list of the one result."""
    result = fn(*values.map_leaves(_argument, args))
    if not internals.executing_eagerly():
        v1.get_default_session().run([v1.global_variables_initializer(), v1.local_variables_initializer()])
    return iterate(result) if isinstance(result, names.DATASET) else [evaluate(result)]


def _as_numpy(leaf: Leaf) -> Leaf:
    if isinstance(leaf, names.DATASET):
        raise TypeError("assert_parity: a dataset belongs to one mode, so build it inside the function")
    return leaf if isinstance(leaf, np.ndarray) else evaluate(leaf)


def difference(fn: Callable[..., Nest], args: Sequence[Nest], atol: Tolerance, steps: int) -> Optional[Exception]:
    """Runs ``fn`` in both modes, and returns the exception that ``assert_parity`` is to raise, or None."""
    require("eager")
    name = getattr(fn, "__name__", type(fn).__name__)
    args = values.map_leaves(_as_numpy, args)
    errors: Dict[str, Exception] = {}
    with tempfile.TemporaryDirectory(prefix="compat-io-") as folder:
        paths = [os.path.join(folder, mode + ".npz") for mode in MODES]
        for mode, path in zip(MODES, paths):
            try:
                with scope(mode), writing(path) as writer, Caches() as caches:
                    result = _elements(fn, args)
                    found = caches.reading(iter(result), builds=False)
                    elements.write(writer, found, steps, target=name, mode=mode, legacy=False)
            except CannotRun as error:
                return TypeError(f"assert_parity: {error}")
            except Exception as error:
                errors[mode] = error
        if not errors:
            comparison = Exact(Recording(paths[0]), Recording(paths[1]), atol)
            # An empty result of one call is a case worth testing. A dataset of empty tensors is a mistake.
            agree = not comparison.findings or (isinstance(result, list) and comparison.findings == [length.EMPTY])
            return None if agree else AssertionError(f"{name} differs by mode\n{comparison}")

    first = next(iter(errors.values()))
    if type(errors.get("graph")) is type(errors.get("eager")):
        return first
    outcomes = [f"in {mode} mode it " + (f"raises {errors[mode]!r}" if mode in errors else "runs") for mode in MODES]
    problem = AssertionError(f"{name} differs by mode: {', and '.join(outcomes)}")
    problem.__cause__ = first
    return problem
