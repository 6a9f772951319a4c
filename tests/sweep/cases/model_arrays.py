"""The array ops, control flow and checks at the top of tf, and tf.linalg."""

import numpy as np

from tests.sweep.arithmetic import NOT_ON_20, NOW_REFUSED, computes, ids, rows, weights
from tests.sweep.table import call, different, excuse, fed, made, sparse

VECTOR, MATRIX, CUBE, MAPS = rows(11), rows(4, 6), rows(2, 3, 4), rows(2, 2, 4, 4)
#: An op that only moves numbers about treats them all alike.
MOVES = {"without": "ties fractions inf tiny large float16"}
ASTRAY = different(
    "1.15 sent the gradient to the wrong places", "`gather`", when=lambda place, *_: "gradients" in place
)
MASK = fed([True, False, False, True])

computes(
    "identity stop_gradient guarantee_const shape size rank zeros_like ones_like convert_to_tensor "
    "convert_to_tensor_or_{indexed_slices,sparse_tensor}",
    call(MATRIX),
    **MOVES,
)
computes("meshgrid", call(rows(3), rows(4)), call(rows(3), rows(4), indexing="ij"), **MOVES)
computes("identity_n shape_n tuple", call([rows(3), rows(4)]), **MOVES)
computes("stack parallel_stack", call([VECTOR, VECTOR]), **MOVES)
computes("concat", call([MATRIX, rows(4, 2)], -1), call([MATRIX, weights(1, 6)], 0), **MOVES)
computes("unstack", call(MATRIX, 6, 1), **MOVES)
computes("split", call(MATRIX, 3, 1), call(MATRIX, [1, -1]), **MOVES)
computes("transpose", call(CUBE), call(CUBE, [0, 2, 1]), **MOVES)
computes("expand_dims", call(MATRIX, -1), call(MATRIX, dim=[1]), **MOVES)
computes("squeeze", call(rows(3, 1, 1)), call(rows(3, 1, 1), squeeze_dims=[1]), call(rows(3, 1), np.int64(1)), **MOVES)
computes(
    "manip.reshape", call(MATRIX, [-1, 3]), call(MATRIX, fed([2, 12])), call(MATRIX, -1), call(rows(1), []), **MOVES
)
computes("manip.{reverse,tile}", call(MATRIX, [1, 0]), call(VECTOR, [0]), call(rows(3), [2]), **MOVES)
computes("manip.roll", call(MATRIX, -7, 1), **MOVES)
computes("broadcast_to", call(weights(3), [2, 3]), call(rows(2, 1), fed([2, 3])), **MOVES)
computes("ensure_shape placeholder_with_default", call(MATRIX, [None, 6]), **MOVES)
computes("slice", call(MATRIX, [0, 1], [-1, 3]), **MOVES)
computes("strided_slice", call(MATRIX, [0, 5], [9, 0], [2, -2]), **MOVES)
computes("Tensor.__getitem__", call(CUBE, (Ellipsis, None, -1)), call(MATRIX, fed(1)), call(MATRIX, MASK), **MOVES)
computes(
    "pad",
    call(rows(3, 3), [[0, 0], [2, 1]]),
    call(rows(3), [[2, 1]], constant_values=2),
    *(call(rows(3), [[2, 1]], mode) for mode in ("reflect", "SYMMETRIC")),
    **MOVES,
)
computes("repeat", call(rows(3, 2), 2, 1), call(rows(3), [0, 2, 1]), expect={"": NOT_ON_20}, **MOVES)
computes("reverse_sequence", call(MATRIX, ids(4, below=7), 1, 0), **MOVES)
computes(
    "gather",
    call(weights(5, 2), ids(4, 2, below=5)),
    call(MATRIX, [1, 1, 5], axis=1),
    call(MATRIX, 9),
    call(MATRIX, ids(4, 2, below=6), batch_dims=1),
    call(CUBE, ids(2, 2, below=4), axis=2, batch_dims=1).expect(ASTRAY),
    call(CUBE, ids(2, 2, below=3), batch_dims=-1).expect(ASTRAY),
    **MOVES,
)
computes("batch_gather", call(MATRIX, ids(4, 2, below=6)), call(CUBE, ids(2, 2, below=3)), call(VECTOR, [1]), **MOVES)
computes(
    "manip.gather_nd", call(weights(3, 3), ids(5, 2, below=3)), call(CUBE, ids(2, 1, below=3), batch_dims=1), **MOVES
)
computes(
    "manip.scatter_nd", call(ids(11, 1, below=3), VECTOR, [4]), call([[1]], rows(1), [4], "spread").quick(), **MOVES
)
computes(
    "tensor_scatter_{add,nd_sub,nd_update}",
    call(weights(4), ids(3, 1, below=4), rows(3)),
    call(weights(4), [[1]], rows(1), "spread"),
    **MOVES,
)
computes("boolean_mask", call(MATRIX, MASK), call(rows(2, 4), MASK, axis=1), **MOVES)
computes("where where_v2", call(MASK, rows(4), rows(4)), call(MASK, rows(4, 4), rows(4, 4)), call(MATRIX), **MOVES)
computes("dynamic_partition", call(MATRIX, ids(4, below=2), 3), **MOVES)
computes("dynamic_stitch", call([[0, 2], [1, 2]], [rows(2), rows(2)]), **MOVES)
computes("unique unique_with_counts", call(VECTOR), call(ids(11, below=4)))
computes("setdiff1d", call(VECTOR, rows(3)), call(ids(11, below=6), [1, 2]))
computes("searchsorted", call(fed([-1.0, 0, 0, 1]), VECTOR), call(fed([-1.0, 0, 0, 1]), VECTOR, "right"))
computes("one_hot", call(ids(4, below=5), 3), call(fed([-1, 1]), 3, 5, -1, 0), call(fed([1]), 2, 0.9, 0.1), **MOVES)
computes("sequence_mask", call(ids(4, below=5)), call(VECTOR, 3), call(ids(4, below=5), 3, made(lambda tf: tf.float32)))
computes("unravel_index", call(ids(4, below=12), [3, 4]), expect={"empty": NOW_REFUSED})
computes("zeros ones", call([2, 3]), call(fed([0, 3]), "int32"), call(3), call([], "bool"))
computes("fill", call([2, 3], weights()), call(fed([0]), 1), **MOVES)
computes("constant", call([1, 2], shape=[2, 3]), call(0.1, "float64"), call([1, 2.5]), call(2**40), call([], "int32"))
computes("range", call(5), call(0, 1, 0.1), call(fed(5), 0, -2), call(0.0, 30.0, 0.3), call(3, dtype="float32"))
computes("lin_space", call(0.0, 1.0, 7), call(weights(), weights(), 50), call(1.0, 2.0, 1), call(-1.0, 1.0, fed(4)))
computes("bitcast", call(VECTOR, "uint8"), without="nan")
computes("fingerprint", call(ids(3, 2, below=9)), without="empty")
computes(
    "edit_distance",
    *(call(sparse([[1, 2], [0, 0], [3, 0]]), sparse([[1, 3], [2, 0], [0, 0]]), each) for each in (True, False)),
)
computes("broadcast_dynamic_shape", call(fed([2, 1]), fed([3])))
computes("required_space_to_batch_paddings", call(fed([5, 4]), [2, 3]))
computes("nn.{depth_to_space,space_to_depth}", call(MAPS, 2), **MOVES)
computes("nn.space_to_batch", call(MAPS, [[0, 0], [0, 0]], 2), **MOVES)
computes("batch_to_space", call(rows(4, 2, 2, 1), [[0, 1], [0, 0]], 2), **MOVES)
computes("manip.{space_to_batch_nd,batch_to_space_nd}", call(rows(2, 4, 2), [2], [[1, 1]]), **MOVES)
computes("extract_volume_patches", call(rows(1, 2, 3, 2, 1), [1, 2, 2, 1, 1], [1] * 5, "SAME"), **MOVES)

