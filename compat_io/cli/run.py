"""Run unedited TensorFlow 1 code: its own `import tensorflow` gets compat_io.v1."""

import argparse
import builtins
import importlib.machinery
import os
import pkgutil
import runpy
import sys
import types
from typing import Any, List

from compat_io import _redirect, _startup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [--mode {graph,eager}] [--package NAME] (SCRIPT | -m MODULE) [ARGS ...]"
    parser.add_argument("--mode", choices=("graph", "eager"), help="default: COMPAT_IO_MODE, else graph")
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
    if not words:
        return _refuse("give a SCRIPT, or -m MODULE")
    if args.module is None and not os.path.exists(words[0]):
        return _refuse(f"can't open file {words[0]!r}: no such file or directory")
    if args.mode:
        _startup.choose(args.mode)

    sys.argv[:] = words
    if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
        del sys.path[0]  # the folder of the compat-io command
    # A new __main__, left in place: exit handlers, threads and pickle use it after the script's last line.
    script: Any = types.ModuleType("__main__")
    script.__builtins__ = builtins
    args.launcher, sys.modules["__main__"] = sys.modules["__main__"], script
    _hide_own_frames()
    if args.module is not None:
        _run_module(words[0], os.getcwd(), [*args.package, words[0].partition(".")[0]])
    elif pkgutil.get_importer(words[0]) is not None:  # a folder or a zip file
        _run_module("__main__", os.path.abspath(words[0]), args.package)
    else:
        _run_file(words[0], script, args.package)
    return 0


def _refuse(reason: str) -> int:
    print("compat-io run: " + reason, file=sys.stderr)
    return 2


def _start_in(folder: str, packages: List[str]) -> None:
    sys.path.insert(0, folder)
    _redirect.Redirect([folder], packages).install()


def _run_module(name: str, folder: str, packages: List[str]) -> None:
    _start_in(folder, packages)
    # What `python -m` itself calls. The public run_module puts __main__ and sys.argv back when it returns.
    runpy._run_module_as_main(name, alter_argv=name != "__main__")  # type: ignore[attr-defined]


def _run_file(path: str, script: Any, packages: List[str]) -> None:
    _start_in(os.path.dirname(os.path.realpath(path)), packages)
    script.__file__ = os.path.abspath(path) if sys.version_info >= (3, 9) else path
    script.__cached__ = None
    script.__loader__ = importlib.machinery.SourceFileLoader("__main__", script.__file__)
    source = script.__loader__.get_data(path)
    exec(compile(source, script.__file__, "exec", dont_inherit=True), vars(script))


def _hide_own_frames() -> None:
    """An uncaught exception is left to Python, which sets the exit status, but shows from the user's first frame."""
    show = sys.excepthook

    def hook(kind: Any, error: BaseException, traceback: Any) -> None:
        first = traceback
        while first is not None and first.tb_frame.f_code not in (_run_file.__code__, _run_module.__code__):
            first = first.tb_next
        traceback = traceback if first is None else first.tb_next
        step = traceback
        while sys.version_info >= (3, 7) and step is not None and step.tb_next is not None:
            if step.tb_next.tb_frame.f_code.co_filename == _redirect.__file__:
                step.tb_next = step.tb_next.tb_next
            else:
                step = step.tb_next
        show(kind, error.with_traceback(traceback), traceback)

    sys.excepthook = hook
