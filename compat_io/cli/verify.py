"""Run a script or a pipeline on the old side and on the new, and compare them."""

import argparse
import functools
import shlex
from typing import Tuple

from compat_io.cli import _output, _proof
from compat_io.errors import CannotRun
from compat_io.launch.target import Target
from compat_io.runtime import MODES
from compat_io.verify.job import Job


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] (-- SCRIPT [ARGS ...] | -- -m MODULE [ARGS ...] | OLD [NEW])"
    parser.epilog = "In ARGS, {tmp} becomes a new temporary folder, another for each side."
    parser.add_argument("old", metavar="OLD", nargs="?", help="FILE.py:FUNC, as `record` takes it")
    parser.add_argument("new", metavar="NEW", nargs="?", help="default: OLD again")
    parser.add_argument("--old-python", metavar="EXE", help="the old interpreter; nothing is installed into it")
    parser.add_argument("--old-script", metavar="FILE", help="what the old side runs in place of SCRIPT")
    parser.add_argument("--old-args", metavar='"ARGS"', help="the old side's own arguments, in place of ARGS")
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


def _scripts(job: Job, args: argparse.Namespace) -> Tuple[Job, Job]:
    if not args.old_python and not args.old_script:
        raise CannotRun("give the interpreter that has the old TensorFlow, as --old-python EXE")
    # A rewritten script gets the drop-in only if asked: that would give it TF1's numbers, and hide the differences.
    new = job._replace(legacy=args.legacy or not args.old_script, inputs_only=args.distribution)
    start = 1 + (job.words[0] == "-m")
    try:
        arguments = job.words[start:] if args.old_args is None else shlex.split(args.old_args)
    except ValueError as error:
        raise CannotRun(f"--old-args: {error}") from None
    words = [*([args.old_script] if args.old_script else job.words[:start]), *arguments]
    return new._replace(words=words, python=args.old_python, legacy=not args.old_python), new


def _functions(job: Job, args: argparse.Namespace) -> Tuple[Job, Job]:
    first, second = Target(args.old), Target(args.new or args.old)
    # A rewritten function never gets the drop-in, for the same reason.
    is_same = (first.file, first.function) == (second.file, second.function)
    old = job._replace(python=args.old_python, mode=args.old_mode)
    new = job._replace(words=[second.text], legacy=args.legacy and is_same)
    if args.new or args.old_python:
        return old, new
    old, new = old._replace(mode=old.mode or "graph"), new._replace(mode=new.mode or "eager")
    if old.mode == new.mode:
        raise CannotRun(f"both sides would run in {old.mode} mode: give NEW or --old-python, or leave out the modes")
    return old, new


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.verify import sides
    from compat_io.verify.compare.exact import Exact

    _proof.refuse_tolerances(args)
    job, note = _proof.job(args, args.old), functools.partial(_output.note, args)
    jobs = _scripts(job, args) if job.kind == "script" else _functions(job, args)
    if args.old_script and not args.distribution and sides.is_eager_port(*jobs, note):
        jobs = jobs[0]._replace(port=True), jobs[1]._replace(port=True)
    with sides.recorded(*jobs, args.keep, note) as recordings:
        for each, recording in zip(jobs, recordings) if args.old and not (args.new or args.old_python) else ():
            if recording.header["mode"] != each.mode:
                raise CannotRun(
                    f"{each} does not run in {each.mode} mode, so there are not two modes to compare: "
                    "give --old-python, or a NEW to compare it with"
                )
        verdict = _proof.judged(*recordings, args)
        if isinstance(verdict, Exact):
            sides.look_closer(verdict, *jobs, note)
        return _proof.report(verdict, args)
