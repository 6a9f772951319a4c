"""The Python objects that own tf.data's threads: sessions and eager iterators.

Destroying one waits for its threads, and so for any call that they are making into Python.
"""

import gc
import importlib
import weakref
from typing import Iterable, List, Optional

from compat_io._tf import internals, tf
from compat_io._types import Tensor

# isort: split
from tensorflow.python.client.session import BaseSession
from tensorflow.python.eager import context
from tensorflow.python.framework.ops import EagerTensor

_ITERATORS = {
    "iterator_ops": ("OwnedIterator", "IteratorV2", "EagerIterator"),
    "multi_device_iterator_ops": ("OwnedMultiDeviceIterator", "MultiDeviceIteratorV2"),
}


def _classes() -> List[type]:
    found = [BaseSession]
    for module, classes in _ITERATORS.items():
        try:
            home = vars(importlib.import_module("tensorflow.python.data.ops." + module))
        except ImportError:
            continue
        found += [home[name] for name in classes if name in home]
    return found


_CLASSES = _classes()


def alive() -> List[object]:
    """Returns every session and eager iterator in the process, whether or not compat_io made it."""
    kinds = list(_CLASSES)
    for kind in kinds:
        kinds += kind.__subclasses__()
    getattr(gc, "unfreeze", lambda: None)()
    # An instance refers to its class. This is several times faster than looking through all objects.
    return [each for each in gc.get_referrers(*kinds) if type(each) in kinds]


def iterator_handles() -> List[Tensor]:
    """Returns all iterator handles. On later releases they own the threads, and may live on in a ``tf.function``."""
    tensors = [each for each in gc.get_objects() if type(each) is EagerTensor]
    return [each for each in tensors if each.dtype == tf.resource and "IteratorResource" in repr(each)]


def in_order(owners: List[object]) -> Optional[List[object]]:
    """Returns the ``owners`` that may have threads, in a safe order to destroy them; None if no order is sure to be.

    The threads of one owner may call a function that runs another, and a session must not be destroyed while it runs.
    """
    iterators = [owner for owner in owners if not isinstance(owner, BaseSession)]
    sessions = [
        owner
        for owner in owners
        if isinstance(owner, BaseSession)
        and getattr(owner, "_session", None) is not None
        and any("Iterator" in op.type for op in owner.graph.get_operations())
    ]
    return iterators + sessions if len(sessions) < 2 else None


def _handles(parts: Iterable[object]) -> List["weakref.ref[Tensor]"]:
    return [weakref.ref(part) for part in parts if internals.is_eager_tensor(part)]


def destroy(owner: object) -> List[Tensor]:
    """Ends the threads of ``owner`` as dropping it would, even if something still refers to it.

    Returns any handles that still keep the threads alive, such as one that a ``tf.function`` has captured.
    """
    if isinstance(owner, BaseSession):
        owner.__del__()
        return []
    # Its dataset stays: the threads may call the dataset's Python functions until they end.
    state = vars(owner)
    parts = [state.pop(name) for name in list(state) if "resource" in name or "deleter" in name]
    handles = _handles(parts)
    parts.clear()
    return [handle for handle in (ref() for ref in handles) if handle is not None]


def eager_runtime() -> Optional[object]:
    """Returns TensorFlow's eager context, which owns the thread pool of eager mode, or None if there is none yet."""
    return context._context
