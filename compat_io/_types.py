"""Names for what flows through compat_io.

TensorFlow ships no types and its classes differ by release, so its objects are ``Any`` to a type checker. The names
tell the reader which object is meant.
"""

import os
from typing import Any, Callable, Mapping, Optional, Sequence, Tuple, Union

#: A dense ``tf.Tensor``, symbolic or eager.
Tensor = Any
#: A tensor, or anything that converts to one: an array, a list, a Python number or a string.
TensorLike = Any
#: A ``tf.data.Dataset``.
Dataset = Any
#: One of TensorFlow's iterators over a dataset.
DatasetIterator = Any
#: Tuples, lists and dicts, at any depth, of dense, sparse and ragged tensors or of their NumPy forms.
Nest = Any
#: One item of a nest.
Leaf = Any
#: A ``numpy.ndarray``, or a NumPy scalar.
Array = Any
#: Anything that ``numpy.asarray`` takes.
ArrayLike = Any
#: A ``tf.DType``, or anything that ``tf.as_dtype`` takes.
DType = Any
#: A ``tf.TensorShape``, or a list of sizes.
Shape = Any
#: A ``tf.Graph``.
Graph = Any
#: A ``tf.Operation``.
Operation = Any
#: A ``tf.compat.v1.Session``, or a wrapper such as ``MonitoredSession``.
Session = Any
#: One of TF1's queues, such as a ``FIFOQueue``.
Queue = Any
#: A lookup table, such as a ``HashTable``.
Table = Any
#: A protocol buffer message, such as a ``GraphDef``.
Proto = Any
#: A function, class, module or constant of TensorFlow's API, found by its name.
Symbol = Any

PathLike = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
#: A path or its string tensor; where a function reads several files, also a list or a vector of them.
Paths = Union[PathLike, Sequence[PathLike], TensorLike]
#: TF1's ``output_types``, ``output_shapes`` and ``output_classes``, each nested as an element is.
Structure = Tuple[Nest, Nest, Nest]
#: A ``feed_dict``.
Feeds = Optional[Mapping[Tensor, TensorLike]]
#: What ``Dataset.apply`` takes.
Transformation = Callable[[Dataset], Dataset]
