"""List what a code base uses of TensorFlow 1, and what will break or silently change."""

import argparse
import os
from typing import List

from compat_io.cli import _output, _proof


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="scripts or notebooks with their imports, or folders")
    parser.add_argument("--fix", action="store_true", help="rewrite the TensorFlow imports in PATH to compat_io.v1")
    parser.add_argument("--all", action="store_true", help="list the uses that work too, which are otherwise counted")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--diff", action="store_true", help="print what --fix would change, and change nothing")
    output.add_argument("--json", action="store_true", help="print the report as JSON")


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.scan import report
    from compat_io.scan.source import files
    from compat_io.scan.source.code import Unreadable
    from compat_io.scan.survey import Survey

    def complain(messages: List[str]) -> int:
        for message in messages:
            _output.note(args, report.printable(message))
        return 2

    missing = [f"no such file or folder: {path}" for path in args.paths if not os.path.exists(path)]
    if missing:
        return complain(missing)
    survey = Survey(args.paths, list_working=args.all or args.json)
    if not survey.files and not survey.problems:
        return complain([f"no .py or .ipynb files in {', '.join(args.paths)}"])
    fixed, failures = [], []
    for path in survey.changes if args.fix or args.diff else ():
        try:
            if args.diff:
                _output.write_bytes(report.patch(path, survey.changes[path]))
            else:
                files.replace(path, survey.changes[path].after)
                fixed.append(path)
        except OSError as error:
            failures.append(f"could not rewrite {path}: {error.strerror}")
        except Unreadable as error:  # it has changed since it was scanned
            failures.append(f"could not rewrite {path}: it {error}")
    if args.diff:
        complain([f"{report.where(problem)} {problem.reason}" for problem in survey.problems])
    else:
        _output.lines((report.as_json if args.json else report.text)(survey, args.paths, fixed))
    return complain(failures) if failures else int(report.is_blocked(survey))
