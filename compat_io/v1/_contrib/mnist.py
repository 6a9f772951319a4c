"""The MNIST loader of TensorFlow's tutorials, for files that are already on disk."""

import functools
import gzip
import operator
import os
import struct
import zlib
from typing import BinaryIO, Callable, List, Optional, Tuple

import numpy as np

from compat_io._tf import names, tf, v1
from compat_io._types import Array, ArrayLike, DType, PathLike
from compat_io.v1._contrib.datasets import Datasets, in_full, is_file

DEFAULT_SOURCE_URL = "https://storage.googleapis.com/cvdf-datasets/mnist/"
NUM_CLASSES, IMAGE_SIZE = 10, 28
IMAGE_PIXELS = IMAGE_SIZE * IMAGE_SIZE

_FILES = ("train-images-idx3-ubyte", "train-labels-idx1-ubyte", "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte")


def _read_idx(file: BinaryIO, rank: int, kind: str) -> Array:
    """The bytes in an IDX file: two zeros, 8 for unsigned bytes, the rank, a size for each axis, and the values."""
    name = getattr(file, "name", "the file")
    print("Extracting", name)
    content = file.read()
    try:
        while content.startswith(b"\x1f\x8b"):  # Whatever its name: browsers unzip a download, or zip it again.
            content = gzip.decompress(content)
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError(f"{name} is cut short or damaged ({error}). Fetch it again") from None
    start = 4 + 4 * rank
    if len(content) < start or not content.startswith(bytes([0, 0, 8, rank])):
        found = f"it starts with {content[:16]!r}" if content else "it is empty"
        raise ValueError(f"{name} is not an MNIST {kind} file: {found}. Fetch it again")
    shape = struct.unpack_from(f">{rank}I", content, 4)
    size = functools.reduce(operator.mul, shape)
    if len(content) < start + size:
        raise ValueError(f"{name} is cut short: it has {len(content)} of its {start + size} bytes. Fetch it again")
    return np.frombuffer(content, np.uint8, size, start).reshape(shape)


def extract_images(f: BinaryIO) -> Array:
    """The pictures in an open IDX file, zipped or not, as uint8 of shape [count, height, width, 1]."""
    return _read_idx(f, 3, "image")[..., np.newaxis]


def extract_labels(f: BinaryIO, one_hot: bool = False, num_classes: int = 10) -> Array:
    """The labels in an open IDX file, zipped or not, as uint8."""
    labels = _read_idx(f, 1, "label")
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def dense_to_one_hot(labels_dense: Array, num_classes: int) -> Array:
    """A float64 row for each label."""
    labels = labels_dense.reshape(len(labels_dense))
    outside = labels[(labels < 0) | (labels >= num_classes)]
    if outside.size:
        raise ValueError(f"the label {outside[0]} has no place in a one-hot row of {num_classes} classes")
    rows = np.zeros((len(labels), num_classes))
    rows[np.arange(len(labels)), labels] = 1
    return rows


