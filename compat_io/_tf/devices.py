"""Keeps the reading of data on the CPU, and off a GPU's memory.

The first session that has a GPU sets how its memory is taken for the whole process, and by default takes nearly all.
"""

from typing import ContextManager

from compat_io._tf.release import tf, v1
from compat_io._types import Graph, Session


def cpu() -> ContextManager[None]:
    """Places ops on the CPU. It is for ops whose GPU kernels round differently, such as the resize of floats."""
    return tf.device("/device:CPU:0")


def reading_session(graph: Graph, own_threads: bool = False) -> Session:
    """Opens a CPU-only session for reading data. Pass ``own_threads`` if the shared threads may be waiting for it."""
    config = v1.ConfigProto(device_count={"GPU": 0}, allow_soft_placement=True, use_per_session_threads=own_threads)
    return v1.Session(graph=graph, config=config)


def users_session(graph: Graph) -> Session:
    """A session in which the user may run a model. It takes a GPU's memory only as it needs it."""
    return v1.Session(graph=graph, config=v1.ConfigProto(gpu_options=v1.GPUOptions(allow_growth=True)))
