"""The parts of TensorFlow's private API that several packages use."""

import functools
from typing import Any, Callable, ContextManager, List, Optional, Sequence, TypeVar, cast

from compat_io._tf.release import has, require, tf, v1
from compat_io._types import Array, Dataset, DatasetIterator, Graph, Leaf, Operation, Session, Shape, Tensor

# isort: split
from tensorflow.core.framework import attr_value_pb2
from tensorflow.core.protobuf import config_pb2
from tensorflow.python.eager import context, function
from tensorflow.python.framework import function as graph_function
from tensorflow.python.framework import ops, tensor_util
from tensorflow.python.ops import gen_dataset_ops, script_ops

if has("row_partitions"):
    from tensorflow.python.ops.ragged import row_partition
if has("tracing_to_save"):
    from tensorflow.python.saved_model import save_context

F = TypeVar("F", bound=Callable[..., Any])
_FOR_FUNCTION = ("compat_io", "goes inside a function")
_FOR_MODEL = ("compat_io", "holds a legacy_model")

is_tensor: Callable[[object], bool] = tensor_util.is_tensor
constant_value: Callable[[Tensor], Array] = tensor_util.constant_value
#: As much as is known of a shape that is given as a vector.
constant_shape: Callable[[Tensor], Shape] = tensor_util.constant_value_as_shape
executing_eagerly: Callable[[], bool] = context.executing_eagerly if has("eager") else lambda: False


def is_eager_tensor(value: object) -> bool:
    return isinstance(value, ops.EagerTensor)


def eager_scope() -> ContextManager[None]:
    """Eager execution for a block, whatever the process runs under."""
    require("eager")
    return cast("ContextManager[None]", context.eager_mode())


def process_is_eager() -> bool:
    return has("eager") and bool(context.default_execution_mode == context.EAGER_MODE)


def process_has_started() -> bool:
    """Whether tensors exist that would become unusable if the process changed its mode."""
    if process_is_eager():
        return context.context()._context_handle is not None or not executing_eagerly()
    graph = ops._default_graph_stack._global_default_graph
    return bool(ops._default_graph_stack.stack or (graph is not None and graph.version))


def switch_process(eager: bool) -> None:
    if eager:
        require("eager")
        # TensorFlow refuses once a default graph exists, even an empty one.
        v1.reset_default_graph()
        if not has("eager_after_context"):  # 1.12 also refuses once asking for the mode has made a context.
            context._context = None
        v1.enable_eager_execution()
    else:
        require("leaving_eager")
        v1.disable_eager_execution()


def building_function() -> bool:
    """Whether the caller is being traced, by ``tf.function`` or a dataset transformation."""
    return not executing_eagerly() and bool(v1.get_default_graph().building_function)


def saving() -> bool:
    """Whether the caller is being traced for a SavedModel. ``tf.saved_model.save`` traces each tf.function anew."""
    return has("tracing_to_save") and building_function() and bool(save_context.in_save_context())


def refuse_saving(reason: str) -> None:
    """Makes ``tf.saved_model.save`` raise a ValueError if it is given one of the traces that are being built."""
    graph = v1.get_default_graph()
    while hasattr(graph, "mark_as_unsaveable"):
        graph.mark_as_unsaveable(reason)
        graph = graph.outer_graph


def add_remark(python_op: Operation, remark: str) -> None:
    """Makes a process that lacks the function of ``python_op`` quote ``remark`` in its error."""
    token = python_op.get_attr("token").decode()
    script_ops._py_funcs._funcs[f"{token} {remark}"] = script_ops._py_funcs._funcs[token]
    longer = attr_value_pb2.AttrValue(s=f"{token} {remark}".encode())
    if hasattr(python_op, "_set_attr"):
        python_op._set_attr("token", longer)
    else:
        python_op.node_def.attr["token"].CopyFrom(longer)


def mark_for_function(graph: Graph) -> None:
    """Notes that the ops of ``graph`` may later be copied into a function, as ``from_legacy`` does."""
    graph.add_to_collection(_FOR_FUNCTION, True)


def mark_for_model(graph: Graph) -> None:
    """Notes that ``legacy_model`` has just made ``graph`` for a model function."""
    graph.add_to_collection(_FOR_MODEL, True)


def is_for_model(graph: Graph) -> bool:
    return bool(graph.get_collection(_FOR_MODEL))


def may_be_in_function() -> bool:
    """Whether the ops that are being built are in a function, or may be copied into one."""
    return building_function() or bool(v1.get_collection(_FOR_FUNCTION))


