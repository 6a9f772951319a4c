"""The ``compat-io`` command. Each module here is one subcommand.

A subcommand has ``configure(parser)`` and ``main(args)``, which returns the exit status; the first
line of its docstring is its help. None imports TensorFlow or NumPy before its ``main`` needs them.
"""

import argparse
import importlib
import pkgutil
import sys
from typing import Optional, Sequence

import compat_io
from compat_io.cli import _proof


def main(argv: Optional[Sequence[str]] = None) -> int:
    parser = argparse.ArgumentParser(
        prog="compat-io",
        description="Move TensorFlow 1 code to TensorFlow 2 without changing a number.",
        epilog="Exit status: 0 fine, 1 a difference or a blocker was found, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version="%(prog)s " + compat_io.__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands.required = True
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = importlib.import_module(f"{__name__}.{module.name}")
            summary = (command.__doc__ or "").partition("\n")[0]
            subparser = commands.add_parser(module.name, help=summary, description=summary)
            subparser.set_defaults(main=command.main)
            command.configure(subparser)
    words, script = _proof.split_script(sys.argv[1:] if argv is None else list(argv))
    args = parser.parse_args(words)
    args.script_words = script
    return int(args.main(args))
