"""The rows for the loaders of MNIST and CSV files."""

from compat_io.legacy_names.row import NOT_COVERED, Ours, Row, Under

_MNIST = "{read_data_sets,DataSet,extract_images,extract_labels,dense_to_one_hot}"
_ON_DISK = "reads files that are on disk, and downloads nothing"

# fmt: off
ROWS = (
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
)
# fmt: on
