"""tf.sparse, and its spellings at the top."""

import numpy as np

from tests.sweep import table
from tests.sweep.table import (
    ACCEPTS_MORE,
    KNOWS_MORE,
    call,
    constant,
    different,
    fed,
    last_bits,
    made,
    program,
    sparse,
    step,
)

KNOWS_THE_RANK = different(
    KNOWS_MORE.reason,
    KNOWS_MORE.row,
    when=lambda place, found, wanted: wanted == "'sparse, static shape unknown'" and str(found).startswith("'sparse"),
)
KNOWS_THE_SHAPE = different(
    KNOWS_MORE.reason, KNOWS_MORE.row, when=lambda place, found, wanted: wanted == "'[None, None]'"
)
A = [[1, 0, 2, 0], [0, 0, 0, 0], [0, -3, 0, 4]]
B = [[-1, 5, 0, 0], [0, 0, 6, 0], [0, 1, 0, 0]]
CUBE = [[[1, 0], [0, 2], [3, 0]], [[0, 0], [4, 5], [0, 0]]]
WORDS = [["a", "", "b"], ["", "", ""], ["c", "d", ""]]
EMPTY = np.zeros([2, 3], "int32")
DTYPES = ("float32", "int32", "int64", "float64")


def calls(names, expect=(), **options):
    """Later releases know more of the shape of most sparse results."""
    return table.calls(names, expect=(KNOWS_MORE, KNOWS_THE_RANK, *expect), **options)


def known(tf, dense):
    """A SparseTensor whose shape the graph knows."""
    dense = np.array(dense, "float32")
    return tf.SparseTensor(np.argwhere(dense), dense[dense != 0], dense.shape)


def parts(tf, indices, values, shape):
    return tf.SparseTensor(indices, values, shape)


UNORDERED = made(parts, fed([[2, 0], [0, 1], [0, 0]], "int64"), fed([1, 2, 3]), fed([3, 2], "int64"))
REPEATED = made(parts, fed([[0, 1], [0, 1]], "int64"), fed([1, 2]), fed([1, 2], "int64"))
KNOWN = made(known, A)


def each_kind(*args, **kwargs):
    kinds = (sparse(A), KNOWN, sparse(CUBE, "float32"), sparse(WORDS), sparse(EMPTY), UNORDERED)
    return (call(kind, *args, **kwargs) for kind in kinds)


@calls("sparse.SparseTensor", expect=[ACCEPTS_MORE])
def _(tf):
    yield call(fed([[0, 1]], "int64"), fed([1.5]), fed([2, 2], "int64"))
    yield call([[0, 1]], ["a"], [2, 2])
    yield call(np.int32([[0, 1]]), [1], np.int32([2, 2]))
    yield call(fed([[0, 1]], "int64"), fed([1]), [fed(2, "int64"), 5])
    yield call(fed([[0, 1]], "int32"), [1], [2, 2])
    yield call([[0, 1]], [1], fed([2, 2], "int32"))
    yield call([[0, 1]], [1, 2], [2, 2])
    yield call([[0, 1]], [1], [-1, 2])


@program("SparseTensorValue sparse.SparseTensor.{from_value,indices,values,dense_shape,dtype,shape,get_shape}")
def _(tf, run):
    tensor = tf.SparseTensor.from_value(tf.SparseTensorValue([[0, 1]], [2.0], [3, 2]))
    found = [tensor.indices, tensor.values, tensor.dense_shape, tensor.dtype, tensor.shape, tensor.get_shape()]
    return [*found, tensor * 2.0, tensor / tf.constant([4.0, 8.0]), -tensor.values]


@program("sparse.SparseTensor.{eval,op,graph,consumers}", ways=["graph"])
def _(tf, run):
    tensor = known(tf, A)
    tf.sparse.reorder(tensor)
    readers = [op.type for op in tensor.consumers()]
    return tensor.eval(session=run.session), tensor.op.type, tensor.graph is tf.get_default_graph(), readers


@program("sparse.placeholder", expect=(KNOWS_THE_SHAPE, ACCEPTS_MORE), ways=["graph"])
def _(tf, run):
    def fill(shape, size=(3, 4), name=None):
        tensor = tf.sparse.placeholder(tf.float32, shape, name)
        value = run(tensor, {tensor: tf.SparseTensorValue([[0, 1]], [2.0], size)})
        return tensor.shape, tensor.indices.shape, tf.sparse.to_dense(tensor).shape, value, name and tensor.values.name

    for shape in ([3, 4], None, [None, 4], [-1, 4], [None, None], np.int64([3, 4]), tf.TensorShape([None, 4])):
        yield step(str(shape).replace("?", "None").replace(" ", ""), fill, shape)
    yield step("named", fill, [None, 4], name="x")
    yield step("of another size", fill, [3, 4], (5, 5))


