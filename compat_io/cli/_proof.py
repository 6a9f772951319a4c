"""What ``record``, ``compare`` and ``verify`` share: options, exit status and output."""

import argparse
import contextlib
import functools
import json
import os
import re
import signal
import threading
import traceback
from typing import Any, Callable, Iterator, List, Optional, Tuple

from compat_io.cli._output import note, say
from compat_io.errors import CannotRun, UnsupportedError
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.record import script
from compat_io.verify.record.script.job import Job

Main = Callable[[argparse.Namespace], int]


class _Terminated(KeyboardInterrupt):
    """A signal has asked the command to end. It holds the exit status."""


def _steps(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, got {text!r}")
    return int(text)


def tolerance(text: str) -> float:
    if not 0 <= float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"expected a finite number, 0 or more, got {text!r}")
    return float(text)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to {2**32 - 1}, got {text!r}")
    return int(text)


def split_script(words: List[str]) -> Tuple[List[str], Optional[List[str]]]:
    """Splits a command line at ``--`` into our arguments and the script's, or None if no script follows it.

    What follows ``--`` may also be FILE.py:FUNC, which is one of our arguments.
    """
    if words[:1] not in (["record"], ["verify"]) or "--" not in words:
        return words, None
    cut = words.index("--")
    rest = words[cut + 1 :]
    if not rest or (re.fullmatch(r".+:[\w.]+", rest[0]) and not os.path.exists(rest[0])):
        return words, None
    return words[:cut], rest


def add_recording(parser: argparse.ArgumentParser) -> None:
    steps = f"stop after N steps (default: {script.DEFAULT_STEPS} for a script, {DEFAULT_STEPS} for a function)"
    parser.add_argument("--steps", type=_steps, metavar="N", help=steps)
    parser.add_argument("--seed", type=_seed, metavar="S", help="a script's random draws follow from S (default: 0)")
    timeout = f"stop a script after S seconds without a step to record (default: {script.DEFAULT_TIMEOUT:g})"
    parser.add_argument("--timeout", type=_steps, metavar="S", help=timeout)


def refuse(args: argparse.Namespace, options: str, why: str) -> None:
    """Raises CannotRun if any of ``options`` was given, because it would do nothing here. ``why`` ends the message."""
    for option in options.split():
        if getattr(args, option[2:].replace("-", "_")) is not None:
            raise CannotRun(f"{option} {why}")


def script_job(args: argparse.Namespace, legacy: bool) -> Job:
    steps, timeout = args.steps or script.DEFAULT_STEPS, args.timeout or script.DEFAULT_TIMEOUT
    return Job(args.script_words, steps, args.seed or 0, timeout, legacy)


def add_comparing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atol", type=tolerance, default=0.0, metavar="X", help="let inputs differ by up to X")
    parser.add_argument("--rtol", type=tolerance, metavar="X", help="let a script's results differ by X of their size")
    parser.add_argument(
        "--distribution", action="store_true", help="for a port with other random draws: compare how values are spread"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--html", metavar="OUT", help="also write a page that shows the difference")


@contextlib.contextmanager
def _ending_in_order() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the stack, as Ctrl-C does, so that processes and temporary files are cleared away."""

    def end(number: int, frame: object) -> None:
        raise _Terminated(128 + number)

    with contextlib.ExitStack() as stack:
        for number in filter(None, (signal.SIGTERM, getattr(signal, "SIGHUP", None))):
            if threading.current_thread() is threading.main_thread() and signal.getsignal(number) == signal.SIG_DFL:
                stack.callback(signal.signal, number, signal.signal(number, end))
        yield


def guarded(main: Main) -> Main:
    """Makes every failure exit status 2. Python's own, 1, would say that a difference was found."""

    @functools.wraps(main)
    def run(args: argparse.Namespace) -> int:
        try:
            with _ending_in_order():
                return main(args)
        except KeyboardInterrupt as stop:
            note(args, "interrupted")
            return int(stop.args[0]) if isinstance(stop, _Terminated) else 130
        except (CannotRun, UnsupportedError) as error:
            note(args, error)
        except Exception:
            traceback.print_exc()
        return 2

    return run


def refuse_tolerances(args: argparse.Namespace) -> None:
    if args.distribution and (args.atol or args.rtol is not None):
        raise CannotRun(f"{'--atol' if args.atol else '--rtol'} is for comparing values, which --distribution does not")


def compared(old: str, new: str, args: argparse.Namespace) -> Any:
    from compat_io.verify.compare.comparison import Comparison
    from compat_io.verify.compare.scripts import ScriptComparison
    from compat_io.verify.recording import Recording

    sides = Recording(old), Recording(new)
    if args.distribution:
        from compat_io.verify.compare.distribution.comparison import DistributionComparison

        return DistributionComparison(*sides)
    if all(side.streams for side in sides):
        return ScriptComparison(*sides, args.atol, args.rtol)
    if any(side.streams for side in sides):
        raise CannotRun("one recording is of a script and the other of a function: compare them with --distribution")
    refuse(args, "--rtol", "is for the results of a script, and these recordings are of functions")
    return Comparison(*sides, args.atol)


def report(comparison: Any, args: argparse.Namespace) -> int:
    from compat_io.verify.recording import replacing

    if args.html and os.path.realpath(args.html) in (
        os.path.realpath(side.path) for side in (comparison.old, comparison.new)
    ):
        raise CannotRun(f"--html {args.html} would overwrite a recording")
    if args.html:
        from compat_io.verify.compare.distribution.page import page as spread_page
        from compat_io.verify.compare.report import page

        with replacing(args.html) as file:
            file.write((spread_page if args.distribution else page)(comparison).encode("utf-8", "backslashreplace"))
    say(json.dumps(comparison.as_json(), indent=2) if args.json else comparison)
    passed = comparison.consistent if args.distribution else comparison.match
    return 0 if passed else 1 if getattr(comparison, "has_verdict", True) else 2
