"""The functions of TensorFlow that the script recorder patches. This module finds them, and patches none."""

import contextlib
import functools
import importlib
import inspect
from typing import Any, Callable, ContextManager, Dict, Iterator, List, NamedTuple, Sequence, Tuple

from compat_io._tf import backports, has, internals, tf, v1
from compat_io._types import Graph, Nest, Operation, Symbol, Tensor
from compat_io.legacy_names.original import ROOT


class Point(NamedTuple):
    """An attribute of a class or a module."""

    owner: Symbol
    name: str


def _points(*paths: str) -> List[Point]:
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
NEW_OP = _points(*(f"framework.op_def_library:{owner}_apply_op_helper" for owner in ("", "OpDefLibrary.")))[0]
#: ``get_seed`` under each of its names: the MNIST loader of 1.15 calls the private one, and ours a public one.
GET_SEED = _points("framework.random_seed:get_seed") + [
    Point(owner, "get_seed")
    for owner in {tf, v1, getattr(tf, "random", tf), getattr(v1, "random", v1)}
    if hasattr(owner, "get_seed")
]
#: ``Session.run``, once its fetches are a flat list and its feeds are arrays of the right type.
RUN = _points("client.session:BaseSession._do_run")[0]
MAKE_CALLABLE = _points("client.session:BaseSession.make_callable")[0]
#: How tf.keras runs a graph.
CALLABLE_FROM_OPTIONS = _points("client.session:BaseSession._make_callable_from_options")
GET_NEXT = _points("data.ops.iterator_ops:Iterator.get_next")[0]
GRADIENTS = _points("ops.gradients_util:_GradientsHelper", "ops.gradients_impl:_GradientsHelper")[:1] or [
    *_points("ops.gradients:gradients"),
    Point(tf, "gradients"),
]
#: Gives a dataset its last options, as an iterator is made for it.
LAST_OPTIONS = _points("data.ops.dataset_ops:DatasetV2._apply_debug_options")
NEW_RUNNER = _points("training.queue_runner_impl:QueueRunner.__init__")[0]
NEW_TIMER = _points("training.basic_session_run_hooks:SecondOrStepTimer.__init__")[0]
SUPERVISOR_THREADS = _points("training.supervisor:Supervisor.start_standard_services")[0]

#: Each variable of an eager program is made by one of these, and each tape is opened and asked for gradients by one.
NEW_VARIABLE = _points(
    "ops.resource_variable_ops:BaseResourceVariable.__init__", "ops.resource_variable_ops:ResourceVariable.__init__"
)[:1]
NEW_TAPE = _points("eager.tape:push_new_tape")
TAPE_GRADIENTS = _points("eager.imperative_grad:imperative_grad")
APPLY = _points("training.optimizer:Optimizer.apply_gradients")
APPLY += [] if has("tf2") else _points("keras.optimizer_v2.optimizer_v2:OptimizerV2.apply_gradients")
#: The module that has the second of those under the drop-in.
OLD_KERAS_OPTIMIZERS = ROOT + ".tensorflow_core.python.keras.optimizer_v2.optimizer_v2"
_ITERATORS = ("OwnedIterator", "IteratorV2", "EagerIterator")
NEXT_ELEMENT = _points(*(f"data.ops.iterator_ops:{name}._next_internal" for name in _ITERATORS))[:1]
NEXT_OPTIONAL = _points("data.ops.iterator_ops:OwnedIterator.get_next_as_optional")
#: A ``for`` loop inside a ``tf.function``.
TRACED_LOOP = _points("autograph.operators:for_stmt")
NEW_FUNCTION = _points("eager.def_function:Function.__init__")
#: How Python code takes the value out of a tensor or a variable.
_WAYS = ("numpy", "__float__", "__int__", "__format__", "__str__", "__repr__")
SHOW = _points(*(f"framework.ops:_EagerTensorBase.{name}" for name in _WAYS))
SHOW += [Point(point.owner, "numpy") for point in NEW_VARIABLE if hasattr(point.owner, "numpy")]


def _kernels(*paths: str) -> List[Point]:
    """Generated functions, as ``module:function``. 1.4 hides some behind an underscore."""
    return _points(*(f"ops.{each}" for path in paths for each in (path, path.replace(":", ":_"))))


