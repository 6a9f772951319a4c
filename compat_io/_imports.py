"""The one import hook. No other module touches ``sys.meta_path`` or ``__import__``.

It offers three things, and none of them imports the module that it is about:

- ``supply`` gives a package submodules that have no file: a function makes each one when it is imported;
- ``around_import``, ``before_import`` and ``after_import`` act when a module's code is run;
- ``add_rule`` answers an import statement according to who makes it, and leaves ``sys.modules`` as it is.
"""

import builtins
import contextlib
import functools
import importlib
import sys
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any, Callable, ContextManager, Dict, Iterator, List, Optional, Sequence, Tuple

#: Takes a module, and gives a context manager inside which the module's code is run.
Around = Callable[[ModuleType], ContextManager[None]]
#: Takes the name and the ``fromlist`` of an absolute import, and the frame that makes it.
#: Returns what ``__import__`` is to return, or None to leave the import alone.
Rule = Callable[[str, Sequence[str], FrameType], Optional[ModuleType]]

_suppliers: Dict[str, Callable[[str], Optional[ModuleType]]] = {}
_watchers: List[Tuple[Optional[str], Around]] = []
_rules: List[Rule] = []
#: The actions that wait for each module to be imported.
_waiting: Dict[str, List[Callable[[], object]]] = {}


class _Finder:
    """Finds and loads the modules given to ``supply``. For a watched module, it hooks another finder's loader."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        for package, make in _suppliers.items():
            module = make(name) if name.startswith(package + ".") else None
            if module is not None:
                return ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]
        if not _watching(name):
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                _watch(spec.loader)
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        # Swapped in afterwards, so that the import system writes none of its attributes on the supplied module.
        sys.modules[module.__name__] = module.__spec__.loader_state


def _watching(name: str) -> List[Around]:
    return [around for wanted, around in _watchers if wanted in (name, None)]


def _watch(loader: Any) -> None:
    """Makes the loader run its next module inside the context managers that ``around_import`` has for it."""
    if isinstance(loader, type) or not hasattr(loader, "exec_module") or "exec_module" in vars(loader):
        return  # Python's built-in modules have a class for a loader, and a namespace package has no code.

    def exec_module(module: ModuleType) -> None:
        vars(loader).pop("exec_module", None)
        with contextlib.ExitStack() as stack:
            for around in _watching(module.__name__):
                stack.enter_context(around(module))
            loader.exec_module(module)

    loader.exec_module = exec_module


@functools.lru_cache(maxsize=None)
def _install_finder() -> None:
    sys.meta_path.insert(0, _Finder())


def supply(package: str, make: Callable[[str], Optional[ModuleType]]) -> None:
    """Importing a name under ``package`` gives ``make(name)``. Where that is None, Python looks for a file."""
    _install_finder()
    _suppliers[package] = make


def around_import(name: Optional[str], around: Around) -> None:
    """The code of the module ``name``, or with None of every module, is run inside ``around(module)``."""
    _install_finder()
    _watchers.append((name, around))


def before_import(name: str, action: Callable[[], object]) -> None:
    """Calls ``action`` whenever the module ``name`` is about to be run, and now if it has been imported."""

    @contextlib.contextmanager
    def first(module: ModuleType) -> Iterator[None]:
        action()
        yield

    around_import(name, first)
    if sys.modules.get(name):
        action()


@contextlib.contextmanager
def _then_the_waiting(module: ModuleType) -> Iterator[None]:
    actions = _waiting[module.__name__]
    yield
    while actions:
        actions.pop(0)()


def after_import(name: str, action: Callable[[], object]) -> None:
    """Calls ``action`` once, when the module ``name`` has been imported, which may be now."""
    if name in sys.modules:
        action()
        return
    if name not in _waiting:
        around_import(name, _then_the_waiting)
    _waiting.setdefault(name, []).append(action)


def _answer(name: str, fromlist: Sequence[str], asker: Optional[FrameType]) -> Optional[ModuleType]:
    if asker is not None:  # None is C code that no Python code has called, such as an exit handler.
        for rule in _rules:
            module = rule(name, fromlist, asker)
            if module is not None:
                return module
    return None


def plain_import(name: str, fromlist: Sequence[str]) -> ModuleType:
    """``__import__`` without the rules, for a rule to call."""
    return _replace_import()(name, None, None, fromlist)


@functools.lru_cache(maxsize=None)
def _replace_import() -> Callable[..., ModuleType]:
    """Installs our ``__import__`` and returns the original. A finder would not do: it is asked once per module."""
    plain, plain_import_module = builtins.__import__, importlib.import_module

    def __import__(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        module = None if level else _answer(name, fromlist or (), sys._getframe().f_back)
        return plain(name, globals, locals, fromlist, level) if module is None else module

    def import_module(name: str, package: Optional[str] = None) -> ModuleType:
        module = _answer(name, ["__name__"], sys._getframe().f_back)  # With a fromlist, a.b gives b and not a.
        return plain_import_module(name, package) if module is None else module

    builtins.__import__, importlib.import_module = __import__, import_module
    return plain


def add_rule(rule: Rule) -> None:
    """From now on ``rule`` is asked about each ``import`` statement and each call of ``import_module``."""
    _replace_import()
    if rule not in _rules:
        _rules.append(rule)


def remove_rule(rule: Rule) -> None:
    _rules.remove(rule)
