"""Datasets of arrays that are already in memory."""

from typing import Optional, Union

from compat_io._tf import internals, tf, v1
from compat_io._types import Array, Dataset, Nest, Tensor, TensorLike
from compat_io.data.order import Order
from compat_io.runtime import elements, graph, values


def as_columns(call: str, arrays: Nest) -> Nest:
    """The nest with an array or a tensor for each leaf."""

    def column(leaf: TensorLike) -> Union[Tensor, Array]:
        try:
            return values.as_tensor(leaf) if internals.is_tensor(leaf) else values.as_array(leaf)
        except ValueError as error:
            raise ValueError(f"{call}: {error}. A list is one array; group several in a tuple or a dict.") from None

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


def _to_tensor(column: Union[Tensor, Array]) -> Tensor:
    if internals.is_tensor(column):
        return column
    array = column.copy()  # so that a later change to the caller's array reaches neither mode
    if internals.executing_eagerly() or internals.building_function():
        return values.as_tensor(array)
    placeholder = v1.placeholder(values.dtype_of(array), array.shape, name="fed_by_compat_io_iterate_or_Iterator")
    graph.supply(graph.Supply(placeholder, lambda: array))
    return placeholder


@internals.no_autograph
def from_arrays(
    arrays: Nest, *, shuffle_seed: Optional[int] = None, epochs: Optional[int] = 1, reshuffle: bool = False
) -> Dataset:
    """A dataset of the slices of a nest (tuples and dicts) of equally long arrays.

    In graph mode the arrays stay out of the GraphDef: ``iterate`` and ``Iterator`` feed them through
    placeholders. ``shuffle_seed`` gives a full permutation, new each epoch and the same in every mode and
    release. With ``reshuffle`` a new pass goes on to the next epochs' orders. ``epochs=None`` is endless.
    """
    order = Order("from_arrays", shuffle_seed, epochs, reshuffle=reshuffle)
    columns = as_columns("from_arrays", arrays)
    rows = count_rows("from_arrays", columns)
    tensors = values.map_leaves(_to_tensor, columns)
    if order.is_plain or rows == 0:
        return order.repeated(tf.data.Dataset.from_tensor_slices(tensors))
    count = tf.shape(values.leaves(tensors)[0])[0] if rows is None else rows
    # Row by row, so that no epoch makes a second copy of the arrays.
    positions = order.visit(count, tf.data.Dataset.from_tensor_slices)
    return elements.map_whole(positions, lambda at: values.map_leaves(lambda rows: tf.gather(rows, at), tensors))
