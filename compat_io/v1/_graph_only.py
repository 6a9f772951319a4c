"""Names that need a graph: with eager on, an error that gives the ways out."""

import functools
from typing import Any, Dict, Tuple

from compat_io._tf import internals, v1
from compat_io._types import Symbol


def refuse(name: str) -> RuntimeError:
    return RuntimeError(
        f"{name} needs graph mode, and eager mode is on. Wrap the pipeline in compat_io.from_legacy(input_fn), "
        "read datasets with compat_io.Iterator, or run this code inside `with compat_io.graph_mode() as session:`."
    )


@internals.no_autograph
def require_graph(name: str) -> None:
    if internals.executing_eagerly():
        raise refuse(name)


def stand_in_for(original: type) -> Any:
    """Returns a metaclass for a subclass that replaces ``original``: ``isinstance`` accepts the original's objects."""

    class Kind(type(original)):  # type: ignore[misc]
        def _is_the_stand_in(cls) -> bool:
            return not any(isinstance(base, Kind) for base in cls.__bases__)

        def __instancecheck__(cls, value: object) -> bool:
            return bool(isinstance(value, original) if cls._is_the_stand_in() else super().__instancecheck__(value))

    return Kind


def guard(original: Symbol, path: str) -> Symbol:
    """Wraps a function or a class so that calling it in eager mode raises. It pickles as ``compat_io.v1.<path>``."""
    module, _, name = ("compat_io.v1." + path).rpartition(".")

    def check(args: Tuple[object, ...], kwargs: Dict[str, object]) -> None:
        # An eager program may run a graph of its own, as in Session(graph=graph).
        if not any(isinstance(value, (v1.Graph, v1.Session)) for value in (*args, *kwargs.values())):
            require_graph("tf." + path)

    def new(cls: type, *args: object, **kwargs: object) -> object:
        check(args, kwargs)
        return object.__new__(cls)

    def call(*args: object, **kwargs: object) -> Any:
        check(args, kwargs)
        return original(*args, **kwargs)

    if isinstance(original, type):
        guarded = stand_in_for(original)(name, (original,), {"__new__": new, "__doc__": original.__doc__})
    else:
        guarded = internals.no_autograph(functools.wraps(original)(call))
    guarded.__module__, guarded.__name__, guarded.__qualname__ = module, name, name
    return guarded
