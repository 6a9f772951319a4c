"""Makes tf.data independent of thread timing: each element is made when it is asked for, in the defined order."""

from typing import Any, Callable, Dict, Optional

from compat_io._tf import tf
from compat_io._types import Dataset, Tensor
from compat_io.verify._private import patch_points
from compat_io.verify._private.patch_points import dataset_ops as ops
from compat_io.verify.patching import Plain, around

Keywords = Dict[str, Any]
#: Makes the op that was asked for, with its keywords as they are now.
Make = Callable[[], Tensor]
#: What a barrier takes of a dataset.
EVERYTHING = 2**62


def _picked(keywords: Keywords, names: str) -> Keywords:
    wanted = [*names.split(), "output_types", "output_shapes"]
    return {name: keywords[name] for name in wanted if name in keywords}


def _barrier(dataset: Tensor, keywords: Keywords) -> Tensor:
    """A step that changes nothing, but keeps the optimiser from fusing its neighbours.

    Fused, ``map`` and ``batch`` read ahead on a thread, and ``shuffle`` and ``repeat`` give another order on 1.15.
    """
    return ops.take_dataset(dataset, EVERYTHING, **_picked(keywords, ""))


def rewritten(op_type: str, keywords: Keywords, make: Make) -> Optional[Tensor]:
    """Returns a repeatable replacement for a new dataset op, or None to make it as usual. May change ``keywords``."""
    kind = op_type.replace("Experimental", "").replace("Legacy", "").partition("Dataset")[0]
    if kind == "Shuffle" and keywords.get("reshuffle_each_iteration") is False:
        keywords["seed"] = keywords["seed2"]  # up to 1.12 the kernel then takes the first seed for both
    if kind == "Cache":  # an earlier run's file would stand in for every step before it
        keywords["filename"] = ""
        return make()
    if kind in ("Map", "Shuffle"):
        return _barrier(make(), keywords)
    if kind == "Prefetch":
        return _barrier(keywords["input_dataset"], keywords)
    if kind == "ParallelMap":
        same = "input_dataset other_arguments f use_inter_op_parallelism preserve_cardinality"
        return ops.map_dataset(**_picked(keywords, same))
    if kind in ("ParallelInterleave", "SloppyInterleave"):
        return ops.interleave_dataset(**_picked(keywords, "input_dataset other_arguments f cycle_length block_length"))
    if kind == "ShuffleAndRepeat":
        shuffled = ops.shuffle_dataset(**_picked(keywords, "input_dataset buffer_size seed seed2"))
        return ops.repeat_dataset(shuffled, **_picked(keywords, "count"))
    # The rest, such as map_and_batch, have no plain form that yields the same. One call at a time keeps the order.
    parallel = {"num_parallel_calls", "num_parallel_batches"} & set(keywords)
    keywords.update(dict.fromkeys(parallel, 1))
    return make() if parallel else None


def stop_reading_ahead() -> None:
    """Turns tf.data's autotuner off, because with it later releases add a prefetch of their own."""
    for point in patch_points.LAST_OPTIONS:

        @around(*point)
        def last_options(plain: Plain, dataset: Dataset) -> Dataset:
            options = tf.data.Options()
            if hasattr(options, "autotune"):
                options.autotune.enabled = False
            options.experimental_deterministic = True
            return plain(dataset).with_options(options)