def graph_of_dataset(dataset: Dataset) -> Optional[Graph]:
    """The graph that a dataset must run in, or None for an eager one."""
    if not has("dataset_graphs"):
        return None if executing_eagerly() else v1.get_default_graph()
    variant = dataset._variant_tensor
    return None if is_eager_tensor(variant) else variant.graph


def initializer(iterator: DatasetIterator, dataset: Dataset) -> Operation:
    """``iterator.make_initializer(dataset)`` without its checks, which log that they are deprecated."""
    variant = dataset._variant_tensor if has("dataset_graphs") else dataset._as_variant_tensor()
    return gen_dataset_ops.make_iterator(variant, iterator._iterator_resource)


def session_is_closed(session: Session) -> bool:
    return bool(getattr(session, "_closed", False))


def fetcher(session: Session, tensors: Sequence[Tensor]) -> Callable[[], List[Array]]:
    """``lambda: session.run(tensors)``, without working out the fetches again on each call."""
    if not has("callables") or not hasattr(session, "_make_callable_from_options"):  # A MonitoredSession lacks it.
        return lambda: session.run(tensors)
    options = config_pb2.CallableOptions(fetch=[tensor.name for tensor in tensors])
    return _Fetcher(session._make_callable_from_options(options))


class _Fetcher:
    def __init__(self, fetch: Any) -> None:
        self._fetch = fetch

    def __call__(self) -> List[Array]:
        return self._fetch()

    def __del__(self) -> None:
        # Before 1.15, a callable that outlives its session prints an error as it is released.
        if self._fetch._session._closed:
            self._fetch._handle = None


def no_autograph(fn: F) -> F:
    """Keeps AutoGraph out of ``fn``, which builds its own control flow. Adds no wrapper."""
    for mark in ("autograph_info__", "__ag_compiled"):
        setattr(fn, mark, True)
    return fn


def copy_static_shape(source: Leaf, target: Leaf) -> None:
    """Copies to a sparse or ragged ``target`` the static shape of ``source``, which its components do not carry."""
    if hasattr(source, "_dense_shape_default"):
        target._dense_shape_default = source._dense_shape_default
    if hasattr(source, "_row_partition") and source.uniform_row_length is not None:
        target._row_partition = source._row_partition
    if hasattr(source, "row_splits"):
        copy_static_shape(source.values, target.values)


def traced(fn: Callable[..., Any], specs: Sequence[Any], **attributes: bool) -> Any:
    """``tf.function`` without AutoGraph, and with attributes for the runtime."""
    if hasattr(function, "defun_with_attributes"):
        return function.defun_with_attributes(fn, input_signature=specs, autograph=False, attributes=attributes)
    return tf.function(fn, input_signature=specs, autograph=False, experimental_attributes=attributes)


def subroutine(fn: F) -> F:
    """Wraps ``fn`` of a scalar string, from 1.14 on, so that it is traced and optimised once and called by one op."""
    if not has("tf_function"):
        return fn
    # In a lambda, because 2.12 takes the default of a second parameter for the first.
    call = traced(lambda text: fn(text), [tf.TensorSpec([], tf.string)], _noinline=True)
    # For a constant argument the optimiser would make, and optimise, a copy of the function.
    return cast(F, lambda text: call(v1.placeholder_with_default(text, [])))


@functools.lru_cache(maxsize=None)
def _declared_stateless(fn: Callable[..., Tensor], *dtypes: Any) -> Any:
    with tf.Graph().as_default():
        definition = graph_function.Defun(*dtypes, func_name="compat_io" + fn.__name__, noinline=True)(fn).definition
    definition.signature.is_stateful = False
    return graph_function._from_definition(definition)


def stateless(fn: Callable[..., Tensor], *dtypes: Any) -> Any:
    """``fn`` as a graph's function that claims to have no state, since tf.data checkpoints no pipeline that has any."""
    declared = _declared_stateless(fn, *dtypes)
    with tf.init_scope():  # Eager mode looks for functions in its own library, and not in the caller's graph.
        declared.add_to_graph(v1.get_default_graph())
    return declared


def ragged(rows: Leaf, splits: Tensor) -> Leaf:
    """``RaggedTensor.from_row_splits`` for tensors known to fit, without its checks, which outweigh a small split."""
    if not has("row_partitions") or not executing_eagerly():
        return tf.RaggedTensor.from_row_splits(rows, splits, validate=False)
    key = row_partition._row_partition_factory_key
    return tf.RaggedTensor(rows, row_partition.RowPartition(splits, internal=key), internal=True)
