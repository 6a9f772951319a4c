"""tf.math, tf.bitwise, tf.sets, casts, clipping and the operators of tensors."""

import numpy as np

from tests.sweep.arithmetic import INF, NAN, NEAR_ZERO, NOW_REFUSED, WAS_INFINITE, computes, ids, rows, weights
from tests.sweep.table import call, constant, different, excuse, fed, sparse

VECTOR, MATRIX = rows(11), rows(4, 6)
PAIRS = rows(25), rows(25)
INTEGERS = fed([-7, -7, 7, 7, 0, 6, -(2**30)]), fed([2, -2, 2, -2, 3, 3, 5])
FLAGS = fed([True, True, False, False]), fed([True, False, True, False])
COMPLEX = fed(np.complex64([1 + 2j, 0, -3, -1j]))
#: A NaN in each place of a row, and a row of nothing else.
ONE_NAN = fed(np.vstack([np.where(np.eye(5), NAN, [1, 4, 0, 3, 2]), [NAN] * 5]), "float32")
EDGES = ("signed", "ties", "nan")
AT_NAN = different("it gives NaN where 1.15 passed over one", "A NaN in")
OUT_OF_RANGE = different("the number is out of range", "Numbers out of range")

computes(
    "math.{acos,asin,asinh,atan,atanh,bessel_i0e,bessel_i1,ceil,cos,cosh,erf,erfc,exp,expm1,floor,is_finite,is_inf} "
    "math.{is_nan,is_non_decreasing,is_strictly_increasing,log,log1p,log_sigmoid,reciprocal,reciprocal_no_nan,rsqrt} "
    "math.{sin,sinh,softplus,softsign,sqrt,tan,zero_fraction} to_{double,float,complex64,complex128}",
    call(VECTOR),
)
computes("math.{acosh,digamma,lgamma}", call(VECTOR), expect={"": WAS_INFINITE})
computes("math.{sigmoid,tanh,bessel_i0}", call(VECTOR), expect={"tiny large": NEAR_ZERO})
computes("math.bessel_i1e", call(VECTOR), expect={"nan": AT_NAN})
computes("math.rint", call(VECTOR), expect={"float16": NOW_REFUSED})
computes(
    "math.{abs,negative,square,round} Tensor.__{abs,neg}__",
    call(VECTOR),
    call(INTEGERS[0]),
    call(fed([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5])),
    quick=EDGES,
)
computes("math.sign", call(VECTOR), call(INTEGERS[0]), call(COMPLEX), quick=EDGES)
computes("math.{angle,conj,imag,real}", call(VECTOR), call(COMPLEX), quick=EDGES)
computes(
    "math.{add,subtract,multiply,divide,truediv,floordiv,floormod,squared_difference} div floor_div "
    "math.{equal,not_equal,greater,greater_equal,less,less_equal} "
    "Tensor.__{add,sub,mul,div,truediv,floordiv,mod,ge,gt,le,lt}__ Tensor.__r{add,sub,mul,div,truediv,floordiv,mod}__",
    call(*PAIRS),
    call(MATRIX, weights(6)),
    call(*INTEGERS),
    call(VECTOR, 3),
)
computes("realdiv", call(*PAIRS), call(*INTEGERS).expect(NOW_REFUSED))
computes("truncatemod", call(*PAIRS), call(*INTEGERS), expect={"float16": NOW_REFUSED})
computes("truncatediv", call(*INTEGERS))
computes("math.pow Tensor.__{pow,rpow}__", call(*PAIRS), call(VECTOR, 2), call(VECTOR, 0.5), call(ids(5, below=4), 3))
computes("math.{atan2,divide_no_nan,multiply_no_nan,nextafter,xdivy,igamma} dtypes.complex", call(*PAIRS))
computes("math.igammac", call(*PAIRS), expect={"tiny": NEAR_ZERO})
computes("math.zeta", call(*PAIRS), expect={"": WAS_INFINITE})
computes("math.xlogy", call(*PAIRS), call(MATRIX, weights(6)), quick=EDGES)
computes(
    "math.{maximum,minimum}",
    call(*PAIRS),
    call(0.5, VECTOR).quick(),
    call(VECTOR, 0.5),
    call(VECTOR, NAN),
    call(weights(6), MATRIX),
    call(MATRIX, weights(4, 1)),
    call(*INTEGERS),
    quick=EDGES,
)
computes("math.polygamma", call(VECTOR), through=lambda f, tf, x: f(tf.ones_like(x) * 2, x), expect={"": WAS_INFINITE})
computes("math.betainc", call(VECTOR, VECTOR, VECTOR), through=lambda f, tf, a, b, x: f(abs(a), abs(b), abs(x) / 2))
computes("math.lbeta", call(MATRIX), expect={"": WAS_INFINITE})
computes("math.polyval", call([VECTOR, VECTOR, VECTOR], VECTOR), call([], VECTOR))
computes("math.scalar_mul", call(0.3, VECTOR))
computes("math.{add_n,accumulate_n}", call([VECTOR, VECTOR, VECTOR]), call([VECTOR]))
computes("math.logical_{and,or,xor} Tensor.__{and,or,xor,rand,ror,rxor}__", call(*FLAGS))
computes("math.logical_not Tensor.__invert__", call(FLAGS[0]))
computes("Tensor.__{eq,ne}__", call(*PAIRS), ways=("static", "map"))
computes("bitwise.{bitwise_and,bitwise_or,bitwise_xor,left_shift,right_shift}", call(*INTEGERS))
computes("bitwise.invert", call(INTEGERS[0]))

