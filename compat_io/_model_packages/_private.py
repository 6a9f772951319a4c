"""What tf-slim and tensorflow-estimator need of TensorFlow's private API, on the releases that have dropped it.

This is the only place where compat_io adds to TensorFlow. It adds what is missing, and replaces nothing.
"""

import importlib
import importlib.util
import sys
import types
from typing import Any, Dict, NoReturn, Optional, Sequence

from compat_io import _imports, _packages
from compat_io._tf import VERSION, has, tf, v1
from compat_io._types import Symbol
from compat_io.errors import UnsupportedError

_TPU_OPTIMIZERS = ("Adagrad", "Adam", "Ftrl", "Momentum", "ProximalAdagrad", "RMSProp", "StochasticGradientDescent")


def _add(module: str, **names: Symbol) -> None:
    owner = importlib.import_module("tensorflow.python." + module)
    for name, value in names.items():
        if not hasattr(owner, name):
            setattr(owner, name, value)


def _add_module(name: str, lacks: str, **names: Symbol) -> None:
    """Adds a module that TensorFlow has dropped. Using anything but ``names`` raises an error about ``lacks``."""
    name = "tensorflow.python." + name
    if name in sys.modules or importlib.util.find_spec(name) is not None:
        return
    module = sys.modules[name] = types.ModuleType(name)

    def refuse(attribute: str) -> NoReturn:
        raise AttributeError(attribute) if attribute.startswith("_") else _unsupported(lacks)

    vars(module).update(names, __getattr__=refuse)
    parent, _, last = name.rpartition(".")
    setattr(sys.modules[parent], last, module)


def _unsupported(what: str) -> UnsupportedError:
    return UnsupportedError(f"{what} needs TensorFlow 2.15 or earlier; found {VERSION}")


def _require_keras_2(what: str) -> None:
    if importlib.util.find_spec(_packages.KERAS) is None:
        raise ModuleNotFoundError(_packages.not_installed(what, _packages.KERAS), name=_packages.KERAS)


def _batch_normalization(*args: Any, **kwargs: Any) -> Symbol:
    """Makes a BatchNormalization layer. It is a function, so that Keras 2 is imported only when one is needed."""
    if not has("keras_3"):
        return v1.layers.BatchNormalization(*args, **kwargs)
    _require_keras_2("slim.batch_norm")
    return importlib.import_module("tf_keras.api._v1.keras.__internal__.legacy.layers").BatchNormalization(
        *args, **kwargs
    )


def prepare_slim() -> None:
    if not has("tf2"):
        return
    _add("framework.ops", Tensor=tf.Tensor, IndexedSlices=tf.IndexedSlices)
    _add("ops.array_ops", stack=v1.stack, unstack=v1.unstack)
    _add("ops.control_flow_ops", Assert=v1.Assert, case=v1.case, cond=v1.cond, while_loop=v1.while_loop)
    _add("ops.variable_scope", variable=v1.Variable)
    # This module looks the class up on demand, in a place that Keras has left.
    normalization = importlib.import_module("tensorflow.python.layers.normalization")
    if has("keras_3") or not _finds(normalization, "BatchNormalization"):
        vars(normalization).setdefault("BatchNormalization", _batch_normalization)


def _finds(module: types.ModuleType, name: str) -> bool:
    try:
        return hasattr(module, name)
    except ImportError:
        return False


def _init_run_config(config: Symbol, tf_config: Dict[str, Any]) -> None:
    """Sets up a RunConfig that has a strategy, on one machine only: TensorFlow dropped the coordinator for several."""
    jobs = tf_config.get("cluster")
    if config._experimental_distribute or (config._train_distribute and jobs and "master" not in jobs):
        raise _unsupported("an Estimator with a distribution strategy across machines")
    config._distribute_coordinator_mode = None
    config._init_distributed_setting_from_environment_var(tf_config)
    config._maybe_overwrite_session_config_for_distributed_training()


def _refusing_class(name: str, what: str) -> type:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise _unsupported(what)

    return type(name, (), {"__init__": refuse})


def prepare_estimator() -> None:
    if not has("keras_3"):
        return
    _require_keras_2("tensorflow_estimator")
    _imports.add_rule(_tensorflow_for_estimator)
    _add_module(
        "distribute.estimator_training",
        "an Estimator with a distribution strategy across machines",
        init_run_config=_init_run_config,
        should_run_distribute_coordinator=lambda config: False,
    )
    on_a_tpu = "TPUEstimator on a real TPU (pass use_tpu=False)"
    classes = {name + "Parameters": _refusing_class(name + "Parameters", on_a_tpu) for name in _TPU_OPTIMIZERS}
    _add_module("tpu.tpu_embedding", on_a_tpu, **classes)
    _add_module("tpu.tpu_embedding_gradient", on_a_tpu)
    _add_module("tpu.session_support", on_a_tpu)

    _add("util.tf_export", ESTIMATOR_API_NAME="estimator")
    export = sys.modules["tensorflow.python.util.tf_export"]
    for table, suffix in ((export.API_ATTRS, ""), (export.API_ATTRS_V1, "_v1")):
        attributes = export._Attributes("_estimator_api_names" + suffix, "_estimator_api_constants" + suffix)
        table.setdefault("estimator", attributes)


class _View(types.ModuleType):
    """A view of a module in which the names in ``own`` are replaced. A string names a module to import on first use."""

    def __init__(self, real: types.ModuleType, **own: Any) -> None:
        super().__init__(real.__name__)
        self._real, self._own = real, own

    def __getattr__(self, name: str) -> Symbol:
        value = self._own[name] if name in self._own else getattr(self._real, name)
        return importlib.import_module(value) if name in self._own and isinstance(value, str) else value


def _tensorflow_for_estimator(name: str, fromlist: Sequence[str], asker: types.FrameType) -> Optional[types.ModuleType]:
    """Answers the estimators' ``import tensorflow`` with a TensorFlow that has Keras 2, as they were written for.

    TF_USE_LEGACY_KERAS would do the same, but for the whole process and its children, and only before the first import.
    """
    if name != "tensorflow" or fromlist or not str(asker.f_globals.get("__name__")).startswith(_packages.ESTIMATOR):
        return None
    keras_v1, keras_v2 = "tf_keras.api._v1.keras", "tf_keras.api._v2.keras"
    second = {name: f"{keras_v2}.{name}" for name in ("initializers", "losses", "metrics", "optimizers")}
    second.update(keras=keras_v2, estimator="tensorflow_estimator.python.estimator.api._v2.estimator")
    first = {
        "keras": keras_v1,
        "layers": keras_v1 + ".__internal__.legacy.layers",
        "estimator": "tensorflow_estimator.python.estimator.api._v1.estimator",
    }
    return _View(tf, compat=_View(tf.compat, v1=_View(v1, **first), v2=_View(tf.compat.v2, **second)), **second)
