"""The rows for the model code of contrib that moved into TensorFlow itself."""

from compat_io.legacy_names.row import NOT_COVERED, TOP, Alias, Imported, Original, Ours, Row, Under

_SUMMARIES = "python.ops.summary_ops_v2"
_BACKPROP = "python.eager.backprop."
_EAGER = "contrib.eager.python."
_TRACKING = "python.training.tracking."
_UNTESTED = "untested, or changed as it moved: the drop-in passes on TensorFlow's, if it has one"

# fmt: off
ROWS = (
    # tf.contrib.summary, and the summaries of TensorFlow 0.x. TF2 gave three of these names another meaning.
    Row("contrib.summary.{SummaryWriter,create_file_writer,create_summary_file_writer,always_record_summaries,"
        "never_record_summaries,record_summaries_every_n_global_steps,scalar,histogram,image,audio,generic,"
        "import_event,initialize,summary_writer_initializer_op,eval_dir}", use="`tf.compat.v2.summary`",
        fallback=[Under(_SUMMARIES)]),
    Row("contrib.summary.graph", fallback=[Alias(_SUMMARIES + ".graph_v1"), Under(_SUMMARIES)]),
    Row("contrib.summary.flush", fallback=[Alias(_SUMMARIES + ".legacy_raw_flush"), Under(_SUMMARIES)]),
    Row("contrib.summary.should_record_summaries",
        fallback=[Alias(_SUMMARIES + "._legacy_contrib_should_record_summaries"), Under(_SUMMARIES)]),
    Row("contrib.summary.all_summary_ops", fallback=[Alias("summary.all_v2_summary_ops")]),
    Row("contrib.summary.*", NOT_COVERED, "went with contrib", "`tf.contrib.summary.create_file_writer`"),
    Row("contrib.deprecated.{audio_summary,histogram_summary,image_summary,scalar_summary,merge_summary,"
        "merge_all_summaries}", use="`tf.summary`", fallback=[Imported("tensorflow.python.ops.logging_ops")]),

    # tf.contrib.distribute and cluster_resolver
    Row("contrib.distribute.MirroredStrategy", why="on one machine", use="`tf.distribute`",
        fallback=[Ours("_contrib.moved_strategy")]),
    Row("contrib.distribute.{OneDeviceStrategy,CrossDeviceOps,get_loss_reduction,get_replica_context,"
        "get_strategy,has_strategy,in_cross_replica_context}", use="`tf.distribute`", fallback=[Under("distribute")]),
    Row("contrib.distribute.ReplicaContext", fallback=[Under("python.distribute.distribute_lib")]),
    Row("contrib.distribute.DistributionStrategy", fallback=[Alias("distribute.Strategy")]),
    Row("contrib.distribute.get_distribution_strategy", fallback=[Alias("distribute.get_strategy")]),
    Row("contrib.distribute.has_distribution_strategy", fallback=[Alias("distribute.has_strategy")]),
    Row("contrib.distribute.AllReduceCrossDeviceOps",
        fallback=[Imported("tensorflow.python.distribute.cross_device_ops")]),
    Row("contrib.distribute.*", NOT_COVERED, "it is for several machines or a TPU, or changed as it moved",
        "`tf.contrib.distribute.MirroredStrategy` on one machine, or `tf.distribute` with Keras"),
    Row("contrib.cluster_resolver.{ClusterResolver,SimpleClusterResolver,TFConfigClusterResolver}",
        use="`tf.distribute.cluster_resolver`", fallback=[Under("distribute.cluster_resolver")]),
    Row("contrib.cluster_resolver.UnionClusterResolver", fallback=[Alias("distribute.cluster_resolver.UnionResolver")]),
    Row("contrib.cluster_resolver.*", NOT_COVERED, "it finds a real TPU or cluster",
        "one machine, with `use_tpu=False`; or `tf.distribute.cluster_resolver`"),

    # tf.contrib.eager and checkpoint
    Row("contrib.eager.{GradientTape,TensorSpec,custom_gradient,function}", fallback=[TOP]),
    Row("contrib.eager.defun", use="`tf.function`", fallback=[Under("python.eager.function"), Alias("function")]),
    Row("contrib.eager.py_func", fallback=[Alias("py_function")]),
    Row("contrib.eager.in_eager_mode", fallback=[Alias("executing_eagerly")]),
    Row("contrib.eager.Variable", fallback=[Alias("python.ops.resource_variable_ops.ResourceVariable")]),
    Row("contrib.eager.EagerVariableStore", fallback=[Under("python.ops.variable_scope")]),
    Row("contrib.eager.make_template", fallback=[Alias("python.ops.template.make_template_internal")]),
    Row("contrib.eager.gradients_function", fallback=[Alias(_BACKPROP + "gradients_function")]),
    Row("contrib.eager.value_and_gradients_function", fallback=[Alias(_BACKPROP + "val_and_grad_function")]),
    Row("contrib.eager.implicit_gradients", fallback=[Alias(_BACKPROP + "implicit_grad")]),
    Row("contrib.eager.implicit_value_and_gradients", fallback=[Alias(_BACKPROP + "implicit_val_and_grad")]),
    Row("contrib.eager.{num_gpus,execution_mode,set_execution_mode,async_wait,SYNC,ASYNC,DEVICE_PLACEMENT_EXPLICIT,"
        "DEVICE_PLACEMENT_SILENT,DEVICE_PLACEMENT_WARN}", fallback=[Imported("tensorflow.python.eager.context")]),
    Row("contrib.eager.Saver", use="`tf.train.Checkpoint`", fallback=[Original(_EAGER + "saver")]),
    Row("contrib.eager.Network", fallback=[Original(_EAGER + "network")]),
    Row("contrib.eager.metrics.*", NOT_COVERED, "in eager mode it fails, as TF2's variables cannot be keys",
        "`tf.keras.metrics`", fallback=[Original(_EAGER + "metrics")]),
    Row("contrib.eager.Checkpoint contrib.checkpoint.CheckpointManager", use="`tf.train`", fallback=[Under("train")]),
    Row("contrib.{eager,checkpoint}.Checkpointable", use="`tf.Module`",
        fallback=[Alias(_TRACKING + "autotrackable.AutoTrackable"), Alias(_TRACKING + "tracking.AutoTrackable")]),
    Row("contrib.checkpoint.CheckpointableBase", fallback=[Alias(_TRACKING + "base.Trackable")]),
    Row("contrib.checkpoint.{List,Mapping,NoDependency}", fallback=[Under(_TRACKING + "data_structures")]),
    Row("contrib.checkpoint.{list_objects,object_metadata}",
        fallback=[Under("python.checkpoint.checkpoint"), Under(_TRACKING + "util")]),
    Row("contrib.checkpoint.PythonStateWrapper", fallback=[Alias("train.experimental.PythonState")]),
    Row("contrib.{eager,checkpoint}.*", NOT_COVERED, "went with contrib",
        "`tf.keras.Model`, `tf.keras.metrics`, `tf.train.Checkpoint` or `tf.config`"),

    # The smaller modules. lite and linalg had left contrib by 1.15.
    Row("contrib.autograph.{to_graph,to_code}", use="`tf.autograph`", fallback=[Under("autograph")]),
    Row("contrib.autograph.{convert,do_not_convert}", use="`tf.function`",
        fallback=[Imported("tensorflow.python.autograph.impl.api")]),
    Row("contrib.compiler.jit.experimental_jit_scope", fallback=[Alias("xla.experimental.jit_scope")]),
    Row("contrib.compiler.xla.compile", fallback=[Alias("xla.experimental.compile")]),
    Row("contrib.linalg.LinearOperator{Composition,Diag,FullMatrix,Identity,LowerTriangular,ScaledIdentity}",
        use="`tf.linalg`", fallback=[Under("linalg")]),
    Row("contrib.linalg.*", NOT_COVERED, _UNTESTED, "`tf.linalg`", fallback=[Under("linalg")]),
    Row("contrib.lite.{TFLiteConverter,TocoConverter,Interpreter}", use="`tf.lite`", fallback=[Under("lite")]),
    Row("contrib.lite.*", NOT_COVERED, _UNTESTED, "`tf.lite`", fallback=[Under("lite")]),
    Row("contrib.proto.{decode_proto,encode_proto}", use="`tf.io`", fallback=[Under("io")]),
    Row("contrib.quantization.{quantize_v2,dequantize}", use="`tf.quantization`",
        fallback=[Imported("tensorflow.python.ops.gen_array_ops")]),
    Row("contrib.util.{ops_used_by_graph_def,stripped_op_list_for_graph}",
        fallback=[Imported("tensorflow.python.framework.meta_graph")]),
    Row("contrib.{autograph,compiler,quantization}.*", NOT_COVERED,
        "changed or ended as its module moved into TensorFlow itself",
        "`tf.autograph`, `tf.xla` or `tf.quantization`"),
)
# fmt: on
