"""Save what a script or a pipeline gives the model."""

import argparse
import functools
import os

from compat_io.cli import _output, _proof
from compat_io.errors import CannotRun
from compat_io.launch.target import Target
from compat_io.runtime import MODES
from compat_io.verify import DEFAULT_STEPS
from compat_io.verify.job import Job


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s -o OUT.npz [options] (FILE.py:FUNC | -- SCRIPT [ARGS ...] | -- -m MODULE [ARGS ...])"
    parser.add_argument(
        "target", metavar="FILE.py:FUNC", nargs="?", help="a function that returns a dataset, iterator or tensors"
    )
    parser.add_argument("-o", "--output", required=True, metavar="OUT.npz")
    _proof.add_recording(parser)
    parser.add_argument("--mode", choices=MODES, help="default: COMPAT_IO_MODE, else what the file runs under")
    parser.add_argument("--legacy", action="store_true", help="give the code the drop-in, as `run` would")
    parser.add_argument(
        "--against", metavar="OLD.npz", help="keep the script in step with this recording of the old one"
    )
    parser.add_argument(
        "--for-port", action="store_true", default=None, help="record the old script for an eager port of it"
    )


def _against(job: Job, args: argparse.Namespace) -> Job:
    """The job, kept in step with the old recording, and by default with its steps and its seed."""
    from compat_io.verify.recording import Recording

    old = Recording(args.against)
    if not old.streams or old.header.get("against"):
        raise CannotRun(f"{args.against} is not the old side of a script: record that without --against")
    if os.path.realpath(args.against) == os.path.realpath(args.output):
        raise CannotRun(f"-o {args.output} would overwrite the recording to keep in step with")
    job = job._replace(
        steps=args.steps or old.header["limit"], seed=old.header["seed"] if args.seed is None else job.seed
    )
    if old.header["version"] > 2:
        return job._replace(against=os.path.abspath(args.against), port=bool(old.header.get("port")))
    _output.note(args, f"{args.against} has format version 2, which holds no variables, so the script runs on its own")
    return job


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.verify import driver
    from compat_io.verify.recording import Recording

    job, note = _proof.job(args, args.target), functools.partial(_output.note, args)
    if os.path.realpath(args.output) == (Target(args.target).file if args.target else os.path.realpath(job.words[0])):
        raise CannotRun(f"-o {args.output} would overwrite the code")
    driver.record(_against(job, args) if args.against else job._replace(port=bool(args.for_port)), args.output, note)
    recording = Recording(args.output)
    _output.say(f"Recorded {recording} in {args.output}")
    _output.lines(f"  {stream}: {stream.steps}" for stream in recording.inputs)
    if recording.header.get("stopped") == "timeout":
        note("the timeout stopped the script before training had had its steps, so this will match nothing")
    elif job.kind == "script":
        pass
    elif not recording.steps:
        note("the pipeline gave no steps, so this recording will match nothing")
    elif recording.raised:
        note(f"asked for one more step, the pipeline raised {recording.raised}")
    elif not recording.ended and not args.steps:
        note(f"stopped at the default of {DEFAULT_STEPS} steps, with more to come: choose with --steps")
    return 0
