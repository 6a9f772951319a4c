"""What a file does that brings more code into a run: it imports, adds to ``sys.path``, and refers to functions."""

import ast
import os
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Set, Union

from compat_io.scan.bindings import Module
from compat_io.scan.project import is_tensorflow
from compat_io.scan.references import References, last_word, text_of
from compat_io.scan.spelled import UNKNOWN, spelled

#: The owners of code that runs when its file is imported, and of code that runs only when the file is the script.
TOP, MAIN = "", "__main__"
#: The word of code that picks functions by names that it works out, and so may call any.
ANY = "*"
_PICKING_BUILTINS = {"eval", "exec", "globals"}
_PICKING_ATTRIBUTES = {"modules", "getmembers", "__subclasses__", "Fire", "TestCase"}


class Import(NamedTuple):
    #: Dotted. It may end in ``UNKNOWN``.
    name: str
    #: Where a relative import starts.
    folder: Optional[str]


class Root(NamedTuple):
    """A folder that is put on ``sys.path``."""

    folder: str
    is_first: bool


#: A string is a word that the code uses, which may be the name of a function or a class.
Step = Union[str, Import, Root]


def is_main_test(node: ast.AST) -> bool:
    """Whether ``node`` is the statement ``if __name__ == "__main__":``."""
    test = node.test if isinstance(node, ast.If) else None
    if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq)):
        return False
    return {text_of(side) or last_word(side) for side in (test.left, *test.comparators)} == {"__name__", MAIN}


def owners(module: Module) -> Dict[ast.AST, str]:
    """For each node: ``TOP``, ``MAIN``, or the name of the outermost function or class, without which it cannot run.

    A class's body and a function's defaults run at once, and a decorator may call what it is given.
    """
    found: Dict[ast.AST, str] = {}
    bodies: Dict[ast.AST, str] = {}
    outermost: Dict[ast.AST, Any] = {}
    for node, place in module.places.items():
        found[node] = found.get(place.parent) or bodies.get(node, TOP)
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        outer: Any = outermost.get(place.parent) or (node if is_function or isinstance(node, ast.ClassDef) else None)
        outermost[node] = outer
        if is_main_test(node) or (is_function and not outer.decorator_list):
            bodies.update(dict.fromkeys(node.body, outer.name if is_function else MAIN))  # type: ignore[attr-defined]
    return found


class Steps:
    """``by_owner`` has the steps of a file, in order."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._references = References(module)
        #: The file's functions that change ``sys.path``, as in ``def add_path(path)``.
        self._adders: Set[str] = set()
        self.by_owner: Dict[str, List[Step]] = {}
        owner_of = owners(module)
        for node in module.places:
            self.by_owner.setdefault(owner_of[node], []).extend(self._of(node, owner_of[node]))

    def _of(self, node: Any, owner: str) -> Iterator[Step]:
        parent = self._module.places[node].parent
        if isinstance(node, ast.alias):
            package, level = getattr(parent, "module", None) or "", getattr(parent, "level", 0)
            if isinstance(parent, ast.ImportFrom):
                yield self._import(package, level)
            if node.name != "*":
                yield self._import(f"{package}.{node.name}".lstrip("."), level)
            if node.asname:
                yield node.name
        elif isinstance(node, ast.Call):
            yield from self._of_call(node, owner)
        elif isinstance(node, (ast.Assign, ast.AugAssign)):
            if self._is_sys_path(node.target if isinstance(node, ast.AugAssign) else node.targets[0]):
                yield from self._roots(node.value, is_first=False)
        elif isinstance(node, ast.Attribute):
            is_listed = node.attr == "__dict__" and self._may_be_users_module(node.value)
            yield ANY if is_listed or node.attr in _PICKING_ATTRIBUTES else node.attr
        elif isinstance(node, ast.Name):
            yield ANY if node.id in _PICKING_BUILTINS and self._module.candidates(node) is None else node.id
        elif (text_of(node) or "").isidentifier():
            yield str(text_of(node))

    def _of_call(self, call: ast.Call, owner: str) -> Iterator[Step]:
        word = last_word(call.func)
        if not call.args:
            return
        if word in ("import_module", "__import__"):
            name = spelled(call.args[0], self._module)
            known, unknown, _ = name.lstrip(".").partition(UNKNOWN)
            level = len(name) - len(name.lstrip("."))
            package = [*call.args[1:], *(keyword.value for keyword in call.keywords)][:1]
            if level and package and text_of(package[0]):
                known, level = f"{text_of(package[0])}.{known}", 0
            if known or level:
                yield self._import(known + unknown, level)
        elif word in ("getattr", "vars") and not any(map(text_of, call.args[1:2])):
            if self._may_be_users_module(call.args[0]):
                yield ANY
        elif word in self._adders or word == "addsitedir" or self._is_sys_path(getattr(call.func, "value", call)):
            self._adders.update({owner} - {TOP})
            yield from self._roots(call.args[-1], is_first=word == "insert")

    def _import(self, name: str, level: int) -> Import:
        start = os.path.normpath(os.path.join(os.path.abspath(self._module.path), *[os.pardir] * level))
        return Import(name, start if level else None)

    def _is_sys_path(self, node: ast.AST) -> bool:
        reference = self._references.of(node)
        if reference is None:
            return False
        origin = reference.origins[0]
        return list(filter(None, (origin.module, origin.name, *reference.attributes))) == ["sys", "path"]

    def _may_be_users_module(self, node: ast.AST) -> bool:
        reference = self._references.of(node)
        return reference is not None and not is_tensorflow(reference.origins[0].module)

    def _roots(self, node: ast.AST, is_first: bool) -> Iterator[Root]:
        """``node`` is a folder, a list of folders, or such a list added to ``sys.path``."""
        sides = (node.left, node.right) if isinstance(node, ast.BinOp) else (node,)
        listed: List[ast.AST] = [
            item for side in sides if isinstance(side, (ast.List, ast.Tuple)) for item in side.elts
        ]
        folders = (spelled(item, self._module) for item in listed or [node])
        return (Root(folder, is_first) for folder in folders if folder and UNKNOWN not in folder)
