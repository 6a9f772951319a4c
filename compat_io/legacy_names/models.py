"""The rows for layers, recurrent cells and Keras, and for the model code of contrib that no maintained package has."""

from compat_io._packages import KERAS
from compat_io.legacy_names.row import NOT_COVERED, Alias, Computed, Imported, Ours, Row, Under

_FROM_KERAS = "comes from tf-keras on TensorFlow 2.16 and later"
_LEGACY = "tf_keras.api._v1.keras.__internal__.legacy."

# fmt: off
ROWS = (
    Row("layers.*", why=_FROM_KERAS, needs=KERAS, use="tf-keras", when="keras_3", mend=Imported(_LEGACY + "layers")),
    Row("python.layers.normalization.{BatchNormalization,batch_normalization}", why=_FROM_KERAS, needs=KERAS,
        mend=Under("layers")),
    Row("nn.rnn_cell.*", why=_FROM_KERAS, needs=KERAS, use="tf-keras", when="keras_3",
        mend=Imported(_LEGACY + "rnn_cell")),
    Row("keras.*", why="tf-keras where it is installed, else Keras 3; also spelt `tf.contrib.keras`", when="keras_3",
        mend=Computed("_mends.moved", "keras")),
    Row("nn.{conv1d_transpose,conv2d_transpose,conv_transpose,atrous_conv2d_transpose,conv2d_backprop_input}",
        why="the static shape is `output_shape`, as on 1.15", mend=Computed("_mends.convolutions", "with_asked_shape")),

    # tf.contrib.rnn
    Row("contrib.rnn.{RNNCell,BasicRNNCell,BasicLSTMCell,LSTMCell,LSTMStateTuple,GRUCell,MultiRNNCell,DropoutWrapper,"
        "DeviceWrapper,ResidualWrapper}", why=_FROM_KERAS, needs=KERAS, use="`tf.nn.rnn_cell`",
        fallback=[Under("nn.rnn_cell")]),
    Row("contrib.rnn.LayerRNNCell", why=_FROM_KERAS, needs=KERAS, fallback=[Computed("_contrib.rnn", "layer_cell")]),
    Row("contrib.rnn.{static_rnn,static_bidirectional_rnn,static_state_saving_rnn}", use="`tf.nn`",
        fallback=[Under("nn")]),
    Row("contrib.rnn.{stack_bidirectional_rnn,stack_bidirectional_dynamic_rnn,FusedRNNCell,FusedRNNCellAdaptor,"
        "TimeReversedFusedRNN}", fallback=[Ours("_contrib.rnn")]),
    Row("contrib.rnn.transpose_batch_time", fallback=[Alias("python.ops.rnn._transpose_batch_time")]),
    Row("contrib.{rnn,cudnn_rnn,grid_rnn}.*", NOT_COVERED, "no maintained package has it",
        "the cells of `tf.nn.rnn_cell`, or `keras.layers`"),

    # What went with contrib
    Row("contrib.{learn,predictor}.*", NOT_COVERED, "contrib's own estimators ended with TensorFlow 1.15",
        "`tf.estimator`; or Keras, fed by `compat_io.from_legacy(input_fn)`"),
    Row("contrib.{seq2seq,legacy_seq2seq,crf,opt,image,resampler,sparsemax}.*", NOT_COVERED, "went with contrib",
        "TensorFlow Addons (up to TensorFlow 2.15) or Keras"),
    Row("contrib.{distributions,bayesflow}.*", NOT_COVERED, "went with contrib", "tensorflow-probability"),
    Row("contrib.gan.*", NOT_COVERED, "went with contrib", "tensorflow-gan"),
    Row("contrib.ffmpeg.*", NOT_COVERED, "its kernels went with contrib",
        "`tf.audio.decode_wav`, or a decoder of your own in `compat_io.map_numpy`"),
    Row("examples.* contrib.learn.datasets.*", NOT_COVERED, "the tutorials' models and downloaders were removed",
        "`keras.datasets` with `compat_io.from_arrays`"),
    Row("contrib.{all_reduce,batching,bigtable,cloud,coder,constrained_optimization,copy_graph,decision_trees,"
        "factorization,graph_editor,input_pipeline,integrate,kernel_methods,kfac,labeled_tensor,linear_optimizer,"
        "memory_stats,meta_graph_transform,model_pruning,nccl,ndlstm,optimizer_v2,periodic_resample,"
        "quantize,receptive_field,recurrent,reduce_slice_ops,remote_fused_graph,rpc,session_bundle,"
        "solvers,specs,staging,stat_summarizer,tensor_forest,tensorboard,tensorrt,testing,timeseries,util}.* "
        "contrib.*", NOT_COVERED, "went with contrib",
        "TensorFlow 1.15, or the successor named in TensorFlow's RFC 20180907-contrib-sunset"),
)
# fmt: on
