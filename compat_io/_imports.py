"""Acting when a module is imported, without importing it for that."""

import builtins
import importlib.machinery
import importlib.util
import sys
from types import ModuleType
from typing import Any, Callable, Optional, Sequence


class _Watcher:
    """An import finder that lets one module load as usual, calls ``action``, and leaves."""

    def __init__(self, name: str, action: Callable[[], object]) -> None:
        self.job = (name, action)
        self._searching = False

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> Optional[importlib.machinery.ModuleSpec]:
        if name != self.job[0] or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_act(module: ModuleType) -> None:
            vars(loader).pop("exec_module", None)
            load(module)
            sys.meta_path.remove(self)
            self.job[1]()

        loader.exec_module = load_and_act
        return spec


def after_import(name: str, action: Callable[[], object]) -> None:
    """Calls ``action`` once the module ``name`` has been imported, which may be now."""
    if name in sys.modules:
        action()
    elif not any(isinstance(finder, _Watcher) and finder.job == (name, action) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Watcher(name, action))


class Fitting:
    """An import finder that prepares for a package, and may give its modules a TensorFlow of their own."""

    def __init__(
        self, package: str, prepare: Callable[[], None], tensorflow: Optional[Callable[[], ModuleType]] = None
    ) -> None:
        self._package, self._prepare, self._tensorflow = package, prepare, tensorflow

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        if sys.modules.get(self._package):
            self._prepare()

    def find_spec(
        self, name: str, path: Optional[Sequence[str]] = None, target: object = None
    ) -> Optional[importlib.machinery.ModuleSpec]:
        if name != self._package and not (self._tensorflow and name.startswith(self._package + ".")):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def prepare_and_load(module: ModuleType) -> None:
            if name == self._package:
                self._prepare()
            if self._tensorflow:
                vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
            load(module)

        loader.exec_module = prepare_and_load
        return spec

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        module = builtins.__import__(name, globals, locals, fromlist, level)
        return self._tensorflow() if self._tensorflow and name == "tensorflow" and not fromlist else module
