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
    "unchecked_compression": Capability((2, 8), "reading compressed files unchecked (native_only=True)"),
    "export": Capability((2, 8), "export"),
    "legacy_model": Capability((2, 8), "legacy_model"),
    # Kernels and calls that older releases lack.
    "string_ops": Capability((1, 12), "regular expressions, string lengths and splitting on a sequence"),
    "substr_at_end": Capability((1, 12), "a substring that starts at the end of its string"),
    "print_op": Capability((1, 12), "tf.print"),
    "uint16_resize": Capability((1, 12), "resizing uint16"),
    "16_bit_py_func": Capability((1, 12), "float16 and uint16 results of a py_func"),
    "drop_remainder": Capability((1, 12), "Dataset.batch(drop_remainder=True)"),
    "dataset_scan": Capability((1, 12), "a dataset step that carries a state"),
    "single_element": Capability((1, 12), "get_single_element"),
    "parallel_interleave": Capability((1, 12), "a parallel Dataset.interleave"),
    "generator_datasets": Capability((1, 12), "a dataset that is told when its iterator is dropped"),
    "core_stateless": Capability((1, 13), "stateless random ops outside contrib"),
    "v2_switches": Capability((1, 13), "switches between TF1's and TF2's behaviour"),
    "tf_function": Capability((1, 14), "tf.function"),
    "numpy_function": Capability((1, 14), "tf.numpy_function"),
    "dataset_enumerate": Capability((2, 0), "Dataset.enumerate"),
    "element_sharding": Capability((2, 1), "sharing a dataset's elements out among workers"),
    "gzip_members": Capability((2, 8), "reading past the first member of a gzip file"),
    "ram_files": Capability((2, 8), "the ram:// file system"),
    "anonymous_state": Capability((2, 8), "tables and variables that live as long as their handles"),
    "direct_functions": Capability((2, 8), "dataset functions that skip the graph optimiser"),
    "direct_functions_in_graphs": Capability((2, 15), "a Session that takes such functions without logging errors"),
    # Faults and limits of older releases, each named for the behaviour that ends it.
    "lasting_shuffle": Capability((1, 6), "the order that a seeded Dataset.shuffle has kept since"),
    "callables": Capability((1, 12), "a session's callable that may be collected after the session"),
    "eager_after_context": Capability((1, 13), "turning eager mode on after the mode has been asked for"),
    "dataset_graphs": Capability((1, 14), "datasets that are built into a graph when they are made"),
    "later_functions": Capability((1, 14), "an iterator that can call functions made after its first run"),
    "optimised_eager_maps": Capability((1, 14), "eager dataset functions that can be optimised as a Session's are"),
    "passing_record_errors": Capability((1, 14), "a TFRecord reader that moves on after an error"),
    "pooled_interleave": Capability((1, 15), "a parallel Dataset.interleave that does not wait for its threads"),
    "kept_dataset_functions": Capability((1, 15), "dataset steps that keep the Python function that they traced"),
    "moved_branches": Capability((1, 15), "a cond inside a cond, in a function that is imported into another"),
    "table_restarts": Capability((1, 15), "initialising a table again with the same entries"),
    "safe_eager_exit": Capability((1, 15), "eager iterators that do not call Python while it shuts down"),
    "fast_nested_datasets": Capability((2, 0), "reading a dataset inside a dataset function at little cost"),
    "captured_arrays": Capability((2, 0), "dataset functions that hold an eager tensor by reference"),
    "safe_interleave": Capability((2, 1), "a parallel Dataset.interleave whose iterator may be dropped at any time"),
    "literal_globs": Capability((2, 8), "a glob that finds nothing in a missing folder, and no error"),
    "iterators_hold_datasets": Capability((2, 8), "eager iterators that keep their dataset's functions alive"),
    # What later releases changed, and the drop-in changes back.
    "tf2": Capability((2, 0), "TensorFlow 2, which has no contrib and is eager by default"),
    "contrib_removed": Capability((2, 0), "model code that comes from 1.15's own Python, in the store"),
    "absl_flags": Capability((1, 5), "tf.flags as a front for absl's flags"),
    "grouped_options": Capability((1, 13), "tf.data.Options without the flat settings of 1.12"),
    "core_lookup_tables": Capability((1, 13), "lookup tables without `init`, `table_ref` and `shared_name=`"),
    "standardization_keeps_dtype": Capability((1, 15), "per_image_standardization as 1.15 rewrote it"),
    "rewritten_wrappers": Capability((2, 1), "tf.image and tf.signal functions that are no longer 1.15's"),
    "spreading_nan": Capability((2, 1), "maxima, minima and signs that may be NaN where 1.15 gave a number"),
    "rewritten_arithmetic": Capability((2, 1), "tf.math and tf.nn functions that are no longer 1.15's"),
    "row_partitions": Capability((2, 8), "ragged tensors built on RowPartition"),
    "rewritten_parsing": Capability((2, 8), "parsing and splitting functions that are no longer 1.15's"),
    "saturating_cast": Capability((2, 9), "casts that may saturate a float beyond a narrow integer type"),
    "any_norm_epsilon": Capability((2, 9), "fused batch normalisation that may keep a tiny epsilon"),
    "rederived_gradients": Capability((2, 16), "gradients and moments by other formulas than 1.15's"),
    "strict_numbers": Capability((2, 16), "string_to_number that refuses a blank"),
}


def _is_there(path: str) -> bool:
    module, _, inside = path.partition(":")
    try:
        return bool(operator.attrgetter(inside)(importlib.import_module("tensorflow" + module)))
    except (ImportError, AttributeError):
        return False


_DEBUG_OPTIONS = ".python.data.ops.dataset_ops:DatasetV2._apply_debug_options"
#: Capabilities that are tested by looking for a name in TensorFlow, and so need no version number.
PROBES: Dict[str, Callable[[], bool]] = {
    "cardinality": lambda: _is_there(":data.experimental.assert_cardinality"),
    "projective_kernel": lambda: _is_there(":raw_ops.ImageProjectiveTransformV2"),
    "int64_parallel_calls": lambda: _is_there(":raw_ops.ParallelMapDatasetV2"),
    "shard_policies": lambda: _is_there(":data.experimental.AutoShardPolicy"),
    "ignore_errors_method": lambda: _is_there(":data.Dataset.ignore_errors"),
    "tracing_to_save": lambda: _is_there(".python.saved_model.save_context:in_save_context"),
    "op_callbacks": lambda: _is_there(".python.framework.op_callbacks:add_op_callback"),
    # The runtime applies a dataset's options, where earlier releases added ops for them.
    "finalized_datasets": lambda: _is_there(_DEBUG_OPTIONS),
    # rejection_resample and Optional are no longer 1.15's. They changed at about the same time.
    "rewritten_experimental": lambda: _is_there(_DEBUG_OPTIONS),
}


@functools.lru_cache(maxsize=None)
def has(capability: str) -> bool:
    return PROBES[capability]() if capability in PROBES else CAPABILITIES[capability].since <= _RELEASE


def require(capability: str) -> None:
    if not has(capability):
        (major, minor), what = CAPABILITIES[capability]
        raise UnsupportedError(f"{what} needs TensorFlow {major}.{minor} or later; found {VERSION}")
