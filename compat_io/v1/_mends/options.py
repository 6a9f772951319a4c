"""``tf.data.Options`` with the settings of 1.12 and 1.15 that later releases moved or dropped.

A setting that moved reaches its new place. One whose optimisation is gone is kept and does nothing, as it changed no
element. The exception is ``hoist_random_uniform``, which did, and is refused.
"""

import functools
from typing import Any, Dict, Optional

from compat_io._tf import internals, v1
from compat_io._types import Symbol
from compat_io.v1 import _graph_only

_experimental = v1.data.experimental
#: 1.12 had these directly on the options, each with ``experimental_`` in front.
_FLAT = (
    *("autotune", "filter_fusion", "hoist_random_uniform", "map_and_batch_fusion", "map_and_filter_fusion"),
    *("map_fusion", "map_parallelization", "noop_elimination", "shuffle_and_repeat_fusion"),
)


def _extended(original: type, extras: Dict[str, object], home: str = "data.experimental") -> Symbol:
    """``original``, with those of ``extras`` that it lacks."""
    namespace = {name: value for name, value in extras.items() if not hasattr(original, name)}
    namespace.update(__module__="compat_io.v1." + home, __doc__=original.__doc__)
    return _graph_only.stand_in_for(original)(original.__name__, (original,), namespace)


def _kept(name: str, make: Any) -> property:
    """Returns a property that only stores its value. ``make`` gives the default."""

    def read(self: object) -> object:
        if name not in vars(self):
            vars(self)[name] = make()
        return vars(self)[name]

    return property(read, lambda self, value: vars(self).update({name: value}))


def _forward(path: str) -> property:
    *owners, name = path.split(".")
    return property(
        lambda self: getattr(functools.reduce(getattr, owners, self), name),
        lambda self, value: setattr(functools.reduce(getattr, owners, self), name, value),
    )


def _refused(name: str, why: str) -> property:
    """A setting that can only be off."""

    def write(self: object, value: object) -> None:
        if value:
            raise ValueError(f"The dataset option {name} is not in this TensorFlow: {why}")
        vars(self)[name] = value

    return property(lambda self: vars(self).get(name), write)


class _Vectorization:
    enabled: Optional[bool] = None
    use_choose_fastest: Optional[bool] = None


class _Stats:
    _WHY = "it has no statistics of datasets. Use the TensorFlow profiler"
    aggregator = _refused("experimental_stats.aggregator", _WHY)
    latency_all_edges = _refused("experimental_stats.latency_all_edges", _WHY)
    prefix = counter_prefix = ""


def _read_auto_shard(self: Symbol) -> bool:
    return bool(self.auto_shard_policy != _experimental.AutoShardPolicy.OFF)


def _write_auto_shard(self: Symbol, value: bool) -> None:
    self.auto_shard_policy = _experimental.AutoShardPolicy.AUTO if value else _experimental.AutoShardPolicy.OFF


MapVectorizationOptions = getattr(_experimental, "MapVectorizationOptions", _Vectorization)
OptimizationOptions = _extended(
    _experimental.OptimizationOptions,
    {
        **dict.fromkeys(("autotune", "autotune_algorithm", "autotune_buffers", "autotune_cpu_budget")),
        "filter_with_random_uniform_fusion": None,
        "map_vectorization": _kept("map_vectorization", MapVectorizationOptions),
        "hoist_random_uniform": _refused(
            "hoist_random_uniform", "it gave other random numbers, which cannot be had now. Leave it out"
        ),
    },
)
_GROUPS = {"experimental_optimization": OptimizationOptions}
if hasattr(_experimental, "DistributeOptions"):
    DistributeOptions = _GROUPS["experimental_distribute"] = _extended(
        _experimental.DistributeOptions, {"auto_shard": property(_read_auto_shard, _write_auto_shard)}
    )

Options = _extended(
    v1.data.Options,
    {
        **{"experimental_" + name: _forward("experimental_optimization." + name) for name in _FLAT},
        "experimental_map_vectorization": _forward("experimental_optimization.map_vectorization.enabled"),
        "experimental_latency_all_edges": _forward("experimental_stats.latency_all_edges"),
        "experimental_stats": _kept("experimental_stats", _Stats),
        "experimental_stateful_whitelist": None,
    },
    "data",
)


def _start(self: Symbol) -> None:
    v1.data.Options.__init__(self)
    for name, kind in _GROUPS.items():
        setattr(self, name, kind())


Options.__init__ = internals.no_autograph(_start)
