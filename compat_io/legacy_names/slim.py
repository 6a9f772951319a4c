"""The rows for what comes from tf-slim: slim itself, and contrib's layers, framework, losses, metrics and training.

A row with no source of its own takes that of the ``*`` row over it. Those rows hand out whatever else tf-slim has,
but do not call it working, because no test has compared it with 1.15.
"""

from compat_io._packages import SLIM
from compat_io.legacy_names.row import GRAPH_ONLY, NOT_COVERED, TOP, Alias, Imported, Ours, Row, Under

_FROM_SLIM = "comes from tf-slim on TensorFlow 2"
_UNTESTED = "tf-slim lacks it, or it has not been compared with 1.15"


def _under(module: str, *groups: str) -> str:
    return " ".join(f"contrib.{module}.{word}" for group in groups for word in group.split())


def _and_slim(module: str, *groups: str) -> str:
    """Returns the row for ``names``, which slim re-exports from another module."""
    return _under(module, *groups) + " " + _under("slim", *groups)


def _from_slim(names: str) -> Row:
    return Row(names, why=_FROM_SLIM, needs=SLIM)


# fmt: off
_CONVOLUTIONS = ("conv{1d,2d,3d,2d_in_plane,2d_transpose,3d_transpose} "
                 "convolution{,1d,2d,3d,2d_in_plane,2d_transpose,3d_transpose} separable_{conv2d,convolution2d}")
_LAYERS = ("{fully_connected,linear,relu,relu6,elu,bias_add,dropout,flatten,softmax,spatial_softmax,maxout,repeat,"
           "stack,avg_pool2d,avg_pool3d,max_pool2d,max_pool3d,one_hot_encoding,dense_to_sparse,images_to_sequence,"
           "sequence_to_images,scale_gradient,recompute_grad,rev_block,RevBlock} legacy_{fully_connected,linear,relu}")
_NORMALIZERS = "{batch_norm,layer_norm,instance_norm,group_norm,unit_norm}"
_WEIGHTS = ("{xavier_initializer,xavier_initializer_conv2d,variance_scaling_initializer,apply_regularization} "
            "{l1,l2,l1_l2,sum}_regularizer")
_OPTIMIZING = ("{optimize_loss,OPTIMIZER_CLS_NAMES,OPTIMIZER_SUMMARIES} "
               "summarize_{activation,activations,collection,tensor,tensors}")
_SCOPES = "{arg_scope,add_arg_scope,current_arg_scope,has_arg_scope,arg_scoped_arguments}"
_VARIABLES = ("{variable,model_variable,local_variable,global_variable,add_model_variable,filter_variables,"
              "VariableDeviceChooser,assert_global_step,assert_or_get_global_step} "
              "get_{variables,model_variables,local_variables,trainable_variables,unique_variable,variable_full_name,"
              "variables_by_name,variables_by_suffix,variables_to_restore} "
              "assign_from_{checkpoint,checkpoint_fn,values,values_fn}")
_GRADIENTS = "{create_train_op,train,clip_gradient_norms,multiply_gradients,add_gradients_summaries}"
_RATES = ("{true_positives,true_negatives,false_positives,false_negatives,false_positive_rate,false_negative_rate,"
          "precision,recall}")

