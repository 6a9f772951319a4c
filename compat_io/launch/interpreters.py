"""How to start a recording process, under this interpreter or another."""

import os
import shutil
import sys
from typing import Dict, List, Optional, Tuple

from compat_io.errors import CannotRun
from compat_io.launch.user_code import is_installed
from compat_io.runtime import VARIABLE

LAUNCHER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "cli", "_bootstrap.py")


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


def launch(python: Optional[str]) -> Tuple[List[str], Dict[str, str]]:
    """The command and the environment of a recording process under ``python``, or with None under this interpreter."""
    if not python:
        return [sys.executable, LAUNCHER], {"TF_CPP_MIN_LOG_LEVEL": "2", **os.environ}
    found = shutil.which(os.path.expanduser(python))
    if not found:
        raise CannotRun(f"cannot run {python}: give the path of a python executable")
    return [os.path.abspath(found), "-B", LAUNCHER], {"TF_CPP_MIN_LOG_LEVEL": "2", **_foreign_environment()}
