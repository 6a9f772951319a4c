"""The rows for the parts of contrib's model side that moved into TensorFlow itself."""

from compat_io.legacy_names.row import NOT_COVERED, Row

# fmt: off
ROWS = (
    Row("contrib.{summary,distribute,lite,autograph,saved_model,nn,checkpoint,cluster_resolver,compiler,deprecated,eager,"
        "feature_column,linalg,mixed_precision,proto,quantization,tfprof}.*", NOT_COVERED,
        "changed or ended as its module moved into TensorFlow itself", "the module of the same name under `tf`"),
)
# fmt: on
