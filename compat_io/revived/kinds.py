"""Where a removed name that we bring back gets its value. ``use`` is what to write instead, for ``scan`` to show."""

from typing import Dict, NamedTuple, Optional, Tuple, Type, Union


class Moved(NamedTuple):
    """The same thing under another dotted name, which costs no import or a small one."""

    path: str


class Later(NamedTuple):
    """A function that has moved to a module that is imported only when the function is called."""

    path: str


class Constant(NamedTuple):
    value: object
    use: str


class Ours(NamedTuple):
    """The same name, or ``attribute``, in a module of this package."""

    module: str
    use: str
    attribute: str = ""


class Changed(NamedTuple):
    """A function that still exists, and has behaved otherwise ``since`` a release of its library.

    ``old`` names a function in this package, which takes today's function and then the arguments of the call. With
    ``after`` it is called only when today's has raised that error, so a call that works pays almost nothing.
    """

    since: Tuple[int, ...]
    old: str
    after: Optional[Type[Exception]] = None


Source = Union[Moved, Later, Constant, Ours]
#: The revived names of one module.
Names = Dict[str, Source]


def moved(**old_names: str) -> Dict[str, str]:
    """Turns ``inf="Inf infty"`` into each old name with its new one."""
    return {old: new for new, olds in old_names.items() for old in olds.split()}


def advice(source: Source) -> str:
    return f"`{source.path}`" if isinstance(source, (Moved, Later)) else source.use