# Control flow, and gradients
computes("cond", call(VECTOR), through=lambda f, tf, x: f(tf.reduce_sum(x) > 0, lambda: x * x, lambda: -x))
computes("case", call(VECTOR), through=lambda f, tf, x: f([(tf.reduce_sum(x) > 0, lambda: x * x)], lambda: -x))
computes(
    "switch_case",
    call(VECTOR, fed(0)),
    call(VECTOR, fed(7)),
    **MOVES,
    through=lambda f, tf, x, at: f(at, [lambda: x * x, lambda: -x]),
)
computes(
    "while_loop",
    call(VECTOR),
    **MOVES,
    through=lambda f, tf, x: f(lambda at, y: at < 3, lambda at, y: (at + 1, y * x), (0, x)),
)
computes("map_fn vectorized_map", call(MATRIX), through=lambda f, tf, x: f(tf.square, x), **MOVES)
computes("foldl foldr scan", call(MATRIX), through=lambda f, tf, x: f(lambda a, b: a * b - b, x), **MOVES)
computes(
    "TensorArray",
    call(MATRIX),
    **MOVES,
    through=lambda f, tf, x: f(x.dtype, 0, True).unstack(x).write(4, x[0] * 2).gather([4, 1]),
)
computes("gradients hessians", call(rows(4)), through=lambda f, tf, x: f(tf.reduce_sum(tf.tanh(x) * x), x), **MOVES)
computes("custom_gradient", call(VECTOR), through=lambda f, tf, x: f(lambda y: (y * y, lambda up: -up))(x), **MOVES)
computes(
    "grad_pass_through recompute_grad function",
    call(VECTOR),
    **MOVES,
    through=lambda f, tf, x: f(lambda y: tf.square(y))(x),
)
computes("py_function", call(VECTOR), through=lambda f, tf, x: f(tf.square, [x], x.dtype), **MOVES)


