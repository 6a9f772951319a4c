"""Keeps the writes of a child process off the user's disk. It guards against accidents, not against an attacker.

``overlay`` plans the better way, in which writes anywhere succeed and are thrown away. Where namespaces are forbidden,
``private_copy`` copies the working folder, and writes elsewhere are refused. ``enter`` carries out either plan.
"""

import contextlib
import marshal
import os
import re
import shutil
import subprocess
import sys
from typing import Any, Iterator, List, NamedTuple, Tuple

from compat_io.errors import CannotRun
from compat_io.verify.sandbox import overlay, private_copy

_ENTER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "enter.py")


class Sandbox(NamedTuple):
    """How to start one command in a sandbox."""

    #: Put before a command, it enters the sandbox and becomes the command, with the same pid, files and environment.
    prefix: List[str]
    #: The folder to start the process in: the current one, or its private copy.
    folder: str
    #: A sentence to add to the message when the script fails for a refused write, or "".
    advice: str
    #: A pattern for the absolute paths of the folder that was copied, or "" if none was.
    original: str = ""

    def moved(self, text: str) -> str:
        """Returns ``text``, such as an argument, with absolute paths into the working folder led to its copy."""
        return re.sub(self.original, lambda _: self.folder, text) if self.original else text


@contextlib.contextmanager
def prepared(root: str, wanted: bool = True) -> Iterator[Sandbox]:
    """Gives a sandbox in which only the temporary folder ``root`` is really written. It uses ``root/sandbox``."""
    if not wanted:
        yield Sandbox([], os.getcwd(), "")
        return
    store = os.path.join(os.path.realpath(root), "sandbox")
    os.mkdir(store)
    os.chmod(store, 0o700)  # A setgid bit would give the layers a group that a user namespace does not know.
    try:
        yield _choose(store, os.getcwd())
    finally:
        _remove(store)


def _choose(store: str, folder: str) -> Sandbox:
    root, reasons = os.path.dirname(store), "it needs Linux"
    if sys.platform.startswith("linux"):
        try:
            return Sandbox(_tried(store, overlay.plan(store, folder)), folder, "")
        except OSError as error:
            reasons = f"no overlay: {error}"
        try:
            prefix = _tried(store, private_copy.plan(root, folder))
            copy = private_copy.make(store, folder)
            return Sandbox(prefix, copy, private_copy.advice(copy), private_copy.pattern(root, folder))
        except OSError as error:
            reasons += f"; no private copy: {error}"
    raise CannotRun(
        f"This machine cannot keep your code's writes away from your files ({reasons}). "
        "Work in a folder that is only a copy, and pass --no-sandbox."
    )


def _tried(store: str, plan: Tuple[Any, ...]) -> List[str]:
    """Returns the prefix that carries out a plan, after entering it once. Raises OSError if that fails."""
    path = os.path.join(store, "plan")
    with open(path, "wb") as file:
        marshal.dump(plan, file)
    prefix = [sys.executable, "-I", "-S", "-B", _ENTER, path]
    trial = subprocess.run(prefix, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if trial.returncode:
        raise OSError(trial.stderr.decode(errors="replace").strip())
    return prefix


def _remove(store: str) -> None:
    """Removes a tree that has closed folders in it, and never follows its links to the user's files."""
    for parent, folders, _ in os.walk(store):
        for path in (os.path.join(parent, name) for name in folders):
            if not os.path.islink(path):
                with contextlib.suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(store, ignore_errors=True)