class DataSet:
    """Pictures and labels, handed out in batches.

    Making one seeds NumPy's global generator, as on 1.15: with ``seed``, else with the graph's seed, else at random.
    The private attributes have 1.15's names, because programs assign to them.
    """

    def __init__(
        self,
        images: Array,
        labels: Array,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: DType = tf.float32,
        reshape: bool = True,
        seed: Optional[int] = None,
    ) -> None:
        of_graph, of_op = v1.get_seed(seed)
        np.random.seed(of_graph if seed is None else of_op)
        dtype = tf.as_dtype(dtype).base_dtype
        if dtype not in (tf.uint8, tf.float32):
            raise TypeError(f"DataSet: dtype must be uint8 or float32, got {dtype.name}")
        if not fake_data:
            if len(images) != len(labels):
                raise ValueError(f"DataSet: there are {len(images)} images and {len(labels)} labels")
            if reshape:
                if images.shape[3:4] != (1,):
                    raise ValueError(f"DataSet: reshape=True needs [count, height, width, 1], got {images.shape}")
                images = images.reshape(len(images), images.shape[1] * images.shape[2])
            if dtype == tf.float32:
                images = images.astype(np.float32) * np.float32(1 / 255)
        self.one_hot = one_hot
        self._images, self._labels = images, labels
        self._num_examples = 10000 if fake_data else len(images)
        self._epochs_completed = self._index_in_epoch = 0

    @property
    def images(self) -> Array:
        return self._images

    @property
    def labels(self) -> Array:
        return self._labels

    @property
    def num_examples(self) -> int:
        return self._num_examples

    @property
    def epochs_completed(self) -> int:
        return self._epochs_completed

    def _shuffle(self) -> None:
        order = np.random.permutation(self._num_examples)
        self._images, self._labels = self.images[order], self.labels[order]

    def _advance(self, stop: int) -> Tuple[Array, Array]:
        part, self._index_in_epoch = slice(self._index_in_epoch, stop), stop
        return self._images[part], self._labels[part]

    def next_batch(self, batch_size: int, fake_data: bool = False, shuffle: bool = True) -> Tuple[ArrayLike, ArrayLike]:
        """The next images and labels. A batch that passes the end of an epoch is filled from the next one."""
        if fake_data:
            label = [1] + [0] * (NUM_CLASSES - 1) if self.one_hot else 0
            return [[1] * IMAGE_PIXELS] * batch_size, [label] * batch_size
        if shuffle and self._epochs_completed == self._index_in_epoch == 0:
            self._shuffle()
        stop = self._index_in_epoch + batch_size
        if stop <= self._num_examples:
            return self._advance(stop)
        last = self._advance(self._num_examples)
        self._epochs_completed += 1
        self._index_in_epoch = 0
        if shuffle:
            self._shuffle()
        first = self._advance(stop - self._num_examples)
        return np.concatenate([last[0], first[0]]), np.concatenate([last[1], first[1]])


def _find(folder: str, name: str) -> Optional[str]:
    """The file as it was published, or as unzipping leaves it: with a dot in its name, or in a folder of its own."""
    dotted = name.replace("-idx", ".idx")
    places = [name + ".gz", name, dotted, dotted + ".gz", os.path.join(name, name), os.path.join(name, dotted)]
    return next(filter(is_file, (os.path.join(folder, place) for place in places)), None)


def _find_all(folder: str, source_url: str) -> List[str]:
    found = [_find(folder, name) for name in _FILES]
    missing = [name + ".gz" for name, path in zip(_FILES, found) if path is None]
    if missing:
        raise FileNotFoundError(
            f"compat_io does not download MNIST. Put {', '.join(missing)} in the folder {in_full(folder)}, "
            f"zipped or unzipped. TensorFlow 1 fetched each by its name from {source_url}"
        )
    return list(filter(None, found))


def _extract(path: str, extract: Callable[[BinaryIO], Array]) -> Array:
    with names.gfile.GFile(path, "rb") as file:
        return extract(file)


def _read_pair(images_path: str, labels_path: str, one_hot: bool) -> Tuple[Array, Array]:
    images = _extract(images_path, extract_images)
    labels = _extract(labels_path, lambda file: extract_labels(file, one_hot))
    if len(images) != len(labels):
        raise ValueError(f"{images_path} has {len(images)} images, but {labels_path} has {len(labels)} labels")
    return images, labels


def read_data_sets(
    train_dir: PathLike,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: DType = tf.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: Optional[int] = None,
    source_url: Optional[str] = DEFAULT_SOURCE_URL,
) -> Datasets:
    """The four MNIST files in ``train_dir``. The first ``validation_size`` training pictures are set aside.

    ``source_url`` is only named in the error for a missing file.
    """
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in Datasets._fields))
    paths = _find_all(os.fsdecode(train_dir), source_url or DEFAULT_SOURCE_URL)
    (images, labels), test = _read_pair(paths[0], paths[1], one_hot), _read_pair(paths[2], paths[3], one_hot)
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size must be from 0 to {len(images)}, got {validation_size}")
    train = images[validation_size:], labels[validation_size:]
    validation = images[:validation_size], labels[:validation_size]
    return Datasets(*(DataSet(*pair, dtype=dtype, reshape=reshape, seed=seed) for pair in (train, validation, test)))


def load_mnist(train_dir: PathLike = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    """``load_mnist()``. The other names stood for data that came with TensorFlow 1, or that it downloaded."""
    if name != "mnist":
        raise ValueError(
            f"load_dataset: compat_io has only 'mnist', not {name!r}. For iris, boston and dbpedia, read your own "
            "copy with load_csv_with_header or load_csv_without_header of tf.contrib.learn.datasets.base"
        )
    return load_mnist()
