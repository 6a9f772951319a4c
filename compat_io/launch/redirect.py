"""Gives the user's own ``import tensorflow`` the drop-in, and everyone else's the real thing.

The choice is made at each import statement, by who is asking, so ``sys.modules["tensorflow"]`` stays real.
Nothing here imports TensorFlow: a script may set its environment variables first, as it would under ``python``.
"""

import builtins
import contextlib
import functools
import importlib
import multiprocessing.spawn
import os
import sys
import sysconfig
from typing import Any, Iterable, Mapping, Optional, Tuple

from compat_io.launch import revived
from compat_io.launch.revived import uneven
from compat_io.launch.revived.table import NAMES
from compat_io.runtime import startup

_DROP_IN = "compat_io.v1"
_NEVER = {"compat_io", "tensorflow", "tensorflow_core"}
_INSTALL_FOLDERS = {"site-packages", "dist-packages"}


def _inside(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


@functools.lru_cache(maxsize=None)
def _holds_distributions(folder: str) -> bool:
    """Whether pip has installed into ``folder``, as ``--target`` does under any name."""
    return os.path.isdir(folder) and any(name.endswith(".dist-info") for name in os.listdir(folder))


class Redirect:
    """A context manager, inside which imports of ``tensorflow`` by the user's code give ``compat_io.v1``.

    The user's code is everything that is not installed: not in the standard library, nor where pip puts packages.
    ``roots`` are folders, and ``packages`` importable names, that count as the user's even if they are.
    """

    def __init__(self, roots: Iterable[Any] = (), packages: Iterable[str] = ()) -> None:
        self._roots = tuple(os.path.realpath(root) for root in roots)
        self._packages = tuple(packages)
        self._undo = contextlib.ExitStack()

    def is_users(self, frame: Any) -> bool:
        if frame is None:  # C code that no Python code has called, such as an exit handler
            return False
        # Code given to exec belongs to whoever runs it: TensorFlow makes some of its own modules that way.
        while frame.f_back and not frame.f_globals.get("__file__") and frame.f_globals.get("__name__") != "__main__":
            frame = frame.f_back
        return self.owns(frame.f_globals)

    def owns(self, scope: Mapping[str, Any]) -> bool:
        """Whether these are the globals of a module of the user's."""
        name = str(getattr(scope.get("__spec__"), "name", None) or scope.get("__name__"))
        if name.partition(".")[0] in _NEVER:
            return False
        if any((name + ".").startswith(package + ".") for package in self._packages):
            return True
        if not scope.get("__file__"):  # a notebook, or python -c
            return True
        path = os.path.realpath(scope["__file__"])
        for root in self._roots:
            if _inside(path, root) and _INSTALL_FOLDERS.isdisjoint(path[len(root) :].split(os.sep)):
                return True
        if not _INSTALL_FOLDERS.isdisjoint(path.split(os.sep)):
            return False
        installed = [sysconfig.get_path("stdlib"), *filter(_holds_distributions, map(str, sys.path))]
        return not any(_inside(path, os.path.realpath(folder)) for folder in installed)

    def _target(self, name: str, frame: Any) -> Optional[str]:
        top, dot, rest = name.partition(".")
        return _DROP_IN + dot + rest if top == "tensorflow" and self.is_users(frame) else None

    def install(self) -> "Redirect":
        """Starts redirecting, until ``__exit__`` or the end of the process. Names that are put back stay."""
        revived.install()
        uneven.judges.append(self.is_users)
        self._undo.callback(uneven.judges.remove, self.is_users)
        startup.watch_model_packages()
        plain_import, plain_import_module = builtins.__import__, importlib.import_module
        plain_preparation = multiprocessing.spawn.get_preparation_data

        def redirected_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            caller = sys._getframe().f_back
            target = None if level else self._target(name, caller)
            if target is not None:
                module = plain_import(target, globals, locals, fromlist, 0)
                return module if fromlist else sys.modules[_DROP_IN]
            if level or name not in NAMES:
                return plain_import(name, globals, locals, fromlist, level)
            try:
                module = plain_import(name, globals, locals, fromlist, 0)
            except ModuleNotFoundError as error:
                stand_in = revived.instead_of(name, fromlist, error) if self.is_users(caller) else None
                if stand_in is None:
                    raise
                return stand_in
            is_starred = fromlist and "*" in fromlist and self.is_users(caller)
            return revived.starred(module, name) if is_starred else module

        def import_module(name: str, package: Optional[str] = None) -> Any:
            caller = sys._getframe().f_back
            try:
                return plain_import_module(self._target(name, caller) or name, package)
            except ModuleNotFoundError as error:
                stand_in = revived.instead_of(name, ["*"], error) if self.is_users(caller) else None
                if stand_in is None:
                    raise
                return stand_in

        def preparation(name: str) -> Any:
            # A spawned process receives this before it imports the script again; see __reduce__.
            return {**plain_preparation(name), "compat_io": self}

        for owner, attribute, value in (
            (builtins, "__import__", redirected_import),
            (importlib, "import_module", import_module),
            (multiprocessing.spawn, "get_preparation_data", preparation),
        ):
            self._undo.callback(setattr, owner, attribute, getattr(owner, attribute))
            setattr(owner, attribute, value)
        return self

    __enter__ = install

    def __exit__(self, *exception: object) -> None:
        self._undo.close()

    def __reduce__(self) -> Tuple[Any, ...]:
        return _install, (self._roots, self._packages)


def _install(roots: Iterable[str], packages: Iterable[str]) -> Redirect:
    return Redirect(roots, packages).install()


def start_in(folder: str, legacy: bool, packages: Iterable[str] = ()) -> None:
    """Makes the user's ``folder`` importable from now on. With ``legacy``, its code gets the drop-in."""
    sys.path.insert(0, folder)
    if legacy:
        _install([folder], packages)
