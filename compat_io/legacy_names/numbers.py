"""The rows for the arithmetic of models: tf.math, tf.nn and their kind."""

from compat_io.legacy_names.row import DRIFTS, TOP, Alias, Ours, Row

_EXTREMES, _SIGNATURES, _DERIVATIVES = Ours("_mends.extremes"), Ours("_mends.signatures"), Ours("_mends.derivatives")
_NAN, _REWRITTEN, _REDERIVED = "spreading_nan", "rewritten_arithmetic", "rederived_gradients"
_CHECK = "`compat-io verify` to check your use of it"


def _still_differs(names: str, how: str) -> Row:
    return Row(names, DRIFTS, "TensorFlow changed it after 1.15", _CHECK, differs=how)


# fmt: off
ROWS = (
    # NaN
    Row("maximum minimum math.{maximum,minimum} python.ops.standard_ops.{maximum,minimum}", DRIFTS,
        "TF2 gives NaN where the second argument is NaN, and 1.15 gave the first",
        "`tf.where(x < y, y, x)` for the maximum", mend=_EXTREMES, when=_NAN, fallback=[TOP]),
    Row("reduce_{max,min} math.reduce_{max,min} segment_{max,min} math.segment_{max,min} {,math.}sign {,linalg.}norm "
        "{,python.ops.clip_ops.}clip_by_value {,python.ops.}nn.max_pool3d python.ops.standard_ops.reduce_max",
        why="passes over a NaN, as on 1.15", mend=_EXTREMES, when=_NAN, fallback=[TOP]),

    # Formulas and gradients
    Row("nn.fused_batch_norm python.ops.{nn,nn_impl}.fused_batch_norm", DRIFTS,
        "1.15 raised a smaller epsilon to 1.001e-5, and TF2 no longer does", "`epsilon=max(epsilon, 1.001e-5)`",
        mend=Ours("_mends.norms"), when="any_norm_epsilon"),
    Row("nn.moments python.ops.{nn,nn_impl}.moments", why="has 1.15's formula", mend=Ours("_mends.norms"),
        when=_REDERIVED),
    Row("nn.{elu,selu} python.ops.nn.{elu,selu} python.ops.nn_ops.{elu,selu} dynamic_stitch "
        "{math,python.ops.math_ops}.xlogy", why="has 1.15's gradient", mend=_DERIVATIVES, when=_REDERIVED),
    Row("{,math.}bincount math.reduce_euclidean_norm", why="has 1.15's gradient, or lack of one", mend=_DERIVATIVES,
        when=_REWRITTEN, fallback=[TOP]),
    Row("linspace lin_space", why="is one op with no gradient, as on 1.15",
        mend=Alias("python.ops.gen_math_ops.lin_space"), when=_REWRITTEN),
    Row("{,math.}angle", why="is 0 for a negative real number, as on 1.15", mend=_SIGNATURES, when=_REWRITTEN,
        fallback=[TOP]),
    Row("nn.{,safe_}embedding_lookup_sparse", why="float16 gives float32, as on 1.15", mend=_SIGNATURES,
        when=_REWRITTEN),

    # Arguments
    Row("{nn,math,python.ops.nn,python.ops.nn_ops}.top_k {,manip.}scatter_nd tensor_scatter_{add,sub,nd_add,nd_sub} "
        "{,linalg.}matmul nn.{sigmoid,softmax,sparse_softmax}_cross_entropy_with_logits",
        why="takes its arguments in 1.15's order", mend=_SIGNATURES, when=_REWRITTEN),

    # What the drop-in leaves as it is
    _still_differs("{,math.}unsorted_segment_max {,math.}unsorted_segment_min linalg.normalize",
                   "a NaN among the numbers of a maximum or minimum gives NaN, where 1.15 often gave a number"),
    _still_differs("gather", "with a negative `batch_dims`, or one less than `axis`, 1.15's gradient was wrong"),
    _still_differs("nn.ctc_loss_v2", "with dense labels, frames past `logit_length` get no gradient, and did on 1.15"),
    _still_differs("math.cumulative_logsumexp", "with `exclusive`, the first value is -inf, and was the lowest float"),
    _still_differs("{,dtypes.}saturate_cast", "a float of 2**31 or more is a large int32, where 1.15 overflowed"),
    _still_differs("{,quantization.}fake_quant_with_min_max_vars_per_channel",
                   "a value half-way between two levels may go to the other"),
)
# fmt: on
