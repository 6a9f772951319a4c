"""The rows for model code. On TensorFlow 2 nearly all of it is the original: 1.15's own Python, from the store."""

from compat_io.legacy_names.original import MODULES
from compat_io.legacy_names.row import GRAPH_ONLY, NOT_COVERED, Computed, Imported, Original, Ours, Row, Under

_KERAS = "python.keras.api._v{0}.keras"
_ESTIMATOR = "tensorflow_estimator.python.estimator"
_GPU = "it needs a GPU, and has not been tested on one"
_UNTESTED = "the drop-in hands out 1.15's, but no test compares it with 1.15"
_KERNEL = "its kernel went with contrib"


def _instead(names: str, module: str = "", why: str = "") -> Row:
    """A row for names that today's TensorFlow may have too, in another form."""
    return Row(names, why=why, mend=Original(module), when="contrib_removed")


# fmt: off
ROWS = (
    Row("VERSION version.VERSION", why="1.15.5 on TensorFlow 2, as is `tf.__version__`",
        mend=Ours("_contrib.constants"), when="contrib_removed", fallback=[Ours("_contrib.constants", "INSTALLED")]),
    Row("nn.{conv1d_transpose,conv2d_transpose,conv_transpose,atrous_conv2d_transpose,conv2d_backprop_input}",
        why="the static shape is `output_shape`, as on 1.15", mend=Computed("_mends.convolutions", "with_asked_shape")),

    Row("get_variable", why="in eager mode, drawing a model's weights again is an error that names `legacy_model`",
        mend=Ours("_private.redraws")),
    Row("reset_default_graph", why="at the start of a function for `legacy_model`, it has nothing to do",
        mend=Ours("_mends.modes")),

    # Layers, cells and Keras
    _instead("layers.*", "_api.v1.layers"),
    _instead("nn.rnn_cell.*", "_api.v1.nn.rnn_cell"),
    _instead("nn.{dynamic_rnn,bidirectional_dynamic_rnn,raw_rnn,static_rnn,static_bidirectional_rnn,"
             "static_state_saving_rnn}", "python.ops.rnn"),
    _instead("keras.*", _KERAS.format(1), why="also spelt `tf.contrib.keras`"),
    _instead("compat.v2.keras.*", _KERAS.format(2)),
    _instead(" ".join(module + ".*" for module in MODULES)),
    Row("keras.layers.{CuDNNGRU,CuDNNLSTM}", NOT_COVERED, _GPU, "`LSTM` and `GRU`",
        mend=Original("python.keras.layers"), when="contrib_removed"),
    Row("contrib.cudnn_rnn.Cudnn{GRU,LSTM,RNNRelu,RNNTanh}", NOT_COVERED, _GPU,
        "`CudnnCompatibleLSTMCell` and `CudnnCompatibleGRUCell`", fallback=[Original()]),
    Row("keras.mixed_precision.experimental.{Policy,set_policy}", NOT_COVERED,
        "TensorFlow no longer casts a layer's variables for it", "float32",
        mend=Original("python.keras.mixed_precision.experimental.policy"), when="contrib_removed"),

    # Estimators
    _instead("estimator.*", _ESTIMATOR + ".api._v1.estimator"),
    Row("estimator.ModeKeys python.estimator.model_fn.ModeKeys", mend=Ours("_contrib.constants"),
        when="contrib_removed"),
    Row("estimator.BoostedTrees{Classifier,Estimator,Regressor} python.estimator.canned.boosted_trees.* "
        "contrib.estimator.boosted_trees_{classifier,regressor}_train_in_memory", NOT_COVERED,
        "TensorFlow removed the kernels of boosted trees", "TensorFlow Decision Forests"),
    Row("contrib.estimator.{Baseline,DNN,DNNLinearCombined,Linear}Estimator", fallback=[Under("estimator")]),
    Row("contrib.estimator.{InMemoryEvaluatorHook,make_early_stopping_hook,make_stop_at_checkpoint_step_hook,"
        "stop_if_higher_hook,stop_if_lower_hook,stop_if_no_decrease_hook,stop_if_no_increase_hook,"
        "dnn_logit_fn_builder,linear_logit_fn_builder}", fallback=[Under("estimator.experimental")]),
    Row("contrib.estimator.read_eval_metrics", NOT_COVERED, _UNTESTED, "`tf.train.summary_iterator`",
        fallback=[Original(_ESTIMATOR + ".early_stopping")]),
    Row("contrib.tpu.{TPUEstimator,TPUEstimatorSpec,RunConfig,TPUConfig,InputPipelineConfig}",
        why="with `use_tpu=False`", fallback=[Under("estimator.tpu")]),
    Row("contrib.tpu.bfloat16_scope", use="`tf.tpu`", fallback=[Under("tpu")]),
    Row("contrib.tpu.*", NOT_COVERED, "it is for a real TPU", "`TPUEstimator` with `use_tpu=False`",
        fallback=[Under("tpu"), Imported("tensorflow.python.tpu")]),

    # contrib
    Row("contrib.{slim,layers,framework,losses,metrics,training,estimator,learn,rnn,cudnn_rnn,grid_rnn,seq2seq,"
        "legacy_seq2seq,crf,opt,distributions,bayesflow,graph_editor,copy_graph,tensorboard,image,nn,sparsemax,"
        "integrate,quantize,model_pruning,predictor,kernel_methods,mixed_precision,constrained_optimization,"
        "feature_column,saved_model}.*", fallback=[Original()]),
    Row("contrib.framework.nest.*", use="`tf.nest`", fallback=[Under("python.util.nest")]),
    Row("contrib.slim.dataset_data_provider.DatasetDataProvider contrib.slim.prefetch_queue.prefetch_queue "
        "contrib.slim.parallel_reader.{ParallelReader,parallel_read,single_pass_read} contrib.slim.queues.QueueRunners "
        "contrib.learn.{read_batch_examples,read_batch_features,read_batch_record_features,read_keyed_batch_examples,"
        "read_keyed_batch_features}", GRAPH_ONLY, "is filled by queue runners",
        "`compat_io.from_legacy`, then `compat_io.records`"),
    Row("contrib.training.{bucket,bucket_by_sequence_length}", GRAPH_ONLY, "is filled by queue runners",
        "`compat_io.from_legacy`, then `Dataset.bucket_by_sequence_length`"),
    Row("contrib.layers.make_place_holder_tensors_for_base_features", GRAPH_ONLY, "is filled by `feed_dict`",
        "`compat_io.function` or `compat_io.from_arrays`"),
    Row("contrib.{all_reduce,batching,decision_trees,factorization,hooks,labeled_tensor,linear_optimizer,"
        "meta_graph_transform,optimizer_v2,receptive_field,recurrent,session_bundle,solvers,specs,staging,testing,"
        "timeseries,util}.*", NOT_COVERED, _UNTESTED, "`compat-io verify` to check your use of it",
        fallback=[Original()]),

    # What went with contrib's compiled code
    Row("contrib.{framework,slim}.zero_initializer", NOT_COVERED, _KERNEL, "`tf.zeros_initializer`"),
    Row("contrib.image.{bipartite_match,connected_components,single_image_random_dot_stereograms} "
        "contrib.{resampler,periodic_resample,reduce_slice_ops}.*", NOT_COVERED, _KERNEL,
        "the same in plain TensorFlow, or in NumPy through `tf.py_func`"),
    Row("contrib.{tensor_forest,boosted_trees}.*", NOT_COVERED, _KERNEL, "TensorFlow Decision Forests"),
    Row("contrib.ffmpeg.*", NOT_COVERED, "its kernels went with contrib",
        "`tf.audio.decode_wav`, or a decoder of your own in `compat_io.map_numpy`"),
    Row("contrib.gan.*", NOT_COVERED, "went with contrib", "tensorflow-gan"),
    Row("examples.* contrib.learn.datasets.*", NOT_COVERED, "the tutorials' models and downloaders were removed",
        "`keras.datasets` with `compat_io.from_arrays`"),
    Row("contrib.{bigtable,cloud,coder,input_pipeline,kfac,memory_stats,nccl,ndlstm,remote_fused_graph,rpc,"
        "stat_summarizer,tensorrt,tfprof}.* contrib.*", NOT_COVERED, "went with contrib",
        "TensorFlow 1.15, or the successor named in TensorFlow's RFC 20180907-contrib-sunset"),
)
# fmt: on
