"""Datasets that keep TF1's attributes through every transformation.

Each wraps the installed release's dataset in Python only: the ops, and so the speed, are the same.
"""

import functools
import inspect
from typing import Any, Callable, Dict, Iterable, Optional, Tuple, Type, Union

import numpy as np

from compat_io import _types
from compat_io._tf import behavior, internals, names, tf, v1
from compat_io._types import DatasetIterator, Symbol
from compat_io.v1 import _graph_only
from compat_io.v1._mends import arguments, iterators
from compat_io.v1._private import dropin, folding

_Adapter = dropin.dataset_adapter()


def _converting(generator: Callable[..., Iterable[Any]], dtype: type) -> Callable[..., Iterable[Any]]:
    def converted(*args: object) -> Iterable[Any]:
        return (np.asarray(value).astype(dtype, copy=False) for value in generator(*args))

    return converted


class Dataset(v1.data.Dataset, metaclass=_graph_only.stand_in_for(names.DATASET)):  # type: ignore[misc,metaclass]
    """TF1's ``tf.data.Dataset``."""

    @classmethod
    def _adopt(cls, dataset: _types.Dataset) -> _types.Dataset:
        return Wrapped(dropin.unwrapped(dataset))

    @classmethod
    @internals.no_autograph
    def from_generator(
        cls, generator: Any, output_types: Any = None, output_shapes: Any = None, *args: object, **kwargs: object
    ) -> _types.Dataset:
        """Casts yielded numbers with NumPy, so 1.9 is the integer 1. Given no shape, later releases would raise."""
        is_number = isinstance(output_types, tf.DType) and (output_types.is_floating or output_types.is_integer)
        if is_number and callable(generator) and tf.TensorShape(output_shapes).ndims is None:
            generator = _converting(generator, output_types.as_numpy_dtype)
        return _build(cls, v1.data.Dataset.from_generator, (generator, output_types, output_shapes, *args), kwargs)

    @internals.no_autograph
    def __iter__(self) -> DatasetIterator:
        # Each loop restarts a seeded shuffle, as on 1.15. The state is in the dataset object, so a new one is iterated.
        # Its cache in memory starts empty, which is also as on 1.15.
        if internals.executing_eagerly() and dropin.shuffles_on(self):
            return iter(dropin.unwrapped(self.with_options(v1.data.Options())))
        return super().__iter__()

    @internals.no_autograph
    def make_one_shot_iterator(self) -> DatasetIterator:
        return iterators.make_one_shot_iterator(self)

    @internals.no_autograph
    def make_initializable_iterator(self, shared_name: Optional[str] = None) -> DatasetIterator:
        _graph_only.require_graph("Dataset.make_initializable_iterator")
        return super().make_initializable_iterator(shared_name)

    @internals.no_autograph
    def with_options(self, options: Symbol, *args: object, **kwargs: object) -> _types.Dataset:
        return _build(self, v1.data.Dataset.with_options, (self, _with_autotuning(options), *args), kwargs)


class Wrapped(Dataset, _Adapter):  # type: ignore[misc,valid-type]
    """Any dataset, as a ``Dataset``."""


def _build(
    family: Union[Dataset, Type[Dataset]], make: Callable[..., Any], args: Tuple[object, ...], kwargs: Dict[str, object]
) -> Any:
    # In an eager program too, the user's function is traced with `shape[0].value` and TF1's `==`.
    with behavior.tf1(), folding.like_tf1():
        result = arguments.call(make, args, kwargs)
    return family._adopt(result) if isinstance(result, names.DATASET) else result


def _with_autotuning(options: Symbol) -> Symbol:
    """``options``, with 1.15's settings for autotuning where later releases read them."""
    if hasattr(options, "autotune"):
        for old, new in (("autotune", "enabled"), ("autotune_cpu_budget", "cpu_budget")):
            wanted = getattr(options.experimental_optimization, old, None)
            if wanted is not None and getattr(options.autotune, new) != wanted:
                setattr(options.autotune, new, wanted)
    return options


def _keep_attributes(name: str) -> Symbol:
    original = getattr(v1.data.Dataset, name)
    if isinstance(inspect.getattr_static(v1.data.Dataset, name), staticmethod):

        def source(cls: Type[Dataset], *args: Any, **kwargs: Any) -> _types.Dataset:
            return _build(cls, original, args, kwargs)

        source.__name__, source.__qualname__, source.__doc__ = name, "Dataset." + name, original.__doc__
        return classmethod(internals.no_autograph(source))

    @functools.wraps(original)
    def transformation(self: _types.Dataset, *args: object, **kwargs: object) -> Any:
        return _build(self, original, (self, *args), kwargs)

    transformation.__module__, transformation.__qualname__ = __name__, "Dataset." + name
    return internals.no_autograph(transformation)


for _name, _ in inspect.getmembers(v1.data.Dataset, inspect.isfunction):
    if not _name.startswith("_") and _name not in vars(Dataset) and _name not in ("options", "as_numpy_iterator"):
        setattr(Dataset, _name, _keep_attributes(_name))


def source_class(path: str, base: Symbol = Wrapped, module: str = __name__) -> Symbol:
    """The dataset class ``tf.<path>``, as a subclass of ``base``."""
    original = dropin.installed(path)

    def __init__(self: _types.Dataset, *args: object, **kwargs: object) -> None:
        with behavior.tf1():
            base.__init__(self, arguments.call(original, args, kwargs))

    namespace = {"__init__": internals.no_autograph(__init__), "__module__": module, "__doc__": original.__doc__}
    return type(base)(path.rpartition(".")[2], (base,), namespace)


TextLineDataset = source_class("data.TextLineDataset")
TFRecordDataset = source_class("data.TFRecordDataset")
FixedLengthRecordDataset = source_class("data.FixedLengthRecordDataset")


@functools.lru_cache(maxsize=None)
def experimental(name: str) -> Symbol:
    """A class or function of ``tf.data.experimental`` that makes or transforms a dataset."""
    path = "data.experimental." + name
    original = dropin.installed(path)
    if original is dropin.MISSING:
        return original
    if isinstance(original, type):
        return source_class(path, module="compat_io.v1.data.experimental")

    @functools.wraps(original)
    def source(*args: object, **kwargs: object) -> _types.Dataset:
        return _build(Dataset, original, args, kwargs)

    source.__module__, source.__name__, source.__qualname__ = "compat_io.v1.data.experimental", name, name
    return internals.no_autograph(source)
