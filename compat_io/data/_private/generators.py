"""The Python functions behind the ``Dataset.from_generator`` sources of a dataset."""

import contextlib
import types
from typing import Any, Callable, Dict, Iterable, List

from compat_io._tf import has
from compat_io._types import Dataset

# isort: split
from tensorflow.python.ops import script_ops

#: A longer list holds data, not datasets.
_LONGEST = 1000
_HOLDERS = ("Dataset", "DatasetV2", "StructuredFunctionWrapper", "_DefinedFunction")


def enclosed(function: types.FunctionType) -> List[object]:
    """The values in a function's closure."""
    found = []
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # not assigned yet
            found.append(cell.cell_contents)
    return found


def _called_by(traced: Any) -> List[object]:
    """Returns the Python functions that a traced function calls. 1.14 keeps no other link to what it traced."""
    graph = traced.graph.as_graph_def()
    nodes = [*graph.node, *(node for function in graph.library.function for node in function.node_def)]
    tokens = [node.attr["token"].s.decode() for node in nodes if node.op == "PyFunc"]
    return [script_ops._py_funcs._funcs.get(token) for token in tokens]


def _parts(thing: object) -> List[object]:
    if isinstance(thing, types.FunctionType):
        return enclosed(thing)
    if isinstance(thing, (tuple, list, dict)) and len(thing) <= _LONGEST:
        return list(thing.values() if isinstance(thing, dict) else thing)
    if type(thing).__name__ == "ConcreteFunction" and not has("kept_dataset_functions"):
        return _called_by(thing)
    if any(kind.__name__ in _HOLDERS for kind in type(thing).__mro__):
        return list(vars(thing).values())
    return []


class Source:
    """One ``from_generator``. Each pass over it calls ``function``."""

    def __init__(self, state: Any) -> None:
        self._state = state
        self.function: Callable[..., Iterable[object]] = state._generator

    def replace(self, function: Callable[..., Iterable[object]]) -> None:
        self.function = self._state._generator = function
        if hasattr(self._state._iterators, "default_factory"):  # 1.4
            self._state._iterators.default_factory = lambda: iter(function())


def sources(dataset: Dataset) -> List[Source]:
    seen: Dict[int, object] = {}
    todo: List[object] = [dataset]
    while todo:
        thing = todo.pop()
        if id(thing) not in seen:
            seen[id(thing)] = thing
            todo += _parts(thing)
    return [Source(thing) for thing in seen.values() if type(thing).__name__ == "_GeneratorState"]
