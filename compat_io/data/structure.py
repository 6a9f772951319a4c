"""What a dataset's elements look like."""

from compat_io._tf import names
from compat_io._types import Dataset, Nest


def require_dataset(call: str, dataset: object) -> None:
    if not isinstance(dataset, names.DATASET):
        raise TypeError(f"{call}: expected a tf.data.Dataset, got {type(dataset).__name__}")


def output_types(dataset: Dataset) -> Nest:
    """The dtypes of an element, nested as the element is: TF1's ``dataset.output_types``."""
    require_dataset("output_types", dataset)
    return names.structure(dataset)[0]


def output_shapes(dataset: Dataset) -> Nest:
    """The static shapes of an element, nested as the element is: TF1's ``dataset.output_shapes``."""
    require_dataset("output_shapes", dataset)
    return names.structure(dataset)[1]