@calls("sparse.{reorder,transpose,to_dense}")
def _(tf):
    yield from each_kind()
    yield call(REPEATED)


@calls("sparse.to_dense")
def options(tf):
    yield call(sparse(A), -1)
    yield call(sparse(WORDS), default_value="?")
    yield call(sparse(A, "float32"), fed(0.5))
    yield call(UNORDERED, validate_indices=False)
    yield call(sparse(A, "bool"))


@calls("sparse.transpose")
def permuted(tf):
    for perm in ([1, 0, 2], fed([2, 0, 1]), fed([2, 0, 1], "int64")):
        yield call(sparse(CUBE), perm)
    yield call(KNOWN, [1, 0])


@calls("sparse.{add,maximum,minimum}")
def _(tf):
    for dtype in DTYPES:
        yield call(sparse(A, dtype), sparse(B, dtype))
    yield call(KNOWN, made(known, B))
    yield call(sparse(EMPTY), sparse(EMPTY))
    yield call(sparse(A), sparse(EMPTY))


@calls("sparse.add")
def to_dense(tf):
    yield call(sparse(A), fed(B))
    yield call(fed(B), sparse(A))
    yield call(sparse(A), sparse(B), 2)
    yield call(sparse(A), sparse(B), thresh=1)


@calls("sparse.concat")
def _(tf):
    for axis in (0, 1, -1):
        yield call(axis, [sparse(A), sparse(B)])
        yield call(axis, [KNOWN, KNOWN])
    yield call(0, [sparse(A), sparse(EMPTY)], expand_nonconcat_dim=True)
    yield call(0, [sparse(A), sparse(EMPTY)])
    yield call(None, [sparse(WORDS)], concat_dim=1)


@calls("sparse.{cross,cross_hashed}")
def _(tf):
    yield call([sparse(WORDS), fed([["x"], ["y"], ["z"]])])
    yield call([sparse(A), sparse(WORDS)])
    yield call([sparse(A, "int64"), fed([[1, 2], [3, 4], [5, 6]])])
    yield call([fed([["x"]]), fed([[7]], "int64")])
    yield call([sparse(A, "float32"), sparse(WORDS)])


@calls("sparse.cross_hashed")
def buckets(tf):
    yield call([sparse(A), sparse(WORDS)], 100, 12345)


@calls("sparse.expand_dims")
def _(tf):
    for axis in (0, None, 1, -2, fed(1)):
        yield call(sparse(A), axis)
    yield call(KNOWN, 1)


@calls("sparse.eye")
def _(tf):
    yield call(3)
    yield call(fed(2), fed(4, "int64"), tf.int32)
    yield call(0)


@calls("sparse.fill_empty_rows")
def _(tf):
    yield call(sparse(A), 9)
    yield call(sparse(WORDS), fed("?"))
    for kind in (KNOWN, sparse(EMPTY), UNORDERED, sparse(CUBE), sparse(np.zeros([0, 2], "int32"))):
        yield call(kind, 9)


@calls("sparse.from_dense", expect=[ACCEPTS_MORE])
def _(tf):
    for dense in (A, np.float32(CUBE), EMPTY, [True, False], [np.nan, -0.0]):
        yield call(fed(dense))
    yield call(constant(A))
    yield call(fed(WORDS))


def _masked(f, tf, values, indices, mask):
    kept = f(tf.IndexedSlices(values, indices), mask)
    return kept.values, kept.indices


@calls("sparse.mask", through=_masked)
def _(tf):
    for dtype in ("int32", "int64"):
        yield call(fed(A), fed([4, 7, 9], dtype), fed([7], dtype))


@calls("sparse.matmul")
def _(tf):
    for dtype in ("float32", "float64", "int32"):
        yield call(sparse(A, dtype), fed(np.transpose(B), dtype))
    yield call(sparse(A, "float32"), fed(B, "float32"), adjoint_a=True)
    yield call(KNOWN, fed(B, "float32"), adjoint_b=True)
    yield call(sparse(A), fed(B))


@calls("sparse_matmul")
def _(tf):
    yield call(fed(A, "float32"), fed(B, "float32"), transpose_b=True, a_is_sparse=True)


@calls("sparse.merge")
def _(tf):
    ids = [[3, 1, 0], [0, 0, 0], [2, 0, 0]]
    for dtype in ("int64", "int32"):
        yield call(sparse(ids, dtype), sparse(ids, "float32"), 5)
    yield call(sparse(ids), sparse(ids), fed(5, "int64"), already_sorted=True)
    yield call([sparse(ids), sparse(ids)], sparse(ids), [5, 6])


