"""Streaming elements into a recording."""

import sys
import time
from typing import Callable, Iterator, Optional

from compat_io._types import Nest
from compat_io.verify.fields import flatten
from compat_io.verify.recording import Writer


class Progress:
    """A count that rewrites its own line, on a terminal only."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._shown: Optional[float] = None

    def __call__(self, steps: int) -> None:
        if (self._shown is None or time.monotonic() - self._shown > 0.1) and sys.stderr.isatty():
            print(f"\rrecording step {steps:,} of at most {self._limit:,}", end="", file=sys.stderr, flush=True)
            self._shown = time.monotonic()

    def close(self) -> None:
        if self._shown is not None:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def write(
    writer: Writer,
    elements: Iterator[Nest],
    limit: int,
    progress: Callable[[int], None] = lambda _: None,
    **origin: object,
) -> None:
    """Records up to ``limit`` elements. It asks for one more, to learn whether the pipeline ends or fails there."""
    ended = False
    try:
        for element in elements:
            if writer.steps == limit:
                break
            writer.add(flatten(element))
            progress(writer.steps)
        else:
            ended = True
    except Exception as error:
        if writer.steps < limit:
            raise
        # The steps that were asked for are whole, so they are kept. A comparison is told of the error.
        lines = str(getattr(error, "message", error)).strip().splitlines()
        origin["raised"] = ": ".join([type(error).__name__, *lines[:1]])[:300]
    finally:
        getattr(elements, "close", lambda: None)()
    writer.finish(ended, **origin)
