"""Which TensorFlow is installed, and what it can do."""

import functools
import importlib
import operator
import re
from typing import Callable, Dict, NamedTuple, Tuple

from compat_io._types import Symbol
from compat_io.errors import UnsupportedError

try:
    import tensorflow
except ModuleNotFoundError as error:
    if error.name != "tensorflow":
        raise
    raise ModuleNotFoundError(
        "compat_io needs TensorFlow (1.4 to 2.22) and found none: pip install tensorflow", name="tensorflow"
    ) from None

tf: Symbol = tensorflow
VERSION: str = tf.__version__
_RELEASE = tuple(int(part) for part in re.findall(r"\d+", VERSION)[:2])

#: The TF1 API: ``tf.compat.v1``, or TensorFlow itself where that does not exist yet.
v1: Symbol = tf.compat.v1 if _RELEASE >= (1, 13) else tf


class Capability(NamedTuple):
    #: The oldest release on which it is known to work. Untested releases get the cautious path.
    since: Tuple[int, int]
    what: str


CAPABILITIES: Dict[str, Capability] = {
    # What users can ask for: `require` refuses these on older releases.
    "eager": Capability((1, 12), "eager mode"),
    "sparse_datasets": Capability((1, 12), "a SparseTensor in a dataset"),
    "ragged": Capability((1, 14), "RaggedTensor"),
    "tf2_resize": Capability((1, 14), "this like='tf2' resize method"),
    "none_in_datasets": Capability((2, 8), "None among a dataset's elements"),
    "leaving_eager": Capability((1, 13), "switching back to graph mode"),
    # What compat_io works around, and cannot ask TensorFlow about.
    "tf2": Capability((2, 0), "TensorFlow 2"),
    "absl_flags": Capability((1, 5), "tf.flags as a front for absl's flags"),
    "lasting_shuffle": Capability((1, 6), "the order that a seeded Dataset.shuffle has kept since"),
    "string_ops": Capability((1, 12), "regular expressions, string lengths and splitting on a sequence"),
    "parallel_interleave": Capability((1, 12), "a parallel Dataset.interleave"),
    "pooled_interleave": Capability((1, 15), "a parallel Dataset.interleave that does not wait for its threads"),
    "safe_interleave": Capability((2, 1), "a parallel Dataset.interleave that may be dropped in mid-pass"),
    "callables": Capability((1, 12), "a session's callable that may be collected after the session"),
    "scan": Capability((1, 12), "datasets that carry a state, or give their one element"),
    "dataset_graphs": Capability((1, 14), "datasets that are built into a graph when they are made"),
    "uint16_resize": Capability((1, 12), "resizing uint16"),
    "gzip_members": Capability((2, 8), "reading compressed files unchecked (native_only=True)"),
    "literal_globs": Capability((2, 8), "a glob that finds nothing in a missing folder, and no error"),
    "generator_datasets": Capability((1, 12), "a dataset that is told when a pass is abandoned"),
    "kept_dataset_functions": Capability((1, 15), "dataset steps that keep the Python function that they traced"),
    "moved_branches": Capability((1, 15), "a cond inside a cond, in a function that is imported into another"),
    "table_restarts": Capability((1, 15), "initialising a table again with the same entries"),
    "safe_eager_exit": Capability((1, 15), "eager iterators that do not call Python while it shuts down"),
    "anonymous_state": Capability((2, 8), "tables and variables that live as long as their handles"),
    "iterators_hold_datasets": Capability((2, 8), "eager iterators that keep their dataset's functions alive"),
    "standardization_keeps_dtype": Capability((1, 15), "per_image_standardization as 1.15 rewrote it"),
    "rewritten_wrappers": Capability((2, 1), "tf.image and tf.signal functions that are no longer 1.15's"),
    "saturating_cast": Capability((2, 9), "casts that may saturate a float beyond a narrow integer type"),
    "strict_numbers": Capability((2, 16), "string_to_number that refuses a blank"),
    "keras_3": Capability((2, 16), "Keras 3 as tf.keras"),
    "row_partitions": Capability((2, 8), "ragged tensors built on RowPartition"),
    "direct_functions": Capability((2, 8), "dataset functions that skip the graph optimiser"),
    "direct_functions_in_graphs": Capability((2, 15), "a Session that takes such functions without logging errors"),
}


def _is_there(path: str) -> bool:
    module, _, inside = path.partition(":")
    try:
        return bool(operator.attrgetter(inside)(importlib.import_module("tensorflow" + module)))
    except (ImportError, AttributeError):
        return False


#: What TensorFlow can be asked about, and so needs no version.
PROBES: Dict[str, Callable[[], bool]] = {
    "compat_v1": lambda: v1 is not tf,
    "cardinality": lambda: _is_there(":data.experimental.assert_cardinality"),
    "projective_kernel": lambda: _is_there(":raw_ops.ImageProjectiveTransformV2"),
    "shard_policies": lambda: _is_there(":data.experimental.AutoShardPolicy"),
    "op_callbacks": lambda: _is_there(".python.framework.op_callbacks:add_op_callback"),
    # The runtime applies a dataset's options, where earlier releases added ops for them.
    "finalized_datasets": lambda: _is_there(".python.data.ops.dataset_ops:DatasetV2._apply_debug_options"),
}


@functools.lru_cache(maxsize=None)
def has(capability: str) -> bool:
    return PROBES[capability]() if capability in PROBES else CAPABILITIES[capability].since <= _RELEASE


def require(capability: str) -> None:
    if not has(capability):
        (major, minor), what = CAPABILITIES[capability]
        raise UnsupportedError(f"{what} needs TensorFlow {major}.{minor} or later; found {VERSION}")
