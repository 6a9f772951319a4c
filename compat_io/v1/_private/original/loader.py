"""Makes the original importable from the store, and finishes each of its modules as it loads."""

import contextlib
import importlib.machinery
import importlib.util
import re
import sys
import warnings
from types import ModuleType
from typing import Any, Iterator, Optional, Sequence

from compat_io import _imports, revived, store
from compat_io.legacy_names.original import ROOT
from compat_io.v1._private import dropin
from compat_io.v1._private.original import generated, modules, supplied, views
from compat_io.v1._private.original.modules import CORE, within

_PARTS = re.compile(r"(.*?)(?:\.(_?[A-Z]\w*))?\.([^.]+)$")
#: The supplied names by their module, their class if they are in one, and their last part.
_SUPPLIED = {_PARTS.findall(modules.full_name(path))[0]: value for path, value in supplied.NAMES.items()}


def _bare(name: str, folders: Sequence[str]) -> ModuleType:
    spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = list(folders)
    return importlib.util.module_from_spec(spec)


def _made(name: str) -> Optional[ModuleType]:
    """The modules whose own file is not run: generated ones, and packages that would import all that is in them."""
    path = name[len(CORE) + 1 :]
    is_bare = path in ("contrib", "_api.v1", "_api.v1.nn") or not views.is_original(path)
    if not within(name, CORE) or not (is_bare or generated.PATTERN.search(path)):
        return None
    spec = importlib.machinery.PathFinder.find_spec(name, sys.modules[name.rpartition(".")[0]].__path__)
    if spec is None:
        return None
    return _bare(name, spec.submodule_search_locations or ()) if is_bare else generated.module(spec)


def _replace_supplied(module: ModuleType) -> None:
    for (home, owner_name, name), value in _SUPPLIED.items():
        if home == module.__name__:
            owner = getattr(module, owner_name, None) if owner_name else module
            if not isinstance(value, supplied.Wrapped):
                setattr(owner, name, value)
            elif hasattr(owner, name):  # it depends on the version of Keras
                setattr(owner, name, value.wrap(getattr(owner, name)))


def _share_columns(module: ModuleType) -> None:
    """The layers of ``feature_column`` are 1.15's, but the columns are today's, which work without the store."""
    path = module.__name__[len(CORE) + 1 :]
    for today in map(dropin.installed, (path + "_types", path)):
        vars(module).update({name: getattr(today, name) for name in dir(today) if name.endswith("Column")})


@contextlib.contextmanager
def _then_finishing(module: ModuleType) -> Iterator[None]:
    if module.__name__ == CORE + ".python.keras.layers.normalization":
        # It asserts how a docstring is indented, and Python 3.13 takes the indentation out.
        loader: Any = module.__loader__
        loader.get_code = lambda name: compile(loader.get_data(loader.path), loader.path, "exec", optimize=1)
    yield
    if within(module.__name__, ROOT):
        _replace_supplied(module)
    if within(module.__name__, CORE + ".python.feature_column"):
        _share_columns(module)


def start(what: str) -> ModuleType:
    """Returns the package ``ROOT``. ``what`` is the name that needs it, for the error if setup has not been run."""
    if ROOT not in sys.modules:
        folders = store.import_path()
        if not folders:
            raise store.NotSetUp(what)
        # What today's Python and NumPy think of this code is nothing that the user can act on.
        for category in (SyntaxWarning, DeprecationWarning):
            warnings.filterwarnings("ignore", category=category, module=f"{re.escape(store.folder())}|{ROOT}")
        revived.serve(modules.runs)
        _imports.add_rule(views.answer)
        _imports.supply(ROOT, _made)
        _imports.around_import(None, _then_finishing)
        sys.modules[ROOT] = _bare(ROOT, folders)
    return sys.modules[ROOT]
