"""Record two pipelines, or one in both modes, and compare them."""

import argparse
import os
import tempfile

from compat_io.cli import _proof
from compat_io.verify import CannotRun, interpreters
from compat_io.verify.target import Target


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="FILE.py:FUNC, as `record` takes it")
    parser.add_argument("new", metavar="NEW", nargs="?", help="default: OLD again")
    parser.add_argument(
        "--old-python", metavar="EXE", help="the interpreter for OLD; it needs TensorFlow and NumPy only"
    )
    parser.add_argument("--old-mode", choices=_proof.MODES, help="the mode for OLD")
    parser.add_argument("--mode", choices=_proof.MODES, help="the mode for NEW")
    parser.add_argument(
        "--legacy", action="store_true", help="import OLD as `run` would; NEW too only if it is the same"
    )
    _proof.add_steps(parser)
    _proof.add_comparing(parser)
    parser.add_argument("--keep", metavar="DIR", help="keep the recordings, as DIR/old.npz and DIR/new.npz")


def _verify(args: argparse.Namespace, folder: str) -> int:
    old, new = Target(args.old), Target(args.new or args.old)
    old_mode, new_mode = args.old_mode, args.mode
    across_modes = not args.new and not args.old_python
    if across_modes:
        old_mode, new_mode = old_mode or "graph", new_mode or "eager"
        if old_mode == new_mode:
            raise CannotRun(
                f"both sides would run in {old_mode} mode: give NEW or --old-python, or leave out the modes"
            )
    from compat_io.verify.recording import Recording

    paths = []
    for side, target, mode, python in (("old", old, old_mode, args.old_python), ("new", new, new_mode, None)):
        paths.append(os.path.join(folder, side + ".npz"))
        if os.path.isfile(paths[-1]):  # an earlier run's must never stand in for this one's
            os.remove(paths[-1])
        # Never a port in another file: the drop-in would give it TF1's numbers, and hide its drift.
        legacy = args.legacy and target.file == old.file and (side == "old" or new.function == old.function)
        status = interpreters.record(target.text, paths[-1], args.steps, mode, legacy, python)
        if status or not os.path.isfile(paths[-1]):
            raise CannotRun(f"could not record {target.text}" + (f" with {python}" if python else ""))
        if across_modes and Recording(paths[-1]).header["mode"] != mode:
            raise CannotRun(
                f"{target.text} does not run in {mode} mode, so there are not two modes to compare: "
                "give --old-python, or a NEW to compare it with"
            )
    return _proof.report(paths[0], paths[1], args)


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    if not args.keep:
        with tempfile.TemporaryDirectory(prefix="compat-io-") as folder:
            return _verify(args, folder)
    try:
        os.makedirs(args.keep, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot make the folder {args.keep}: {error.strerror}") from None
    return _verify(args, args.keep)
