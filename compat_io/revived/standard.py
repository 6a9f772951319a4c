"""The functions that Python's standard library has removed. Each imports what it needs when it is called."""

import sys
import time
from types import ModuleType
from typing import TYPE_CHECKING, Callable, List, NamedTuple, Optional, Tuple

if TYPE_CHECKING:
    import threading

clock = time.perf_counter if sys.platform == "win32" else time.process_time


def gcd(a: float, b: float) -> float:
    """Unlike ``math.gcd`` it takes fractions and floats, and the result has the sign of ``b``."""
    while b:
        a, b = b, a % b
    return a


def is_alive(thread: "threading.Thread") -> bool:
    return thread.is_alive()


class ArgSpec(NamedTuple):
    args: List[str]
    varargs: Optional[str]
    keywords: Optional[str]
    defaults: Optional[Tuple[object, ...]]


def getargspec(func: Callable[..., object]) -> ArgSpec:
    import inspect

    full = inspect.getfullargspec(func)
    if full.kwonlyargs or full.annotations:
        raise ValueError("getargspec cannot describe keyword-only arguments or annotations: use inspect.signature")
    return ArgSpec(*full[:4])


def load_source(name: str, pathname: str, file: object = None) -> ModuleType:
    """Runs the file, whatever its suffix, as the module ``name``. A module of that name is reused."""
    import importlib.machinery
    import importlib.util

    loader = importlib.machinery.SourceFileLoader(name, pathname)
    spec = importlib.util.spec_from_file_location(name, pathname, loader=loader)
    assert spec is not None  # only for want of a loader
    new = importlib.util.module_from_spec(spec)
    module = sys.modules.setdefault(name, new)
    vars(module).update(__file__=new.__file__, __spec__=spec, __loader__=loader)
    try:
        loader.exec_module(module)
    except BaseException:
        if module is new:
            sys.modules.pop(name, None)
        raise
    return sys.modules[name]
