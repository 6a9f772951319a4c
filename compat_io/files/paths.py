"""Reading files whole."""

from compat_io._tf import internals, tf
from compat_io._types import Paths, Tensor
from compat_io.ops import arguments, filenames


@internals.no_autograph
def read_file(path: Paths) -> Tensor:
    """Reads the bytes of a file, or of each of a vector of files, into a string tensor of the same shape as ``path``.

    >>> cio.evaluate(cio.read_file("train.csv"))[:10]
    b'path,label'
    """
    paths = arguments.strings("read_file", "path", path, [0, 1])
    if paths.shape.ndims == 0:
        return filenames.read(paths)
    if paths.shape.num_elements() == 0:
        return paths
    contents = tf.map_fn(internals.no_autograph(lambda one: filenames.read(one)), tf.reshape(paths, [-1]))
    contents = tf.reshape(contents, tf.shape(paths))
    contents.set_shape(paths.shape)
    return contents
