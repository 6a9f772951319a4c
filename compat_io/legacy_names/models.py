"""The rows for the model side."""

from compat_io.legacy_names.row import NOT_COVERED, Computed, Imported, Row

_KERAS = "needs the `keras` extra from TensorFlow 2.16"

# fmt: off
ROWS = (
    # The model side
    Row("layers.*", why=_KERAS, needs="tf_keras", use="tf-keras", when="keras_3",
        mend=Imported("tf_keras.api._v1.keras.__internal__.legacy.layers")),
    Row("nn.rnn_cell.*", why=_KERAS, needs="tf_keras", use="tf-keras", when="keras_3",
        mend=Imported("tf_keras.api._v1.keras.__internal__.legacy.rnn_cell")),
    Row("keras.*", why="tf-keras where it is installed, else Keras 3", when="keras_3",
        mend=Computed("_mends.moved", "keras")),
    Row("estimator.* contrib.{estimator,learn,predictor,tpu}.*", NOT_COVERED,
        "estimators ended with TensorFlow 2.15, and contrib's with 1.15",
        "Keras, fed by `compat_io.from_legacy(input_fn)`; or `tf.estimator` on TensorFlow 2.15"),
    Row("contrib.{layers,framework,losses,metrics}.*", NOT_COVERED, "model side",
        "tf-slim, which is `tf.contrib.slim` here, or Keras"),
    Row("contrib.{rnn,cudnn_rnn}.*", NOT_COVERED, "model side",
        "`tf.nn.rnn_cell` (the `keras` extra) or `keras.layers`"),
    Row("contrib.{seq2seq,legacy_seq2seq,crf,opt,image,resampler,sparsemax}.*", NOT_COVERED, "went with contrib",
        "TensorFlow Addons (up to TensorFlow 2.15) or Keras"),
    Row("contrib.{distributions,bayesflow}.*", NOT_COVERED, "model side", "tensorflow-probability"),
    Row("contrib.gan.*", NOT_COVERED, "model side", "tensorflow-gan"),
    Row("contrib.keras.*", NOT_COVERED, "model side", "`tf.keras`"),
    Row("contrib.{summary,distribute,lite,autograph,saved_model,nn}.*", NOT_COVERED, "moved into TensorFlow itself",
        "the module of the same name under `tf`"),
    Row("contrib.training.*", NOT_COVERED, "training loops, and samplers built on queues",
        "`tf_slim.training`; `Dataset.rejection_resample` and `Dataset.sample_from_datasets`"),
    Row("contrib.ffmpeg.*", NOT_COVERED, "its kernels went with contrib",
        "`tf.audio.decode_wav`, or a decoder of your own in `compat_io.map_numpy`"),
    Row("examples.* contrib.learn.datasets.*", NOT_COVERED, "the tutorials' downloaders were removed",
        "`keras.datasets` with `compat_io.from_arrays`"),
    Row("contrib.{all_reduce,batching,bigtable,checkpoint,cloud,cluster_resolver,coder,compiler,"
        "constrained_optimization,copy_graph,decision_trees,deprecated,eager,factorization,feature_column,graph_editor,"
        "grid_rnn,input_pipeline,integrate,kernel_methods,kfac,labeled_tensor,linalg,linear_optimizer,memory_stats,"
        "meta_graph_transform,mixed_precision,model_pruning,nccl,ndlstm,optimizer_v2,periodic_resample,proto,"
        "quantization,quantize,receptive_field,recurrent,reduce_slice_ops,remote_fused_graph,rpc,session_bundle,"
        "solvers,specs,staging,stat_summarizer,tensor_forest,tensorboard,tensorrt,testing,tfprof,timeseries,util}.* "
        "contrib.*", NOT_COVERED, "went with contrib",
        "TensorFlow 1.15, or the successor named in TensorFlow's RFC 20180907-contrib-sunset"),
)
# fmt: on
