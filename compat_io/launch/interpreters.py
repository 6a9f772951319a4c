"""Running a ``compat-io`` command in a process of its own, under this interpreter or another."""

import os
import subprocess
import sys
from typing import Any, Dict, Optional, Sequence

from compat_io.errors import CannotRun
from compat_io.launch.user_code import is_installed
from compat_io.runtime import VARIABLE

_LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "cli", "_bootstrap.py")


def _foreign_environment() -> Dict[str, str]:
    """This environment, less what would lead another interpreter to this one's packages."""
    # Importing TensorFlow 2 sets TF2_BEHAVIOR, which would turn eager mode on in 1.15.
    ours = (VARIABLE, "TF2_BEHAVIOR", "PYTHONHOME", "PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = [folder for folder in folders if folder and not is_installed(os.path.realpath(folder))]
    if kept:  # the user's own source folders
        environment["PYTHONPATH"] = os.pathsep.join(kept)
    return environment


def start(
    words: Sequence[str], python: Optional[str], variables: Dict[str, str], **options: Any
) -> "subprocess.Popen[bytes]":
    """Starts ``compat-io WORDS``, with more environment variables and with ``options`` for Popen."""
    interpreter = [os.path.expanduser(python), "-B"] if python else [sys.executable]
    environment = {"TF_CPP_MIN_LOG_LEVEL": "2", **(_foreign_environment() if python else os.environ), **variables}
    try:
        return subprocess.Popen([*interpreter, _LAUNCHER, *words], env=environment, **options)
    except OSError as error:
        raise CannotRun(f"cannot run {python}: {error.strerror}; give the path of a python executable") from None


def command(words: Sequence[str], python: Optional[str] = None) -> int:
    """Runs ``compat-io WORDS`` and returns its exit status. All that it prints goes to standard error."""
    process = start(words, python, {}, stdout=2)
    try:
        return process.wait()
    except KeyboardInterrupt:
        # From a terminal it has had Ctrl-C too, and is removing its partial file.
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
        raise
