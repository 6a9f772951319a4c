"""Save what a pipeline yields."""

import argparse
import functools

from compat_io.cli import _proof
from compat_io.launch.target import Target
from compat_io.runtime import MODES
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.record import function


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE.py:FUNC", help="a function that returns a dataset, iterator or tensors")
    parser.add_argument("-o", "--output", required=True, metavar="OUT.npz")
    _proof.add_steps(parser)
    parser.add_argument("--mode", choices=MODES, help="default: COMPAT_IO_MODE, else what the file runs under")
    parser.add_argument("--legacy", action="store_true", help="import the file as `run` would")


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    job = function.Job(Target(args.target), args.output, args.steps, args.mode, args.legacy)
    status = function.record(job, functools.partial(_proof.note, args))
    if status is not None:  # another process has made the recording, and has reported it
        return 2 if status else 0
    from compat_io.verify.recording import Recording

    recording = Recording(args.output)
    _proof.say(f"Recorded {recording} in {args.output}")
    if not recording.steps:
        _proof.note(args, "the pipeline gave no steps, so this recording will match nothing")
    elif not recording.ended and not args.steps:
        _proof.note(args, f"stopped at the default of {DEFAULT_STEPS} steps, with more to come: choose with --steps")
    return 0
