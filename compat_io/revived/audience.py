"""The legacy code for which an existing name gets its old behaviour back. Libraries count on the new one."""

from types import FrameType
from typing import Callable, List

#: Each says whether a frame runs legacy code.
members: List[Callable[[FrameType], bool]] = []


def includes(frame: FrameType) -> bool:
    return any(runs(frame) for runs in members)