# Reductions
REDUCTIONS = call(MATRIX, 1), call(MATRIX), call(MATRIX, 0, True), call(ids(3, 4, below=9), -1), call(ONE_NAN, 1)
computes("math.reduce_{sum,mean,prod,euclidean_norm} math.count_nonzero", *REDUCTIONS, call(MATRIX, keep_dims=True))
computes("math.reduce_{std,logsumexp}", *REDUCTIONS)
computes("math.reduce_variance", *REDUCTIONS[:3], call(INTEGERS[1]).expect(NOW_REFUSED))
computes(
    "math.reduce_{max,min}",
    *REDUCTIONS,
    call(ONE_NAN, 0),
    call([VECTOR, VECTOR], reduction_indices=[0], keep_dims=True),
    quick=EDGES,
)
computes("math.reduce_{all,any}", call(FLAGS[0]), call(fed(np.zeros((0, 2), bool)), 0))
computes(
    "math.{argmax,argmin} arg_{max,min}",
    call(MATRIX, 1),
    call(MATRIX, 0),
    call(ONE_NAN, 1),
    call(fed(np.zeros((2, 40), "float32")), 1),
    call(fed(np.arange(40) % 3, "int32"), 0),
)
computes("math.{cumsum,cumprod}", call(MATRIX, 1), call(MATRIX, 0, True, True))
computes(
    "math.cumulative_logsumexp",
    call(MATRIX, 1),
    call(MATRIX, 0, reverse=True),
    call(MATRIX, 0, True).expect(different("the first value is -inf", "`cumulative_logsumexp`")),
)
computes("math.{softmax,log_softmax}", call(MATRIX), call(rows(2, 3, 4), 1), call(MATRIX, dim=0))
computes("math.l2_normalize", call(MATRIX, 1), call(MATRIX, epsilon=1e-30), call(fed([0.0, 0.0]), dim=0))
computes(
    "math.top_k",
    call(MATRIX, 3),
    call(MATRIX),
    call(MATRIX, 6),
    call(ONE_NAN, 2),
    call(MATRIX, 2, True, "best").quick(),
)
computes("math.in_top_k", call(MATRIX, ids(4, below=6), 2), call(MATRIX, fed([0, 6, -1, 2]), 1))
computes("sort argsort", call(MATRIX), call(MATRIX, 0, "DESCENDING"), call(INTEGERS[1]), call(ids(40, below=3)))

