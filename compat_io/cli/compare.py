"""Find the first difference between two recordings, and name its cause."""

import argparse

from compat_io.cli import _proof


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD.npz", help="the recording to be matched")
    parser.add_argument("new", metavar="NEW.npz")
    _proof.add_comparing(parser)


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.verify.recording import Recording

    _proof.refuse_tolerances(args)
    return _proof.report(_proof.judged(Recording(args.old), Recording(args.new), args), args)
