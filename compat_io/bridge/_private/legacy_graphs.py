"""What ``from_legacy`` needs of TensorFlow's private API, and of the differences between releases."""

import copy
import importlib
import inspect
import random
import threading
import weakref
from typing import Any, Callable, List, Mapping, Optional, Sequence

import numpy as np

from compat_io._tf import devices, has, internals, names, tf, v1
from compat_io._types import Array, Dataset, DType, Graph, Nest, Operation, Proto, Session, Symbol, Tensor

# isort: split
from tensorflow.core.framework import graph_pb2
from tensorflow.core.protobuf import config_pb2, meta_graph_pb2
from tensorflow.python.data.ops import dataset_ops
from tensorflow.python.eager import context
from tensorflow.python.ops import gen_dataset_ops

GraphDef: Symbol = graph_pb2.GraphDef

_immortal: List[Dataset] = []


def private_graph() -> Graph:
    """A new graph, with the seed that the program has set."""
    graph = tf.Graph()
    graph.seed = context.global_seed() if internals.executing_eagerly() else v1.get_default_graph().seed
    internals.mark_for_function(graph)
    return graph


def private_session(graph: Graph) -> Session:
    return devices.reading_session(graph, own_threads=True)


def fed_fetcher(
    session: Session, tensors: Sequence[Tensor], feeds: Mapping[Tensor, Array]
) -> Callable[[], List[Array]]:
    """``internals.fetcher``, with the same ``feeds`` (arrays of the right dtypes) on each call."""
    if not feeds:
        return internals.fetcher(session, tensors)
    if not hasattr(session, "_make_callable_from_options"):
        return lambda: session.run(tensors, feeds)
    options = config_pb2.CallableOptions(feed=[key.name for key in feeds], fetch=[each.name for each in tensors])
    call, arrays = session._make_callable_from_options(options), list(feeds.values())
    return lambda: call(*arrays)


def self_fed(runner: Symbol) -> List[Operation]:
    """The enqueue ops whose placeholders a queue runner feeds itself, as that of ``numpy_input_fn`` does."""
    return [op for op, feed in zip(runner.enqueue_ops, getattr(runner, "_feed_fns", ())) if feed is not None]


def fresh_runner(runner: Symbol) -> Symbol:
    """Returns the queue runner for a new pass: a copy if it feeds itself, as it counts rows and epochs in Python."""
    if not self_fed(runner):
        return runner
    fresh = copy.copy(runner)
    fresh._feed_fns = [copy.copy(feed) for feed in runner._feed_fns]
    for feed in fresh._feed_fns:
        if hasattr(feed, "_generator_function"):
            feed._iterator = feed._generator_function()
        elif hasattr(feed, "_trav") and runner.queue.queue_ref.op.type.startswith("RandomShuffleQueue"):
            # The queue mixes only nearby rows, so each run of the TF1 program also began at a random one.
            feed._trav = random.Random().randrange(feed._max)
            feed._epoch_end = (feed._trav - 1) % feed._max
    return fresh


def is_handle(tensor: Tensor) -> bool:
    """Whether ``tensor`` refers to state in a session: a resource, or one of TF1's older references."""
    return bool(tensor.dtype == tf.resource or tensor.dtype._is_ref_dtype)


def keep_alive(dataset: Dataset, needed: object) -> Dataset:
    """Keeps ``needed`` for as long as ``dataset`` can be read: TensorFlow holds a py_func's function weakly."""
    dataset._compat_io_needs = needed
    if not internals.executing_eagerly():
        v1.get_default_graph().add_to_collection(("compat_io", "legacy"), dataset)
    elif not has("iterators_hold_datasets"):
        _immortal.append(dataset)
    return dataset


class _LazyDataset(tf.data.Dataset):  # type: ignore[misc]
    """Before 1.14, the dataset behind a variant tensor."""

    def __init__(self, variant: Tensor, like: Dataset) -> None:
        super().__init__()
        self._variant, self._like = variant, like

    def _as_variant_tensor(self) -> Tensor:
        return self._variant

    def _inputs(self) -> List[Dataset]:
        return []

    output_types = property(lambda self: self._like.output_types)
    output_shapes = property(lambda self: self._like.output_shapes)
    output_classes = property(lambda self: self._like.output_classes)


def from_variant(variant: Tensor, like: Dataset) -> Dataset:
    """The dataset behind ``variant``, whose elements are like those of the dataset ``like``."""
    if not has("dataset_graphs"):
        return _LazyDataset(variant, like)
    return dataset_ops.from_variant(variant, dataset_ops.get_structure(like))


def optimized(dataset: Dataset, initializer: Operation) -> Tensor:
    """The variant of ``dataset`` with the rewrites and options that its own iterator would apply.

    tf.data applies them to the outermost dataset only, and this one is going inside a ``flat_map``.
    """
    variant = initializer.inputs[0]
    if not has("finalized_datasets"):
        return variant  # They were added as ops when the iterator was made.
    return gen_dataset_ops.finalize_dataset(variant, **dataset._flat_structure)