@calls("sparse.to_indicator")
def _(tf):
    for dtype in ("int64", "int32"):
        yield call(sparse(CUBE, dtype), 6)
    yield call(sparse([[2, 2, 1]]), 3)
    yield call(sparse(CUBE), 3)


@calls("sparse.reduce_{max,max_sparse,sum,sum_sparse}")
def _(tf):
    for axis in (1, None, 0, -1, [0, 1], fed(1)):
        yield call(sparse(A), axis)
    yield call(sparse(CUBE, "float32"), 1, True)
    yield call(KNOWN, reduction_axes=[1], keep_dims=True)
    yield call(KNOWN)
    yield call(UNORDERED, 0)
    yield call(sparse(EMPTY), 1)


@calls("sparse.reset_shape")
def _(tf):
    yield from each_kind()
    for shape in ([5, 6], fed([5, 6]), fed([5, 6], "int64"), [2, 2]):
        yield call(sparse(A), shape)
        yield call(KNOWN, shape)


@calls("sparse.reshape")
def _(tf):
    for shape in ([2, -1], [12], fed([6, 2]), fed([-1, 2, 2], "int64"), [fed(2), 6], [5, -1], [-1, -1]):
        yield call(sparse(A), shape)
        yield call(KNOWN, shape)
    yield call(sparse(EMPTY), [-1])


@calls("sparse.retain")
def _(tf):
    for mask in (fed([True, False, False, True]), [False] * 4, [True]):
        yield call(sparse(A), mask)
        yield call(KNOWN, mask)


@calls("sparse.segment_{sum,mean,sqrt_n}", expect=[ACCEPTS_MORE, last_bits(3e-7)])
def _(tf):
    for dtype in ("float32", "float64"):
        yield call(fed(B, dtype), fed([0, 2, 1, 2]), fed([0, 0, 0, 2]))
    data = fed(B, "float32")
    yield call(data, fed([0, 2], "int64"), [0, 1], num_segments=4)
    yield call(data, [0, 1], fed([1, 0]))
    yield call(data, fed([5]), [0])
    yield call(fed(np.linspace(0, 1, 90).reshape(30, 3), "float32"), list(range(30)), [0] * 7 + [1] * 23)


@calls("sparse.slice")
def _(tf):
    for start, size in (([0, 1], [3, 2]), ([2, 2], [9, 9]), (fed([1, 0], "int64"), [2, 2])):
        yield call(sparse(A), start, size)
        yield call(KNOWN, start, size)
    yield call(sparse(A), fed([1, 0]), fed([2, 2]))


@calls("sparse.softmax", expect=[last_bits(1e-6)])
def _(tf):
    for kind in (sparse(A, "float32"), sparse(CUBE, "float64"), KNOWN):
        yield call(kind)


@calls("sparse.split")
def _(tf):
    for count, axis in ((2, 1), (2, 0), (3, 1), (1, 0), (2, fed(1, "int64"))):
        yield call(sp_input=sparse(A), num_split=count, axis=axis)
    yield call(sp_input=KNOWN, num_split=2, split_dim=1)
    yield call(sparse(A), 2, 1)


@calls("sparse_to_dense")
def _(tf):
    for dtype in ("int32", "int64"):
        yield call(fed([[0, 1], [1, 2]], dtype), fed([2, 3], dtype), 1.0, 0.0)
    yield call(fed([1, 3]), [5], fed(["a", "b"]), "")
    yield call(fed(2), [4], 1)
    yield call(fed([3, 1]), [5], 1)
    yield call(fed([3, 1]), [5], 1, validate_indices=False)
    yield call(fed([7]), [5], 1)


@program(
    "sparse.SparseConditionalAccumulator sparse.SparseConditionalAccumulator.{accumulator_ref,apply_grad,dtype,name,"
    "apply_indexed_slices_grad,num_accumulated,set_global_step,take_grad,take_indexed_slices_grad}",
    ways=["graph"],
)
def _(tf, run):
    total = tf.sparse.SparseConditionalAccumulator(tf.float32, [3, 1])
    run(total.set_global_step(0))
    run(total.apply_grad([0, 2], [[1.0], [2.0]], [3, 1]))
    run(total.apply_indexed_slices_grad(tf.IndexedSlices(tf.constant([[4.0]]), tf.constant([2]), [3, 1])))
    found = [total.name, total.dtype, total.accumulator_ref.op.type, run(total.num_accumulated())]
    found.append(tuple(run(total.take_grad(2))))
    run(total.apply_grad([1], [[1.0]], [3, 1], local_step=1))
    return found, total.take_indexed_slices_grad(1).values
