"""The legacy names. To add one, add a row; a name with no row is ``tf.compat.v1``'s own."""

from compat_io.legacy_names.row import DRIFTS, GRAPH_ONLY, NOT_COVERED, Row

_QUEUES = "`compat_io.from_legacy`, then `compat_io.image_dataset`, `text_lines` or `records`"
_ITERATE = "`compat_io.iterate` or `compat_io.Iterator`"
_SLIM = "needs the `slim` extra on TF2"
_KERAS = "needs the `keras` extra from TensorFlow 2.16"
_SOURCES = "{Dataset,TextLineDataset,TFRecordDataset,FixedLengthRecordDataset}"
_LOOKUP = "tensorflow.python.ops.lookup_ops:@"

# fmt: off
ROWS = (
    Row("compat.v1", why="is the drop-in again"),

    # Modes
    Row("{enable_eager_execution,enable_v2_behavior}", why="an explicit choice of eager mode",
        use='`compat_io.set_mode("eager")`', mend="._modes:@", when="eager", fallback="._modes:@"),
    Row("{disable_eager_execution,disable_v2_behavior}", why="ignored, with a warning, once eager mode is chosen",
        use='`compat_io.set_mode("graph")`', mend="._modes:@", fallback="._modes:@"),
    Row("executing_eagerly", use="`compat_io.mode`", fallback="._modes:@"),

    # Sessions, placeholders and queues
    Row("{Session,InteractiveSession}", GRAPH_ONLY, "runs a graph", "`compat_io.evaluate` or `compat_io.graph_mode`"),
    Row("train.{Supervisor,MonitoredSession,MonitoredTrainingSession,SingularMonitoredSession}", GRAPH_ONLY,
        "runs a graph and its queue runners", "`compat_io.from_legacy`"),
    Row("{placeholder,sparse_placeholder} sparse.placeholder", GRAPH_ONLY, "is filled by `feed_dict`",
        "`compat_io.function` or `compat_io.from_arrays`", fallback="sparse_placeholder"),
    Row("{WholeFileReader,TextLineReader,TFRecordReader,FixedLengthRecordReader,IdentityReader}", GRAPH_ONLY,
        "reads from a queue", _QUEUES),
    Row("{FIFOQueue,PaddingFIFOQueue,RandomShuffleQueue,PriorityQueue} "
        "queue.{FIFOQueue,PaddingFIFOQueue,RandomShuffleQueue,PriorityQueue}", GRAPH_ONLY,
        "is filled by a session", _QUEUES, fallback="@"),
    Row("train.{string_input_producer,slice_input_producer,range_input_producer,input_producer}", GRAPH_ONLY,
        "is filled by queue runners", "`compat_io.from_legacy`, then `compat_io.from_arrays`"),
    Row("train.{batch,batch_join,shuffle_batch,shuffle_batch_join,maybe_batch,maybe_batch_join,maybe_shuffle_batch,"
        "maybe_shuffle_batch_join}", GRAPH_ONLY, "is filled by queue runners",
        "`compat_io.from_legacy`, then `Dataset.batch`"),
    Row("train.{QueueRunner,add_queue_runner,start_queue_runners} "
        "train.queue_runner.{QueueRunner,add_queue_runner,start_queue_runners}", GRAPH_ONLY,
        "fills a queue from a session", "`compat_io.from_legacy`, which starts and stops them"),

    # Datasets
    Row("data." + _SOURCES, why="keeps `output_types` and `make_*_iterator`",
        use="`compat_io.from_arrays`, `text_lines` or `records`", mend="._datasets:@"),
    Row("data.Iterator", use="`compat_io.Iterator`", mend="._iterators:@"),
    Row("data.Iterator.{from_structure,from_string_handle} .{initializer,make_initializer,string_handle}", GRAPH_ONLY,
        "is switched or started by a session", "`compat_io.Iterator`, with `switch` and `restart`"),
    Row("data.make_initializable_iterator .make_initializable_iterator", GRAPH_ONLY, "is started by a session",
        _ITERATE, fallback="._iterators:@"),
    Row("data.make_one_shot_iterator .make_one_shot_iterator", use=_ITERATE, mend="._iterators:@",
        fallback="._iterators:@"),
    Row(".{output_types,output_shapes,output_classes}", use="`compat_io.output_types`, `compat_io.output_shapes`"),
    Row("data.{get_output_types,get_output_shapes,get_output_classes}", fallback="._iterators:@"),
    Row(".map", why="`x / 255.` inside the function keeps 1.15's last bit"),
    Row(".shuffle", DRIFTS, "in TF2's eager mode each pass has a new order, so a later `take`/`skip` split leaks",
        "`shuffle_seed=` of `compat_io.from_arrays` or `image_dataset`"),
    Row("data.Dataset.list_files", DRIFTS, "shuffles by default on later releases, anew on each pass in TF2",
        "`compat_io.list_files`"),
    Row("data.experimental.{Counter,CsvDataset,RandomDataset,SqlDataset,choose_from_datasets,sample_from_datasets,"
        "make_csv_dataset,make_batched_features_dataset}", mend="._datasets:experimental(@)"),
    Row("data.experimental.*", fallback="contrib.data.@"),
    Row("data.experimental.{StatsAggregator,StatsOptions,bytes_produced_stats,latency_stats,MapVectorizationOptions,"
        "CheckpointInputPipelineHook}", NOT_COVERED, "later releases removed them",
        "the TensorFlow profiler; `tf.train.Checkpoint` for an iterator's position"),
    Row("data.AUTOTUNE", fallback="contrib.data.@"),

    # Images
    Row("image.{resize_images,resize}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize`",
        fallback="image.resize_images"),
    Row("image.{resize_bilinear,resize_nearest_neighbor,resize_bicubic,resize_area,resize_image_with_pad}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize` with `method=`"),
    Row("image.central_crop", DRIFTS, "from 2.8 the crop can be 2 pixels larger when the shape is dynamic",
        "`compat_io.v1.image.central_crop`", mend="._images:@"),
    Row("image.{per_image_standardization,per_image_whitening}", DRIFTS,
        "the arithmetic changed several times; 1.15 and 2.0 return garbage for integers, and the drop-in float32",
        "`compat_io.v1.image.per_image_standardization`", mend="._images:per_image_standardization",
        when="standardization_keeps_dtype", fallback="image.per_image_standardization"),
    Row("image.convert_image_dtype", why="floats outside [0, 1] wrap round, as on 1.15",
        use="`compat_io.convert_dtype`", mend="._images:@", when="saturating_cast"),
    Row("image.{decode_image,decode_jpeg,decode_png,decode_gif,decode_bmp}", use="`compat_io.decode_image`"),
    Row("io.{decode_image,decode_jpeg,decode_png,decode_gif,decode_bmp,decode_and_crop_jpeg,encode_jpeg,"
        "extract_jpeg_shape,is_jpeg}", fallback="image.@"),
    Row("image.random_crop", fallback="@"),
    Row("image.resize_with_crop_or_pad", fallback="image.resize_image_with_crop_or_pad"),
    Row("image.transpose", fallback="image.transpose_image"),

    # Strings, parsing and Python
    Row("string_split", DRIFTS, "`tf.strings.split` takes the separator as one sequence and keeps empty tokens",
        "`compat_io.split`"),
    Row("strings.split", DRIFTS, "is sparse on TF1 and ragged on TF2", '`compat_io.split(like="tf2")`'),
    Row("string_to_number strings.to_number", why="a blank is 0.0, as on 1.15", use="`compat_io.split_columns`",
        mend="._ops:string_to_number", when="strict_numbers", fallback="string_to_number"),
    Row("decode_csv io.decode_csv", DRIFTS, "the fifth positional argument is `name` on TF1 and `na_value` on TF2",
        "keyword arguments, or `compat_io.split_columns`", fallback="@"),
    Row("{parse_single_example,parse_example} io.{parse_single_example,parse_example}", DRIFTS,
        "the third and fourth positional arguments change places on TF2", "keyword arguments", fallback="@"),
    Row("py_func", DRIFTS, "in TF2's eager mode a scalar string arrives as an array, not as bytes",
        "`compat_io.map_numpy` or `compat_io.tap`", mend="._ops:@"),
    Row("numpy_function", mend="._ops:@", fallback="._ops:@"),
    Row("cast dtypes.cast", why="floats beyond an 8 or 16-bit type wrap round, as on 1.15", mend="._ops:@",
        when="saturating_cast", fallback="@"),
    Row("set_random_seed random.set_random_seed", DRIFTS,
        "an op with no seed of its own takes one from its position in the graph", "`compat_io.map_seeded`",
        fallback="@"),

    # Files
    Row("read_file io.read_file", use="`compat_io.read_file`", fallback="@"),
    Row("gfile.Glob", why="unsorted, in 1.15's order", use="`compat_io.list_files`", mend="._files:@"),
    Row("io.gfile.glob", why="unsorted, in 1.15's order", use="`compat_io.list_files`", mend="._files:@",
        fallback="gfile.Glob"),
    Row("python_io.tf_record_iterator io.tf_record_iterator", use="`compat_io.records`", fallback="python_io.@"),
    Row("io.gfile.{copy,exists,isdir,listdir,makedirs,mkdir,remove,rename,rmtree,stat,walk}", fallback="._backports:@"),
    Row("io.gfile.*", fallback="gfile.@"),

    # Later spellings, for the first releases
    Row("io.*", fallback="@ python_io.@"),
    Row("{math,dtypes,debugging,linalg,queue}.*", fallback="@"),
    Row("random.*", fallback="random_@ @ contrib.stateless.@"),
    Row("random.{stateless_uniform,stateless_normal}", fallback="._backports:@"),
    Row("strings.*", fallback="string_@ @"),
    Row("sparse.to_dense", fallback="sparse_tensor_to_dense"),
    Row("sparse.*", fallback="sparse_@ @"),
    Row("nest.*", fallback="tensorflow.python.util.nest:@"),
    Row("lookup.StaticHashTable", fallback="contrib.lookup.HashTable"),
    Row("lookup.StaticVocabularyTable", fallback="contrib.lookup.IdTableWithHashBuckets"),
    Row("lookup.* lookup.experimental.*", fallback="contrib.lookup.@"),

    # tf.contrib.data
    Row("contrib.data." + _SOURCES, why="as in 1.4, with `map(num_threads=, output_buffer_size=)`",
        use="`compat_io.from_arrays`, `text_lines` or `records`", fallback="._contrib_data:@"),
    Row("contrib.data.Iterator", use="`compat_io.Iterator`", fallback="data.Iterator"),
    Row("contrib.data.Iterator.{from_structure,from_string_handle}", GRAPH_ONLY, "is switched or started by a session",
        "`compat_io.Iterator`, with `switch` and `restart`"),
    Row("contrib.data.{batch_and_drop_remainder,padded_batch_and_drop_remainder,sloppy_interleave,sliding_window_batch,"
        "assert_element_shape,read_batch_features,reduce_dataset}", fallback="._contrib_data:@"),
    Row("contrib.data.{AUTOTUNE,map_and_batch,parallel_interleave,shuffle_and_repeat,prefetch_to_device,"
        "bucket_by_sequence_length}", use="`tf.data.experimental`", fallback="data.experimental.@ ._backports:@"),
    Row("contrib.data.*", use="`tf.data.experimental`", fallback="data.experimental.@"),
    Row("contrib.data.{LMDBDataset,CheckpointInputPipelineHook} LMDBReader", NOT_COVERED,
        "TensorFlow removed the kernel or the estimator behind it",
        "the lmdb package with `Dataset.from_generator`; `tf.train.Checkpoint` for an iterator's position"),

    # The rest of contrib's input side
    Row("contrib.lookup.{index_table_from_tensor,index_to_string_table_from_tensor,string_to_index,index_to_string,"
        "string_to_index_table_from_tensor}", use="`tf.lookup`", fallback="._contrib_lookup:@"),
    Row("contrib.lookup.MutableDenseHashTable", use="`tf.lookup`", fallback="lookup.experimental.DenseHashTable"),
    Row("contrib.lookup.string_to_index_table_from_file", fallback="contrib.lookup.index_table_from_file"),
    Row("contrib.lookup.*", use="`tf.lookup`", fallback=_LOOKUP),
    Row("contrib.training.{bucket,bucket_by_sequence_length}", GRAPH_ONLY, "is filled by queue runners",
        "`compat_io.from_legacy`, then `Dataset.bucket_by_sequence_length`", fallback="._bucketing:@"),
    Row("contrib.training.HParams", why="without the protocol buffer methods", fallback="._hparams:@"),
    Row("contrib.image.{rotate,translate,transform,compose_transforms,angles_to_projective_transforms,"
        "translations_to_projective_transforms,flat_transforms_to_matrices,matrices_to_flat_transforms}",
        fallback="._contrib_image:@"),
    Row("contrib.image.{adjust_hsv_in_yiq,random_hsv_in_yiq}", NOT_COVERED, "its kernel went with contrib",
        "`tf.image.adjust_hue` and `adjust_saturation`"),
    Row("contrib.learn.{read_batch_examples,read_batch_features,read_batch_record_features,read_keyed_batch_examples,"
        "read_keyed_batch_features}", GRAPH_ONLY, "is filled by queue runners",
        "`compat_io.from_legacy`, then `compat_io.records`", fallback="._learn_io:@"),
    Row("contrib.learn.preprocessing.{VocabularyProcessor,CategoricalVocabulary,tokenizer}",
        why="saves JSON, and does not load TF1's pickles", fallback="._vocabulary:@"),
    Row("estimator.ModeKeys", fallback="._constants:ModeKeys"),
    Row("contrib.learn.ModeKeys", fallback="._constants:LearnModeKeys"),
    Row("contrib.slim.tfexample_decoder.Image", why=_SLIM, use="`compat_io.decode_image`", fallback="._slim:@"),
    Row("contrib.slim.dataset_data_provider.DatasetDataProvider contrib.slim.prefetch_queue.prefetch_queue "
        "contrib.slim.parallel_reader.{ParallelReader,parallel_read,single_pass_read} contrib.slim.queues.QueueRunners",
        GRAPH_ONLY, "is filled by queue runners; " + _SLIM, "`compat_io.from_legacy`, then `compat_io.records`"),
    Row("contrib.slim.*", why=_SLIM, use="tf-slim", fallback="tf_slim:@"),
    Row("contrib.layers.{one_hot_encoding,dense_to_sparse}", why=_SLIM, fallback="tf_slim.layers.layers:@"),
    Row("contrib.framework.{arg_scope,add_arg_scope}", why=_SLIM, fallback="tf_slim:@"),
    Row("contrib.framework.nest.*", use="`tf.nest`", fallback="python.util.nest.@"),
    Row("contrib.framework.{is_tensor,sort,argsort,TensorSpec,convert_to_tensor_or_sparse_tensor,get_global_step,"
        "get_or_create_global_step,create_global_step,list_variables,load_checkpoint,load_variable}",
        fallback="@ train.@"),
    Row("contrib.framework.smart_cond", fallback="tensorflow.python.framework.smart_cond:@"),
    Row("contrib.framework.audio_ops.*", use="`tf.audio`", fallback="tensorflow.python.ops.gen_audio_ops:@"),
    Row("contrib.signal.*", use="`tf.signal`", fallback="signal.@"),
    Row("contrib.stateless.*", use="`tf.random`", fallback="tensorflow.python.ops.stateless_random_ops:@"),
    Row("contrib.util.{constant_value,make_ndarray,make_tensor_proto}",
        fallback="@ tensorflow.python.framework.tensor_util:@"),
    Row("contrib.staging.StagingArea", GRAPH_ONLY, "is filled by a session", "`Dataset.prefetch`",
        fallback="tensorflow.python.ops.data_flow_ops:@"),
    Row("contrib.eager.{enable_eager_execution,executing_eagerly}", fallback="@"),
    Row("contrib.eager.Iterator", use=_ITERATE, fallback="data.make_one_shot_iterator"),

    # tensorflow.python: what a module has lost is looked for under its public name
    Row("python.util.nest.is_sequence", fallback="nest.is_nested"),
    Row("python.ops.spectral_ops.*", fallback="spectral.@"),
    Row("python.ops.summary_ops.*", fallback="summary.@"),
    Row("python.training.training_ops.*", fallback="python.ops.gen_training_ops.@"),
    Row("python.training.{tracking,checkpointable}.*", fallback="python.trackable.@"),
    Row("python.training.{distribute,distribution_strategy_context}.*", fallback="distribute.@"),
    Row("python.keras.layers.{normalization,normalization_v2,wrappers,noise,local,recurrent_v2,cudnn_recurrent}.*",
        fallback="keras.layers.@"),
    Row("python.ops.distributions.{bijectors,transformed_distribution}.* python.layers.maxout.* "
        "python.ops.rnn_cell_wrapper_impl.* python.keras.engine.network.*", NOT_COVERED, "model side",
        "tensorflow-probability, tf-keras or Keras"),
    Row("python.*", why="private: a name that has left its module is looked for in `tf.compat.v1`",
        fallback="._moved:private_name(@)"),

    # The model side
    Row("layers.*", why=_KERAS, use="tf-keras", when="keras_3",
        mend="tf_keras.api._v1.keras.__internal__.legacy.layers:@"),
    Row("nn.rnn_cell.*", why=_KERAS, use="tf-keras", when="keras_3",
        mend="tf_keras.api._v1.keras.__internal__.legacy.rnn_cell:@"),
    Row("keras.*", why="tf-keras where it is installed, else Keras 3", when="keras_3", mend="._moved:keras(@)"),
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

#: Long spellings, as regular expressions on the start of a name, and the short ones that the rows use.
SPELLINGS = (
    (r"(compat\.v1\.)*compat\.v1", ""),
    (r"contrib\.slim\.python\.slim", "contrib.slim"),
    (r"contrib\.slim\.data(?=\.)", "contrib.slim"),
    (r"contrib\.data\.python\.ops\.(readers|dataset_ops|batching|grouping|interleave_ops|shuffle_ops|error_ops|"
     r"prefetching_ops|scan_ops|enumerate_ops|resampling|sliding|counter|unique|parsing_ops)", "contrib.data"),
    (r"contrib\.lookup\.lookup_ops", "contrib.lookup"),
    (r"contrib\.image\.python\.ops\.(distort_)?image_ops", "contrib.image"),
    (r"contrib\.training\.python\.training\.(bucket_ops|hparam)", "contrib.training"),
    (r"contrib\.framework\.python\.ops(\.arg_scope(?=\.))?", "contrib.framework"),
    (r"contrib\.layers\.python\.layers\.layers", "contrib.layers"),
    (r"contrib\.learn\.python\.learn", "contrib.learn"),
    (r"contrib\.learn\.(io|learn_io)(\.graph_io)?", "contrib.learn"),
    (r"contrib\.learn\.estimators\.model_fn", "contrib.learn"),
    (r"contrib\.learn\.preprocessing\.(text|categorical_vocabulary)", "contrib.learn.preprocessing"),
    (r"contrib\.eager\.python\.tfe", "contrib.eager"),
    (r"python\.estimator(\.(model_fn|estimator_lib))?", "estimator"),
)

#: Modules of tensorflow.python, and the public module in which the table lists their names.
PRIVATE_HOMES = {
    "python.ops.image_ops": "image.", "python.ops.image_ops_impl": "image.", "python.ops.gen_image_ops": "image.",
    "python.ops.array_ops": "", "python.ops.math_ops": "", "python.ops.io_ops": "", "python.ops.data_flow_ops": "",
    "python.ops.parsing_ops": "", "python.ops.string_ops": "", "python.ops.script_ops": "",
    "python.client.session": "", "python.framework.random_seed": "", "python.platform.gfile": "gfile.",
    "python.training.input": "train.", "python.training.training": "train.", "python.training.supervisor": "train.",
    "python.training.queue_runner": "train.", "python.training.queue_runner_impl": "train.",
    "python.training.monitored_session": "train.", "python.data": "data.", "python.data.ops.dataset_ops": "data.",
    "python.data.ops.readers": "data.", "python.data.ops.iterator_ops": "data.",
}
# fmt: on
