"""Builds a legacy pipeline in a private graph, and works out what must be started before it can run."""

import os
from collections import OrderedDict
from typing import Any, Callable, Dict, Iterable, List, Mapping, Optional, Set, Union

import numpy as np

from compat_io._tf import behavior, internals, names, tf, v1
from compat_io._types import Array, Dataset, DatasetIterator, Leaf, Nest, Operation, Tensor, TensorLike
from compat_io.bridge import reading
from compat_io.bridge._private import legacy_graphs
from compat_io.runtime import graph as graphs
from compat_io.runtime import values
from compat_io.runtime.shutdown import EXIT

_FOREIGN = (
    "from_legacy: input_fn returned something that was made outside it, in another graph or in eager mode. "
    "Build the whole pipeline inside input_fn, and do not open a Graph there."
)


class LegacyInput:
    """Tells ``from_legacy`` which ops to run first and which placeholders to fill. An ``input_fn`` returns it.

    ``outputs`` is a dataset, an iterator or a nest of tensors. ``init`` is an op or a sequence of them, run
    in order at the start of each loop over the dataset. ``feed_dict`` is fed wherever it is read; a value may be a
    tensor, such as ``iterator.string_handle()``, which is then evaluated once for each loop.

    >>> def input_fn():
    ...     name = tf.compat.v1.placeholder(tf.string, [])
    ...     return cio.LegacyInput(tf.data.TFRecordDataset(name), feed_dict={name: "data.tfrecord"})
    >>> list(cio.iterate(cio.from_legacy(input_fn)))
    [b'one', b'two']
    """

    def __init__(
        self,
        outputs: Union[Dataset, DatasetIterator, Nest],
        init: Nest = (),
        feed_dict: Optional[Mapping[Tensor, TensorLike]] = None,
    ) -> None:
        if feed_dict is not None and not isinstance(feed_dict, Mapping):
            raise TypeError(f"LegacyInput: feed_dict must be a dict, got {type(feed_dict).__name__}")
        self.outputs = outputs
        self.init = tuple(leaf for leaf in values.leaves(init) if leaf is not None)
        self.feed_dict = dict(feed_dict or {})
        for op in self.init:
            if not isinstance(op, (tf.Operation, tf.Tensor)) and not internals.is_tensor(op):
                raise TypeError(f"LegacyInput: init takes ops such as iterator.initializer, got {type(op).__name__}")


def as_fed(tensor: Tensor, value: TensorLike) -> Array:
    """``value`` as the array that ``Session.run`` would feed to ``tensor``."""
    if tensor.dtype == tf.string:
        return values.as_array(value).astype(object)
    return np.asarray(value, dtype=tensor.dtype.as_numpy_dtype, order="C")


def _output(leaf: Leaf) -> Leaf:
    """One leaf of what ``input_fn`` returned, as a tensor of its own."""
    if leaf is None:
        return None
    if isinstance(leaf, tf.Operation):
        raise TypeError(
            f"from_legacy: the outputs include the op {leaf.name!r}, which has no value. "
            "Return LegacyInput(outputs, init=[op]) to have it run first."
        )
    if isinstance(leaf, (bool, int, float, str, bytes, os.PathLike, np.ndarray, np.generic)):
        return values.as_tensor(leaf)
    if isinstance(leaf, (tf.SparseTensor, names.RAGGED)):
        return leaf
    if internals.is_eager_tensor(leaf):
        raise ValueError(_FOREIGN)
    if internals.is_tensor(leaf):
        return tf.convert_to_tensor(leaf)
    raise TypeError(
        "from_legacy: input_fn must return a dataset, an iterator, a nest of tensors or a LegacyInput; "
        f"what it returned is or holds a {type(leaf).__name__}"
    )


def _as_tuples(value: Nest) -> Nest:
    """Lists, as ``tf.train.batch`` returns them, become tuples: tf.data would stack a list into one tensor."""
    if isinstance(value, Mapping):
        items = {key: _as_tuples(item) for key, item in value.items()}
        return OrderedDict(items) if isinstance(value, OrderedDict) else items
    if isinstance(value, (list, tuple)):
        parts = [_as_tuples(item) for item in value]
        return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
    return value


