"""The rows for what comes from tf-slim: slim itself, and contrib's layers, framework, losses, metrics and training."""

from compat_io._packages import SLIM
from compat_io.legacy_names.row import GRAPH_ONLY, NOT_COVERED, TOP, Imported, OneApi, Ours, Row, Under

_FROM_SLIM = "comes from tf-slim on TensorFlow 2"

# fmt: off
ROWS = (
    Row("contrib.slim.tfexample_decoder.Image", why=_FROM_SLIM, needs=SLIM, use=OneApi("`compat_io.decode_image`"),
        fallback=[Ours("_contrib.slim")]),
    Row("contrib.slim.dataset_data_provider.DatasetDataProvider contrib.slim.prefetch_queue.prefetch_queue "
        "contrib.slim.parallel_reader.{ParallelReader,parallel_read,single_pass_read} contrib.slim.queues.QueueRunners",
        GRAPH_ONLY, "is filled by queue runners", "`compat_io.from_legacy`, then `compat_io.records`", needs=SLIM),
    Row("contrib.slim.*", why=_FROM_SLIM, needs=SLIM, use="tf-slim", fallback=[Imported("tf_slim")]),
    Row("contrib.layers.{one_hot_encoding,dense_to_sparse}", why=_FROM_SLIM, needs=SLIM,
        fallback=[Imported("tf_slim.layers.layers")]),
    Row("contrib.framework.{arg_scope,add_arg_scope}", why=_FROM_SLIM, needs=SLIM, fallback=[Imported("tf_slim")]),
    Row("contrib.framework.nest.*", use="`tf.nest`", fallback=[Under("python.util.nest")]),
    Row("contrib.framework.{is_tensor,sort,argsort,TensorSpec,convert_to_tensor_or_sparse_tensor,get_global_step,"
        "get_or_create_global_step,create_global_step,list_variables,load_checkpoint,load_variable}",
        fallback=[TOP, Under("train")]),
    Row("contrib.framework.smart_cond", fallback=[Imported("tensorflow.python.framework.smart_cond")]),
    Row("contrib.layers.*", NOT_COVERED, "tf-slim lacks it", "Keras", needs=SLIM,
        fallback=[Imported("tf_slim.layers"), Imported("tf_slim.layers.layers")]),
    Row("contrib.{framework,losses,metrics}.*", NOT_COVERED, "tf-slim lacks it", "Keras"),
    Row("contrib.training.*", NOT_COVERED, "tf-slim lacks it",
        "`Dataset.rejection_resample` and `Dataset.sample_from_datasets` for the samplers"),
)
# fmt: on
