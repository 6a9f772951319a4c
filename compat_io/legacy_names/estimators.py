"""The rows for what comes from tensorflow-estimator: tf.estimator, and contrib's estimator and tpu."""

from compat_io._packages import ESTIMATOR
from compat_io.legacy_names.row import NOT_COVERED, Imported, Ours, Row

_FROM_ESTIMATOR = "comes from tensorflow-estimator on TensorFlow 2.16 and later"
_API = Imported("tensorflow_estimator.python.estimator.api._v1.estimator")

# fmt: off
ROWS = (
    Row("estimator.ModeKeys", fallback=[Ours("_contrib.constants", "ModeKeys")]),
    Row("estimator.*", why=_FROM_ESTIMATOR, needs=ESTIMATOR, fallback=[_API]),
    Row("contrib.{estimator,tpu}.*", NOT_COVERED, "tensorflow-estimator lacks it", "`tf.estimator`"),
)
# fmt: on
