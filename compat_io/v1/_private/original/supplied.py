"""The one table of what the original needs and today's TensorFlow lacks. Only the original sees these names.

A key is a name under ``tensorflow`` or in one of the packages beside it; ``a.*`` is any name in ``a``. Where the key is
in the original itself, the value replaces that name when its module has loaded.
"""

from types import ModuleType
from typing import Any, Callable, Dict, NamedTuple, Tuple

from compat_io._tf import tf, v1
from compat_io._types import Symbol
from compat_io.v1._contrib.hparams import HParams
from compat_io.v1._private.original import bytecode, numbers, stand_ins
from compat_io.v1._private.original.stand_ins import Inert, nothing


class Moved(NamedTuple):
    """Where later releases have the name. For a ``*`` key it is a module, or none if all of that has gone."""

    place: str = ""


class Wrapped(NamedTuple):
    """What ``wrap`` makes of the original's own value."""

    wrap: Callable[[Symbol], Symbol]


#: Modules that TensorFlow has dropped or emptied, and that only the original imports from the store.
MODULES: Tuple[str, ...] = (
    "contrib",
    "_api",
    "python.distribute.estimator_training",
    "python.feature_column.dense_features",
    "python.feature_column.dense_features_v2",
    "python.feature_column.feature_column",
    "python.feature_column.feature_column_lib",
    "python.feature_column.feature_column_v2",
    "python.feature_column.sequence_feature_column",
    "python.framework.composite_tensor_utils",
    "python.ops.losses.loss_reduction",
    "python.tpu.session_support",
    "python.tpu.tpu_embedding",
    "python.tpu.tpu_embedding_gradient",
    "python.training.tracking.layer_utils",
    "python.util.compat_internal",
    "python.util.lazy_loader",
)

_TRACKING = "python.training.tracking."
_PRECISION = "python.training.experimental.mixed_precision_global_state."

