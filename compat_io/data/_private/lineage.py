"""Following a dataset into those that are made from it, without a change to TensorFlow's own classes."""

import functools
import inspect
import sys
from typing import Any, Callable, Dict, Iterator, List, Optional

from compat_io._tf import has, internals, names
from compat_io._types import Dataset

#: Called with a dataset, the name of one of its methods, and that method bound to the caller's arguments.
OnMethod = Callable[[Dataset, str, "functools.partial[Any]"], Any]
#: Called with a dataset that is being built, and one that it reads.
OnInput = Callable[[Dataset, Dataset], object]

#: What a dataset's constructor reads of its inputs.
_READ = "_variant_tensor" if has("dataset_graphs") else "output_types"


def _frames() -> Iterator[Any]:
    frame: Any = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _being_built() -> Optional[Dataset]:
    built = (frame.f_locals.get("self") for frame in _frames() if frame.f_code.co_name == "__init__")
    return next((each for each in built if isinstance(each, names.DATASET)), None)


def paired(dataset: Dataset) -> List[Dataset]:
    """The inputs of a ``zip`` that is being built. Those of ``rejection_resample``'s own need not line up."""
    is_zip = type(dataset).__name__.endswith("ZipDataset") and has("dataset_graphs")
    return dataset._inputs() if is_zip and all(each.f_code.co_name != "_filter_ds" for each in _frames()) else []


@functools.lru_cache(maxsize=None)
def watching(base: type, on_method: OnMethod, on_input: OnInput) -> type:
    """Returns a subclass of the dataset class ``base`` that reports each use.

    ``Dataset.zip`` and its like call no method of their inputs. They only read an attribute, so the dataset that they
    are building has to be found on the stack.
    """

    def method(name: str, plain: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(plain)
        def reported(self: Dataset, *args: object, **kwargs: object) -> Any:
            return on_method(self, name, functools.partial(plain, self, *args, **kwargs))

        return internals.no_autograph(reported)

    def read(self: Dataset) -> Any:
        built = _being_built()
        if built is not None and built is not self:
            on_input(built, self)
        return getattr(base, _READ).fget(self)

    members: Dict[str, Any] = {"__module__": base.__module__, _READ: property(read)}
    for name in dir(base):
        if not name.startswith("_") and inspect.isfunction(inspect.getattr_static(base, name)):
            members[name] = method(name, getattr(base, name))
    return type(base)(base.__name__, (base,), members)