ROWS = (
    # slim's input side
    Row("contrib.slim.tfexample_decoder.Image", why=_FROM_SLIM, needs=SLIM, use="`compat_io.decode_image`",
        fallback=[Ours("_contrib.slim")]),
    Row("contrib.slim.dataset_data_provider.DatasetDataProvider contrib.slim.prefetch_queue.prefetch_queue "
        "contrib.slim.parallel_reader.{ParallelReader,parallel_read,single_pass_read} contrib.slim.queues.QueueRunners",
        GRAPH_ONLY, "is filled by queue runners", "`compat_io.from_legacy`, then `compat_io.records`", needs=SLIM),
    _from_slim(_under("slim", "tfexample_decoder.{TFExampleDecoder,Tensor,SparseTensor,LookupTensor,BoundingBox,"
                      "BackupHandler,ItemHandler,ItemHandlerCallback} dataset.Dataset data_decoder.DataDecoder "
                      "data_provider.DataProvider parallel_reader.get_data_files queues.NestedQueueRunnerError")),

    # Layers
    *(_from_slim(_and_slim("layers", part)) for part in (_CONVOLUTIONS, _LAYERS, _NORMALIZERS, _WEIGHTS, _OPTIMIZING)),
    _from_slim(_under("slim", "{pool,bucketize,adaptive_clipping_fn} summarize_{variables,weights,biases} "
                      "utils.{collect_named_outputs,convert_collection_to_dict,append_tensor_alias,get_tensor_aliases,"
                      "gather_tensors_aliases,NamedOutputs,constant_value,smart_cond,static_cond,channel_dimension,"
                      "last_dimension,get_variable_collections,two_element_tuple,n_positive_integers}")),
    Row(_and_slim("layers", "{embed_sequence,bow_encoder,gdn,GDN}"), why=_FROM_SLIM, needs=SLIM,
        fallback=[Ours("_contrib.slim")]),
    Row(_and_slim("layers", "{embedding_lookup_unique,safe_embedding_lookup_sparse}"), use="`tf.nn`",
        fallback=[Ours("_contrib.slim_core")]),
    Row(_and_slim("layers", "{multi_class_target,regression_target}"), NOT_COVERED,
        "served contrib's own estimators", "the heads of `tf.estimator`"),

    # Scopes and variables
    Row(_and_slim("framework", _SCOPES, _VARIABLES), why=_FROM_SLIM, needs=SLIM, fallback=[Imported("tf_slim")]),
    _from_slim("contrib.slim.{arg_scope_func_key,get_global_step,create_global_step,get_or_create_global_step} "
               "contrib.framework.{get_name_scope,get_graph_from_inputs}"),
    Row(_and_slim("framework", "zero_initializer"), NOT_COVERED, "its kernel went with contrib",
        "`tf.zeros_initializer`"),

    # The parts of contrib.framework that are in TensorFlow itself
    Row("contrib.framework.nest.*", use="`tf.nest`", fallback=[Under("python.util.nest")]),
    Row("contrib.framework.{is_tensor,sort,argsort,TensorSpec,convert_to_tensor_or_sparse_tensor,assert_scalar,"
        "assert_same_float_dtype,get_global_step,get_or_create_global_step,create_global_step}",
        fallback=[TOP, Under("train")]),
    Row("contrib.framework.{list_variables,load_checkpoint,load_variable,init_from_checkpoint,"
        "remove_squeezable_dimensions}", fallback=[Ours("_contrib.slim_core")]),
    Row("contrib.framework.smart_{cond,case,constant_value}",
        fallback=[Imported("tensorflow.python.framework.smart_cond")]),
    Row("contrib.framework.deprecated{,_args,_arg_values}", fallback=[Under("python.util.deprecation")]),
    Row("contrib.framework.{prepend,strip}_name_scope", fallback=[Under("python.framework.ops")]),
    Row("contrib.framework.convolutional_{delta_orthogonal,orthogonal_1d,orthogonal_2d,orthogonal_3d}",
        fallback=[Under("python.ops.init_ops")]),
    Row("contrib.framework.load_{embedding,and_remap_matrix}_initializer",
        fallback=[Under("python.training.checkpoint_ops", prefix="_")]),
    Row("contrib.framework.BoundedTensorSpec", fallback=[Alias("python.framework.tensor_spec.BoundedTensorSpec")]),
    Row("contrib.framework.RecordInput", fallback=[Alias("python.ops.data_flow_ops.RecordInput")]),
    Row("contrib.framework.{with_shape,with_same_shape,assert_scalar_int}", NOT_COVERED, "went with contrib",
        "`tf.ensure_shape`, or the assertions in `tf.debugging`"),
    Row("contrib.framework.py_func", NOT_COVERED, "went with contrib", "`tf.py_func` or `compat_io.map_numpy`"),
    Row("contrib.framework.reduce_sum_n", NOT_COVERED, "went with contrib", "`tf.add_n` of each `tf.reduce_sum`"),

    # Losses and metrics, which are slim.losses and slim.metrics too
    _from_slim(_under("losses", "{absolute_difference,cosine_distance,hinge_loss,log_loss,mean_squared_error,"
                      "mean_pairwise_squared_error,compute_weighted_loss,add_loss,get_losses,get_total_loss,"
                      "get_regularization_losses} {sigmoid,softmax,sparse_softmax}_cross_entropy "
                      "metric_learning.{contrastive_loss,lifted_struct_loss,npairs_loss,npairs_loss_multilabel,"
                      "triplet_semihard_loss}")),
    Row("contrib.losses.metric_learning.cluster_loss", NOT_COVERED,
        "it needs scikit-learn, and has not been compared with 1.15", "tf-slim's own, which the drop-in hands out",
        needs=SLIM, fallback=[Imported("tf_slim.losses.metric_learning")]),
    _from_slim(_under("metrics", f"streaming_{_RATES} streaming_{_RATES}_at_thresholds",
                      "streaming_{accuracy,auc,dynamic_auc,curve_points,concat,covariance,pearson_correlation,"
                      "percentage_less,recall_at_k,root_mean_squared_error,sensitivity_at_specificity,"
                      "specificity_at_sensitivity} "
                      "streaming_mean{,_tensor,_iou,_absolute_error,_relative_error,_squared_error,_cosine_distance} "
                      "streaming_sparse_{recall_at_k,precision_at_k,precision_at_top_k,average_precision_at_k,"
                      "average_precision_at_top_k}")),
    _from_slim("contrib.metrics.{accuracy,f1_score,count,cohen_kappa,aggregate_metrics,aggregate_metric_map,"
               "auc_using_histogram,auc_with_confidence_intervals,precision_at_recall,recall_at_precision,"
               "precision_recall_at_equal_thresholds,sparse_recall_at_top_k}"),
    Row("contrib.metrics.{confusion_matrix,set_difference,set_intersection,set_size,set_union}",
        fallback=[TOP, Under("sets")]),

    # Training, evaluation and summaries
    _from_slim(_under("slim", f"learning.{_GRADIENTS} learning.train_step "
                      "evaluation.{evaluate_once,evaluation_loop,checkpoints_iterator,wait_for_new_checkpoint} "
                      "model_analyzer.{analyze_ops,analyze_vars,tensor_description} "
                      "summaries.add_{histogram,image,scalar,zero_fraction}_summary "
                      "summaries.add_{histogram,image,scalar,zero_fraction}_summaries")),
    _from_slim(_under("training", _GRADIENTS, "{clip_gradient_norms_fn,evaluate_once,evaluate_repeatedly,"
                      "wait_for_new_checkpoint,get_or_create_eval_step,StopAfterNEvalsHook,SummaryAtEndHook}")),
    Row("contrib.training.checkpoints_iterator", fallback=[Under("train")]),
    Row("contrib.training.{GreedyLoadBalancingStrategy,RandomStrategy,byte_size_load_fn}", NOT_COVERED,
        "went with contrib", "`tf.train.replica_device_setter` with its default strategy"),
    Row("contrib.training.{rejection_sample,stratified_sample,resample_at_rate,weighted_resample}", NOT_COVERED,
        "went with contrib", "`Dataset.rejection_resample` or `Dataset.sample_from_datasets`"),

    # Nets
    _from_slim(_under("slim.nets", "alexnet.alexnet_v2{,_arg_scope} overfeat.overfeat{,_arg_scope} "
                      "vgg.vgg_{a,d,e,16,19,arg_scope} inception.inception_v{1,2} inception.inception_v{1,2,3}_base "
                      "inception.inception_v{1,2,3}_arg_scope "
                      "resnet_utils.{Block,conv2d_same,subsample,stack_blocks_dense,resnet_arg_scope} "
                      "resnet_v1.resnet_v1{,_50,_101,_152,_200,_block} resnet_v2.resnet_v2{,_50,_101,_152,_200,_block} "
                      "resnet_{v1,v2}.bottleneck resnet_{v1,v2}.resnet_arg_scope")),
    Row("contrib.slim.nets.inception.inception_v3", why=_FROM_SLIM, needs=SLIM, fallback=[Ours("_contrib.slim")]),

    # The rest
    Row("contrib.slim.nets.inception.*", NOT_COVERED, _UNTESTED, "`keras.applications`", needs=SLIM,
        fallback=[Imported("tf_slim.nets.inception" + part) for part in ("", "_v3", "_v2", "_v1")]),
    Row("contrib.slim.*", NOT_COVERED, _UNTESTED, "Keras", needs=SLIM, fallback=[Imported("tf_slim")]),
    Row("contrib.layers.*", NOT_COVERED, _UNTESTED, "`keras.layers`", needs=SLIM,
        fallback=[Imported("tf_slim.layers" + part) for part in (
            "", ".layers", ".initializers", ".regularizers", ".normalization", ".optimizers", ".rev_block_lib")]),
    Row("contrib.framework.*", NOT_COVERED, _UNTESTED, "TensorFlow's own functions", needs=SLIM,
        fallback=[Imported("tf_slim.ops.framework_ops")]),
    Row("contrib.losses.*", NOT_COVERED, _UNTESTED, "`tf.losses`", needs=SLIM, fallback=[Imported("tf_slim.losses")]),
    Row("contrib.metrics.*", NOT_COVERED, _UNTESTED, "`tf.metrics`", needs=SLIM,
        fallback=[Imported("tf_slim.metrics")]),
    Row("contrib.training.*", NOT_COVERED, _UNTESTED, "`tf.train` and `tf.data`", needs=SLIM,
        fallback=[Imported("tf_slim.training.training"), Imported("tf_slim.training.evaluation")]),
)
# fmt: on
