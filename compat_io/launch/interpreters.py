"""Running a ``compat-io`` command in a process of its own, under this interpreter or another."""

import glob
import os
import subprocess
import sys
from typing import Dict, Optional, Sequence

from compat_io.errors import CannotRun
from compat_io.runtime import VARIABLE

_LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "cli", "_bootstrap.py")


def _holds_installed_packages(folder: str) -> bool:
    patterns = ("*.dist-info", "numpy", "tensorflow")
    return any(glob.glob(os.path.join(glob.escape(folder), pattern)) for pattern in patterns)


def _foreign_environment() -> Dict[str, str]:
    """This environment, less what would lead another interpreter to this one's packages."""
    ours = (VARIABLE, "PYTHONHOME", "PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = [folder for folder in folders if folder and not _holds_installed_packages(folder)]
    if kept:  # the user's own source folders
        environment["PYTHONPATH"] = os.pathsep.join(kept)
    return environment


def command(words: Sequence[str], python: Optional[str] = None) -> int:
    """Runs ``compat-io WORDS`` and returns its exit status. All that it prints goes to standard error."""
    interpreter = [os.path.expanduser(python), "-B"] if python else [sys.executable]
    environment = _foreign_environment() if python else dict(os.environ)
    environment.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    try:
        process = subprocess.Popen([*interpreter, _LAUNCHER, *words], env=environment, stdout=2)
    except OSError as error:
        raise CannotRun(f"cannot run {python}: {error.strerror}; give the path of a python executable") from None
    try:
        return process.wait()
    except KeyboardInterrupt:
        # From a terminal it has had Ctrl-C too, and is removing its partial file.
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
        raise
