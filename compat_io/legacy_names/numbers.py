"""The rows for the arithmetic of models: tf.math, tf.nn and their kind."""

from compat_io.legacy_names.row import DRIFTS, TOP, Ours, Row

# fmt: off
ROWS = (
    Row("maximum minimum math.{maximum,minimum}", DRIFTS,
        "TF2 gives NaN where the second argument is NaN, and 1.15 gave the first",
        "`tf.where(x < y, y, x)` for the maximum", mend=Ours("_mends.extremes"), when="spreading_nan", fallback=[TOP]),
    Row("nn.fused_batch_norm python.ops.{nn,nn_impl}.fused_batch_norm", DRIFTS,
        "1.15 raised a smaller epsilon to 1.001e-5, and TF2 no longer does", "`epsilon=max(epsilon, 1.001e-5)`",
        mend=Ours("_mends.norms"), when="any_norm_epsilon"),
)
# fmt: on
