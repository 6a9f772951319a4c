"""Which of the names that a case lists it really calls. This watches real 1.15, while the goldens are made."""

import contextlib
import inspect
import sys
import types

from tests.models.calls import reach
from tests.sweep.table import HERE

#: AutoGraph makes the calls of a function that a case gives to ``Dataset.map``.
_CALLERS = (str(HERE / "cases"), "autograph/impl/api.py")


class Watched:
    """A module that notes the spellings that are reached through it."""

    def __init__(self, module, reached, prefix=""):
        vars(self).update(_module=module, _reached=reached, _prefix=prefix)

    def __getattr__(self, name):
        value = getattr(self._module, name)
        self._reached.add(self._prefix + name)
        is_module = isinstance(value, types.ModuleType)
        return Watched(value, self._reached, f"{self._prefix}{name}.") if is_module else value


def _functions(thing):
    """The Python functions of which one runs when ``thing`` is used. A constant has none."""
    if isinstance(thing, property):
        found = [thing.fget, thing.fset]
    elif isinstance(thing, type):
        found = [thing.__init__, thing.__new__, type(thing).__call__]
    else:
        found = [getattr(thing, "__func__", thing)]
    return [each for each in found if isinstance(each, types.FunctionType)]


def _is_running(function, frame):
    """Decorators give many functions the same code. What they close over tells them apart."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or ())
    return all(frame.f_locals.get(name) is cell.cell_contents for name, cell in cells)


def _called_by_a_case(frame):
    caller = frame.f_back
    while caller.f_code.co_name in ("attempt", "outcome", "__setattr__"):  # these pass on what the case handed them
        if caller.f_code.co_name == "outcome":
            return True
        caller = caller.f_back
    return any(part in caller.f_code.co_filename for part in _CALLERS)


@contextlib.contextmanager
def watching(tf, names):
    """Gives a ``tf`` for a program, and a set that on leaving holds those of ``names`` that the program used.

    A function or class must be reached by that spelling, and called. A method must be called.
    """
    reached, ran, used, waiting = set(), set(), set(), {}
    for name in names:
        functions = _functions(reach(tf, name))
        if not functions:
            ran.add(name)
        for function in functions:
            waiting.setdefault(function.__code__, []).append((name, function))

    def on_event(frame, event, _):
        if event == "call" and frame.f_code in waiting and _called_by_a_case(frame):
            ran.update(name for name, function in waiting[frame.f_code] if _is_running(function, frame))

    sys.setprofile(on_event)
    try:
        yield Watched(tf, reached), used
    finally:
        sys.setprofile(None)
    for name in ran:
        owner = name.rpartition(".")[0]
        is_member = owner and not inspect.ismodule(reach(tf, owner))
        if name in reached or (is_member and (_functions(reach(tf, name)) or owner in reached)):
            used.add(name)
