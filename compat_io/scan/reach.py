"""Which of a project's files and functions a script can reach."""

import collections
import glob
import os
from typing import Callable, Deque, Dict, List, Optional, Set

from compat_io.launch import user_code
from compat_io.scan.bindings import Module
from compat_io.scan.spelled import UNKNOWN
from compat_io.scan.steps import ANY, MAIN, TOP, Import, Root, Step, Steps

_NEVER_FOLLOWED = ("tensorflow", "compat_io")


class Reach:
    """Takes the steps of each script in the order of a run. A function is reached if reached code has its name."""

    def __init__(self, scripts: List[str], read: Callable[[str], Module]) -> None:
        self._read = read
        #: The files that the scripts import, as absolute paths.
        self.imported: List[str] = []
        #: The folders that they were imported from.
        self.roots: Dict[str, None] = {}
        self._scripts = set(map(os.path.realpath, scripts))
        self._seen = set(self._scripts)
        #: The files in which any function may be called: by the user, or through a name that only a run can tell.
        self._open: Set[str] = set()
        self._words = {TOP}
        #: By name, the steps of the functions that nothing has referred to yet.
        self._waiting: Dict[str, List[Step]] = {}
        self._todo: Deque[Step] = collections.deque()
        for script in scripts:
            self._home = os.path.dirname(os.path.realpath(script))
            self._path = [self._home, os.getcwd(), _above_packages(self._home)]
            for folder in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)):
                self._add_root(Root(os.path.abspath(folder), is_first=False))
            self._enter(script)
            while self._todo:
                self._take(self._todo.popleft())

    def includes(self, file: str, owner: str) -> bool:
        """Whether the code of ``owner`` in ``file`` may run."""
        file = os.path.realpath(file)
        if owner in (MAIN, "main") and file in self._scripts:  # `tf.app.run()` calls `main`
            return True
        return owner != MAIN and (file in self._open or owner in self._words or ANY in self._words)

    def _enter(self, file: str) -> None:
        by_owner = Steps(self._read(file)).by_owner
        if os.path.realpath(file) in self._scripts and MAIN not in by_owner:
            self._open.add(os.path.realpath(file))
        for owner, steps in by_owner.items():
            if owner == TOP:
                self._todo.extendleft(reversed(steps))
            elif self.includes(file, owner):
                self._todo.extend(steps)
            elif owner != MAIN:
                self._waiting.setdefault(owner, []).extend(dict.fromkeys(steps))

    def _take(self, step: Step) -> None:
        if isinstance(step, Root):
            self._add_root(step)
        elif isinstance(step, Import):
            for file in reversed(self._files(step)):
                real = os.path.realpath(file)
                if real not in self._seen:
                    self._seen.add(real)
                    self.imported.append(file)
                    self._enter(file)
        elif step not in self._words:
            self._words.add(step)
            for name in list(self._waiting) if step == ANY else [step]:
                self._todo.extend(self._waiting.pop(name, ()))

    def _add_root(self, root: Root) -> None:
        for start in (self._home, os.getcwd()):  # A script is mostly started in its own folder.
            folder = os.path.normpath(os.path.join(start, root.folder))
            if folder not in self._path and os.path.isdir(folder) and not user_code.is_installed(folder):
                self._path.insert(0 if root.is_first else len(self._path), folder)

    def _files(self, step: Import) -> List[str]:
        """The files that an import runs: each package's ``__init__.py``, and then the module's."""
        *packages, last = step.name.split(".")
        if step.folder is None and [*packages, last][0] in _NEVER_FOLLOWED:
            return []
        for root in self._path if step.folder is None else [step.folder]:
            stem = os.path.join(root, *packages, last)
            is_pattern = last.endswith(UNKNOWN)
            stems = sorted(glob.glob(glob.escape(stem[:-1]) + "*")) if is_pattern else [stem]
            found = list(filter(None, (_module(each[:-3] if each.endswith(".py") else each) for each in stems)))
            if found:
                self.roots.update({} if step.folder else {root: None})
                self._open.update(map(os.path.realpath, found if is_pattern else ()))
                above = (os.path.join(root, *packages[: end + 1], "__init__.py") for end in range(len(packages)))
                return [*filter(os.path.isfile, above), *found]
        return []


def _module(stem: str) -> Optional[str]:
    return next(filter(os.path.isfile, (os.path.join(stem, "__init__.py"), stem + ".py")), None)


def _above_packages(folder: str) -> str:
    """The folder from which ``python -m`` starts a script that is in ``folder``."""
    while os.path.isfile(os.path.join(folder, "__init__.py")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
