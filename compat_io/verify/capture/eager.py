"""Sees what eager code does: its variables, its gradients, the datasets that it reads, and the values that it shows.

A ``tf.function`` still runs as a graph, so that what it froze when it was traced stays frozen. Where it is traced, each
hook becomes a Python op. That reads and assigns the variables as any op does, and so keeps its place among the others.
"""

import collections
import contextlib
import functools
import os
import sys
import threading
import weakref
from types import FrameType
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

import numpy as np

from compat_io import _imports
from compat_io._tf import internals, tf, v1
from compat_io._types import Array, DatasetIterator, Nest, Symbol, Tensor
from compat_io.errors import CannotRun
from compat_io.verify import graphs, sketches
from compat_io.verify._private import patch_points
from compat_io.verify.capture.lockstep import Values
from compat_io.verify.capture.port import Part, last_key
from compat_io.verify.capture.process import Process
from compat_io.verify.capture.steps import Steps
from compat_io.verify.capture.tape import Tape
from compat_io.verify.fields import name_of
from compat_io.verify.patching import Plain, around
from compat_io.verify.sites import Site


def _loop_over_iterator(plain: Plain, iterable: Any, *args: Any, **kwargs: Any) -> Any:
    """AutoGraph would make the loop a step of the dataset, which is then read by no iterator."""
    return plain(iter(iterable) if isinstance(iterable, tf.data.Dataset) else iterable, *args, **kwargs)