#: By distribution, the ops that draw from it: TensorFlow 1's, and those of Keras 3 and ``tf.random.Generator``.
DRAWS = {
    distribution: _kernels(
        *(f"gen_random_ops:{name}" for name in names),
        *(f"gen_stateless_random_ops_v2:stateless_{name}_v2" for name in [distribution, *names[1:]]),
    )
    for distribution, names in {
        "random_uniform": ["random_uniform", "random_uniform_int"],
        "random_normal": ["random_standard_normal"],
        "truncated_normal": ["truncated_normal"],
    }.items()
}
_SAMPLERS = ("uniform", "log_uniform", "fixed_unigram")
SAMPLERS = _kernels(*(f"gen_candidate_sampling_ops:{name}_candidate_sampler" for name in _SAMPLERS))

_file_io = importlib.import_module("tensorflow.python.lib.io.file_io")
#: The compiled functions behind ``tf.gfile``, such as ``DeleteFile``. Each takes its paths first, as bytes or text.
FILES: Symbol = getattr(_file_io, "_pywrap_file_io", None) or _file_io.pywrap_tensorflow
dataset_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_dataset_ops")
ref_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_state_ops")
resource_ops: Symbol = importlib.import_module("tensorflow.python.ops.gen_resource_variable_ops")
queue_size = backports.kernel(importlib.import_module("tensorflow.python.ops.gen_data_flow_ops"), "queue_size_v2")
Session: Symbol = RUN.owner


_signature = functools.lru_cache(maxsize=None)(inspect.signature)


def arguments(kernel: Callable[..., Any], args: Sequence[Any], kwargs: Dict[str, Any]) -> Dict[str, Any]:
    """The arguments of a generated function by name, which is how ``NEW_OP`` gets them."""
    bound = _signature(kernel).bind(*args, **kwargs)
    bound.apply_defaults()
    return dict(bound.arguments)


def eager_ops() -> Iterator[Point]:
    """Eager ops do not pass ``NEW_OP``. These are the functions of those that draw, make a dataset or write a file."""
    modules = ("random", "candidate_sampling", "image", "dataset", "experimental_dataset")
    for point in _points(*(f"ops.gen_{name}_ops:__name__" for name in modules)) if has("eager") else ():
        for name, function in list(vars(point.owner).items()):
            is_kernel = hasattr(point.owner, name + "_eager_fallback")
            if is_kernel and ("_dataset" in name or "seed2" in _signature(function).parameters):
                yield Point(point.owner, name)
    writers = ("gen_io_ops:save_v2", "gen_io_ops:write_file", "gen_summary_ops:create_summary_file_writer")
    yield from _kernels(*writers) if has("eager") else ()


def stateless(distribution: str) -> Callable[..., Tensor]:
    module = "python.ops" if has("core_stateless") else "contrib.stateless"
    kernels = importlib.import_module(f"tensorflow.{module}.gen_stateless_random_ops")
    return backports.kernel(kernels, "stateless_" + distribution)


def is_eager_variable(variable: Symbol) -> bool:
    """What an assignment returns is a variable object too, for the same handle."""
    return internals.is_eager_tensor(variable.handle) and type(variable).__name__ != "_UnreadVariable"


def has_value(variable: Symbol) -> bool:
    with internals.eager_scope():
        return bool(resource_ops.var_is_initialized_op(variable.handle))


def value_of(variable: Symbol) -> Tensor:
    """Reads a variable without telling any tape."""
    return resource_ops.read_variable_op(variable.handle, variable.dtype.base_dtype)


def off_tape() -> ContextManager[None]:
    (point,) = _points("eager.record:stop_recording", "eager.tape:stop_recording")[:1]
    stopped: ContextManager[None] = getattr(*point)()
    return stopped


def flat_with_paths(element: Nest) -> List[Tuple[Any, Tensor]]:
    nest = importlib.import_module("tensorflow.python.util.nest")
    return list(nest.flatten_with_tuple_paths(element, expand_composites=True))


def is_for_py_function(frame: Any) -> bool:
    """Whether a new tape is the one that ``tf.py_function`` opens around each call."""
    while frame.f_globals["__name__"].startswith(("compat_io.", "tensorflow.python.eager.")):
        frame = frame.f_back
    return bool(frame.f_globals["__name__"].endswith("ops.script_ops"))


def replicas() -> int:
    return int(tf.distribute.get_strategy().num_replicas_in_sync) if has("tf_function") else 1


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