NAMES: Dict[str, Any] = {
    # What moved
    "python.data.ops.iterator_ops.IteratorV2": Moved("python.data.ops.iterator_ops.OwnedIterator"),
    "python.distribute.distribute_lib.*": Moved("python.distribute.distribute_utils"),
    "python.distribute.distribution_strategy_context.*": Moved("python.distribute.distribute_lib"),
    "python.eager.function.Function": Moved("python.eager.def_function.Function"),
    "python.eager.function.defun": Moved("function"),
    "python.framework.device.DeviceSpec": v1.DeviceSpec,
    "python.framework.ops.*": Moved("python.framework.indexed_slices"),
    "python.ops.resource_variable_ops.*": Moved("python.ops.ref_variable"),
    "python.ops.variable_scope.variable": Moved("Variable"),
    "python.ops.variables.VariableV1": Moved("Variable"),
    "python.saved_model.utils_impl.*": Moved("python.saved_model.path_helpers"),
    "python.tpu.tpu.*": Moved("python.tpu.tpu_replication"),
    "python.tpu.tpu_system_metadata._TPUSystemMetadata": Moved("python.tpu.tpu_system_metadata.TPUSystemMetadata"),
    _TRACKING + "graph_view.*": Moved("python.checkpoint.graph_view"),
    _TRACKING + "tracking.*": Moved("python.trackable.autotrackable"),
    _TRACKING + "util.*": Moved("python.checkpoint.checkpoint"),
    "core.kernels.boosted_trees.boosted_trees_pb2.*": Moved(),
    "core.protobuf.tpu.compilation_result_pb2.*": Moved(),
    "tools.graph_transforms.*": Moved(),
    # What went, or changed
    "python.eager.context.list_devices": stand_ins.device_names,
    "python.eager.def_function.RUN_FUNCTIONS_EAGERLY": stand_ins.RunsEagerly(),
    "python.eager.execute.record_gradient": stand_ins.record_gradient,
    "python.eager.function.ConcreteFunction": stand_ins.ConcreteFunction,
    "python.eager.function.defun_with_attributes": lambda func, **hints: func,
    "python.eager.function.register": nothing,
    "python.framework.op_def_registry.get_registered_ops": stand_ins.RegisteredOps,
    "python.framework.ops.Operation": stand_ins.Operation,
    "python.framework.ops._create_c_op": stand_ins.create_c_op,
    "python.framework.ops._TensorLike": (tf.Tensor, tf.SparseTensor, tf.IndexedSlices),
    "python.ops.summary_ops_v2.graph": Moved("contrib.summary.graph"),
    "python.platform.build_info.is_rocm_build": tf.test.is_built_with_rocm(),
    "python.saved_model.constants.SAVED_MODEL_FILENAME_JSON": "saved_model.json",
    "python.saved_model.load.Loader": object,
    "python.saved_model.load.load_internal": stand_ins.refusing(
        "TensorFlow 2 cannot rebuild a Keras model of 1.15 from a SavedModel. Load it with tf.saved_model.load_v2, "
        "or build the model and call model.load_weights(FOLDER + '/variables/variables'). An .h5 file loads whole."
    ),
    "python.tf2.enabled": lambda: False,  # also in eager mode, the classes and defaults are TF1's
    "python.training.queue_runner.QueueRunner": v1.train.QueueRunner,  # from_legacy copies runners in eager mode
    "python.util.nest._sorted": sorted,
    _PRECISION + "mixed_precision_graph_rewrite_is_enabled": False,
    _TRACKING + "tracking.cached_per_instance": stand_ins.cached_per_instance,
    _TRACKING + "tracking.delete_tracking": nothing,
    _TRACKING + "util.saver_with_op_caching": stand_ins.saver_with_op_caching,
    # What would load compiled code, or add to TensorFlow's registries
    "python.eager.monitoring.BoolGauge": Inert,
    "python.eager.profiler.save": nothing,
    "python.eager.profiler.start": nothing,
    "python.eager.profiler.stop": nothing,
    "python.framework.load_library.load_op_library": Inert,
    "python.framework.ops.RegisterGradient": stand_ins.register_gradient,
    "python.framework.ops.register_dense_tensor_like_type": nothing,
    "python.framework.ops.register_proto_function": nothing,
    "python.saved_model.revived_types.register_revived_type": nothing,
    "python.util.all_util.remove_undocumented": stand_ins.remove_undocumented,
    "python.util.module_wrapper.TFModuleWrapper": ModuleType,
    "python.util.tf_export.estimator_export": Inert,
    "python.util.tf_export.keras_export": Inert,
    "python.util.tf_export.tf_export": Inert,
    # In the original itself
    "contrib.learn.python.learn.learn_io.data_feeder._access": Wrapped(numbers.one_as_a_scalar),
    "contrib.learn.python.learn.learn_io.data_feeder.check_array": numbers.check_array,
    "contrib.training.python.training.hparam.HParams": HParams,
    "keras.callbacks.BaseLogger.on_batch_end": Wrapped(numbers.logging_in_float64),
    "keras.engine.training.Model._test_loop": Wrapped(numbers.evaluating_in_float64),
    "keras.engine.training_arrays.test_loop": Wrapped(numbers.evaluating_in_float64),
    "keras.layers.core.Lambda.from_config": Wrapped(bytecode.naming_the_layer),
    "keras.utils.generic_utils.marshal": bytecode,
    "keras.utils.io_utils.H5Dict.__getitem__": Wrapped(numbers.none_as_a_list),
    "keras.wrappers.scikit_learn.BaseWrapper.__sklearn_tags__": numbers.sklearn_tags,
    # Each use of a column makes its own lookup table, as on 1.15.
    "python.feature_column.feature_column_v2._StateManagerImpl.add_resource": nothing,
    "python.feature_column.feature_column_v2._StateManagerImpl.has_resource": nothing,
    "python.keras.callbacks.BaseLogger.on_batch_end": Wrapped(numbers.logging_in_float64),
    "python.keras.engine.base_layer.Layer._trackable_children": Wrapped(stand_ins.with_functions),
    "python.keras.engine.base_layer_utils.autocast_context_manager": stand_ins.no_context,
    "python.keras.engine.training_utils.MetricsAggregator.aggregate": Wrapped(numbers.adding_in_float64),
    "python.keras.engine.training_utils.verify_dataset_shuffled": nothing,  # it only warns
    "python.keras.layers.core.Lambda.from_config": Wrapped(bytecode.naming_the_layer),
    "python.keras.mixed_precision.experimental.autocast_variable.AutoCastVariable.__init__": stand_ins.refusing(
        "TensorFlow 2 no longer casts a layer's variables for the mixed precision of 1.15's Keras. Use float32."
    ),
    "python.keras.utils.generic_utils.marshal": bytecode,
    "python.keras.utils.tf_utils.is_symbolic_tensor": Wrapped(stand_ins.by_components),
    "python.keras.wrappers.scikit_learn.BaseWrapper.__sklearn_tags__": numbers.sklearn_tags,
    _TRACKING + "layer_utils.filter_empty_layer_containers": stand_ins.layers_in,
    "tensorflow_estimator.python.estimator.inputs.pandas_io.pandas_input_fn": Wrapped(numbers.taking_pandas_3),
}

#: Libraries that standalone Keras imports and seldom uses, with what it needs of them where they are not installed.
OPTIONAL: Dict[str, Dict[str, Symbol]] = {"yaml": {}, "scipy.sparse": {"issparse": lambda value: False}}