class Pipeline:
    """The graph that ``input_fn`` built, and the steps that start it.

    Only what the outputs depend on is started, so a function may build more than it returns.
    """

    def __init__(self, input_fn: Callable[[], Any]) -> None:
        if not callable(input_fn):
            raise TypeError(
                f"from_legacy: expected a function that builds the pipeline, got a {type(input_fn).__name__}. "
                "Pass input_fn itself, or lambda: input_fn(arguments)."
            )
        EXIT.expect_calls()
        self.graph = legacy_graphs.private_graph()
        #: The dataset that was returned, if one was, and the op that starts our iterator over it.
        self.dataset: Dataset = None
        self.start_dataset: Operation = None
        # No op may come before the user's: a graph-level seed gives each op a seed by its position.
        with self.graph.as_default(), behavior.tf1(own_graph=True):
            result = input_fn()
            given = result if isinstance(result, LegacyInput) else LegacyInput(result)
            self.element = self._element(given.outputs)
            self.fetches = [tf.identity(self._own(part)) for part in values.components(self.element)]
            if not self.fetches:
                raise TypeError(f"from_legacy: input_fn returned no tensors, only {given.outputs!r}")
            init = [self._own(op if isinstance(op, tf.Operation) else tf.convert_to_tensor(op).op) for op in given.init]
            self._plan(init, given.feed_dict)

    def _own(self, item: Union[Tensor, Operation]) -> Union[Tensor, Operation]:
        if internals.is_eager_tensor(item) or item.graph is not self.graph:
            raise ValueError(_FOREIGN)
        return item

    def _element(self, outputs: Union[Dataset, DatasetIterator, Nest]) -> Nest:
        if isinstance(outputs, names.DATASET):
            if internals.graph_of_dataset(outputs) is not self.graph:
                raise ValueError(_FOREIGN)
            iterator = names.initializable_iterator(outputs)
            self.dataset, self.start_dataset = outputs, iterator.initializer
            return iterator.get_next()
        if hasattr(outputs, "get_next"):
            return outputs.get_next()
        return values.map_leaves(_output, _as_tuples(outputs))

    def _plan(self, init: List[Operation], feed_dict: Dict[Tensor, TensorLike]) -> None:
        #: Placeholders whose value is a tensor of this graph, such as an iterator's handle.
        self.computed = {
            self.graph.as_graph_element(key): value
            for key, value in feed_dict.items()
            if isinstance(value, tf.Tensor) and not internals.is_eager_tensor(value)
        }
        constants = {
            key: value for key, value in feed_dict.items() if not any(value is v for v in self.computed.values())
        }
        self._fed = [*graphs.Plan(self.graph, [], constants).feeds, *self.computed]
        reader = reading.Reader(self.graph, self._fed)
        self._by_init = reader.ancestors(init)
        roots = [*self.fetches, *init, *map(self._own, self.computed.values())]
        behind = reader.behind(roots, started=self._by_init)
        self._require_one_dataset_each(behind.iterators)
        self.runners, automatic = behind.runners, behind.initializers
        threads = [op for runner in self.runners for op in runner.enqueue_ops]
        early = [op for op in automatic if op in reader.variables or reader.starts(op, self._by_init)]
        #: Ops to run one after another at the start of a pass.
        self.steps: List[Operation] = [*early, *init, *(op for op in automatic if op not in early)]

        plan = graphs.Plan(self.graph, [*roots, *automatic, *threads], constants)
        self.feeds = {key: as_fed(key, value) for key, value in plan.feeds.items()}
        self._fed = [*self.feeds, *self.computed]
        self.needed = self.ancestors([*roots, *automatic, *threads])
        if plan.session is not None:
            raise TypeError("from_legacy: a compat_io.Iterator has a session of its own; return its dataset instead")
        self_fed = {op for runner in self.runners for op in legacy_graphs.self_fed(runner)}
        ours = self.ancestors([*roots, *automatic, *(op for op in threads if op not in self_fed)])
        to_feed = {op.name for op in ours} - {key.op.name for key in self.computed}
        unfed = [name for name in plan.unfed() if name in to_feed]
        if unfed:
            raise ValueError(
                f"from_legacy: nothing feeds the placeholders {', '.join(unfed)}. "
                "Return LegacyInput(outputs, feed_dict={placeholder: value}) from input_fn."
            )
        self._plan_queues(sorted(behind.queues, key=lambda op: str(op.name)))

    def ancestors(self, fetches: Iterable[Union[Tensor, Operation]]) -> Set[Operation]:
        return graphs.ancestors(fetches, self._fed)

    def _require_one_dataset_each(self, iterators: List[Operation]) -> None:
        for iterator in (op for op in iterators if op.type != "OneShotIterator"):
            options = reading.initializers_of(iterator)
            if self._by_init.isdisjoint(options) and len(options) != 1:
                raise ValueError(
                    f"from_legacy: the iterator {iterator.name!r} has {len(options)} initializers. Say which "
                    "dataset it reads: return LegacyInput(outputs, init=iterator.make_initializer(dataset))."
                )

    def _plan_queues(self, queues: List[Operation]) -> None:
        """Refuses a queue that would block for ever, and makes the ops that close the others."""
        fillers = [self.ancestors([op]) for runner in self.runners for op in runner.enqueue_ops]
        running = self.ancestors(self.fetches)
        refilled = reading.filled(running.union(*fillers))
        ready = reading.filled(running | self._by_init)
        for _ in fillers:
            ready = ready.union(*(reading.filled(ops) for ops in fillers if reading.drained(ops) <= ready))
        captured = {tensor.op for op in self.needed if "Dataset" in op.type for tensor in op.inputs}
        empty = [op.name for op in queues if op not in ready and (op in reading.drained(self.needed) or op in captured)]
        if empty:
            raise ValueError(
                f"from_legacy: nothing fills the queue {', '.join(map(repr, empty))}, so reading would block for ever. "
                "Register its QueueRunner with tf.train.add_queue_runner, or pass its enqueue ops as "
                "LegacyInput(outputs, init=...). Threads of your own cannot reach the private session."
            )
        handles = {op: v1.QueueBase([tf.int32], None, None, op.outputs[0]) for op in queues}
        #: Closes the queues that only ``init`` fills, so that they end when they are empty.
        self.seal = [handles[op].close() for op in queues if op not in refilled]
        #: Wakes every thread that waits on a queue.
        self.cancel = [handles[op].close(cancel_pending_enqueues=True) for op in queues]
        #: How many steps can run before the queue threads do.
        self.steps_before_threads = next(
            (index for index, op in enumerate(self.steps) if reading.drained(self.ancestors([op]))), len(self.steps)
        )
        #: How many steps must run before the tensors in ``feed_dict`` are evaluated.
        readers = {op for key in self.computed for op in key.consumers()}
        self.steps_before_handles = next(
            (
                index
                for index, op in enumerate(self.steps[: self.steps_before_threads])
                if readers & self.ancestors([op])
            ),
            self.steps_before_threads,
        )
