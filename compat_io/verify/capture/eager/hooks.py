"""Patches that act only in an eager program, and calls from them that work inside a ``tf.function`` too."""

import contextlib
import threading
from typing import Any, Callable, Iterator, List, Optional, Sequence

import numpy as np

from compat_io._tf import internals, tf, v1
from compat_io._types import Array, Symbol, Tensor
from compat_io.verify._private import eager_points
from compat_io.verify._private.patch_points import Point, is_eager_program, resource_ops
from compat_io.verify.capture.process import Process
from compat_io.verify.capture.tape import Tape
from compat_io.verify.patching import Plain, around


class Hooks:
    def __init__(self, process: Process, tape: Tape) -> None:
        self.process, self.job, self.tape = process, process.job, tape
        #: Whether any call has come, so that the script is an eager one.
        self.was_called = False
        self._inside = threading.local()
        self._baton: Optional[Symbol] = None
        self.add(eager_points.NEW_FUNCTION, self._without_xla, always=True)

    def add(self, points: Sequence[Point], hook: Plain, always: bool = False) -> None:
        def call(plain: Plain, *args: Any, **kwargs: Any) -> Any:
            is_aside = getattr(self._inside, "depth", 0) or not self.process.is_own
            is_watched = always or (not is_aside and is_eager_program())
            return hook(plain, *args, **kwargs) if is_watched else plain(*args, **kwargs)

        for point in points:
            around(*point)(call)

    @contextlib.contextmanager
    def unwatched(self) -> Iterator[None]:
        self._inside.depth = getattr(self._inside, "depth", 0) + 1
        try:
            yield
        finally:
            self._inside.depth -= 1

    def note_call(self) -> None:
        self.tape.note_activity()
        self.was_called = True

    def call(self, work: Callable[..., Any], tensors: Sequence[Tensor], replaces: bool = False) -> List[Tensor]:
        """Gives ``work`` the tensors' values, now or whenever the function that is being traced comes to this point.

        If it ``replaces`` them, it returns an array for each, and those come back as tensors.
        """

        def call(*arrays: Array) -> List[Array]:
            with self.tape.lock, self.process.leaving_on_error():
                self.note_call()
                # Copies, since TensorFlow may go on to use an array's memory as a variable's.
                found = work(*map(np.array, arrays))
                return list(map(np.array, found)) if replaces else [np.array(True)]

        dtypes = [each.dtype for each in tensors] if replaces else [tf.bool]
        with self.process.leaving_on_error(), self.unwatched(), eager_points.off_tape():
            if internals.executing_eagerly():
                found = call(*(np.asarray(each.numpy(), each.dtype.as_numpy_dtype) for each in tensors))
                return list(map(tf.convert_to_tensor, found, dtypes))
            with tf.control_dependencies([self._pass_baton()]):
                results: List[Tensor] = v1.py_func(call, tensors, dtypes)
            with tf.control_dependencies(results):
                self._pass_baton()
            return results

    def _pass_baton(self) -> Symbol:
        """A function keeps the order of the ops that write one variable, also through its loops and its calls."""
        if self._baton is None:
            with internals.eager_scope():
                self._baton = eager_points.ResourceVariable(True, trainable=False)
        return resource_ops.assign_variable_op(self._baton.handle, True)

    def _without_xla(self, plain: Plain, function: Symbol, python_function: Plain, *args: Any, **kwargs: Any) -> None:
        """XLA cannot compile a call of Python. Keras's own functions hold none but for its steps, and may need XLA."""
        is_keras = "keras" in str(getattr(python_function, "__module__", "")).partition(".")[0]
        for name in ("jit_compile", "experimental_compile"):
            if kwargs.get(name) and (not is_keras or "step" in getattr(python_function, "__name__", "")):
                kwargs[name] = False
                self.tape.remarks["XLA, which was turned off"] = None
        plain(function, python_function, *args, **kwargs)
