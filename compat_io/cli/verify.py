"""Run a script or a pipeline on the old side and on the new, and compare what the model gets."""

import argparse
import functools

from compat_io import _packages
from compat_io.cli import _output, _proof
from compat_io.errors import CannotRun
from compat_io.runtime import MODES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] (-- SCRIPT [ARGS ...] | -- -m MODULE [ARGS ...] | OLD [NEW])"
    parser.epilog = "In ARGS, {tmp} becomes a new temporary folder, another for each side."
    parser.add_argument("old", metavar="OLD", nargs="?", help="FILE.py:FUNC, as `record` takes it")
    parser.add_argument("new", metavar="NEW", nargs="?", help="default: OLD again")
    parser.add_argument("--old-python", metavar="EXE", help="the old interpreter; nothing is installed into it")
    parser.add_argument("--old-script", metavar="FILE", help="what the old side runs in place of SCRIPT")
    parser.add_argument("--old-mode", choices=MODES, help="the mode for OLD")
    parser.add_argument("--mode", choices=MODES, help="the mode for NEW")
    parser.add_argument(
        "--legacy",
        action="store_true",
        help="give OLD the drop-in, and NEW if it is the same; with --old-script, give SCRIPT the drop-in",
    )
    _proof.add_recording(parser)
    _proof.add_comparing(parser)
    parser.add_argument("--keep", metavar="DIR", help="keep the recordings, as DIR/old.npz and DIR/new.npz")


def _script(args: argparse.Namespace, folder: str) -> int:
    from compat_io.verify import script_sides

    _proof.refuse(args, "--mode --old-mode", "is for a function: a script chooses its own mode")
    if not args.old_python and not args.old_script:
        raise CannotRun("give the interpreter that has the old TensorFlow, as --old-python EXE")
    # A rewritten script gets the drop-in only if asked: that would give it TF1's numbers, and hide the differences.
    new = _proof.script_job(args, legacy=args.legacy or not args.old_script)
    words = [args.old_script, *new.words[1 + (new.words[0] == "-m") :]] if args.old_script else new.words
    old = new._replace(words=words, python=args.old_python, legacy=not args.old_python)
    note = functools.partial(_output.note, args)
    paths = script_sides.record(old, new, folder, note)
    if args.distribution:
        return _proof.report(_proof.compared(*paths, args), args)
    return _proof.report(script_sides.compare((old, new), paths, args.atol, args.rtol, note), args)


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.verify import sides

    if bool(args.old) == bool(args.script_words):
        raise CannotRun("give either -- and a script, or FILE.py:FUNC")
    _proof.refuse_tolerances(args)
    _packages.require_fitting_versions()
    with sides.folder_for_recordings(args.keep) as folder:
        if args.script_words:
            return _script(args, folder)
        _proof.refuse(args, "--seed --timeout --rtol --old-script", "is for a script, which goes after --")
        old, new = sides.Side(args.old, args.old_mode, args.old_python), sides.Side(args.new, args.mode)
        paths = sides.record_functions(old, new, args.steps, args.legacy, folder)
        return _proof.report(_proof.compared(paths[0], paths[1], args), args)
