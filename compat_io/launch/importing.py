"""``legacy_import``: one TF1 module, unedited, inside a TF2 program."""

import contextlib
import functools
import importlib
import sys
from types import FrameType, ModuleType
from typing import Any, Iterator, Mapping, Optional, Sequence, Set, Tuple

from compat_io import _imports
from compat_io.launch.redirect import Redirect
from compat_io.launch.user_code import UserCode


def _name(scope: Mapping[str, Any]) -> str:
    return str(getattr(scope.get("__spec__"), "name", None) or scope.get("__name__"))


class _LegacyCode(UserCode):
    """The modules that were asked for, and those of the user's that they were the first to import."""

    def __init__(self) -> None:
        super().__init__()
        self.names: Set[str] = set()

    def owns(self, scope: Mapping[str, Any]) -> bool:
        return _name(scope) in self.names

    def is_users(self, module: Any) -> bool:
        return super().owns(vars(module))

    @contextlib.contextmanager
    def adopting(self, module: ModuleType) -> Iterator[None]:
        if getattr(module, "__file__", None) and self.is_users(module):
            frame: Optional[FrameType] = sys._getframe()
            while frame and frame.f_code is not legacy_import.__code__ and not self.owns(frame.f_globals):
                frame = None if frame.f_globals.get("__file__") and super().owns(frame.f_globals) else frame.f_back
            if frame:
                self.names.add(module.__name__)
        yield

    def refuse_if_modern(self, name: str) -> None:
        module, real = sys.modules.get(name), sys.modules.get("tensorflow")
        is_ported = name not in self.names and getattr(module, "__file__", None) and self.is_users(module)
        if is_ported and real is not None and any(value is real for value in vars(module).values()):
            raise ImportError(
                f"legacy_import: {name} was imported earlier, and has TensorFlow 2 as its `tensorflow`. "
                "Call legacy_import before that import."
            )

    def check_import(self, name: str, fromlist: Sequence[str], asker: FrameType) -> None:
        if self.owns(asker.f_globals) and name != "__main__":
            for each in (name, *(f"{name}.{inner}" for inner in fromlist)):
                self.refuse_if_modern(each)


class _Redirect(Redirect):
    mocks, is_for_graphs = (), True

    def __reduce__(self) -> Tuple[Any, ...]:
        return str, ()  # A spawned process runs the program's own call of legacy_import.


@functools.lru_cache(maxsize=None)
def _start() -> _LegacyCode:
    code = _LegacyCode()
    _Redirect(code=code).install()
    _imports.around_import(None, code.adopting)
    _imports.add_rule(code.check_import)
    return code


def legacy_import(name: str) -> ModuleType:
    """Imports the TF1 module ``name`` into an eager program, and returns it.

    Its ``import tensorflow`` gets the drop-in, as under ``compat-io run``, and so does that of your modules that it
    imports, now or later. The rest of the program keeps the real TensorFlow, and eager mode.

    >>> train = cio.legacy_import("train")  # doctest: +SKIP
    >>> train.tf.__version__  # doctest: +SKIP
    '1.15.5'
    """
    mode = importlib.import_module("compat_io.runtime.mode")
    if mode.chosen_mode() is None and mode.mode() == "eager":
        mode.set_mode("eager")  # or else importing the drop-in would start graph mode
    code = _start()
    code.refuse_if_modern(name)
    if name not in sys.modules:
        code.names.add(name)
    return importlib.import_module(name)
