"""Whether code copes with a TensorFlow name being missing: it tests for it, catches the error, or assigns the name."""

import ast
import functools
import re
from typing import Dict, Iterator, Optional, Set

from compat_io import legacy_names
from compat_io.scan import missing
from compat_io.scan.project import Context
from compat_io.scan.references import text_of
from compat_io.scan.removals import FAILURES, ancestors, words

_ASKING = re.compile(r"(?i)version|^(hasattr|getattr|dir)$|(^|_)tf_?v?[12](_|$)")
_RELEASE = {"__version__", "VERSION"}
_LONG_RUNNING = (ast.For, ast.While, ast.With)


def _absent_path(name: Optional[str]) -> Optional[str]:
    absent = missing.absence(legacy_names.lookup(name).name) if name else None
    return absent.path if absent else None


def _called(node: ast.AST) -> str:
    return getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""


def _named_by_text(owner: ast.AST, name: ast.AST, context: Context) -> Iterator[str]:
    module, text = context.name(owner), text_of(name)
    yield from filter(None, [_absent_path(f"{module}.{text}")] if module and text else [])


def supplied(node: ast.AST, context: Context) -> Iterator[str]:
    """Yields the missing name that ``node`` assigns, as in ``tf.pack = tf.stack`` or ``setattr``, for all files."""
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
        if str(context.meaning(node)).startswith("keras."):
            yield str(context.meaning(node))
        elif _absent_path(context.name(node.value)) is None:
            yield from filter(None, [_absent_path(context.name(node))])
    elif isinstance(node, ast.Call) and _called(node) == "setattr" and len(node.args) > 1:
        yield from _named_by_text(node.args[0], node.args[1], context)


def asked_for(context: Context) -> Set[str]:
    """The missing names that the file looks for, with ``hasattr``, ``getattr`` and a default, or ``in dir(...)``."""
    found: Set[str] = set()
    for node in context.module.places:
        if isinstance(node, ast.Call) and (_called(node), len(node.args)) in (("hasattr", 2), ("getattr", 3)):
            found.update(_named_by_text(node.args[0], node.args[1], context))
        elif isinstance(node, ast.Compare) and _called(node.comparators[0]) == "dir":
            for owner in node.comparators[0].args:  # type: ignore[attr-defined]
                found.update(_named_by_text(owner, node.left, context))
    return found


def _recovers(statement: ast.Try, handler: ast.ExceptHandler) -> bool:
    """Whether ``handler`` copes with a missing name. Not if it ends in ``raise``, or catches all around long code.

    A catch-all around a loop or a session is there for other errors.
    """
    caught = {"Exception"} if handler.type is None else words(handler.type)
    if isinstance(handler.body[-1], ast.Raise):
        return False
    is_brief = not any(isinstance(inner, _LONG_RUNNING) for inner in statement.body)
    return bool(caught & FAILURES) or (is_brief and bool(caught & {"Exception", "BaseException"}))


def _reads_release(node: ast.AST, context: Context, hops: int = 2) -> bool:
    """Whether ``node`` reads a package's version, itself or through variables."""
    values = filter(None, map(context.value_of, ast.walk(node) if hops else ()))
    return bool(words(node) & _RELEASE) or any(_reads_release(value, context, hops - 1) for value in values)


def _asks(test: ast.AST, context: Context) -> bool:
    return any(map(_ASKING.search, words(test))) or _reads_release(test, context)


@functools.lru_cache(maxsize=1)
def _early_returns(context: Context) -> Dict[ast.AST, int]:
    """For each function that returns early on some releases, the place in the file's order where it first does."""
    found: Dict[ast.AST, int] = {}
    for node, place in context.module.places.items():
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return) and _reads_release(node.test, context):
            found.setdefault(place.parent, place.order)
    return found


def is_guarded(node: ast.AST, name: str, context: Context) -> bool:
    """Whether ``node`` is in a branch of a ``try`` or an ``if`` that chooses between releases."""
    # The drop-in lets a missing name of contrib be imported, so that a `try` around the import catches nothing.
    raises = not (isinstance(node, ast.alias) and name.startswith("tf.contrib."))
    for child, parent in ancestors(node, context):
        order = context.module.places[child].order
        if _early_returns(context).get(parent, order) < order:
            return True
        if isinstance(parent, ast.Try) and child not in parent.finalbody:
            is_side = raises or child not in parent.body
            if is_side and any(_recovers(parent, handler) for handler in parent.handlers):
                return True
        elif isinstance(parent, (ast.If, ast.IfExp)) and child is not parent.test:
            if _asks(parent.test, context):
                return True
        elif isinstance(parent, ast.BoolOp):
            earlier = parent.values[: parent.values.index(child)]  # type: ignore[arg-type]
            if any(_asks(value, context) for value in earlier):
                return True
    return False


def is_inherited(node: ast.AST, context: Context) -> bool:
    """Whether ``node`` reaches a missing name through a variable, so that the line that set it would fail first."""
    while isinstance(node, (ast.Attribute, ast.Call)):
        node = node.value if isinstance(node, ast.Attribute) else node.args[0]
    return isinstance(node, ast.Name) and _absent_path(context.name(node)) is not None
