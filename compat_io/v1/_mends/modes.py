"""TensorFlow's own calls for choosing the mode, kept in step with ``compat_io.set_mode``."""

import logging
from typing import Optional

from compat_io._tf import internals, require, v1
from compat_io._types import Proto
from compat_io.runtime import mode


def executing_eagerly() -> bool:
    return internals.executing_eagerly()


def enable_eager_execution(
    config: Optional[Proto] = None, device_policy: Optional[int] = None, execution_mode: Optional[int] = None
) -> None:
    require("eager")
    with_options = any(option is not None for option in (config, device_policy, execution_mode))
    if with_options and not internals.process_is_eager() and not internals.process_has_started():
        v1.reset_default_graph()
        v1.enable_eager_execution(config, device_policy, execution_mode)
    mode.set_mode("eager")


def enable_v2_behavior() -> None:
    mode.set_mode("eager")


def disable_eager_execution() -> None:
    """Only warns in an eager program. Many legacy files start with this call, and importing one must not switch."""
    if internals.process_is_eager() and internals.executing_eagerly():
        logging.getLogger("compat_io").warning(
            "compat_io.v1: staying in eager mode, which the program chose. Run graph code with compat_io.from_legacy."
        )


def disable_v2_behavior() -> None:
    disable_eager_execution()


def reset_default_graph() -> None:
    """A model's constructor often starts with this call. Under ``legacy_model``, the graph is new already."""
    graph = v1.get_default_graph()
    if not internals.is_for_model(graph) or graph.get_collection(v1.GraphKeys.GLOBAL_VARIABLES):
        v1.reset_default_graph()