def _second_order(f, tf, x):
    with f() as tape:
        tape.watch(x)
        y = tf.nn.elu(x) * tf.nn.softplus(x) * tf.maximum(x, x * x)
    return tape.gradient(y, x)


computes("GradientTape", call(VECTOR), through=_second_order, without="nan inf")


def _passes(f, tf, x, *others):
    checked = f(x, *others)
    with tf.control_dependencies([] if checked is None or tf.executing_eagerly() else [checked]):
        return tf.size(x + 0, out_type=tf.int64) + tf.cast(tf.reduce_any(x > 9), tf.int64)


CHECKS = {"through": _passes, "without": "tiny large float16 float64", "quick": ()}
computes("debugging.assert_{negative,non_negative,non_positive,positive}", call(rows(2)), call(fed([-1.0])), **CHECKS)
computes(
    "debugging.assert_{equal,greater,greater_equal,less,less_equal,near,none_equal}",
    call(rows(2), rows(2)),
    *(call(fed([1.0]), each) for each in (0.0, 1.0, 1.000001, 2.0)),
    **CHECKS,
)
computes("debugging.{assert_all_finite,check_numerics}", call(VECTOR, "bad"), **CHECKS)


# tf.linalg
def _positive(tf, x):
    """A well-conditioned, positive definite matrix."""
    return tf.matmul(x, x, transpose_b=True) + tf.eye(3, dtype=x.dtype)


def _of_positive(f, tf, x, *args, **kwargs):
    return f(_positive(tf, x), *args, **kwargs)


