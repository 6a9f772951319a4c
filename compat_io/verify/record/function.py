"""Records the pipeline that a function returns: what ``compat-io record FILE.py:FUNC`` does."""

import contextlib
import importlib.util
import inspect
import os
import sys
import traceback
from typing import Callable, NamedTuple, Optional

from compat_io.errors import CannotRun, UnsupportedError
from compat_io.launch import interpreters
from compat_io.launch.checkouts import Checkout
from compat_io.launch.target import Target
from compat_io.runtime import startup
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.record import NeedsGraph
from compat_io.verify.record.caches import Caches
from compat_io.verify.record.leftovers import Leftovers

#: Takes a remark for the user.
Note = Callable[[str], None]


class Job(NamedTuple):
    """One recording to make. ``steps`` and ``mode`` are None where the user did not choose."""

    target: Target
    output: str
    steps: Optional[int]
    mode: Optional[str]
    legacy: bool


def in_new_process(job: Job, python: Optional[str] = None) -> int:
    """Records under this interpreter, or under ``python``. Returns the exit status."""
    options = [f"--steps={job.steps}"] if job.steps else []
    if job.mode:
        options.append(f"--mode={job.mode}")
    if job.legacy:
        options.append("--legacy")
    return interpreters.command(["record", "--output=" + job.output, *options, "--", job.target.text], python)


def _require_no_arguments(target: Target, function: Callable[[], object]) -> None:
    try:
        inspect.signature(function).bind()
    except TypeError as error:
        raise CannotRun(f"{target.text} is called with no arguments ({error}): wrap it in a function") from None


def _record(job: Job, note: Note) -> None:
    from compat_io.verify import recording
    from compat_io.verify.record import recorder

    target, limit = job.target, job.steps or DEFAULT_STEPS
    checkout = Checkout.around(target.folder)
    checkout.prefer()
    progress, leftovers = recorder.Progress(limit), Leftovers()
    with recording.writing(job.output) as writer, contextlib.closing(progress), Caches(leftovers.saw) as caches:
        function = target.load(job.legacy)
        _require_no_arguments(target, function)
        # Only now: the file may set TensorFlow's environment variables, or choose the mode itself.
        from compat_io.runtime.mode import chosen_mode, mode
        from compat_io.verify.record import pipeline

        ran = mode()
        if chosen_mode() not in (None, ran):
            note(f"{target.text} switches itself to {ran} mode")
        elements = caches.reading(pipeline.elements(function), builds=inspect.isgeneratorfunction(function))
        recorder.write(writer, elements, limit, progress, target=target.text, mode=ran, legacy=job.legacy)
        problem = checkout.problem() or leftovers.problem()  # only now: a function may import as it runs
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


def _explain(job: Job, error: BaseException) -> CannotRun:
    """Prints the traceback from the user's first frame on, and returns the error for the command to raise."""
    first = error.__traceback__
    while first is not None and first.tb_frame.f_code.co_filename != job.target.file:
        first = first.tb_next
    traceback.print_exception(type(error), error, first, chain=first is not None)
    tf1_name = isinstance(error, (AttributeError, ImportError)) and "tensorflow" in str(error)
    hint = ". If it is TensorFlow 1 code, add --legacy" if tf1_name and not job.legacy else ""
    return CannotRun(f"{job.target.text} failed, and {job.output} was not written{hint}")


def require_tensorflow() -> None:
    for package in ("tensorflow", "numpy"):
        if package not in sys.modules and not importlib.util.find_spec(package):
            raise CannotRun(f"{sys.executable} has no {package}, which recording needs")


def record(job: Job, note: Note) -> Optional[int]:
    """Records in this process, and returns None.

    A pipeline that cannot run eagerly is handed to a new process in graph mode, whose exit status is returned.
    """
    require_tensorflow()
    if os.path.realpath(job.output) == job.target.file:
        raise CannotRun(f"-o {job.output} would overwrite the pipeline")
    if job.mode:
        startup.choose(job.mode)
    home, environment = os.getcwd(), dict(os.environ)
    try:
        _record(job, note)
    except (CannotRun, UnsupportedError):
        raise
    except (Exception, SystemExit) as error:
        if not isinstance(error, Exception) or not _needs_graph(error) or job.mode == "graph":
            raise _explain(job, error) from None
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        note(f"{job.target.text} cannot run eagerly ({reason}): recording it in graph mode")
        # In a new process: the first attempt may have drawn random numbers, defined flags or moved.
        os.chdir(home)
        os.environ.clear()
        os.environ.update(environment)
        return in_new_process(job._replace(mode="graph"))
    os.chdir(home)
    return None
