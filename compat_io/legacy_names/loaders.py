"""The rows for the loaders of MNIST, CSV files and data frames, and for the feature columns of ``contrib.layers``."""

from compat_io._packages import ESTIMATOR
from compat_io.legacy_names.row import GRAPH_ONLY, NOT_COVERED, Ours, Row, Under

_MNIST = "{read_data_sets,DataSet,extract_images,extract_labels,dense_to_one_hot}"
_ON_DISK = "reads files that are on disk, and downloads nothing"
_PARSING = "describes what to parse, and cannot be a model's input"

# fmt: off
ROWS = (
    # MNIST and CSV files
    Row(f"contrib.learn.datasets.mnist.{_MNIST} contrib.learn.datasets.mnist.{{load_mnist,DEFAULT_SOURCE_URL}}",
        why=_ON_DISK, fallback=[Ours("_contrib.mnist")]),
    Row(f"examples.tutorials.mnist.input_data.{_MNIST}", why=_ON_DISK,
        fallback=[Under("contrib.learn.datasets.mnist")]),
    Row("contrib.learn.datasets.load_dataset", why='only `"mnist"`, from the folder `MNIST-data`',
        fallback=[Ours("_contrib.mnist")]),
    Row("contrib.learn.datasets.base.{load_csv_with_header,load_csv_without_header,maybe_download,Dataset,Datasets}",
        why=_ON_DISK, fallback=[Ours("_contrib.datasets")]),
    Row("contrib.learn.datasets.{load_iris,load_boston} contrib.learn.datasets.base.{load_iris,load_boston}",
        NOT_COVERED, "their data came with TensorFlow 1",
        "`tf.contrib.learn.datasets.base.load_csv_with_header` on a copy of 1.15's CSV file"),
    Row("examples.tutorials.mnist.mnist.{NUM_CLASSES,IMAGE_SIZE,IMAGE_PIXELS}", fallback=[Ours("_contrib.mnist")]),
    Row("examples.tutorials.mnist.mnist.{inference,loss,training,evaluation}", NOT_COVERED, "the tutorial's own model",
        "a copy of the tutorial's `mnist.py` beside your script"),

    # Data frames
    Row("estimator.inputs.pandas_input_fn", why="takes the text columns of pandas 3 too", needs=ESTIMATOR,
        mend=Ours("_contrib.frames")),

    # Feature columns
    Row("contrib.layers.{real_valued_column,bucketized_column,crossed_column,weighted_sparse_column,one_hot_column,"
        "embedding_column,shared_embedding_columns,scattered_embedding_column} "
        "contrib.layers.sparse_column_with_{hash_bucket,integerized_feature,keys,vocabulary_file}",
        why=_PARSING, use="`tf.feature_column`", fallback=[Ours("_contrib.columns")]),
    Row("contrib.layers.{create_feature_spec_for_parsing,parse_feature_columns_from_examples,transform_features,"
        "parse_feature_columns_from_sequence_examples,check_feature_columns,infer_real_valued_columns}",
        use="`tf.feature_column`", fallback=[Ours("_contrib.column_parsing")]),
    Row("contrib.layers.make_place_holder_tensors_for_base_features", GRAPH_ONLY, "is filled by `feed_dict`",
        "`compat_io.function` or `compat_io.from_arrays`", fallback=[Ours("_contrib.column_parsing")]),
    Row("contrib.layers.SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY", fallback=[Ours("_contrib.crossing")]),
    Row("contrib.layers.{input,sequence_input,weighted_sum,joint_weighted_sum}_from_feature_columns", NOT_COVERED,
        "no package has kept the code that makes a model's input of contrib's columns",
        "`tf.feature_column.input_layer` or `linear_model`, with the columns of `tf.feature_column`"),
)
# fmt: on
