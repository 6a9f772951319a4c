"""The functions behind the table in ``supplied``."""

import contextlib
import functools
import weakref
from typing import Any, Callable, Dict, Iterable, Iterator, List, NoReturn

from compat_io._tf import tf
from compat_io._types import Symbol
from compat_io.errors import UnsupportedError
from compat_io.legacy_names.original import ROOT
from compat_io.v1._private.dropin import MISSING, installed
from compat_io.v1._private.original import modules


def nothing(*args: Any, **kwargs: Any) -> None:
    return None


@contextlib.contextmanager
def no_context(*args: Any) -> Iterator[None]:
    yield


class Inert:
    """An export decorator or a usage counter that records nothing, as TensorFlow has its own of the same names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.export_constant = self.set = nothing

    def __call__(self, decorated: Symbol) -> Symbol:
        return decorated

    def get_cell(self, *labels: str) -> "Inert":
        return self


def register_gradient(op: str) -> Callable[[Symbol], Symbol]:
    """Where TensorFlow has a gradient of its own for the op, that one stays."""

    def register(function: Symbol) -> Symbol:
        with contextlib.suppress(KeyError):
            tf.RegisterGradient(op)(function)
        return function

    return register


def remove_undocumented(module_name: str, *args: Any, **kwargs: Any) -> None:
    """contrib also calls this on modules of TensorFlow itself, which must keep their names."""
    if module_name.startswith(ROOT):
        installed("python.util.all_util.remove_undocumented")(module_name, *args, **kwargs)


def _made_by(real: Symbol, factory: str, *later: object) -> Symbol:
    """The class ``real``, whose old constructor has become the method ``factory``, with ``later`` as more arguments."""

    class Kind(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real)

        def __call__(cls, *args: Any) -> Symbol:
            return getattr(real, factory)(*args, *later)

    return Kind(real.__name__, (), {}) if hasattr(real, factory) else real


Operation = _made_by(tf.Operation, "from_node_def")
ConcreteFunction = _made_by(installed("python.eager.function.ConcreteFunction"), "from_func_graph", None, {})


def cached_per_instance(method: Callable[[Symbol], Symbol]) -> Symbol:
    results: weakref.WeakKeyDictionary[Symbol, Symbol] = weakref.WeakKeyDictionary()

    def cached(owner: Symbol) -> Symbol:
        if owner not in results:
            results[owner] = method(owner)
        return results[owner]

    vars(cached)["cache"] = results
    return functools.wraps(method)(cached)


def saver_with_op_caching(root: Symbol) -> Symbol:
    kept = installed("python.training.tracking.util.saver_with_op_caching")
    if kept is not MISSING:
        return kept(root)
    view = installed("python.checkpoint.graph_view.ObjectGraphView")(weakref.ref(root))
    return installed("python.checkpoint.checkpoint.TrackableSaver")(view)


class RunsEagerly:
    """True while ``tf.function`` is switched off. A view would keep a plain bool as it first found it."""

    def __bool__(self) -> bool:
        return bool(tf.config.functions_run_eagerly()) if hasattr(tf.config, "functions_run_eagerly") else False


class RegisteredOps:
    def __getitem__(self, op: str) -> Symbol:
        return installed("python.framework.op_def_registry.get")(op)


def with_functions(plain: Symbol) -> Symbol:
    """Wraps ``Layer._trackable_children``, so that a SavedModel gets what the layer offers through 1.15's methods."""

    def children(layer: Symbol, save_type: str = "checkpoint", **kwargs: Any) -> Dict[str, Symbol]:
        if save_type != "savedmodel":
            return dict(plain(layer, save_type, **kwargs))
        saving = modules.load("python.keras.saving.saved_model.save")
        offered = saving.serialize_all_attributes(layer, kwargs["cache"])
        return {**plain(layer, save_type, **kwargs), **offered.objects_to_serialize, **offered.functions_to_serialize}

    return children


def by_components(plain: Symbol) -> Symbol:
    """Wraps ``is_symbolic_tensor``, since a sparse or ragged tensor no longer says whether it is in a graph."""
    composite = installed("python.framework.composite_tensor.CompositeTensor")

    def is_symbolic_tensor(value: Symbol) -> bool:
        if isinstance(value, composite) and not isinstance(value, tf.Variable):
            return any(map(plain, tf.nest.flatten(value, expand_composites=True)))
        return bool(plain(value))

    return is_symbolic_tensor


def layers_in(items: Iterable[Symbol]) -> List[Symbol]:
    """The distinct layers among ``items`` and in their containers. 1.15's own function slows a small step."""
    found = {}
    for item in items:
        is_layer = hasattr(item, "_is_layer") and not isinstance(item, type)
        for layer in [item] if is_layer else layers_in(getattr(item, "layers", ())):
            found[id(layer)] = layer
    return list(found.values())


def refusing(message: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise UnsupportedError(message)

    return refuse


def record_gradient(op: str, inputs: Symbol, attrs: Symbol, outputs: Symbol, name: str) -> None:
    installed("python.eager.backprop.record_gradient")(op, inputs, attrs, outputs)


def create_c_op(graph: Symbol, node_def: Symbol, inputs: Symbol, control_inputs: Symbol) -> Symbol:
    """Keras remakes an op such as ``tf.concat`` from inputs in groups. Later releases do the grouping themselves."""
    groups = installed("python.framework.ops._reconstruct_sequence_inputs") is not MISSING
    given = tf.nest.flatten(inputs) if groups else inputs
    return installed("python.framework.ops._create_c_op")(graph, node_def, given, control_inputs)


def device_names() -> Any:
    return [device.name for device in tf.config.list_logical_devices()]
