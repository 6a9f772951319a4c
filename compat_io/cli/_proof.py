"""What ``record``, ``compare`` and ``verify`` share: options, exit status and output."""

import argparse
import contextlib
import functools
import json
import os
import re
import signal
import sys
import threading
import traceback
from typing import TYPE_CHECKING, Callable, Iterator, List, Optional, Tuple

from compat_io import _packages
from compat_io.cli._output import lines, note, say
from compat_io.errors import CannotRun, UnsupportedError
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.job import DISK, SCRIPT_STEPS, TIMEOUT, Job

if TYPE_CHECKING:
    from compat_io.verify.compare.verdict import Verdict
    from compat_io.verify.recording import Recording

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


def _field_tolerance(text: str) -> Tuple[str, float]:
    field, _, number = text.rpartition("=")
    return field, tolerance(number)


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
    # The old script's arguments may look like an option of ours, which argparse takes only after an equals sign.
    if "--old-args" in words[: words.index("--") - 1]:
        at = words.index("--old-args")
        words = [*words[:at], "--old-args=" + words[at + 1], *words[at + 2 :]]
    cut = words.index("--")
    rest = words[cut + 1 :]
    if not rest or (re.fullmatch(r".+:[\w.]+", rest[0]) and not os.path.exists(rest[0])):
        return words, None
    return words[:cut], rest


def add_recording(parser: argparse.ArgumentParser) -> None:
    steps = f"stop after N steps (default: {SCRIPT_STEPS} for a script, {DEFAULT_STEPS} for a function)"
    parser.add_argument("--steps", type=_steps, metavar="N", help=steps)
    parser.add_argument("--seed", type=_seed, metavar="S", help="a script's random draws follow from S (default: 0)")
    timeout = f"stop a script after S seconds without a step to record (default: {TIMEOUT})"
    parser.add_argument("--timeout", type=_steps, metavar="S", help=timeout)
    disk = f"stop a script before its recording passes GB gigabytes (default: {DISK})"
    parser.add_argument("--disk", type=tolerance, metavar="GB", help=disk)
    package = "an installed package that gets compat_io.v1 too, as for `run`; may be repeated"
    parser.add_argument("--package", action="append", metavar="NAME", help=package)
    unprotected = "let the code write to the real disk: for a machine with no sandbox, and a folder that is only a copy"
    parser.add_argument("--no-sandbox", action="store_true", help=unprotected)


def refuse(args: argparse.Namespace, options: str, why: str) -> None:
    """Raises CannotRun if any of ``options`` was given, because it would do nothing here. ``why`` ends the message."""
    for option in options.split():
        if getattr(args, option[2:].replace("-", "_"), None) is not None:
            raise CannotRun(f"{option} {why}")


def job(args: argparse.Namespace, function: Optional[str]) -> Job:
    """The job that the options describe: for ``function``, or if that is None, for the script."""
    if bool(function) == bool(args.script_words):
        raise CannotRun("give either -- and a script, or FILE.py:FUNC")
    if function:
        options = "--seed --timeout --disk --package --rtol --old-script --old-args --against --for-port"
        refuse(args, options, "is for a script, which goes after --")
        made = Job("function", [function], args.steps or DEFAULT_STEPS, mode=args.mode)
    else:
        refuse(args, "--mode --old-mode", "is for a function: a script chooses its own mode")
        made = Job("script", args.script_words, args.steps or SCRIPT_STEPS, seed=args.seed or 0)
        made = made._replace(packages=args.package or [])
        made = made._replace(timeout=args.timeout or TIMEOUT, disk=DISK if args.disk is None else args.disk)
    _packages.require_fitting_versions()
    return made._replace(legacy=args.legacy, sandbox=not args.no_sandbox)


def add_comparing(parser: argparse.ArgumentParser) -> None:
    atol = "let float inputs, or the one field that is named, differ by up to X; may be repeated"
    parser.add_argument("--atol", type=_field_tolerance, action="append", default=[], metavar="[FIELD=]X", help=atol)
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
            lines(getattr(error, "output", "").splitlines(), sys.stderr)  # what a script that failed had printed
            note(args, error)
        except Exception:
            traceback.print_exc()
        return 2

    return run


def refuse_tolerances(args: argparse.Namespace) -> None:
    if args.distribution and (args.atol or args.rtol is not None):
        raise CannotRun(f"{'--atol' if args.atol else '--rtol'} is for comparing values, which --distribution does not")


def judged(old: "Recording", new: "Recording", args: argparse.Namespace) -> "Verdict":
    from compat_io.verify.compare.exact import Exact
    from compat_io.verify.compare.port import PortProof
    from compat_io.verify.compare.tolerance import Tolerance

    if args.distribution:
        from compat_io.verify.compare.distribution.comparison import DistributionComparison

        return DistributionComparison(old, new)
    if not old.streams and not new.streams:
        refuse(args, "--rtol", "is for the results of a script, and these recordings are of functions")
    named = dict(args.atol)
    kind = PortProof if old.header.get("port") or new.header.get("port") else Exact
    return kind(old, new, Tolerance(named.pop("", 0.0), named), args.rtol)


def report(verdict: "Verdict", args: argparse.Namespace) -> int:
    from compat_io.verify.compare.verdict import STATUS
    from compat_io.verify.recording import replacing

    if args.html:
        from compat_io.verify.compare import report as exact
        from compat_io.verify.compare.distribution import page as spread

        if os.path.realpath(args.html) in (os.path.realpath(side.path) for side in (verdict.old, verdict.new)):
            raise CannotRun(f"--html {args.html} would overwrite a recording")
        page = exact.page(verdict, (spread if args.distribution else exact).sections(verdict))
        with replacing(args.html) as path, open(path, "wb") as file:
            file.write(page.encode("utf-8", "backslashreplace"))
    say(json.dumps(verdict.as_json(), indent=2) if args.json else verdict)
    return STATUS[verdict.outcome]
