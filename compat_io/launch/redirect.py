"""Gives the user's own ``import tensorflow`` the drop-in, and everyone else's the real thing.

The choice is made at each import statement, by who is asking, so ``sys.modules["tensorflow"]`` stays real.
Nothing here imports TensorFlow: a script may set its environment variables first, as it would under ``python``.
"""

import contextlib
import multiprocessing.spawn
import sys
from types import FrameType, ModuleType
from typing import Any, Iterable, Optional, Sequence, Tuple

from compat_io import _imports, _model_packages, revived
from compat_io.launch.user_code import UserCode

_DROP_IN = "compat_io.v1"


class Redirect:
    """A context manager, inside which imports of ``tensorflow`` by ``UserCode(folders, packages)`` give the drop-in."""

    def __init__(self, folders: Iterable[Any] = (), packages: Iterable[str] = ()) -> None:
        self._code = UserCode(folders, packages)
        self._undo = contextlib.ExitStack()

    def _answer(self, name: str, fromlist: Sequence[str], asker: FrameType) -> Optional[ModuleType]:
        top, dot, rest = name.partition(".")
        if top != "tensorflow" or not self._code.runs(asker):
            return None
        module = _imports.plain_import(_DROP_IN + dot + rest, fromlist)
        return module if fromlist else sys.modules[_DROP_IN]

    def install(self) -> "Redirect":
        """Starts redirecting, until ``__exit__`` or the end of the process. The names that ``revived`` adds stay."""
        self._undo.callback(revived.serve(self._code.runs))
        _model_packages.watch()
        _imports.add_rule(self._answer)
        self._undo.callback(_imports.remove_rule, self._answer)
        # A spawned process receives this data before it imports the script again; see __reduce__.
        plain = multiprocessing.spawn.get_preparation_data
        multiprocessing.spawn.get_preparation_data = lambda name: {**plain(name), "compat_io": self}
        self._undo.callback(setattr, multiprocessing.spawn, "get_preparation_data", plain)
        return self

    __enter__ = install

    def __exit__(self, *exception: object) -> None:
        self._undo.close()

    def __reduce__(self) -> Tuple[Any, ...]:
        return _install, (self._code.folders, self._code.packages)


def _install(folders: Iterable[str], packages: Iterable[str]) -> Redirect:
    return Redirect(folders, packages).install()


def start_in(folder: str, legacy: bool, packages: Iterable[str] = ()) -> None:
    """Makes the user's ``folder`` importable from now on. With ``legacy``, its code gets the drop-in."""
    sys.path.insert(0, folder)
    if legacy:
        _install([folder], packages)
