"""A TensorFlow 1 pipeline as a dataset for today's program."""

import contextlib
from typing import Any, Callable, Iterator

from compat_io._tf import behavior, internals
from compat_io._types import Dataset, Nest
from compat_io.bridge import fetched, native, session
from compat_io.bridge._private import legacy_graphs
from compat_io.bridge.pipeline import Pipeline
from compat_io.data import guards
from compat_io.runtime import values


@internals.no_autograph
def from_legacy(input_fn: Callable[[], Any]) -> Dataset:
    """Turns a TensorFlow 1 pipeline into a ``tf.data.Dataset``, in either mode.

    ``input_fn()`` is called once, in a private graph that behaves as TF1's did. It returns a dataset, an
    iterator, a nest of tensors or a ``LegacyInput``. Tables, variables, iterators and queue runners are
    started afresh for each loop over the dataset and stopped after it. A returned dataset stays native tf.data; the
    others run in a private session.

    >>> def input_fn():
    ...     return tf.compat.v1.train.range_input_producer(3, num_epochs=1, shuffle=False).dequeue()
    >>> [number.tolist() for number in cio.iterate(cio.from_legacy(input_fn))]
    [0, 1, 2]
    """
    with behavior.without_debug_mode():
        pipeline = Pipeline(input_fn)
        side = native if native.can_move(pipeline) else fetched
        return guards.inherit(legacy_graphs.shard_by_element(side.dataset(pipeline)), pipeline.dataset)


def elements(input_fn: Callable[[], Any]) -> Iterator[Nest]:
    """A generator of one pass over ``input_fn``'s pipeline as NumPy, straight from a Session.

    Unlike ``from_legacy`` it carries sparse tensors on every release, and errors keep their class.
    ``input_fn`` is called at once. Closing or dropping the generator stops the pass.
    """
    with behavior.without_debug_mode():
        return _one_pass(Pipeline(input_fn))


def _one_pass(pipeline: Pipeline) -> Iterator[Nest]:
    with contextlib.closing(session.Pass(pipeline)) as running:
        for parts in iter(running.read, None):
            yield values.rebuild_numpy(pipeline.element, parts)