# Segments and counts
computes(
    "math.segment_{sum,mean,prod,max,min}",
    call(MATRIX, fed([0, 0, 2, 2])),
    call(ONE_NAN, fed([0] * 5 + [1])),
    without="empty",
    quick=EDGES,
)
UNSORTED = call(MATRIX, ids(4, below=2), 3), call(MATRIX, fed([1, -1, 1, 1]), 2)
computes("math.unsorted_segment_{sum,mean,prod,sqrt_n}", *UNSORTED)
computes("math.unsorted_segment_{max,min}", *UNSORTED, expect={"nan": AT_NAN})
computes("math.bincount", call(ids(11, below=4), VECTOR), call(ids(3, 4, below=9), minlength=3, maxlength=5))
computes(
    "math.confusion_matrix",
    call(ids(11, below=3), ids(11, below=3), 4),
    call(ids(11, below=3), ids(11, below=3), weights=VECTOR, dtype="float32"),
)
computes(
    "histogram_fixed_width histogram_fixed_width_bins",
    call(VECTOR, weights(2), 4),
    call(VECTOR, [0.0, 1.0]),
    through=lambda f, tf, x, ends, *bins: f(x, tf.sort(ends), *bins),
    without="nan",
)  # which crashes 1.15
computes("math.invert_permutation", call(fed([2, 0, 1])))
computes("sets.{difference,intersection,set_union}", call(ids(3, 4, below=5), ids(3, 2, below=5)))
computes("sets.set_size", call(sparse([[1, 1, 2], [0, 0, 0]])))

# Casts and clipping
BEYOND = fed([-INF, -1e10, -300.5, 0.9, 300.5, 1e10, INF])
computes("to_{int32,int64}", call(VECTOR))
computes("to_bfloat16", call(VECTOR), through=lambda f, tf, x: tf.cast(f(x), x.dtype), quick=EDGES)
computes(
    "dtypes.saturate_cast",
    call(VECTOR, "int8"),
    *(call(BEYOND, kind) for kind in ("uint8", "float16")),
    *(call(BEYOND, kind).expect(OUT_OF_RANGE) for kind in ("int32", "float64")),
    call(INTEGERS[0], "uint8"),
)
computes(
    "clip_by_value",
    call(VECTOR, -1, 1),
    call(rows(25), rows(25), rows(25)).quick(),
    call(VECTOR, 1, -1),
    call(MATRIX, weights(6), INF),
    call(INTEGERS[0], 0, 6),
)
computes(
    "clip_by_norm",
    call(MATRIX, 2.0),
    call(MATRIX, 2.0, [1]),
    call(fed([0.0, 0.0]), 1.0),
    *(call(VECTOR, limit) for limit in (INF, constant(0.5))),
    *(call(VECTOR, limit).expect(OUT_OF_RANGE) for limit in (0.0, -1.0)),
)
computes("clip_by_average_norm", call(MATRIX, 0.1), call(fed([0.0, 0.0]), 1.0))
computes(
    "clip_by_global_norm",
    call([MATRIX, None, VECTOR], 2.0),
    call([fed([0.0, 0.0])], 1.0),
    *(call([VECTOR], limit) for limit in (100.0, INF, constant(0.5))),
)
computes("linalg.global_norm", call([MATRIX, None, VECTOR]))
computes("quantization.fake_quant_with_min_max_args", call(VECTOR, -1, 1.5), call(VECTOR, 0.1, 1, 4, True))
computes("quantization.fake_quant_with_min_max_vars", call(VECTOR, fed(-1.0), fed(1.5)), call(VECTOR, 0.0, 0.0))
computes(
    "quantization.fake_quant_with_min_max_vars_per_channel",
    call(rows(4, 2), fed([-1.0, 0]), fed([1.0, 2])),
    expect={"ties": different("a tie is rounded up", "`fake_quant_with_min_max_vars_per_channel`")},
)
computes(
    "quantization.quantize_and_dequantize",
    call(VECTOR, -1, 1),
    call(VECTOR, -1, 1, range_given=True),
    expect={"float16": NOW_REFUSED},
)
computes(
    "quantization.quantize quantize_v2",
    *(call(VECTOR, mode=mode) for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")),
    through=lambda f, tf, x, mode: tf.bitcast(f(x, -1.0, 1.5, tf.qint8, mode)[0], tf.int8),
    expect={"nan": OUT_OF_RANGE},
)
computes(
    "quantization.dequantize",
    *(call(fed([-128, -1, 0, 127], "int8"), mode) for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")),
    through=lambda f, tf, x, mode: f(tf.bitcast(x, tf.qint8), -1.0, 1.5, mode),
)
excuse(
    "quantization.fake_quant_with_min_max_{args,vars,vars_per_channel}_gradient",
    "it is the gradient of an op whose case compares gradients",
)
excuse(
    "quantization.quantized_concat nn.quantized_{avg_pool,conv2d,max_pool,relu_x}",
    "it is for graphs that a tool has converted to 8 bits, which are not trained; it is untested",
)
