"""Counting the passes, or loops, over a dataset. A pass is counted when its first element is asked for."""

import itertools
import uuid
from typing import Callable

import numpy as np

from compat_io._tf import has, internals, tf, v1
from compat_io._types import Dataset, Tensor
from compat_io.data._private import counters
from compat_io.ops import elements, python_op
from compat_io.runtime import graph

#: Called inside a dataset's function, it gives the int64 0 the first time that runs, then 1, and so on.
Counter = Callable[[], Tensor]


def each(make: Callable[[], Dataset]) -> Dataset:
    """The dataset that ``make`` describes, made anew for each pass."""
    return elements.flat_map_whole(tf.data.Dataset.range(1), lambda _: make())


def counter() -> Counter:
    """Returns a counter that lives in Python, and so keeps counting from one session to the next."""
    numbers = itertools.count()
    return lambda: python_op.call(lambda _: [np.int64(next(numbers))], (), [tf.int64], [[]])[0]


def native_counter() -> Counter:
    """Returns a counter that needs no Python op. It advances only in the process that made it.

    On the tf.data service it stays at zero: workers that counted for themselves would disagree on the order.
    """
    name, least = f"compat_io_passes_{uuid.uuid4().hex}", tf.constant(0, tf.int64)
    if not internals.executing_eagerly() and not internals.building_function():
        # Each new session would start at zero, so compat_io feeds the number of earlier passes when it runs one.
        least = v1.placeholder_with_default(least, [])
        graph.supply(graph.Supply(least, itertools.count().__next__, fresh=True))
    if has("element_sharding"):
        with tf.control_dependencies([counters.write(counters.table(name), "step", 1)]):
            least = tf.identity(least)
    # The oldest releases give a function new resources for each pass, but for those that it captures.
    captured = None if has("lasting_function_tables") else counters.table(name)

    def take() -> Tensor:
        table = counters.table(name) if captured is None else captured
        number = tf.maximum(counters.read(table, "next"), least)
        step = counters.read(table, "step") if has("element_sharding") else 1
        with tf.control_dependencies([counters.write(table, "next", number + step)]):
            return tf.identity(number)

    return take
