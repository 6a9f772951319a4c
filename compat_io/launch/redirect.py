"""Gives the user's own ``import tensorflow`` the drop-in, and everyone else's the real thing.

The choice is made at each import statement, by who is asking, so ``sys.modules["tensorflow"]`` stays real.
Nothing here imports TensorFlow: a script may set its environment variables first, as it would under ``python``.
"""

import contextlib
import importlib
import importlib.util
import multiprocessing.spawn
import sys
from types import FrameType, ModuleType
from typing import Any, Iterable, Optional, Sequence, Tuple

from compat_io import _imports, revived
from compat_io.launch import pickles
from compat_io.launch.user_code import UserCode
from compat_io.legacy_names.original import PACKAGES, ROOT

_DROP_IN = "compat_io.v1"


class Redirect:
    """A context manager, inside which imports of ``tensorflow`` by ``UserCode(folders, packages)`` give the drop-in."""

    #: Modules that import a name that they were given as text, as in ``mock.patch("tensorflow.Session")``.
    mocks: Tuple[str, ...] = ("unittest.mock", "mock.mock")
    #: Whether ``import keras`` gives the old one in an eager process too.
    is_for_graphs = False

    def __init__(
        self, folders: Iterable[Any] = (), packages: Iterable[str] = (), code: Optional[UserCode] = None
    ) -> None:
        self._code = code or UserCode(folders, packages)
        self._undo = contextlib.ExitStack()

    def _legacy(self, name: str, fromlist: Sequence[str]) -> Optional[ModuleType]:
        """What legacy code gets for an import; None if it gets what everyone does."""
        top, dot, rest = name.partition(".")
        if name.startswith(ROOT):  # in a pickle that was made under the drop-in, which supplies that package
            importlib.import_module(_DROP_IN)
        elif top == "tensorflow":
            module = _imports.plain_import(_DROP_IN + dot + rest, fromlist)
            return module if fromlist else sys.modules[_DROP_IN]
        elif top in PACKAGES and not self._has_own(top):
            return importlib.import_module(_DROP_IN + "._original").package(name, fromlist, self.is_for_graphs)
        return None

    def _has_own(self, package: str) -> bool:
        file = getattr(importlib.util.find_spec(package), "origin", None)
        return bool(file) and self._code.owns({"__name__": package, "__file__": file})

    def _answer(self, name: str, fromlist: Sequence[str], asker: FrameType) -> Optional[ModuleType]:
        if name.partition(".")[0] not in ("tensorflow", *PACKAGES):
            return None
        if asker.f_globals.get("__name__") == "pkgutil" and asker.f_back:
            asker = asker.f_back
        is_legacy = asker.f_globals.get("__name__") in self.mocks or self._code.runs(asker)
        return self._legacy(name, fromlist) if is_legacy else None

    def install(self) -> "Redirect":
        """Starts redirecting, until ``__exit__`` or the end of the process. The names that ``revived`` adds stay."""
        self._undo.callback(revived.serve(self._code.runs))
        _imports.before_import("tf_slim", lambda: importlib.import_module(_DROP_IN))  # which prepares for it
        self._undo.enter_context(pickles.finding_legacy_names(self._legacy))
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
