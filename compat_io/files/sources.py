"""What the streamed datasets share: their paths, the first bytes of each file, and how they refuse one."""

from typing import Optional, Union

from compat_io._tf import backports, names, tf
from compat_io._types import Dataset, Paths, Tensor
from compat_io.ops import arguments, elements, filenames, flow


def files(call: str, paths: Union[Paths, Dataset]) -> Dataset:
    """A dataset of scalar paths that a kernel may be given."""
    if isinstance(paths, names.DATASET):
        return elements.map_whole(paths, lambda path: filenames.safe(arguments.scalar_string(call, "paths", path)))
    tensor = arguments.strings(call, "paths", paths, [0, 1])
    return elements.map_whole(tf.data.Dataset.from_tensor_slices(tf.reshape(tensor, [-1])), filenames.safe)


def compression_type(call: str, compression: Optional[str]) -> str:
    name = compression.upper() if isinstance(compression, str) else compression
    return arguments.one_of(call, "compression", name or None, [None, "GZIP", "ZLIB"]) or ""


def first_or(dataset: Dataset, default: object) -> Dataset:
    """Returns a dataset of exactly one element: the first of ``dataset``, or ``default`` if that is empty."""
    return dataset.concatenate(tf.data.Dataset.from_tensors(default)).take(1)


def head(path: Tensor, size: int, compression: str = "") -> Dataset:
    """Returns a dataset of one string, the file's first bytes, read natively. A missing file is a NotFoundError."""
    options = {"compression_type": compression} if compression else {}
    found = tf.data.FixedLengthRecordDataset(path, 1, buffer_size=size, **options).take(size).batch(size)
    return first_or(elements.map_whole(found, lambda single_bytes: backports.reduce_join(single_bytes, 0)), "")


def with_head(paths: Dataset, size: int, compression: str = "") -> Dataset:
    """Pairs of a path and its ``head``."""
    return elements.flat_map_whole(
        paths, lambda path: tf.data.Dataset.zip((tf.data.Dataset.from_tensors(path), head(path, size, compression)))
    )


def refusing(call: str, path: Tensor, problem: Tensor) -> Tensor:
    """Returns ``path``, or raises an InvalidArgumentError that names it if the string ``problem`` is not empty."""
    return flow.checked(tf.equal(problem, ""), lambda: flow.text(f"{call}: cannot read ", path, ": ", problem), path)
