"""Datasets of arrays that are already in memory."""

from typing import Optional, Union

from compat_io._tf import internals, tf
from compat_io._types import Array, Dataset, Nest, Tensor, TensorLike
from compat_io.data import passes
from compat_io.data.loans import Loan
from compat_io.data.order import Order
from compat_io.runtime import values


def as_columns(call: str, arrays: Nest) -> Nest:
    """The nest with an array or a tensor for each leaf."""

    def column(leaf: TensorLike) -> Union[Tensor, Array]:
        try:
            return values.as_tensor(leaf) if internals.is_tensor(leaf) else values.as_array(leaf)
        except ValueError as error:
            raise ValueError(f"{call}: {error}. A list is one array; group several in a tuple or a dict.") from None
        except TypeError as error:
            raise TypeError(f"{call}: {error}") from None

    return values.map_leaves(column, arrays, tuple)


def count_rows(call: str, columns: Nest) -> Optional[int]:
    """The length that all the columns share, or None where only the running graph will know."""
    shapes = [tf.TensorShape(column.shape) for column in values.leaves(columns)]
    if not shapes or any(shape.ndims == 0 for shape in shapes):
        raise ValueError(f"{call}: expected arrays with at least one axis, got shapes {[str(s) for s in shapes]}")
    lengths = [shape.as_list()[0] for shape in shapes if shape.ndims]
    known = set(lengths) - {None}
    if len(known) > 1:
        raise ValueError(f"{call}: the arrays differ in length: {lengths}")
    return known.pop() if known else None


@internals.no_autograph
def from_arrays(
    arrays: Nest, *, shuffle_seed: Optional[int] = None, epochs: Optional[int] = 1, reshuffle: bool = True
) -> Dataset:
    """Returns a dataset of the rows of an array, or of a nest (tuples and dicts) of equally long arrays.

    In graph mode the arrays stay out of the GraphDef: ``iterate`` and ``Iterator`` feed them through
    placeholders. ``shuffle_seed`` gives a full permutation, new each epoch and the same in every mode and
    release. Each loop over the dataset continues with the next epochs, and so has a new order, unless
    ``reshuffle=False``. ``epochs=None`` is endless.

    >>> [batch.tolist() for batch in cio.iterate(cio.from_arrays([1, 2, 3]).batch(2))]
    [[1, 2], [3]]
    """
    order = Order("from_arrays", shuffle_seed, epochs, reshuffle=reshuffle, native=passes.native_is_exact())
    columns = as_columns("from_arrays", arrays)
    rows = count_rows("from_arrays", columns)
    loan = Loan()
    tensors = values.map_leaves(lambda column: column if internals.is_tensor(column) else loan.tensor(column), columns)
    return loan.to(order.guarded(_slices(tensors, rows, order)))


def _slices(tensors: Nest, rows: Optional[int], order: Order) -> Dataset:
    if order.is_plain or rows == 0:
        return order.repeated(tf.data.Dataset.from_tensor_slices(tensors))
    count = tf.shape(values.leaves(tensors)[0])[0] if rows is None else rows
    # Row by row, so that no epoch makes a second copy of the arrays.
    return order.visit(count, lambda at: values.map_leaves(lambda rows: tf.gather(rows, at), tensors))
