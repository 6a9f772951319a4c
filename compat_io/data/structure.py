"""What a dataset's elements look like."""

from compat_io._tf import names
from compat_io._types import Dataset, Nest


def require_dataset(call: str, dataset: object) -> None:
    if not isinstance(dataset, names.DATASET):
        raise TypeError(f"{call}: expected a tf.data.Dataset, got {type(dataset).__name__}")


def output_types(dataset: Dataset) -> Nest:
    """Returns the dtypes of an element, nested as the element is, as TF1's ``dataset.output_types`` did.

    >>> cio.output_types(cio.from_arrays(([0.5, 1.5], ["a", "b"])))
    (tf.float32, tf.string)
    """
    require_dataset("output_types", dataset)
    return names.structure(dataset)[0]


def output_shapes(dataset: Dataset) -> Nest:
    """Returns the static shapes of an element, nested as the element is, as TF1's ``dataset.output_shapes`` did.

    >>> cio.output_shapes(cio.from_arrays(np.zeros((5, 3))).batch(2)).as_list()
    [None, 3]
    """
    require_dataset("output_shapes", dataset)
    return names.structure(dataset)[1]
