"""Records the pipeline that a function returns: what ``compat-io record FILE.py:FUNC`` does."""

import contextlib
import inspect
import os
import sys
import traceback
from typing import Callable

from compat_io.errors import CannotRun, UnsupportedError
from compat_io.launch.checkouts import Checkout
from compat_io.launch.target import Target
from compat_io.runtime import startup
from compat_io.verify import recording
from compat_io.verify.capture import NeedsGraph, elements
from compat_io.verify.capture.caches import Caches
from compat_io.verify.capture.process import Process
from compat_io.verify.job import Job


def _require_no_arguments(target: Target, function: Callable[[], object]) -> None:
    try:
        inspect.signature(function).bind()
    except TypeError as error:
        raise CannotRun(f"{target.text} is called with no arguments ({error}): wrap it in a function") from None


def _record(job: Job, target: Target, output: str) -> None:
    checkout = Checkout.around(target.folder)
    checkout.prefer()
    progress = elements.Progress(job.steps)
    with recording.writing(output) as writer, contextlib.closing(progress), Caches() as caches:
        function = target.load(job.legacy)
        _require_no_arguments(target, function)
        # Only now: the file may set TensorFlow's environment variables, or choose the mode itself.
        from compat_io.runtime.mode import chosen_mode, mode
        from compat_io.verify.capture import pipeline

        ran = mode()
        if chosen_mode() not in (None, ran):
            print(f"compat-io: {job} switches itself to {ran} mode", file=sys.stderr)
        found = caches.reading(pipeline.elements(function), builds=inspect.isgeneratorfunction(function))
        elements.write(writer, found, job.steps, progress, target=job.shown, mode=ran, legacy=job.legacy)
        problem = checkout.problem()  # only now: a function may import as it runs
        if problem:
            raise CannotRun(problem)


def _needs_graph(error: Exception) -> bool:
    """TensorFlow refuses graph-only calls with several types of error, but always names eager execution."""
    if isinstance(error, NeedsGraph):
        return True
    refusal = isinstance(error, (RuntimeError, AttributeError, ValueError, TypeError)) and "eager" in str(error).lower()
    if not refusal or isinstance(error, UnsupportedError):
        return False
    from compat_io.runtime.mode import mode

    return mode() == "eager"


def _explain(job: Job, target: Target, error: BaseException) -> CannotRun:
    """Prints the traceback from the user's first frame on, and returns the error for the command to raise."""
    first = error.__traceback__
    while first is not None and first.tb_frame.f_code.co_filename != target.file:
        first = first.tb_next
    traceback.print_exception(type(error), error, first, chain=first is not None)
    tf1_name = isinstance(error, (AttributeError, ImportError)) and "tensorflow" in str(error)
    hint = ". If it is TensorFlow 1 code, add --legacy" if tf1_name and not job.legacy else ""
    return CannotRun(f"it failed, and no recording was written{hint}")


def record(job: Job, output: str) -> None:
    """Records in this process. Raises NeedsGraph for a pipeline that cannot run eagerly."""
    target = Target(job.words[0])
    if job.mode:
        startup.choose(job.mode)
    try:
        _record(job, target, output)
    except (CannotRun, UnsupportedError):
        raise
    except (Exception, SystemExit) as error:
        if not isinstance(error, Exception) or not _needs_graph(error) or job.mode == "graph":
            raise _explain(job, target, error) from None
        # For a new process to do: this attempt may have drawn random numbers, defined flags or written files.
        raise NeedsGraph(str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")) from None


def main(process: Process) -> None:
    here = os.path.dirname(os.path.realpath(sys.argv[0]))
    sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    with process.leaving_on_error():
        record(process.job, process.folders.recording)
    process.leave(0)