def reports_abandoned_passes() -> bool:
    """Whether tf.data can call us when a pass is dropped. 1.4 cannot, and early eager runtimes crash on it at exit."""
    return has("generator_datasets") and (has("safe_eager_exit") or not internals.executing_eagerly())


def generator_dataset(
    start: Callable[[], Tensor], step: Callable[[Tensor], Nest], stop: Callable[[Tensor], Tensor]
) -> Dataset:
    """Returns a dataset whose passes run ``state = start()``, ``step(state)`` until OutOfRangeError, ``stop(state)``.

    All three build ops. If ``reports_abandoned_passes()``, ``stop`` runs for a dropped pass too; if not, it never runs.
    """
    once = tf.data.Dataset.range(1)
    if not reports_abandoned_passes():
        return once.flat_map(lambda _: tf.data.Dataset.from_tensors(start()).repeat().map(step))
    moved = not hasattr(dataset_ops, "_GeneratorDataset")
    home = importlib.import_module("tensorflow.python.data.ops.from_generator_op") if moved else dataset_ops
    functions = [internals.no_autograph(fn) for fn in (lambda _: start(), lambda s: step(s), lambda s: stop(s))]
    signature = []
    if "output_signature" in inspect.signature(home._GeneratorDataset.__init__).parameters:
        with tf.Graph().as_default():
            signature = [tf.data.Dataset.from_tensors(start()).map(functions[1]).element_spec]
    # Inside a flat_map, as from_generator has it, so that the graph rewrites leave it alone.
    return once.flat_map(internals.no_autograph(lambda index: home._GeneratorDataset(index, *functions, *signature)))


def known_length(session: Session, variant: Tensor, feeds: Mapping[Tensor, Array]) -> Optional[int]:
    """How many elements the dataset behind ``variant`` has; None if it is endless or tf.data cannot tell."""
    with variant.graph.as_default():
        try:
            length = int(session.run(tf.raw_ops.DatasetCardinality(input_dataset=variant), feeds))
        except tf.errors.OpError:
            return None  # Reading the dataset will raise it, as on the other releases.
    return length if length >= 0 else None


def shard_by_element(dataset: Dataset) -> Dataset:
    """Keeps tf.distribute from sharding by file, which cannot see into a ``flat_map``."""
    if not has("shard_policies"):
        return dataset
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    return dataset.with_options(options)


def _optimize(graph_def: Proto, target: Operation) -> None:
    """Does to the functions in ``graph_def`` what a Session would."""
    from tensorflow.python.grappler import tf_optimizer

    meta_graph = meta_graph_pb2.MetaGraphDef(graph_def=graph_def)
    meta_graph.collection_def["train_op"].node_list.value.append(target.name)
    library = tf_optimizer.OptimizeGraph(v1.ConfigProto(), meta_graph).library
    better = {function.signature.name: function for function in library.function}
    for function in graph_def.library.function:
        function.CopyFrom(better.get(function.signature.name, function))


def library_for_import(graph: Graph, variant: Tensor) -> Proto:
    """The functions of ``graph``, ready for the dataset ``variant`` to call them in the caller's graph or mode."""
    graph_def = graph.as_graph_def()
    if internals.executing_eagerly() or internals.process_is_eager():
        if not has("finalized_datasets"):
            # Early eager runtimes leave functions as they are, and optimising changes bits: `x / 255.` is multiplied.
            _optimize(graph_def, variant.op)
        for function in graph_def.library.function:  # Importing a graph does not always register them.
            if not context.context().has_function(function.signature.name):
                context.context().add_function_def(function)
    return graph_def.library


def py_func(fn: Callable[..., Any], inputs: List[Tensor], dtypes: List[DType]) -> List[Tensor]:
    """Always a list of results, and of any dtype: on 1.4 the 16-bit ones travel as wider ones."""
    wider = {} if has("16_bit_py_func") else {tf.float16: tf.float32, tf.uint16: tf.int32}
    if wider.keys().isdisjoint(dtypes):
        results = names.py_func(fn, inputs, dtypes)
        return results if isinstance(results, list) else [results]
    sent: List[DType] = [wider.get(dtype, dtype) for dtype in dtypes]

    def widened(*arrays: Array) -> List[Array]:
        return [np.asarray(result, dtype.as_numpy_dtype) for result, dtype in zip(fn(*arrays), sent)]

    return [tf.cast(result, dtype) for result, dtype in zip(py_func(widened, inputs, sent), dtypes)]


def ticket(number: int, abandoned: Callable[[], object]) -> Array:
    """Returns the array ``[number]``, and calls ``abandoned`` once TensorFlow has let go of it.

    It is the state of a ``generator_dataset`` on releases where ``stop`` never runs. TensorFlow borrows an aligned
    array rather than copy it, and releases it at its next call into Python after the pass is gone.
    """
    memory = np.zeros(128, np.uint8)
    array = memory[-memory.ctypes.data % 64 :][:8].view(np.int64)
    array[0] = number
    # In a new thread, because TensorFlow calls this while it holds a lock that running a session needs.
    weakref.finalize(array, threading.Thread(target=abandoned, name="compat_io-stop", daemon=True).start).atexit = False
    return array
