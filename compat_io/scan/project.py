"""Follows a name to TensorFlow, through aliases and through the other files that are being scanned."""

import ast
import os
import re
from typing import Any, Callable, Dict, Iterable, List, Optional, Set, Tuple, Union

from compat_io import legacy_names
from compat_io.scan.bindings import Binding, Module

#: A dotted name under an imported package, one of the scanned files, or None for anything else.
Meaning = Union[str, Module, None]

_TENSORFLOW = re.compile(r"(tensorflow|compat_io\.v1)(\.|$)")
_IMPORTERS = ("importlib.import_module", "pytest.importorskip")
_MAX_HOPS = 60


def is_tensorflow(meaning: Meaning) -> bool:
    return isinstance(meaning, str) and bool(_TENSORFLOW.match(meaning))


def _text(node: ast.AST) -> Optional[str]:
    """The value of a string literal."""
    value = vars(node).get("value" if type(node).__name__ == "Constant" else "s")
    return value if isinstance(value, str) else None


class Project:
    def __init__(self, modules: Iterable[Module]) -> None:
        self._by_stem: Dict[str, Module] = {}
        for module in modules:
            stem, suffix = os.path.splitext(os.path.abspath(module.path))
            if suffix != ".ipynb":
                self._by_stem[os.path.dirname(stem) if os.path.basename(stem) == "__init__" else stem] = module
        self._known: Dict[ast.AST, Meaning] = {}
        self._following: Set[Tuple[object, ...]] = set()

    def meaning(self, module: Module, node: ast.AST) -> Meaning:
        """What the expression or ``ast.alias`` stands for."""
        if node not in self._known:
            self._known[node] = self._guarded((node,), lambda: self._meaning(module, node))
        return self._known[node]

    def _guarded(self, key: Tuple[object, ...], follow: Callable[[], Meaning]) -> Meaning:
        if key in self._following or len(self._following) > _MAX_HOPS:  # files that import each other
            return None
        self._following.add(key)
        try:
            return follow()
        finally:
            self._following.remove(key)

    def _meaning(self, module: Module, node: ast.AST) -> Meaning:
        if isinstance(node, ast.Attribute):
            return self._member(self.meaning(module, node.value), node.attr)
        if isinstance(node, ast.Name):
            bindings = module.candidates(node)
            return self._starred(module, node.id) if bindings is None else self._best(module, bindings)
        if isinstance(node, ast.alias):
            statement = module.places[node].parent
            if isinstance(statement, ast.Import):
                return self._imported(module, node.name if node.asname else node.name.partition(".")[0], 0)
            inside = self._member(self._imported(module, statement.module, statement.level), node.name)
            dotted = ".".join(filter(None, (statement.module, node.name)))
            return inside if is_tensorflow(inside) else self._file(module, dotted, statement.level) or inside
        if isinstance(node, ast.Call) and node.args:
            if isinstance(node.func, ast.Name) and node.func.id == "getattr" and len(node.args) > 1:
                name = _text(node.args[1])
                return self._member(self.meaning(module, node.args[0]), name) if name else None
            if self.meaning(module, node.func) in _IMPORTERS:
                return _text(node.args[0])
        return None

    def _best(self, module: Module, bindings: List[Binding]) -> Meaning:
        meanings = [self.meaning(module, binding.value) for binding in bindings if binding.value is not None]
        return next(filter(is_tensorflow, meanings), next(iter(meanings), None))

    def _member(self, owner: Meaning, name: str) -> Meaning:
        if not isinstance(owner, Module):
            return None if owner is None else f"{owner}.{name}"
        if owner.exported(name):
            return self._best(owner, owner.exported(name))
        inside = os.path.join(os.path.dirname(os.path.abspath(owner.path)), name)
        is_package = os.path.basename(owner.path) == "__init__.py"
        return (is_package and self._by_stem.get(inside)) or self._starred(owner, name)

    def _starred(self, module: Module, name: str) -> Meaning:
        """A name that the file does not bind, but a ``from ... import *`` may."""

        def follow() -> Meaning:
            sources = [self._imported(module, star.module, star.level) for star in reversed(module.star_imports)]
            for source in sources:
                found = self._member(source, name)
                if found is not None and isinstance(source, Module):
                    return found
                # What TensorFlow exports is unknown without importing it, beyond the names in the table.
                if is_tensorflow(found) and _is_listed(str(source), name):
                    return found
            return "tensorflow" if name == "tf" and (sources or module.path.endswith(".ipynb")) else None

        return self._guarded((module, name), follow)

    def _imported(self, module: Module, dotted: Optional[str], level: int) -> Meaning:
        if not level and is_tensorflow(dotted):
            return dotted
        return self._file(module, dotted or "", level) or (None if level else dotted)

    def _file(self, module: Module, dotted: str, level: int) -> Optional[Module]:
        """The scanned file that an import names. An absolute one is looked for in each folder above ``module``."""
        folder = os.path.dirname(os.path.abspath(module.path))
        for _ in range(level - 1):
            folder = os.path.dirname(folder)
        while True:
            found = self._by_stem.get(os.path.join(folder, *filter(None, dotted.split("."))))
            if found is not None or level or folder == os.path.dirname(folder):
                return found
            folder = os.path.dirname(folder)


def _is_listed(source: str, name: str) -> bool:
    return name in legacy_names.children(legacy_names.lookup(source).name.partition(".")[2])


class Context:
    """What a rule may ask about the file that it is looking at."""

    def __init__(self, project: Project, module: Module) -> None:
        self.module = module
        self._project = project

    def meaning(self, node: ast.AST) -> Meaning:
        return self._project.meaning(self.module, node)

    def name(self, node: ast.AST) -> Optional[str]:
        """The dotted TensorFlow name that ``node`` stands for."""
        meaning = self.meaning(node)
        return str(meaning) if is_tensorflow(meaning) else None

    def parent(self, node: ast.AST) -> Any:
        return self.module.places[node].parent

    def call_of(self, node: ast.AST) -> Optional[ast.Call]:
        """The call in which ``node`` is the function."""
        parent = self.parent(node)
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def value_of(self, node: ast.AST) -> Optional[ast.AST]:
        """The expression that was last assigned to a variable."""
        bindings = self.module.candidates(node) if isinstance(node, ast.Name) else None
        return bindings[0].value if bindings else None