SQUARES, SIDES = rows(2, 3, 3), rows(2, 3, 2)
#: Some iterations never end on a NaN or an infinity. Larger numbers make these matrices ill-conditioned.
FINITE = {"without": "nan inf large", "expect": {"float16": NOW_REFUSED}}
computes(
    "linalg.matmul",
    call(MATRIX, weights(6, 2)),
    call(SIDES, SQUARES, True),
    call(SIDES, weights(2, 2)),
    call(MATRIX, MATRIX, False, True, False, False, False, False, "product"),
)
computes("Tensor.__{matmul,rmatmul}__", call(SQUARES, SQUARES))
computes("linalg.matvec", call(MATRIX, weights(6)))
computes(
    "linalg.tensordot", call(CUBE, weights(4, 2), 1), call(CUBE, SIDES, [[0, 1], [0, 1]]), call(rows(2), rows(3), 0)
)
computes(
    "linalg.einsum",
    call("bij,jk->bik", CUBE, weights(4, 2)),
    call("ij,ij->i", MATRIX, MATRIX),
    call("...i,ij", MATRIX, weights(6, 2)),
    call("ii", rows(3, 3)),
    call("i, j -> ji", rows(2), rows(3)),
    call("bij,bjk,bkl->bil", SQUARES, SQUARES, SIDES),
)
computes("linalg.cross", call(SQUARES, SQUARES))
computes("linalg.{adjoint,matrix_transpose,trace,diag,diag_part}", call(SIDES), **MOVES)
computes("linalg.{tensor_diag,tensor_diag_part}", call(rows(2, 2)), **MOVES)
computes("linalg.set_diag", call(SQUARES, rows(2, 3)), **MOVES)
computes("linalg.band_part", call(SQUARES, -1, 0), **MOVES)
computes("linalg.eye", call(2, 3), call(fed(2), batch_shape=[2]))
UNDERFLOW = different("the squares are too small for float32", "Numbers out of range")
NORMS = call(MATRIX, axis=1), call(fed([0.0, 0.0])), call(fed([1e-20, 1e-19])).expect(UNDERFLOW), call(MATRIX, 3, 0)
computes("linalg.norm", *NORMS, call(MATRIX, 1, 0), call(MATRIX, np.inf, 0), call(SIDES, "fro", [1, 2]))
computes("linalg.normalize", *NORMS, call(MATRIX, np.inf, 0).expect(different("its largest value is NaN", "A NaN in")))
computes(
    "linalg.{cholesky,det,slogdet,logdet,inv,eigvalsh,lu}",
    call(SQUARES),
    through=_of_positive,
    **FINITE,
)
computes(
    "linalg.{pinv,matrix_rank}",
    call(SQUARES),
    through=_of_positive,
    without="nan inf large",
    expect={"float16": NOW_REFUSED, "": NOT_ON_20},
)
# The square roots of an empty batch crash 2.22.
computes("linalg.{sqrtm,expm}", call(SQUARES), through=_of_positive, without="nan inf large empty")
computes("linalg.logm", call(SQUARES), through=lambda f, tf, x: f(tf.cast(_positive(tf, x), tf.complex128)), **FINITE)
computes("linalg.{eigh,qr,svd}", call(SQUARES), through=_of_positive, without="nan inf large tiny ties float16")
computes("linalg.{solve,cholesky_solve,triangular_solve,lstsq}", call(SQUARES, SIDES), through=_of_positive, **FINITE)
computes("linalg.tridiagonal_{matmul,solve}", call(SQUARES, SIDES, "matrix"), through=_of_positive, **FINITE)


def _operator(f, tf, x, argument):
    operator = f(*argument(tf, _positive(tf, x)))
    results = [operator.to_dense(), operator.matmul(operator.to_dense()), operator.trace()]
    return [tf.real(each) for each in results]


def _full(tf, matrix):
    return tf.linalg.LinearOperatorFullMatrix(matrix)


for kinds, argument in {
    "FullMatrix,LowerTriangular,Circulant2D,Circulant3D": lambda tf, m: [m],
    "Diag,Circulant,Householder": lambda tf, m: [m[0]],
    "Toeplitz": lambda tf, m: [m[0], m[0]],
    "Identity,Zeros": lambda tf, m: [3],
    "ScaledIdentity": lambda tf, m: [3, m[0, 0]],
    "Adjoint,Inversion": lambda tf, m: [_full(tf, m)],
    "BlockDiag,Composition,Kronecker": lambda tf, m: [[_full(tf, m), _full(tf, m)]],
    "LowRankUpdate": lambda tf, m: [_full(tf, m), m],
}.items():
    computes(
        f"linalg.LinearOperator{{{kinds}}}",
        call(weights(1, 3, 3), argument),
        through=_operator,
        quick=(),
        without="fractions float16",
        ways=("static", "eager"),
    )
excuse("linalg.LinearOperator", "it is abstract, and its subclasses have cases")
