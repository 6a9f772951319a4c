"""The generated functions of TensorFlow's ops that the recorder patches. This module finds them, and patches none."""

import functools
import importlib
import inspect
from typing import Any, Callable, Dict, Iterator, List, Sequence

from compat_io._tf import backports, has, tf, v1
from compat_io._types import Tensor
from compat_io.verify._private.patch_points import Point, points


def _kernels(*paths: str) -> List[Point]:
    """Generated functions, as ``module:function``. 1.4 hides some behind an underscore."""
    return points(*(f"ops.{each}" for path in paths for each in (path, path.replace(":", ":_"))))


#: By distribution, the ops that draw from it: TensorFlow 1's, and those of Keras 3 and ``tf.random.Generator``.
DRAWS = {
    distribution: _kernels(
        *(f"gen_random_ops:{name}" for name in names),
        *(f"gen_stateless_random_ops_v2:stateless_{name}_v2" for name in [distribution, *names[1:]]),
    )
    for distribution, names in {
        "random_uniform": ["random_uniform", "random_uniform_int"],
        "random_normal": ["random_standard_normal"],
        "truncated_normal": ["truncated_normal"],
    }.items()
}
_SAMPLERS = ("uniform", "log_uniform", "fixed_unigram")
SAMPLERS = _kernels(*(f"gen_candidate_sampling_ops:{name}_candidate_sampler" for name in _SAMPLERS))

_signature = functools.lru_cache(maxsize=None)(inspect.signature)


def arguments(kernel: Callable[..., Any], args: Sequence[Any], kwargs: Dict[str, Any]) -> Dict[str, Any]:
    """The arguments of a generated function by name, which is how ``NEW_OP`` gets them."""
    bound = _signature(kernel).bind(*args, **kwargs)
    bound.apply_defaults()
    return dict(bound.arguments)


def eager_ops() -> Iterator[Point]:
    """Eager ops do not pass ``NEW_OP``. These are the functions of those that draw, make a dataset or write a file."""
    if not has("eager"):
        return
    modules = ("random", "candidate_sampling", "image", "dataset", "experimental_dataset")
    for point in points(*(f"ops.gen_{name}_ops:__name__" for name in modules)):
        for name, function in list(vars(point.owner).items()):
            is_kernel = hasattr(point.owner, name + "_eager_fallback")
            if is_kernel and ("_dataset" in name or "seed2" in _signature(function).parameters):
                yield Point(point.owner, name)
    writers = ("gen_io_ops:save_v2", "gen_io_ops:write_file", "gen_summary_ops:create_summary_file_writer")
    yield from _kernels(*writers)
    # The public name of this one is the generated function itself.
    yield from (Point(owner, "write_file") for owner in {tf, tf.io, v1, v1.io} if hasattr(owner, "write_file"))


def stateless(distribution: str) -> Callable[..., Tensor]:
    module = "python.ops.gen_stateless_random_ops" if has("core_stateless") else "contrib.stateless"
    return backports.kernel(importlib.import_module("tensorflow." + module), "stateless_" + distribution)
