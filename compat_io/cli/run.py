"""Run unedited TensorFlow 1 code: its own `import tensorflow` gets compat_io.v1."""

import argparse
from typing import List

from compat_io import _packages
from compat_io.cli import _output
from compat_io.errors import CannotRun
from compat_io.launch.script import Script
from compat_io.runtime import MODES, startup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--mode {graph,eager}] [--package NAME] (SCRIPT | NOTEBOOK | -m MODULE) [ARGS ...]"
    parser.add_argument("--mode", choices=MODES, help="default: COMPAT_IO_MODE, else graph")
    parser.add_argument(
        "--package",
        action="append",
        default=[],
        metavar="NAME",
        help="an installed package that gets compat_io.v1 too; may be repeated",
    )
    parser.add_argument("-m", dest="module", nargs=argparse.REMAINDER, help="run a module, as `python -m` does")
    parser.add_argument("script", nargs=argparse.REMAINDER, metavar="SCRIPT [ARGS ...]", help="as `python` takes them")


def main(args: argparse.Namespace) -> int:
    # argparse ends -m's share at a "--" and gives the rest, with it, to the positional.
    words: List[str] = (args.module or []) + args.script
    if args.module is None and words[:1] == ["--"]:
        del words[0]
    try:
        script = Script(words, is_module=args.module is not None)
        _packages.require_fitting_versions()
    except CannotRun as error:
        _output.note(args, error)
        return 2
    for omitted in script.omitted:
        _output.note(args, f"not run: {omitted}")
    if args.mode:
        startup.choose(args.mode)
    script.run(packages=args.package)
    return 0
