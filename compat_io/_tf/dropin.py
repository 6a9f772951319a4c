"""What compat_io.v1 needs of the installed release and its private API."""

import importlib
from types import ModuleType
from typing import Any, Callable, List, Optional, Tuple

from compat_io._tf import internals
from compat_io._tf.release import has, tf, v1
from compat_io._types import Dataset, Leaf, Nest, Symbol, Tensor

# isort: split

#: What ``import tensorflow`` gave in TF1.
ROOT: Symbol = v1 if has("tf2") else tf
MISSING: Any = object()


def reach(start: Symbol, package: str, path: str) -> Symbol:
    """The dotted ``path`` under ``start``, importing submodules of ``package`` on the way; else MISSING."""
    for part in filter(None, path.split(".")):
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
    """Whether the installed names need wrapping. In TF1's own graph mode they are the original."""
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


def projective_kernel() -> Optional[Callable[..., Tensor]]:
    """The op behind ``tf.contrib.image.transform``. 2.0 has none."""
    return tf.raw_ops.ImageProjectiveTransformV2 if has("projective_kernel") else None


def queue_sparse(tensors: List[Leaf], keep: Tensor) -> Tuple[List[Tensor], Callable[[List[Tensor]], Nest]]:
    """Sparse tensors as handles that a queue can hold, and the function that turns a batch of them back."""
    batching = installed("python.training.input")
    stored, info = batching._store_sparse_tensors(tensors, enqueue_many=False, keep_input=keep)
    return list(stored), lambda batch: batching._restore_sparse_tensors(batch, info)


#: The functions of ``tf.contrib.lookup`` that TensorFlow kept, under a private name.
lookup_ops: Symbol = installed("python.ops.lookup_ops")
#: ``tf.nest`` as tf.data has it: a list is a leaf, and so is a SparseTensorValue.
data_nest: Symbol = installed("python.data.util.nest")
