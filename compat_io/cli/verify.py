"""Record two pipelines, or one in both modes, and compare them."""

import argparse

from compat_io.cli import _proof
from compat_io.runtime import MODES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="FILE.py:FUNC, as `record` takes it")
    parser.add_argument("new", metavar="NEW", nargs="?", help="default: OLD again")
    parser.add_argument(
        "--old-python", metavar="EXE", help="the interpreter for OLD; it needs TensorFlow and NumPy only"
    )
    parser.add_argument("--old-mode", choices=MODES, help="the mode for OLD")
    parser.add_argument("--mode", choices=MODES, help="the mode for NEW")
    parser.add_argument(
        "--legacy", action="store_true", help="import OLD as `run` would; NEW too only if it is the same"
    )
    _proof.add_steps(parser)
    _proof.add_comparing(parser)
    parser.add_argument("--keep", metavar="DIR", help="keep the recordings, as DIR/old.npz and DIR/new.npz")


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.verify import sides

    old, new = sides.Side(args.old, args.old_mode, args.old_python), sides.Side(args.new, args.mode)
    with sides.folder_for_recordings(args.keep) as folder:
        paths = sides.record_functions(old, new, args.steps, args.legacy, folder)
        return _proof.report(paths[0], paths[1], args)
