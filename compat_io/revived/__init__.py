"""Brings back what Python and its common libraries have removed since TensorFlow 1, where a name has one meaning.

A missing name is added to the real module when that is imported. A missing module is never put in ``sys.modules``,
because libraries import SciPy or distutils to learn whether they are there: only legacy code gets a stand-in.

``table`` lists the names. ``changed`` restores functions that still exist. The other modules hold the old behaviour.
"""

import contextlib
import functools
import importlib
import sys
from types import FrameType, ModuleType
from typing import Any, Callable, List, NoReturn, Optional, Sequence

from compat_io._imports import add_rule, after_import, plain_import
from compat_io._types import Symbol
from compat_io.revived import audience, changed, numpy_names
from compat_io.revived.kinds import Constant, Later, Moved, Source
from compat_io.revived.table import CHANGED, NAMES, STAND_INS, WHOLE


def _find(path: str) -> Symbol:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name) if module else importlib.import_module(name)


def _call(path: str, *args: Any, **kwargs: Any) -> object:
    return _find(path)(*args, **kwargs)


def _value(name: str, source: Source) -> Symbol:
    if isinstance(source, Moved):
        return _find(source.path)
    if isinstance(source, Later):
        return functools.partial(_call, source.path)
    if isinstance(source, Constant):
        return source.value
    return _find(f"{__name__}.{source.module}.{source.attribute or name}")


def _fill(module: ModuleType, name: str) -> None:
    for path, source in NAMES[name].items():
        inner, _, last = path.rpartition(".")
        # What a name moved to may be gone in its turn. That must not stop the import.
        with contextlib.suppress(AttributeError, ImportError):
            owner = getattr(module, inner) if inner else module
            if last not in vars(owner):
                setattr(owner, last, _value(last, source))


def _children(name: str) -> List[str]:
    return [child for child in STAND_INS if child.rpartition(".")[0] == name]


@functools.lru_cache(maxsize=None)
def _stand_in(name: str) -> ModuleType:
    def refuse(attribute: str) -> NoReturn:
        cure = {"scipy": ": pip install scipy", "distutils": ": pip install setuptools"}.get(name.partition(".")[0], "")
        is_installed = name.partition(".")[0] in sys.modules
        raise AttributeError(
            f"module {name!r} is not installed, and compat-io run does not supply its {attribute!r}"
            + ("" if is_installed else cure)
        )

    module = ModuleType(name)
    _fill(module, name)
    children = {child.rpartition(".")[2]: _stand_in(child) for child in _children(name)}
    vars(module).update(children, __getattr__=refuse)
    return module


def _is_missing(name: str, error: ModuleNotFoundError) -> bool:
    """Whether ``error`` is about the module ``name`` or its package, and not about something that it imports."""
    return (name + ".").startswith(f"{error.name}.")


def _import_children_on_use(module: ModuleType, name: str) -> None:
    """Makes ``import scipy`` enough to reach ``scipy.misc`` and the like, whether or not SciPy still has them."""
    plain = vars(module).get("__getattr__")

    def child(attribute: str) -> Symbol:
        path = f"{name}.{attribute}"
        if path not in STAND_INS:
            if plain is None:
                raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
            return plain(attribute)
        try:
            return importlib.import_module(path)
        except ModuleNotFoundError as error:
            if not _is_missing(path, error):
                raise
            return vars(module).setdefault(attribute, _stand_in(path))

    vars(module)["__getattr__"] = child


def _complete(name: str) -> None:
    _fill(sys.modules[name], name)
    if _children(name):
        _import_children_on_use(sys.modules[name], name)


def _complete_numpy() -> None:
    """Adds the removed names to all NumPy's modules at once: ``numpy.lib`` loads before the names it needs exist."""
    for name in filter(sys.modules.__contains__, numpy_names.NAMES):
        _complete(name)


def _restore(name: str) -> None:
    for path, change in CHANGED[name].items():
        with contextlib.suppress(AttributeError):  # The module may be a project's own, of the same name.
            changed.restore(sys.modules[name], path, change, _find(f"{__name__}.{change.old}"))


@functools.lru_cache(maxsize=None)
def install() -> None:
    """Completes each module in the table as it is imported, for the rest of the process."""
    after_import("numpy", _complete_numpy)
    for name in NAMES:
        if name.partition(".")[0] not in ("numpy", *WHOLE):
            after_import(name, functools.partial(_complete, name))
    for name in CHANGED:
        after_import(name, functools.partial(_restore, name))


def _instead_of(name: str, fromlist: Sequence[str], error: ModuleNotFoundError) -> Optional[ModuleType]:
    """Returns a stand-in module for an import that raised ``error``; None if we lack any name that was asked for."""
    top = name.partition(".")[0]
    if name not in STAND_INS or not _is_missing(name, error) or error.name == "numpy":
        return None
    module = _stand_in(name)
    parent, _, last = name.rpartition(".")
    if parent in sys.modules:
        vars(sys.modules[parent]).setdefault(last, module)
    if not fromlist:
        return sys.modules.get(top) or _stand_in(top)
    return module if all(each == "*" or each in vars(module) for each in fromlist) else None


def _starred(module: ModuleType, name: str) -> ModuleType:
    """A module with just the names that ``from name import *`` should give. The real ``__all__`` stays as it is."""
    listed = vars(module).get("__all__")
    if listed is None:
        return module
    names = {*listed, *filter(vars(module).__contains__, NAMES[name])}
    if name == "numpy":
        names -= {*numpy_names.NOT_STARRED, *numpy_names.NEWLY_STARRED}
    view = ModuleType(name)
    vars(view).update({each: getattr(module, each) for each in names}, __all__=sorted(names))
    return view


def _answer(name: str, fromlist: Sequence[str], asker: FrameType) -> Optional[ModuleType]:
    if name not in NAMES or not audience.includes(asker):
        return None
    try:
        module = plain_import(name, fromlist)
    except ModuleNotFoundError as error:
        return _instead_of(name, fromlist, error)
    return _starred(module, name) if "*" in fromlist else module


def serve(runs: Callable[[FrameType], bool]) -> Callable[[], None]:
    """Treats the frames that ``runs`` accepts as legacy code. Returns a function that ends that; added names stay."""
    install()
    audience.members.append(runs)
    add_rule(_answer)
    return functools.partial(audience.members.remove, runs)
