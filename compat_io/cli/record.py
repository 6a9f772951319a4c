"""Save what a pipeline yields."""

import argparse
import contextlib
import importlib.util
import inspect
import os
import sys
import traceback
from typing import Any, Callable

from compat_io import _startup
from compat_io.cli import _proof
from compat_io.errors import UnsupportedError
from compat_io.verify import DEFAULT_STEPS, CannotRun, NeedsGraph, interpreters
from compat_io.verify.target import Target


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE.py:FUNC", help="a function that returns a dataset, iterator or tensors")
    parser.add_argument("-o", "--output", required=True, metavar="OUT.npz")
    _proof.add_steps(parser)
    parser.add_argument("--mode", choices=_proof.MODES, help="default: COMPAT_IO_MODE, else what the file runs under")
    parser.add_argument("--legacy", action="store_true", help="import the file as `run` would")


def _require_no_arguments(target: Target, function: Callable[[], Any]) -> None:
    try:
        inspect.signature(function).bind()
    except TypeError as error:
        raise CannotRun(f"{target.text} is called with no arguments ({error}): wrap it in a function") from None


def _record(args: argparse.Namespace, target: Target) -> None:
    from compat_io.verify import recorder, recording

    limit = args.steps or DEFAULT_STEPS
    with recording.writing(args.output) as writer, contextlib.closing(recorder.Progress(limit)) as progress:
        function = target.load(args.legacy)
        _require_no_arguments(target, function)
        # Only now: the file may set TensorFlow's environment variables, or choose the mode itself.
        from compat_io.runtime.mode import chosen_mode, mode
        from compat_io.verify import pipeline

        ran = mode()
        if chosen_mode() not in (None, ran):
            _proof.note(args, f"{target.text} switches itself to {ran} mode")
        elements = pipeline.elements(function)
        recorder.write(writer, elements, limit, progress, target=target.text, mode=ran, legacy=args.legacy)


def _needs_graph(error: Exception) -> bool:
    """TensorFlow refuses graph-only calls with several types of error, but always names eager execution."""
    if isinstance(error, NeedsGraph):
        return True
    refusal = isinstance(error, (RuntimeError, AttributeError, ValueError, TypeError)) and "eager" in str(error).lower()
    if not refusal or isinstance(error, UnsupportedError):
        return False
    from compat_io.runtime.mode import mode

    return mode() == "eager"


def _explain(args: argparse.Namespace, target: Target, error: BaseException) -> CannotRun:
    """Prints the traceback from the user's first frame on."""
    first = error.__traceback__
    while first is not None and first.tb_frame.f_code.co_filename != target.file:
        first = first.tb_next
    traceback.print_exception(type(error), error, first, chain=first is not None)
    tf1_name = isinstance(error, (AttributeError, ImportError)) and "tensorflow" in str(error)
    hint = ". If it is TensorFlow 1 code, add --legacy" if tf1_name and not args.legacy else ""
    return CannotRun(f"{target.text} failed, and {args.output} was not written{hint}")


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    target = Target(args.target)
    for package in ("tensorflow", "numpy"):
        if package not in sys.modules and not importlib.util.find_spec(package):
            raise CannotRun(f"{sys.executable} has no {package}, which recording needs")
    if os.path.realpath(args.output) == target.file:
        raise CannotRun(f"-o {args.output} would overwrite the pipeline")
    if args.mode:
        _startup.choose(args.mode)
    from compat_io.verify.recording import Recording

    home, environment = os.getcwd(), dict(os.environ)
    try:
        _record(args, target)
    except (CannotRun, UnsupportedError):
        raise
    except (Exception, SystemExit) as error:
        if not isinstance(error, Exception) or not _needs_graph(error) or args.mode == "graph":
            raise _explain(args, target, error) from None
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        _proof.note(args, f"{target.text} cannot run eagerly ({reason}): recording it in graph mode")
        # In a new process: the first attempt may have drawn random numbers, defined flags or moved.
        os.chdir(home)
        os.environ.clear()
        os.environ.update(environment)
        return 2 if interpreters.record(args.target, args.output, args.steps, "graph", args.legacy) else 0

    os.chdir(home)
    recording = Recording(args.output)
    _proof.say(f"Recorded {recording} in {args.output}")
    if not recording.steps:
        _proof.note(args, "the pipeline gave no steps, so this recording will match nothing")
    elif not recording.ended and not args.steps:
        _proof.note(args, f"stopped at the default of {DEFAULT_STEPS} steps, with more to come: choose with --steps")
    return 0
