"""The *store* is the folder in which ``compat-io setup`` keeps the Python files of TensorFlow 1.15 and Keras 2.

It has a folder for each wheel, and a file that names the chosen version of Keras. Setup writes that file last.
"""

import os
from typing import List, Optional

from compat_io.store import wheels

COMMAND = "compat-io setup"
CHOICE = "keras-version"


def folder() -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.abspath(os.environ.get("COMPAT_IO_HOME") or os.path.join(data, "compat_io"))


def keras_version() -> Optional[str]:
    """The version of standalone Keras that setup was last given, if it has run."""
    try:
        with open(os.path.join(folder(), CHOICE), encoding="utf-8") as file:
            version = file.read().strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return version if version in wheels.KERAS else None


def import_path() -> List[str]:
    """The folders that the old packages are imported from; none until setup has run."""
    version = keras_version()
    folders = [os.path.join(folder(), wheel.folder) for wheel in wheels.needed(version)] if version else []
    return folders if all(map(os.path.isdir, folders)) else []


class NotSetUp(AttributeError):
    """A name needs the store, and setup has not been run."""

    def __init__(self, what: str) -> None:
        lacking = f"the Python files of TensorFlow 1.15 and Keras, which are not in {folder()}"
        super().__init__(f"{what} needs {lacking}. To fetch them, run: {COMMAND}")
