"""Save what a script or a pipeline gives the model."""

import argparse
import functools

from compat_io import _packages
from compat_io.cli import _output, _proof
from compat_io.errors import CannotRun
from compat_io.launch.target import Target
from compat_io.runtime import MODES
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.record import function
from compat_io.verify.record.script import job as script_job


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s -o OUT.npz [options] (FILE.py:FUNC | -- SCRIPT [ARGS ...] | -- -m MODULE [ARGS ...])"
    parser.add_argument(
        "target", metavar="FILE.py:FUNC", nargs="?", help="a function that returns a dataset, iterator or tensors"
    )
    parser.add_argument("-o", "--output", required=True, metavar="OUT.npz")
    _proof.add_recording(parser)
    parser.add_argument("--mode", choices=MODES, help="default: COMPAT_IO_MODE, else what the file runs under")
    parser.add_argument("--legacy", action="store_true", help="give the code the drop-in, as `run` would")


def _script(args: argparse.Namespace) -> int:
    from compat_io.verify.recording import Recording

    _proof.refuse(args, "--mode", "is for a function: a script chooses its own mode")
    script_job.record(_proof.script_job(args, args.legacy), args.output)
    recording = Recording(args.output)
    _output.say(f"Recorded {recording} in {args.output}")
    for stream in recording.streams:
        _output.say(f"  {stream}: {stream.steps}")
    if recording.header["stopped"] == "timeout":
        _output.note(
            args, "the timeout stopped the script before training had had its steps, so this will match nothing"
        )
    return 0


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    if bool(args.target) == bool(args.script_words):
        raise CannotRun("give either FILE.py:FUNC, or -- and a script")
    _packages.require_fitting_versions()
    if args.script_words:
        return _script(args)
    _proof.refuse(args, "--seed --timeout", "is for a script, which goes after --")
    job = function.Job(Target(args.target), args.output, args.steps, args.mode, args.legacy)
    status = function.record(job, functools.partial(_output.note, args))
    if status is not None:  # another process has made the recording, and has reported it
        return 2 if status else 0
    from compat_io.verify.recording import Recording

    recording = Recording(args.output)
    _output.say(f"Recorded {recording} in {args.output}")
    if not recording.steps:
        _output.note(args, "the pipeline gave no steps, so this recording will match nothing")
    elif recording.raised:
        _output.note(args, f"asked for one more step, the pipeline raised {recording.raised}")
    elif not recording.ended and not args.steps:
        _output.note(args, f"stopped at the default of {DEFAULT_STEPS} steps, with more to come: choose with --steps")
    return 0
