"""What ``record``, ``compare`` and ``verify`` share: options, exit status and output."""

import argparse
import functools
import json
import os
import sys
import traceback
from typing import Any, Callable

from compat_io.errors import CannotRun, UnsupportedError
from compat_io.verify import DEFAULT_STEPS

Main = Callable[[argparse.Namespace], int]


def _steps(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, got {text!r}")
    return int(text)


def tolerance(text: str) -> float:
    if not 0 <= float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"expected a finite number, 0 or more, got {text!r}")
    return float(text)


def add_steps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--steps", type=_steps, metavar="N", help=f"stop after N steps (default: {DEFAULT_STEPS})")


def add_comparing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--atol", type=tolerance, default=0.0, metavar="X", help="let numbers differ by up to X")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--html", metavar="OUT", help="also write a page that shows the difference")


def say(text: Any, file: Any = None) -> None:
    """Prints, escaping what the terminal's encoding lacks."""
    encoding = (file or sys.stdout).encoding or "utf-8"
    print(str(text).encode(encoding, "backslashreplace").decode(encoding), file=file, flush=True)


def note(args: argparse.Namespace, text: Any) -> None:
    say(f"compat-io {args.command}: {text}", sys.stderr)


def guarded(main: Main) -> Main:
    """Makes every failure exit status 2. Python's own, 1, would say that a difference was found."""

    @functools.wraps(main)
    def run(args: argparse.Namespace) -> int:
        try:
            return main(args)
        except KeyboardInterrupt:
            note(args, "interrupted")
            return 130
        except (CannotRun, UnsupportedError) as error:
            note(args, error)
        except Exception:
            traceback.print_exc()
        return 2

    return run


def report(old: str, new: str, args: argparse.Namespace) -> int:
    from compat_io.verify.compare.comparison import Comparison
    from compat_io.verify.recording import Recording, replacing

    if args.html and os.path.realpath(args.html) in map(os.path.realpath, (old, new)):
        raise CannotRun(f"--html {args.html} would overwrite a recording")
    comparison = Comparison(Recording(old), Recording(new), args.atol)
    if args.html:
        from compat_io.verify.compare.report import page

        with replacing(args.html) as file:
            file.write(page(comparison).encode("utf-8", "backslashreplace"))
    say(json.dumps(comparison.as_json(), indent=2) if args.json else comparison)
    return 0 if comparison.match else 1
