"""The functions of TensorFlow that the script recorder patches. This module finds them, and patches none."""

import contextlib
import importlib
from typing import Any, Iterator, List, NamedTuple, Tuple

from compat_io._tf import backports, tf, v1
from compat_io._types import Graph, Operation, Symbol, Tensor


class Point(NamedTuple):
    """An attribute of a class or a module."""

    owner: Symbol
    name: str


def points(*paths: str) -> List[Point]:
    """Those of ``module:Class.attribute``, under tensorflow.python, that this release has."""
    found = []
    for path in paths:
        module, _, inside = path.partition(":")
        *classes, name = inside.split(".")
        try:
            owner: Any = importlib.import_module("tensorflow.python." + module)
        except ImportError:
            continue
        owner = getattr(owner, classes[0], None) if classes else owner
        if owner is not None and hasattr(owner, name):
            found.append(Point(owner, name))
    return found


#: Called for nearly every op that a graph gets, with its type and then its inputs and attributes by name.
NEW_OP = points(*(f"framework.op_def_library:{owner}_apply_op_helper" for owner in ("", "OpDefLibrary.")))[0]
#: ``get_seed`` under each of its names: the MNIST loader of 1.15 calls the private one, and ours a public one.
GET_SEED = points("framework.random_seed:get_seed") + [
    Point(owner, "get_seed")
    for owner in {tf, v1, getattr(tf, "random", tf), getattr(v1, "random", v1)}
    if hasattr(owner, "get_seed")
]
#: ``Session.run``, once its fetches are a flat list and its feeds are arrays of the right type.
RUN = points("client.session:BaseSession._do_run")[0]
MAKE_CALLABLE = points("client.session:BaseSession.make_callable")[0]
#: How tf.keras runs a graph.
CALLABLE_FROM_OPTIONS = points("client.session:BaseSession._make_callable_from_options")
GET_NEXT = points("data.ops.iterator_ops:Iterator.get_next")[0]
GRADIENTS = points("ops.gradients_util:_GradientsHelper", "ops.gradients_impl:_GradientsHelper")[:1] or [
    *points("ops.gradients:gradients"),
    Point(tf, "gradients"),
]
#: Gives a dataset its last options, as an iterator is made for it.
LAST_OPTIONS = points("data.ops.dataset_ops:DatasetV2._apply_debug_options")
NEW_RUNNER = points("training.queue_runner_impl:QueueRunner.__init__")[0]
NEW_TIMER = points("training.basic_session_run_hooks:SecondOrStepTimer.__init__")[0]
SUPERVISOR_THREADS = points("training.supervisor:Supervisor.start_standard_services")[0]

_file_io = importlib.import_module("tensorflow.python.lib.io.file_io")
#: The compiled functions behind ``tf.gfile``, such as ``DeleteFile``. Each takes its paths first, as bytes or text.
FILES: Symbol = getattr(_file_io, "_pywrap_file_io", None) or _file_io.pywrap_tensorflow
dataset_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_dataset_ops")
ref_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_state_ops")
resource_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_resource_variable_ops")
queue_size = backports.kernel(importlib.import_module("tensorflow.python.ops.gen_data_flow_ops"), "queue_size_v2")
Session: Symbol = RUN.owner


def fed_tensor(key: Any) -> Tensor:
    """The tensor behind a key of the feeds that ``RUN`` gets."""
    return key.deref() if hasattr(key, "deref") else key


def feed_functions(runner: Symbol) -> List[Any]:
    """For each enqueue op, the function that gives its feeds, or None. ``numpy_input_fn``'s runner has them."""
    return list(getattr(runner, "_feed_fns", None) or [None] * len(runner.enqueue_ops))


class FeedKey:
    """The reverse of ``fed_tensor``. It passes for the tensor, and for the reference that later releases want."""

    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor

    def deref(self) -> Tensor:
        return self._tensor

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tensor, name)


@contextlib.contextmanager
def unfinalized(graph: Graph) -> Iterator[None]:
    was, graph._finalized = graph.finalized, False
    try:
        yield
    finally:
        graph._finalized = was


def has_own_loop(runner: Symbol) -> bool:
    """Whether a queue runner is of a subclass that does more than run its ops."""
    return type(runner)._run is not NEW_RUNNER.owner._run and not hasattr(runner, "_feed_fns")


def is_eager_program() -> bool:
    """Whether the caller runs eagerly, or is being traced for a caller that does."""
    ops = importlib.import_module("tensorflow.python.framework.ops")
    if hasattr(ops, "executing_eagerly_outside_functions"):
        return bool(ops.executing_eagerly_outside_functions())
    return bool(getattr(tf, "executing_eagerly", bool)())


class _InPlaceOf:
    """Wraps an op for a generated function that expects one of another type. Every attribute reads as None."""

    def __init__(self, op: Operation) -> None:
        self.outputs, self.inputs = op.outputs, op.inputs

    def get_attr(self, name: str) -> None:
        return None


def op_made(result: Tuple[Any, ...]) -> Operation:
    """The op in what ``NEW_OP`` returns."""
    return result[2]


def as_result(tensor: Tensor) -> Tuple[Any, ...]:
    """Wraps ``tensor`` as a result of ``NEW_OP``, so that the caller gets it in place of the op that it asked for."""
    made = (None, False, _InPlaceOf(tensor.op))
    return made if isinstance(NEW_OP.owner, type) else (*made, [tensor])


def waits_after_a_loop(graph: Graph) -> bool:
    """Whether the graph has a loop of TensorFlow 1's kind, and new ops, outside any loop, get control dependencies."""
    is_outside = graph._get_control_flow_context() is None
    return bool(is_outside and graph._control_dependencies_stack and graph.get_collection(v1.GraphKeys.WHILE_CONTEXT))


def is_function(graph: Graph) -> bool:
    return bool(graph.building_function)
