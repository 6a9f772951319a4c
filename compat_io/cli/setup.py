"""Fetch the Python files of TensorFlow 1.15 and standalone Keras, which the drop-in runs for model code."""

import argparse

from compat_io import store
from compat_io.cli import _output, _proof
from compat_io.errors import CannotRun
from compat_io.store import wheels


def configure(parser: argparse.ArgumentParser) -> None:
    keras = f"the Keras that `import keras` gets (default: the one last chosen, at first {wheels.DEFAULT_KERAS})"
    parser.add_argument("--keras", choices=list(wheels.KERAS), metavar="VERSION", help=keras)
    given = "wheels on disk; pip fetches only those that are not given"
    parser.add_argument("--from", dest="wheels", nargs="+", default=[], metavar="WHEEL", help=given)


@_proof.guarded
def main(args: argparse.Namespace) -> int:
    from compat_io.store import filling

    try:
        changed = filling.fill(args.keras, args.wheels)
    except OSError as error:
        where = error.filename or store.folder()
        raise CannotRun(f"{where}: {error.strerror}. The store in {store.folder()} is as it was.") from None
    state = "are now" if changed else "were already"
    _output.say(f"The Python files of TensorFlow 1.15.5 and Keras {store.keras_version()} {state} in {store.folder()}")
    return 0
