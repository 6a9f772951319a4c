"""Counting the passes, or loops, over a dataset. A pass is counted when its first element is asked for.

tf.data refuses to checkpoint an iterator, or to export a dataset, whose functions have state. So the ops that count
are declared stateless, and a pass's number is an element of a dataset, which a checkpoint holds like any other.
"""

import contextlib
import uuid
from typing import Callable, Iterator, List

import numpy as np

from compat_io._tf import has, internals, names, tf, v1
from compat_io._types import Array, Dataset, Nest, Tensor
from compat_io.data._private import counters
from compat_io.ops import elements, python_op
from compat_io.runtime import graph

_ELSEWHERE = (
    "(compat_io counts loops in the process that built the dataset; to run it in another, pass reshuffle=False)"
)
#: How many labels are worked out at once. A function call for each would cost as much as a small element does.
_BLOCK = 256


def native_is_exact() -> bool:
    """Whether a native counter sees every pass over a dataset that is built now. A graph's would end with a session."""
    return internals.executing_eagerly() and has("element_sharding")


class Counter:
    """Numbers the passes over one dataset from zero, in Python or, if ``native``, in a table of TensorFlow's.

    A native counter advances only in the process that made it. On the tf.data service it stays at zero, because
    workers that counted for themselves would disagree on the order.
    """

    def __init__(self, native: bool) -> None:
        self.native = native and has("tf_function")  # Earlier checkpoints look inside a function for its state.
        self._next, self._step = 0, 1
        if self.native:
            self._key, self._eager = uuid.uuid4().int % 2**62, internals.executing_eagerly()
            start = tf.constant([0, 1], tf.int64)
            if not self._eager and not internals.building_function():
                # Each new session would start at zero, so compat_io feeds it the number of earlier passes.
                start = v1.placeholder_with_default(start, [2])
                graph.supply(graph.Supply(start, lambda: [self._in_python(-1)[0], self._step], fresh=True))
            self._in_table = counters.started(self._key, start)

    def _in_python(self, known: Array) -> List[Array]:
        number = self._next if known < 0 else int(known)
        self._next = number + self._step
        return [np.int64(number)]

    def _number(self, known: Tensor) -> Tensor:
        """Returns ``known``, or if that is negative the number of a new pass. The next pass follows that one."""
        if self.native:
            return self._in_table(known)
        (number,) = python_op.call(self._in_python, known, [tf.int64], [[]], stateful=False)
        internals.add_remark(number.op, _ELSEWHERE)
        return number

    def each(self, make: Callable[[Tensor], Dataset], readers: int = 1) -> Dataset:
        """The dataset that ``make`` describes, given the int64 number of each pass.

        Of the workers of the tf.data service, which shares out every source, as many as ``readers`` get it.
        """
        once = tf.data.Dataset.range(readers).take(1)
        if not has("dataset_scan"):
            return elements.flat_map_whole(once, lambda at: make(self._number(-1 - at)))

        @internals.no_autograph
        def keep(known: Tensor, at: Tensor) -> Nest:
            number = self._number(known)
            return number, (number, at)

        def from_number(element: Nest) -> Dataset:
            number, at = element
            # Restoring a checkpoint calls this function again, and so puts the counter back too.
            return make(self._number(number)).take(-at)

        # A symbolic checkpoint holds the state from before the element in hand. So the first of two elements only
        # puts the number in that state, and gives nothing. The second gives all.
        twice = elements.flat_map_whole(once, lambda _: tf.data.Dataset.range(2))
        return elements.flat_map_whole(names.scan(twice, tf.constant(-1, tf.int64), keep), from_number)

    def beside(self, dataset: Dataset, label: Callable[[Tensor, Tensor], Tensor]) -> Dataset:
        """Pairs a label with each element. ``label`` takes the pass's number and a vector of positions in the pass."""

        def labels(number: Tensor) -> Dataset:
            def block(index: Tensor) -> Dataset:
                positions = index * _BLOCK + tf.range(_BLOCK, dtype=tf.int64)
                return tf.data.Dataset.from_tensor_slices(label(number, positions))

            return elements.flat_map_whole(tf.data.Dataset.range(tf.int64.max), block)

        endless = names.with_length(self.each(labels, readers=tf.int64.max), tf.int64.max)  # so the zip has a length
        return tf.data.Dataset.zip((endless, dataset))

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Passes that begin in this block leave their number to the next."""
        self._count_by(0)
        try:
            yield
        finally:
            self._count_by(1)

    def _count_by(self, step: int) -> None:
        self._step = step
        if self.native and self._eager:
            with internals.eager_scope():
                counters.started(self._key, tf.constant([0, step], tf.int64))
