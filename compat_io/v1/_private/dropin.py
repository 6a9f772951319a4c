"""What compat_io.v1 needs of the installed release and its private API."""

import importlib
import sys
from types import ModuleType
from typing import Any, Callable, Dict, List, Optional, Tuple

from compat_io._tf import has, internals, tf, v1
from compat_io._types import Dataset, Leaf, Nest, Symbol, Tensor

#: What ``import tensorflow`` gave in TF1.
ROOT: Symbol = v1 if has("tf2") else tf
MISSING: Any = object()


def reach(start: Symbol, package: str, path: str) -> Symbol:
    """The dotted ``path`` under ``start``, importing submodules of ``package`` on the way; else MISSING."""
    for part in filter(None, path.split(".")):
        if not issubclass(type(start), ModuleType):
            start = sys.modules.get(package, start)  # a function may hide the module that it is in
        package += "." + part
        start = getattr(start, part, MISSING)
        if start is MISSING:
            try:
                start = importlib.import_module(package)
            except ModuleNotFoundError as error:
                if not (package + ".").startswith(f"{error.name}."):
                    raise
                return MISSING
    return start


def installed(path: str) -> Symbol:
    """What the installed release has under a TF1 name; else MISSING."""
    top, _, rest = path.partition(".")
    if top == "python":  # ROOT may hide it, or hold a second copy
        return reach(importlib.import_module("tensorflow.python"), "tensorflow.python", rest)
    value = reach(v1, "tensorflow", path)  # 1.14 and 1.15 warn of the same function under `tf`, and would name us
    return reach(ROOT, "tensorflow", path) if value is MISSING or issubclass(type(value), ModuleType) else value


def stands_in() -> bool:
    """Whether the drop-in must wrap the installed names. On TF1 in graph mode they already behave as they should."""
    return has("tf2") or internals.process_is_eager()


def dataset_adapter() -> Symbol:
    """A subclass of TF1's Dataset that is made from any dataset, and adds no op to it."""
    if has("dataset_graphs"):
        return installed("python.data.ops.dataset_ops.DatasetV1Adapter")

    class Adapter(v1.data.Dataset):  # type: ignore[misc]
        def __init__(self, dataset: Dataset) -> None:
            super().__init__()
            self._dataset = dataset

        def _as_variant_tensor(self) -> Tensor:
            return self._dataset._as_variant_tensor()

        def _inputs(self) -> List[Dataset]:
            return [self._dataset]

        output_types = property(lambda self: self._dataset.output_types)
        output_shapes = property(lambda self: self._dataset.output_shapes)
        output_classes = property(lambda self: self._dataset.output_classes)

    return Adapter


def unwrapped(dataset: Dataset) -> Dataset:
    """The dataset inside any adapters. Later releases lose sight of the options behind two of them."""
    while has("finalized_datasets") and isinstance(dataset, _ADAPTER):
        dataset = dataset._dataset
    return dataset


def mixed_to_the_end(dataset: Dataset) -> Dataset:
    """Makes a dataset that mixes others go on until all have ended, not just the first. Returns any other as it is."""
    mix = unwrapped(dataset)
    if not getattr(mix, "_stop_on_empty_dataset", False):
        return dataset
    return type(mix)(mix._selector_input, mix._data_inputs, False)


def _stages(dataset: Dataset) -> List[Dataset]:
    found, waiting = {}, [dataset]
    while waiting:
        stage = unwrapped(waiting.pop())
        if id(stage) not in found:
            found[id(stage)] = stage
            waiting += stage._inputs()
    return list(found.values())


def shuffles_on(dataset: Dataset) -> bool:
    """Whether an eager loop over ``dataset`` would continue the last loop's seeded shuffle."""
    if not has("finalized_datasets"):
        return False
    shuffles = [stage for stage in _stages(dataset) if getattr(stage, "_reshuffle_each_iteration", False) is not False]
    return any(internals.constant_value(seed) for stage in shuffles for seed in (stage._seed, stage._seed2))


def projective_kernel() -> Optional[Callable[..., Tensor]]:
    """The op behind ``tf.contrib.image.transform``. 2.0 has none."""
    return tf.raw_ops.ImageProjectiveTransformV2 if has("projective_kernel") else None


def queue_sparse(tensors: List[Leaf], keep: Tensor) -> Tuple[List[Tensor], Callable[[List[Tensor]], Nest]]:
    """Sparse tensors as handles that a queue can hold, and the function that turns a batch of them back."""
    batching = installed("python.training.input")
    stored, info = batching._store_sparse_tensors(tensors, enqueue_many=False, keep_input=keep)
    return list(stored), lambda batch: batching._restore_sparse_tensors(batch, info)


def shared_name_methods(base: Symbol) -> Dict[str, Symbol]:
    """The methods that give a subclass of a mutable table the argument ``shared_name``."""

    def __init__(self: Symbol, *args: Any, shared_name: Optional[str] = None, **kwargs: Any) -> None:
        self._wanted_name = shared_name
        base.__init__(self, *args, **kwargs)

    def _create_resource(self: Symbol) -> Tensor:
        if self._wanted_name is not None:
            self._shared_name = self._wanted_name
        return base._create_resource(self)

    return {"__init__": __init__, "_create_resource": _create_resource}


def track_vocabulary(table: Symbol) -> None:
    """Makes a table with spare buckets own its vocabulary, so that a SavedModel takes the file along."""
    source = getattr(getattr(table, "_table", None), "_initializer", None)
    if has("tf_function") and hasattr(source, "_track_trackable"):
        table._track_trackable(source, "_initializer")


def close_unwritten(file: Symbol) -> bool:
    """Closes a ``GFile`` that has not opened its file for writing, and says whether it was one."""
    file._read_buf = None
    return file._writable_file is None


_ADAPTER: Symbol = dataset_adapter()
#: The functions of ``tf.contrib.lookup`` that TensorFlow kept, under a private name.
lookup_ops: Symbol = installed("python.ops.lookup_ops")
#: ``tf.nest`` as tf.data has it: a list is a leaf, and so is a SparseTensorValue.
data_nest: Symbol = installed("python.data.util.nest")
#: The functions of ``tf.contrib.stateless``, from 1.13.
stateless_ops: Symbol = installed("python.ops.stateless_random_ops")
