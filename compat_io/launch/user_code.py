"""Which code is the user's own, and which is installed. Every command takes its answer from here.

The user's code gets the drop-in under ``run``, is what ``verify`` keeps apart and names lines of, and is what ``scan``
reads.
"""

import functools
import glob
import os
import sysconfig
from types import FrameType
from typing import Any, Iterable, Mapping

_OURS = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
_STANDARD_LIBRARY = os.path.realpath(sysconfig.get_path("stdlib"))
_NEVER_THE_USERS = {"compat_io", "tensorflow", "tensorflow_core"}
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}
#: What shows that packages were installed into a folder of any name, as by ``pip install --target``.
_INSTALL_MARKS = ("*.dist-info", "numpy/__init__.py", "tensorflow/__init__.py")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def within(path: str, folder: str) -> bool:
    """Whether ``path`` is ``folder`` or lies under it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _has_install_folder(path: str) -> bool:
    return not _INSTALL_FOLDERS.isdisjoint(path.split(os.sep))


def is_standard(file: str) -> bool:
    """Whether ``file`` is part of Python's standard library."""
    return within(os.path.realpath(file), _STANDARD_LIBRARY) and not _has_install_folder(file)


def is_environment(folder: str) -> bool:
    """Whether a folder inside a project is a Python environment, or an environment's folder of packages."""
    marked = any(os.path.exists(os.path.join(folder, mark)) for mark in _ENVIRONMENT_MARKS)
    return marked or _has_install_folder(os.path.basename(folder))


@functools.lru_cache(maxsize=None)
def is_installed(root: str) -> bool:
    """Whether the modules that are imported from ``root``, a folder such as ``sys.path`` holds, are installed ones."""
    marked = any(glob.glob(os.path.join(glob.escape(root), mark)) for mark in _INSTALL_MARKS)
    return marked or _has_install_folder(root) or within(root, _STANDARD_LIBRARY)


def import_root(name: str, file: str) -> str:
    """The folder that a module was imported from: ``src`` for ``a.b`` in ``src/a/b.py``."""
    root = os.path.dirname(file)
    packages = name.split(".")[: None if os.path.basename(file).startswith("__init__.") else -1]
    while packages and packages.pop() == os.path.basename(root):
        root = os.path.dirname(root)
    return root


class UserCode:
    """All code that is not installed, and also, installed or not, the code in ``folders`` and in ``packages``."""

    def __init__(self, folders: Iterable[Any] = (), packages: Iterable[str] = ()) -> None:
        self.folders = tuple(os.path.realpath(folder) for folder in folders)
        self.packages = tuple(packages)
        self._has = functools.lru_cache(maxsize=None)(self._has_module)

    def _has_module(self, name: str, file: str) -> bool:
        if name.partition(".")[0] in _NEVER_THE_USERS:
            return False
        if not file or any((name + ".").startswith(package + ".") for package in self.packages):
            return True  # Code with no file is a notebook's, or that of python -c.
        path = os.path.realpath(file)
        if within(path, _OURS):
            return False
        given = any(within(path, folder) and not _has_install_folder(path[len(folder) :]) for folder in self.folders)
        return given or not is_installed(import_root(name, path))

    def owns(self, scope: Mapping[str, Any]) -> bool:
        """Whether ``scope`` is the globals of one of the user's modules."""
        name = getattr(scope.get("__spec__"), "name", None) or scope.get("__name__")
        return self._has(str(name), scope.get("__file__") or "")

    def runs(self, frame: FrameType) -> bool:
        """Whether ``frame`` is running the user's code."""
        # Code given to exec belongs to whoever runs it: TensorFlow makes some of its own modules that way.
        while frame.f_back and not frame.f_globals.get("__file__") and frame.f_globals.get("__name__") != "__main__":
            frame = frame.f_back
        return self.owns(frame.f_globals)
