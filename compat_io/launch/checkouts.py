"""Keeps the old and the new copy of a project apart, so that each side of a comparison runs its own modules.

A *side* is the old run or the new run of ``verify``, and a *checkout* is one copy of the project. Without this,
``PYTHONPATH``, the working folder and an editable install all lead to the same copy on both sides.
"""

import functools
import json
import os
import sys
from typing import Callable, Dict, Iterator, List, NamedTuple, Optional, Tuple

from compat_io.launch.user_code import UserCode, import_root, is_installed, within

#: Tells a side's process its own checkout and the other side's.
_VARIABLE = "COMPAT_IO_CHECKOUTS"
#: What is found at the top of a project.
_MARKS = (".git", ".hg", "pyproject.toml", "setup.py", "setup.cfg")


def _upwards(folder: str) -> List[str]:
    above = os.path.dirname(folder)
    return [folder] + (_upwards(above) if above != folder else [])


def _is_marked(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _MARKS)


def package_root(folder: str) -> str:
    """The folder from which the modules in ``folder`` are imported by their full names."""
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.basename(folder).isidentifier():
        folder = os.path.dirname(folder)
    return folder


def _top(folder: str, other: str) -> str:
    """Returns the top folder of the project that ``folder`` is in, but never one that also holds ``other``."""
    above = [each for each in _upwards(folder) if not within(other, each)]
    given = {os.path.realpath(each) for each in [os.curdir, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]}
    return [*filter(_is_marked, above), *(each for each in reversed(above) if each in given), folder][0]


def _tops(own: str, other: str) -> Tuple[str, str]:
    own, other = package_root(own), package_root(other)
    while own != other and os.path.basename(own) == os.path.basename(other) != "":
        if _is_marked(own) or _is_marked(other):
            break
        own, other = os.path.dirname(own), os.path.dirname(other)
    return _top(own, other), _top(other, own)


def apart(own: str, other: str, moved: Callable[[str], str] = str) -> Dict[str, str]:
    """The environment that tells a process that its code is in ``own``, and the other side's in ``other``.

    ``moved`` gives the path at which that process will find a folder.
    """
    tops = [moved(top) for top in _tops(os.path.realpath(own), os.path.realpath(other))]
    return {_VARIABLE: json.dumps(tops if tops[0] != tops[1] else None)}


def _loaded() -> Iterator[Tuple[str, str, str]]:
    """The name and the file of each of the user's modules, and the folder that it was imported from."""
    code, real = UserCode(), functools.lru_cache(maxsize=None)(os.path.realpath)
    for name, module in list(sys.modules.items()):
        scope = getattr(module, "__dict__", {})  # asking a lazy module for an attribute would load it
        file = scope.get("__file__")
        if isinstance(file, str) and os.path.isfile(file):
            root = import_root(name, file)
            if not is_installed(real(root)) and code.owns(scope):
                yield name, os.path.join(real(root), os.path.relpath(file, root or os.curdir)), real(root)


class Checkout(NamedTuple):
    """The copy of a project that this process is to run."""

    top: str
    #: The top folder of the other side's checkout, if that is known and is a different one.
    other: Optional[str]

    @classmethod
    def around(cls, folder: str) -> "Checkout":
        tops = json.loads(os.environ.get(_VARIABLE, "null"))
        root = package_root(os.path.realpath(folder))
        return cls(*tops) if tops else cls(next(filter(_is_marked, _upwards(root)), root), None)

    @property
    def _roots(self) -> List[str]:
        return [self.top, os.path.join(self.top, "src")]

    def _twin(self, path: str) -> Optional[str]:
        """For a path in the other checkout, the same one in this. Either checkout may lie inside the other."""
        if not self.other or not within(path, self.other):
            return None
        if within(path, self.top) and within(self.top, self.other):
            return None
        return os.path.normpath(os.path.join(self.top, os.path.relpath(path, self.other)))

    def prefer(self, position: int = 0) -> None:
        """Puts this checkout's folders into ``sys.path`` at ``position``, ahead of the other's."""
        if self.other:
            folders = [os.path.realpath(folder) for folder in [*sys.path, os.curdir]]
            twins = [self._twin(folder) for folder in folders if not is_installed(folder)]
            own = [folder for folder in [*twins, *self._roots] if folder and os.path.isdir(folder)]
            sys.path[position:position] = list(dict.fromkeys(own))

    def _is_stray(self, file: str, root: str) -> bool:
        twin = self._twin(root)
        if twin and self.other and not within(self.top, self.other):
            return True
        # Using the rest of a project, or a library, is fine, unless this checkout has its own copy of the module.
        homes = [twin] if twin else [] if within(root, self.top) else self._roots
        return any(os.path.isfile(os.path.join(home, os.path.relpath(file, root))) for home in homes)

    def problem(self) -> Optional[str]:
        """Names a module that has been imported from another copy of the project, if there is one."""
        for name, file, root in _loaded():
            if self._is_stray(file, root):
                return (
                    f"the code in {self.top} imported {name} from another checkout, {file}, which would hide a "
                    "difference between the two: give it a copy of its own, and let no install or change to sys.path "
                    "lead to the other"
                )
        return None
