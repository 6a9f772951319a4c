"""The rows for modes, sessions and whatever an input pipeline uses."""

from compat_io.legacy_names.row import (
    DRIFTS,
    GRAPH_ONLY,
    NOT_COVERED,
    TOP,
    Alias,
    Computed,
    Imported,
    Original,
    Ours,
    Row,
    Under,
)

_QUEUES = "`compat_io.from_legacy`, then `compat_io.image_dataset`, `text_lines` or `records`"
_ITERATE = "`compat_io.iterate` or `compat_io.Iterator`"
_SOURCE_CALLS = "`compat_io.from_arrays`, `text_lines` or `records`"
_SOURCES = "{Dataset,TextLineDataset,TFRecordDataset,FixedLengthRecordDataset}"

# fmt: off
ROWS = (
    Row("compat.v1", why="is the drop-in again"),

    # Modes
    Row("{enable_eager_execution,enable_v2_behavior}", why="an explicit choice of eager mode",
        use='`compat_io.set_mode("eager")`', mend=Ours("_mends.modes"), when="eager",
        fallback=[Ours("_mends.modes")]),
    Row("{disable_eager_execution,disable_v2_behavior}", why="ignored, with a warning, once eager mode is chosen",
        use='`compat_io.set_mode("graph")`', mend=Ours("_mends.modes"), fallback=[Ours("_mends.modes")]),
    Row("executing_eagerly", use="`compat_io.mode`", fallback=[Ours("_mends.modes")]),

    # Sessions, placeholders and queues
    Row("{Session,InteractiveSession}", GRAPH_ONLY, "runs a graph", "`compat_io.evaluate` or `compat_io.graph_mode`"),
    Row("train.{Supervisor,MonitoredSession,MonitoredTrainingSession,SingularMonitoredSession}", GRAPH_ONLY,
        "runs a graph and its queue runners", "`compat_io.from_legacy`"),
    Row("{placeholder,sparse_placeholder} sparse.placeholder", GRAPH_ONLY, "is filled by `feed_dict`",
        "`compat_io.function` or `compat_io.from_arrays`", fallback=[Alias("sparse_placeholder")]),
    Row("{WholeFileReader,TextLineReader,TFRecordReader,FixedLengthRecordReader,IdentityReader}", GRAPH_ONLY,
        "reads from a queue", _QUEUES),
    Row("{FIFOQueue,PaddingFIFOQueue,RandomShuffleQueue,PriorityQueue} "
        "queue.{FIFOQueue,PaddingFIFOQueue,RandomShuffleQueue,PriorityQueue}", GRAPH_ONLY,
        "is filled by a session", _QUEUES, fallback=[TOP]),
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
        use=_SOURCE_CALLS, mend=Ours("_mends.datasets")),
    Row("data.Iterator", use="`compat_io.Iterator`", mend=Ours("_mends.iterators")),
    Row("data.Iterator.{from_structure,from_string_handle}", GRAPH_ONLY,
        "is switched or started by a session", "`compat_io.Iterator`, with `switch` and `restart`",
        methods="{initializer,make_initializer,string_handle}"),
    Row("data.make_initializable_iterator", GRAPH_ONLY, "is started by a session", _ITERATE,
        methods="make_initializable_iterator", fallback=[Ours("_mends.iterators")]),
    Row("data.make_one_shot_iterator", use=_ITERATE, methods="make_one_shot_iterator", mend=Ours("_mends.iterators"),
        fallback=[Ours("_mends.iterators")]),
    Row(methods="{output_types,output_shapes,output_classes}",
        use="`compat_io.output_types`, `compat_io.output_shapes`"),
    Row("data.{get_output_types,get_output_shapes,get_output_classes}", fallback=[Ours("_mends.iterators")]),
    Row(methods="map", why="`x / 255.` inside the function keeps 1.15's last bit"),
    Row(methods="shuffle", status=DRIFTS,
        why="in TF2's eager mode each pass has a new order, so a later `take`/`skip` split leaks",
        use="`shuffle_seed=` of `compat_io.from_arrays` or `image_dataset`"),
    Row("contrib.data.shuffle_and_repeat", DRIFTS,
        "each release seeds the passes of a repeated shuffle in its own way",
        "`shuffle_seed=` of `compat_io.from_arrays` or `image_dataset`", methods="shuffle.repeat",
        differs="with a seed, the order within an epoch is not 1.15's, which `verify` notes and lets pass",
        fallback=[Under("data.experimental"), Ours("_backports.data")]),
    Row("data.Dataset.list_files", DRIFTS, "shuffles by default on later releases, anew on each pass in TF2",
        "`compat_io.list_files`"),
    Row("data.experimental.{Counter,CsvDataset,RandomDataset,SqlDataset,choose_from_datasets,sample_from_datasets,"
        "make_csv_dataset,make_batched_features_dataset}", mend=Computed("_mends.datasets", "experimental")),
    Row("data.experimental.parallel_interleave", mend=Computed("_mends.datasets", "experimental"),
        when="rewritten_wrappers", fallback=[Under("contrib.data")]),
    Row("data.Options data.experimental.{OptimizationOptions,DistributeOptions,MapVectorizationOptions}",
        why="with the settings of 1.12 and 1.15", mend=Ours("_mends.options"), when="grouped_options"),
    Row("data.experimental.rejection_resample", why="reads its input to the end, as on 1.15",
        mend=Ours("_mends.experimental"), when="rewritten_experimental", fallback=[Under("contrib.data")]),
    Row("data.experimental.{Optional,get_next_as_optional}", why="with `value_structure` and `none_from_structure`",
        mend=Ours("_mends.experimental"), when="rewritten_experimental", fallback=[Under("contrib.data")]),
    Row("data.experimental.*", fallback=[Under("contrib.data")]),
    Row("data.experimental.{StatsAggregator,StatsOptions,bytes_produced_stats,latency_stats,"
        "CheckpointInputPipelineHook}", NOT_COVERED, "later releases removed them",
        "the TensorFlow profiler; `tf.train.Checkpoint` for an iterator's position"),
    Row("data.AUTOTUNE", fallback=[Under("contrib.data")]),

    # Strings, parsing and Python
    Row("string_split", DRIFTS, "`tf.strings.split` takes the separator as one sequence and keeps empty tokens",
        "`compat_io.split`"),
    Row("strings.split", DRIFTS, "is sparse on TF1 and ragged on TF2", '`compat_io.split(like="tf2")`',
        mend=Ours("_mends.texts"), when="rewritten_parsing"),
    Row("string_to_number strings.to_number", why="a blank is 0.0, as on 1.15", use="`compat_io.split_columns`",
        mend=Ours("_mends.ops", "string_to_number"), when="strict_numbers", fallback=[Alias("string_to_number")]),
    Row("decode_csv io.decode_csv", DRIFTS, "the fifth positional argument is `name` on TF1 and `na_value` on TF2",
        "keyword arguments, `compat_io.csv_dataset` or `split_columns`", fallback=[TOP]),
    Row("parse_single_example io.parse_single_example", DRIFTS,
        "the third and fourth positional arguments change places on TF2", "keyword arguments", fallback=[TOP]),
    Row("parse_example io.parse_example", DRIFTS, "the third and fourth positional arguments change places on TF2",
        "keyword arguments", mend=Ours("_mends.texts"), when="rewritten_parsing", fallback=[TOP]),
    Row("io.parse_sequence_example", why="the features have 1.15's static shapes", mend=Ours("_mends.texts"),
        when="rewritten_parsing", fallback=[TOP]),
    Row("py_func", DRIFTS, "in TF2's eager mode a scalar string arrives as an array, not as bytes",
        "`compat_io.map_numpy` or `compat_io.tap`", mend=Ours("_mends.ops")),
    Row("numpy_function", mend=Ours("_mends.ops"), fallback=[Ours("_mends.ops")]),
    Row("cast dtypes.cast", why="floats beyond an 8 or 16-bit type wrap round, as on 1.15", mend=Ours("_mends.ops"),
        when="saturating_cast", fallback=[TOP]),
    Row("set_random_seed random.set_random_seed", DRIFTS,
        "an op with no seed of its own gets another on TF2, so a seeded split holds out other examples",
        "`seed=` on the shuffle that splits the data", fallback=[TOP],
        differs="ops that are made after a model's layers, or in eager mode, may get other seeds than on 1.15. For "
        "another split `verify` fails, and names the seed to pass; other initial weights or orders it lets pass"),
    Row("random_uniform random.uniform", why="has 1.15's seed", mend=Ours("_mends.draws", "random_uniform"),
        when="rewritten_wrappers", fallback=[Alias("random_uniform")]),

    # Files
    Row("read_file io.read_file", use="`compat_io.read_file`", fallback=[TOP]),
    Row("gfile.Glob", why="unsorted, in 1.15's order", use="`compat_io.list_files`", mend=Ours("_mends.files")),
    Row("io.gfile.glob", why="unsorted, in 1.15's order", use="`compat_io.list_files`",
        mend=Ours("_mends.files"),
        fallback=[Alias("gfile.Glob")]),
    Row("python_io.tf_record_iterator io.tf_record_iterator", use="`compat_io.records`",
        mend=Ours("_mends.files"), fallback=[Under("python_io")]),
    Row("gfile.{GFile,FastGFile,Open} io.gfile.GFile", why="closing it unwritten changes no file, as on 1.15",
        mend=Ours("_mends.files"), fallback=[Under("gfile")]),
    Row("gfile.MakeDirs io.gfile.makedirs", why="a file of that name is no error, as on 1.15",
        mend=Ours("_mends.files"), fallback=[Ours("_mends.files")]),
    Row("io.gfile.{copy,exists,isdir,listdir,mkdir,remove,rename,rmtree,stat,walk}",
        fallback=[Ours("_backports.gfile")]),
    Row("io.gfile.*", fallback=[Under("gfile")]),

    # Later spellings, for the first releases
    Row("io.*", fallback=[TOP, Under("python_io")]),
    Row("{math,dtypes,debugging,linalg,queue}.*", fallback=[TOP]),
    Row("random.*", fallback=[Under("", prefix="random_"), TOP, Under("contrib.stateless")]),
    Row("random.{stateless_uniform,stateless_normal}", fallback=[Ours("_backports.random")]),
    Row("strings.*", fallback=[Under("", prefix="string_"), TOP]),
    Row("sparse.to_dense sparse_tensor_to_dense", why="keeps the static shape of a `sparse_placeholder`",
        mend=Ours("_mends.texts", "to_dense"), when="rewritten_parsing", fallback=[Alias("sparse_tensor_to_dense")]),
    Row("sparse.*", fallback=[Under("", prefix="sparse_"), TOP]),
    Row("nest.*", fallback=[Imported("tensorflow.python.util.nest")]),
    Row("lookup.StaticHashTable", fallback=[Alias("contrib.lookup.HashTable")]),
    Row("lookup.StaticVocabularyTable", fallback=[Alias("contrib.lookup.IdTableWithHashBuckets")]),
    Row("lookup.* lookup.experimental.*", fallback=[Under("contrib.lookup")]),

    # tf.contrib.data
    Row("contrib.data." + _SOURCES, why="as in 1.4, with `map(num_threads=, output_buffer_size=)`",
        use=_SOURCE_CALLS, fallback=[Ours("_contrib.data")]),
    Row("contrib.data.Iterator", use="`compat_io.Iterator`", fallback=[Alias("data.Iterator")]),
    Row("contrib.data.Iterator.{from_structure,from_string_handle}", GRAPH_ONLY, "is switched or started by a session",
        "`compat_io.Iterator`, with `switch` and `restart`"),
    Row("contrib.data.{batch_and_drop_remainder,padded_batch_and_drop_remainder,sloppy_interleave,sliding_window_batch,"
        "assert_element_shape,read_batch_features,reduce_dataset}", fallback=[Ours("_contrib.data")]),
    Row("contrib.data.{AUTOTUNE,map_and_batch,parallel_interleave,prefetch_to_device,"
        "bucket_by_sequence_length}", use="`tf.data.experimental`",
        fallback=[Under("data.experimental"), Ours("_backports.data")]),
    Row("contrib.data.*", use="`tf.data.experimental`", fallback=[Under("data.experimental")]),
    Row("contrib.data.{LMDBDataset,CheckpointInputPipelineHook} LMDBReader", NOT_COVERED,
        "TensorFlow removed the kernel or the estimator behind it",
        "the lmdb package with `Dataset.from_generator`; `tf.train.Checkpoint` for an iterator's position"),

    # The rest of contrib's input side
    Row("contrib.lookup.{string_to_index,index_to_string}", use="`tf.lookup`", fallback=[Ours("_contrib.lookup")]),
    Row("contrib.lookup.MutableDenseHashTable", use="`tf.lookup`",
        fallback=[Alias("lookup.experimental.DenseHashTable")]),
    Row("contrib.lookup.*", use="`tf.lookup`", fallback=[Imported("tensorflow.python.ops.lookup_ops")]),
    Row("contrib.training.HParams", why="without the protocol buffer methods", fallback=[Ours("_contrib.hparams")]),
    Row("contrib.image.{rotate,translate,transform,compose_transforms,angles_to_projective_transforms,"
        "translations_to_projective_transforms,flat_transforms_to_matrices,matrices_to_flat_transforms}",
        fallback=[Ours("_contrib.image")]),
    Row("contrib.image.{adjust_hsv_in_yiq,random_hsv_in_yiq}", NOT_COVERED, "its kernel went with contrib",
        "`tf.image.adjust_hue` and `adjust_saturation`"),
    Row("contrib.learn.preprocessing.{VocabularyProcessor,CategoricalVocabulary,tokenizer}",
        why="saves JSON, and does not load TF1's pickles", fallback=[Ours("_contrib.vocabulary")]),
    Row("contrib.learn.ModeKeys", fallback=[Ours("_contrib.constants", "LearnModeKeys")]),
    Row("contrib.framework.audio_ops.*", use="`tf.audio`", fallback=[Imported("tensorflow.python.ops.gen_audio_ops")]),
    Row("contrib.signal.*", use="`tf.signal`", fallback=[Under("signal")]),
    Row("contrib.stateless.*", use="`tf.random`", fallback=[Imported("tensorflow.python.ops.stateless_random_ops")]),
    Row("contrib.util.{constant_value,make_ndarray,make_tensor_proto}",
        fallback=[TOP, Imported("tensorflow.python.framework.tensor_util")]),
    Row("contrib.staging.StagingArea", GRAPH_ONLY, "is filled by a session", "`Dataset.prefetch`",
        fallback=[Imported("tensorflow.python.ops.data_flow_ops")]),
    Row("contrib.eager.{enable_eager_execution,executing_eagerly}", fallback=[TOP]),
    Row("contrib.eager.Iterator", use=_ITERATE, fallback=[Alias("data.make_one_shot_iterator")]),

    # tensorflow.python: what a module has lost is looked for under its public name
    Row("python.util.nest.is_sequence", fallback=[Alias("nest.is_nested")]),
    Row("python.ops.spectral_ops.*", fallback=[Under("spectral")]),
    Row("python.framework.graph_util.*", fallback=[Under("graph_util")]),
    Row("python.ops.summary_ops.*", fallback=[Under("summary")]),
    Row("python.training.training_ops.*", fallback=[Under("python.ops.gen_training_ops")]),
    Row("python.training.{tracking,checkpointable}.*", fallback=[Under("python.trackable")]),
    Row("python.training.{distribute,distribution_strategy_context}.*", fallback=[Under("distribute")]),
    Row("python.feature_column.*", fallback=[Original()]),
    Row("python.ops.distributions.bijectors.*", NOT_COVERED, "later releases removed it", "`tf.contrib.distributions`"),
    Row("python.*", why="private: a name that has left its module is looked for in `tf.compat.v1`",
        fallback=[Computed("_mends.moved", "private_name")]),
)
# fmt: on
