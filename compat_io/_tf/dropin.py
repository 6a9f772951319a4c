"""What compat_io.v1 needs of the installed release and its private API."""

import contextlib
import importlib
from types import ModuleType
from typing import Any, Callable, Iterator, List, Optional, Tuple

from compat_io._tf import internals
from compat_io._tf.release import has, tf, v1

# isort: split
from tensorflow.python.framework import tensor_shape
from tensorflow.python.util import deprecation

#: What ``import tensorflow`` gave in TF1.
ROOT: Any = v1 if has("tf2") else tf
MISSING: Any = object()


def reach(start: Any, package: str, path: str) -> Any:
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


def installed(path: str) -> Any:
    """What the installed release has under a TF1 name; else MISSING."""
    top, _, rest = path.partition(".")
    if top == "python":  # ROOT may hide it, or hold a second copy
        return reach(importlib.import_module("tensorflow.python"), "tensorflow.python", rest)
    value = reach(v1, "tensorflow", path)  # 1.14 and 1.15 warn of the same function under `tf`, and would name us
    return reach(ROOT, "tensorflow", path) if value is MISSING or issubclass(type(value), ModuleType) else value


def _switches() -> List[Tuple[bool, Callable[[], None], Callable[[], None]]]:
    """All that ``disable_v2_behavior`` turns off but eager mode: whether it is on, and how to turn it on and off."""
    from tensorflow.python import tf2
    from tensorflow.python.ops import control_flow_util

    return [
        (tensor_shape.TensorShape([])._v2_behavior, v1.enable_v2_tensorshape, v1.disable_v2_tensorshape),
        (tf2.enabled(), tf2.enable, tf2.disable),
        (tf.Tensor._USE_EQUALITY, v1.enable_tensor_equality, v1.disable_tensor_equality),
        (v1.resource_variables_enabled(), v1.enable_resource_variables, v1.disable_resource_variables),
        # Not control_flow_v2_enabled(), which is true inside any function.
        (control_flow_util.ENABLE_CONTROL_FLOW_V2, v1.enable_control_flow_v2, v1.disable_control_flow_v2),
    ]


def set_tf1_behavior(wanted: bool) -> List[Callable[[], None]]:
    """Chooses between TF1's and TF2's shapes, ``==``, variables and control flow. Returns the calls that undo it."""
    if not has("tf2"):
        return []
    undo = []
    with deprecation.silence():
        for is_on, turn_on, turn_off in _switches():
            if bool(is_on) == wanted:
                (turn_off if wanted else turn_on)()
                undo.append(turn_on if wanted else turn_off)
    return undo


@contextlib.contextmanager
def tf1_behavior() -> Iterator[None]:
    """TF1's behaviour for a block. The switches belong to the process, so other threads see them too."""
    undo = set_tf1_behavior(True)
    try:
        yield
    finally:
        for call in undo:
            call()


def stands_in() -> bool:
    """Whether the installed names need wrapping. In TF1's own graph mode they are the original."""
    return has("tf2") or internals.process_is_eager()


def dataset_adapter() -> Any:
    """A subclass of TF1's Dataset that is made from any dataset, and adds no op to it."""
    if has("dataset_graphs"):
        return installed("python.data.ops.dataset_ops.DatasetV1Adapter")

    class Adapter(v1.data.Dataset):  # type: ignore[misc]
        def __init__(self, dataset: Any) -> None:
            super().__init__()
            self._dataset = dataset

        def _as_variant_tensor(self) -> Any:
            return self._dataset._as_variant_tensor()

        def _inputs(self) -> Any:
            return [self._dataset]

        output_types = property(lambda self: self._dataset.output_types)
        output_shapes = property(lambda self: self._dataset.output_shapes)
        output_classes = property(lambda self: self._dataset.output_classes)

    return Adapter


def projective_kernel() -> Optional[Callable[..., Any]]:
    """The op behind ``tf.contrib.image.transform``. 2.0 has none."""
    return tf.raw_ops.ImageProjectiveTransformV2 if has("projective_kernel") else None


def queue_sparse(tensors: List[Any], keep: Any) -> Tuple[List[Any], Callable[[List[Any]], Any]]:
    """Sparse tensors as handles that a queue can hold, and the function that turns a batch of them back."""
    batching = installed("python.training.input")
    stored, info = batching._store_sparse_tensors(tensors, enqueue_many=False, keep_input=keep)
    return list(stored), lambda batch: batching._restore_sparse_tensors(batch, info)
