"""What an eager program reads: the elements of its datasets, and the values that it takes out of tensors."""

import sys
from typing import Any, List, Optional, Tuple

import numpy as np

from compat_io._tf import internals, tf
from compat_io._types import Array, DatasetIterator, Nest
from compat_io.verify import graphs
from compat_io.verify._private import eager_points
from compat_io.verify._private.patch_points import Point
from compat_io.verify.capture.eager.hooks import Hooks
from compat_io.verify.capture.port import Part, Port, last_key
from compat_io.verify.capture.process import in_main_thread
from compat_io.verify.capture.steps import Steps
from compat_io.verify.fields import name_of
from compat_io.verify.patching import Plain, around
from compat_io.verify.sites import Site


def _array(value: Any) -> Array:
    return np.asarray(value.numpy() if internals.is_tensor(value) else value)


def _loop_over_iterator(plain: Plain, iterable: Any, *args: Any, **kwargs: Any) -> Any:
    """AutoGraph would make the loop a step of the dataset, which no iterator then reads."""
    return plain(iter(iterable) if isinstance(iterable, tf.data.Dataset) else iterable, *args, **kwargs)


class Reading:
    def __init__(self, hooks: Hooks, steps: Steps) -> None:
        self._hooks, self._tape, self._steps = hooks, hooks.tape, steps
        #: The last element that was read. Only what follows tells whether it is for training.
        self._held: Optional[Tuple[Site, Nest]] = None

    def install(self) -> None:
        job = self._hooks.job
        self._hooks.add(eager_points.NEXT_ELEMENT, lambda plain, iterator: self._element(iterator, plain(iterator)))
        if job.port or job.inputs_only:  # 1.15 has neither, so one script would read otherwise on each side
            self._hooks.add(eager_points.NEXT_OPTIONAL, self._next_optional)
            self._hooks.add(eager_points.TRACED_LOOP, _loop_over_iterator)
        else:
            self._watch_values(eager_points.SHOW)
            for path in eager_points.KERAS_RESULTS:
                eager_points.in_old_keras(path, self._watch_values)

    def _watch_values(self, points: List[Point]) -> None:
        for point in points:
            around(*point)(self._shown)

    def keep(self, trains: bool) -> None:
        """Records the element that was last read."""
        if self._held:
            (site, element), self._held = self._held, None
            self._tape.read_eagerly(site, trains, element)
            if trains and self._tape.port:
                self._steps.read(site.where, element)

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
        leaves = [each for each in nests.leaves(element) if each is not None]
        if not in_main_thread() or not tensors or len(tensors) < len(leaves):  # the last is a dataset of datasets
            return element
        if self._steps.port:
            return self._handed(self._steps.port, site, iterator, element)
        build = nests.numpy_builder(element)

        def hold(*arrays: Array) -> None:
            self.keep(trains=False)
            self._held = site, build(arrays)

        self._hooks.call(hold, tensors)
        return element

    def _handed(self, port: Port, site: Site, iterator: DatasetIterator, element: Nest) -> Nest:
        from compat_io.runtime.values import static_shape

        flat, specs = eager_points.flat_with_paths(element), tf.nest.flatten(iterator.element_spec, True)
        places = [at for at, (_, each) in enumerate(flat) if each is not None]
        shapes = [static_shape(each) for each in specs if isinstance(each, tf.TensorSpec)]
        labels = [(f"{name_of(flat[at][0])} of {site.where}", last_key(flat[at][0])) for at in places]

        def hand(*arrays: Array) -> List[Array]:
            parts = [Part(*label, array, shape) for label, array, shape in zip(labels, arrays, shapes)]
            return port.hand(self._tape.trained + self._steps.is_under_way, site.where, parts)

        tensors = [each for _, each in flat]
        for at, handed in zip(places, self._hooks.call(hand, [tensors[at] for at in places], replaces=True)):
            if not internals.executing_eagerly():
                handed.set_shape(tensors[at].shape)
            tensors[at] = handed
        return tf.nest.pack_sequence_as(element, tensors, expand_composites=True)

    def _shown(self, plain: Plain, owner: Any, *args: Any, **kwargs: Any) -> Any:
        """Records a tensor that the user's line turns into a number or into text, or what Keras computes for it."""
        from compat_io.runtime.values import leaves

        found, caller, process = plain(owner, *args, **kwargs), sys._getframe(2), self._hooks.process
        if self._tape.sites.file_of(caller) and in_main_thread() and process.is_own and internals.executing_eagerly():
            with self._tape.lock, process.leaving_on_error():
                self._hooks.note_call()
                where, is_tensor = self._tape.sites.statement(caller), internals.is_tensor(owner)
                values = ([owner] if graphs.is_number(owner) else []) if is_tensor else leaves(found)
                for number, value in enumerate(map(_array, values)):
                    self._tape.shown(f"{where} {plain.__name__} {number}", where, value)
        return found