class Eager:
    def __init__(self, process: Process, tape: Tape, steps: Steps) -> None:
        self._process, self._job, self._tape, self._steps = process, process.job, tape, steps
        #: By key, which is its name and, for the second of one name, a number.
        self._variables: Dict[str, Symbol] = weakref.WeakValueDictionary()  # type: ignore[assignment]
        self._names: Dict[str, int] = collections.Counter()
        self._inside = threading.local()
        #: The last element that was read. Only what follows tells whether it is for training.
        self._held: Optional[Tuple[Site, Nest]] = None
        #: Whether the script has done any of this, and whether it has opened a tape.
        self.was_seen = self._is_in_step = False

    def install(self) -> None:
        hooks: List[Tuple[Sequence[patch_points.Point], Plain]] = [
            (patch_points.NEW_VARIABLE, self._new_variable),
            (patch_points.NEW_TAPE, self._new_tape),
            (patch_points.TAPE_GRADIENTS, self._gradients),
            (patch_points.NEXT_ELEMENT, self._next_element),
            (patch_points.NEXT_OPTIONAL if self._job.port else (), self._next_optional),
            (patch_points.TRACED_LOOP if self._job.port else (), _loop_over_iterator),
            (patch_points.APPLY if not self._job.port else (), self._applied),
        ]
        for points, hook in hooks:
            for point in points:
                around(*point)(self._if_watched(hook))
        for point in patch_points.NEW_FUNCTION:
            around(*point)(self._without_xla)
        for point in patch_points.SHOW if not self._job.port and not self._job.inputs_only else ():
            around(*point)(self._shown)

        def also_in_old_keras() -> None:
            optimizer = sys.modules[patch_points.OLD_KERAS_OPTIMIZERS].OptimizerV2
            around(optimizer, "apply_gradients")(self._if_watched(self._applied))

        if not self._job.port:
            _imports.after_import(patch_points.OLD_KERAS_OPTIMIZERS, also_in_old_keras)

    def _if_watched(self, hook: Plain) -> Plain:
        def call(plain: Plain, *args: Any, **kwargs: Any) -> Any:
            is_own = getattr(self._inside, "depth", 0) or os.getpid() != self._process.pid
            if is_own or not patch_points.is_eager_program():
                return plain(*args, **kwargs)
            return hook(plain, *args, **kwargs)

        return call

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[None]:
        self._inside.depth = getattr(self._inside, "depth", 0) + 1
        try:
            yield
        finally:
            self._inside.depth -= 1

    def _call(self, work: Callable[..., Sequence[Array]], tensors: Sequence[Tensor], like: Sequence[Any] = ()) -> Any:
        """Gives ``work`` the tensors' values, now or whenever the function that is being traced comes to this point."""

        def call(*arrays: Array) -> List[Array]:
            with self._tape.lock, self._process.leaving_on_error():
                self._tape.note_activity()
                self.was_seen = True
                # Copies, since TensorFlow may go on to use an array's memory as a variable's.
                return [np.array(each) for each in work(*map(np.array, arrays))]

        with self._process.leaving_on_error(), patch_points.off_tape():
            if internals.executing_eagerly():
                found = call(*(np.asarray(each.numpy(), each.dtype.as_numpy_dtype) for each in tensors))
                return [tf.convert_to_tensor(array, each.dtype) for array, each in zip(found, like)]
            return v1.py_func(call if like else lambda *arrays: call(*arrays) or None, tensors, [e.dtype for e in like])

    def _new_variable(self, plain: Plain, variable: Symbol, *args: Any, **kwargs: Any) -> None:
        plain(variable, *args, **kwargs)
        is_wanted = patch_points.is_eager_variable(variable) and graphs.is_number(variable)
        if not is_wanted or self._job.inputs_only or self._is_bookkeeping(sys._getframe()):
            return
        name = graphs.name_of(variable)
        self._names[name] += 1
        key = name if self._names[name] == 1 else f"{name}#{self._names[name]}"
        self._variables[key] = variable
        self._steps.describe(key, self._tape.sites.here().where, bool(variable.trainable))
        if internals.executing_eagerly() and patch_points.has_value(variable) and self._is_in_step:
            self._call(lambda value: list(self._steps.saw({key: value})), [patch_points.value_of(variable)])

    def _is_bookkeeping(self, frame: Optional[FrameType]) -> bool:
        """Whether an optimiser, or one of our datasets, is making a variable. Those show in the updates and batches."""
        while frame is not None and not self._tape.sites.file_of(frame):
            module = str(frame.f_globals.get("__name__"))
            if "optimizer" in module or module.startswith("compat_io.data"):
                return True
            frame = frame.f_back
        return False

    def _sync(self, work: Callable[[Values], Values]) -> None:
        """Gives ``work`` the variables' values, and assigns those that it returns."""
        variables = {key: each for key, each in list(self._variables.items()) if patch_points.has_value(each)}

        def exchange(*arrays: Array) -> List[Array]:
            now = dict(zip(variables, arrays))
            return list({**now, **{key: each for key, each in work(now).items() if key in now}}.values())

        values = list(map(patch_points.value_of, variables.values()))
        for variable, value in zip(variables.values(), self._call(exchange, values, values) if values else ()):
            patch_points.resource_ops.assign_variable_op(variable.handle, value)

    def _new_tape(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        if not patch_points.is_for_py_function(sys._getframe()):
            self._is_in_step = True
            self._sync(self._steps.turn)
        return plain(*args, **kwargs)

    def _close(self, now: Values) -> Values:
        self._steps.saw(now)
        return self._steps.close(always=self._steps.has_moved)

    def _applied(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        """The same script on both sides can end its step here, so that what it evaluates next is in step too."""
        with self._unwatched():
            result = plain(*args, **kwargs)
        self._sync(self._close)
        return result

    def end(self) -> None:
        self._keep_held(trains=False)
        if self._variables:
            with internals.eager_scope():
                self._sync(self._steps.saw)
        self._steps.close(always=not self._job.port)

    def _gradients(
        self, plain: Plain, tape: Any, targets: List[Tensor], sources: List[Any], *args: Any, **kwargs: Any
    ) -> Any:
        with self._unwatched():
            found = plain(tape, targets, sources, *args, **kwargs)
        keys = {id(each.handle): (key, each.shape) for key, each in list(self._variables.items())}
        own = [
            (source, each) for source, each in zip(sources, found) if each is not None and source.dtype == tf.resource
        ]
        if not own:
            return found
        if self._job.probe:
            self._tape.stop("eager")
        with self._process.leaving_on_error():
            if patch_points.replicas() > 1:
                raise CannotRun(
                    "it trains on several replicas, which cannot be kept in step: give its strategy one device"
                )
        own = [(keys[id(source)], each) for source, each in own if id(source) in keys]
        losses = [] if self._job.inputs_only else list(filter(graphs.is_float_scalar, targets))
        parts = [(each.values, each.indices) if isinstance(each, tf.IndexedSlices) else (each,) for _, each in own]
        where, names = self._tape.sites.here().where, [name for name, _ in own]
        sizes, count = list(map(len, parts)), len(losses)

        def took(*arrays: Array) -> List[Array]:
            self._keep_held(trains=True)
            if self._job.inputs_only:
                self._tape.count_training_step()
                return []
            rest = iter(arrays[count:])
            pairs = [(next(rest), next(rest) if size == 2 else None) for size in sizes]
            gradients = {key: sketches.total([pair], shape.as_list()) for (key, shape), pair in zip(names, pairs)}
            self._steps.gradients(where, [(where, each) for each in arrays[:count] if each.size == 1], gradients)
            return []

        self._call(took, [*losses, *(tensor for each in parts for tensor in each)])
        return found

    def _keep_held(self, trains: bool) -> None:
        if self._held:
            (site, element), self._held = self._held, None
            self._tape.read_eagerly(site, trains, element)
            if trains:
                self._steps.read(site.where, element)

    def _next_element(self, plain: Plain, iterator: DatasetIterator) -> Nest:
        return self._element(iterator, plain(iterator))

    def _next_optional(self, plain: Plain, iterator: DatasetIterator) -> Any:
        found, optional = plain(iterator), tf.experimental.Optional
        return tf.cond(
            found.has_value(),
            lambda: optional.from_value(self._element(iterator, found.get_value())),
            lambda: optional.empty(iterator.element_spec),
        )

    def _element(self, iterator: DatasetIterator, element: Nest) -> Nest:
        from compat_io.runtime import values as nests

        site, tensors = self._tape.sites.here(), nests.components(element)
        if not tensors or len(tensors) < len(nests.leaves(element)):  # a dataset of datasets
            return element
        if self._steps.port:
            return self._handed(site, iterator, element)
        build = nests.numpy_builder(element)

        def hold(*arrays: Array) -> List[Array]:
            self._keep_held(trains=False)
            self._held = site, build(arrays)
            return []

        self._call(hold, tensors)
        return element

    def _handed(self, site: Site, iterator: DatasetIterator, element: Nest) -> Nest:
        from compat_io.runtime import values as nests

        paths, tensors = zip(*patch_points.flat_with_paths(element))
        specs, port = tf.nest.flatten(iterator.element_spec, expand_composites=True), self._steps.port
        labels = [(f"{name_of(path)} of {site.where}", last_key(path)) for path in paths]
        shapes = list(map(nests.static_shape, specs))

        def hand(*arrays: Array) -> List[Array]:
            parts = [Part(*label, array, shape) for label, array, shape in zip(labels, arrays, shapes)]
            return port.hand(self._tape.trained + self._steps.is_under_way, site.where, parts) if port else []

        handed = self._call(hand, tensors, tensors)
        for new, tensor in zip(handed, tensors) if not internals.executing_eagerly() else ():
            new.set_shape(tensor.shape)
        return tf.nest.pack_sequence_as(element, handed, expand_composites=True)

    def _shown(self, plain: Plain, tensor: Tensor, *args: Any) -> Any:
        """The user's own line turns a tensor into a number or into text."""
        caller = sys._getframe(2)
        is_main = threading.current_thread() is threading.main_thread() and os.getpid() == self._process.pid
        if is_main and self._tape.sites.file_of(caller) and internals.executing_eagerly() and graphs.is_number(tensor):
            self._call(functools.partial(self._show, plain.__name__, self._tape.sites.here()), [tensor])
        return plain(tensor, *args)

    def _show(self, how: str, site: Site, value: Array) -> List[Array]:
        self._tape.shown(f"{site.where} {how}", site.where, value)
        return []

    def _without_xla(self, plain: Plain, function: Symbol, *args: Any, **kwargs: Any) -> None:
        """XLA cannot compile a Python op."""
        for name in ("jit_compile", "experimental_compile"):
            if kwargs.get(name):
                kwargs[name] = False
                self._tape.remarks["XLA, which was turned off"] = None
        plain(function, *args, **kwargs)
