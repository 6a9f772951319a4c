"""What an expression stands for, as far as its own file can tell: an import, and the attributes that follow it."""

import ast
from typing import Dict, List, NamedTuple, Optional, Tuple

from compat_io.scan.bindings import Binding, Module

#: The ``module`` of an Origin for a name that the file does not bind, and that one of its ``*`` imports may.
STARS = "*"
_IMPORTERS = ("importlib.import_module", "pytest.importorskip")
MAX_HOPS = 60


class Origin(NamedTuple):
    """``import module``, or ``from module import name``. ``level`` counts the dots of a relative import."""

    module: str
    level: int = 0
    name: str = ""


class Reference(NamedTuple):
    """An imported name and the attributes after it. It holds no syntax tree, so it is cheap to keep for other files."""

    #: The likeliest first. There are several after ``try: import ... except ImportError: import ...``.
    origins: Tuple[Origin, ...]
    attributes: Tuple[str, ...] = ()


def text_of(node: ast.AST) -> Optional[str]:
    """The value of a string literal."""
    value = vars(node).get("value" if type(node).__name__ == "Constant" else "s")
    return value if isinstance(value, str) else None


def last_word(node: Optional[ast.AST]) -> str:
    """``c`` for ``c`` and for ``a.b.c``, and "" for any other expression."""
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def _member(owner: Optional[Reference], name: Optional[str]) -> Optional[Reference]:
    if owner is None or not name or len(owner.attributes) > MAX_HOPS:
        return None
    return Reference(owner.origins, (*owner.attributes, name))


def _is_importer(function: Reference) -> bool:
    spellings = (filter(None, (origin.module, origin.name, *function.attributes)) for origin in function.origins)
    return any(".".join(parts) in _IMPORTERS for parts in spellings)


class References:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._known: Dict[ast.AST, Optional[Reference]] = {}
        self._depth = 0
        #: The modules of the file's ``*`` imports, the last first.
        self.stars = [Origin(star.module or "", star.level) for star in reversed(module.star_imports)]

    def of(self, node: ast.AST) -> Optional[Reference]:
        """What the expression or ``ast.alias`` stands for; None if it is nothing that was imported."""
        if node not in self._known:
            self._known[node] = None  # for `a = b` and `b = a`
            if self._depth < MAX_HOPS:
                self._depth += 1
                self._known[node] = self._follow(node)
                self._depth -= 1
        return self._known[node]

    def exported(self) -> Dict[str, Optional[Reference]]:
        """Each name that another file can import from this one."""
        return {name: self._bound(self._module.exported(name)) for name in self._module.top.names}

    def _follow(self, node: ast.AST) -> Optional[Reference]:
        if isinstance(node, ast.Attribute):
            return _member(self.of(node.value), node.attr)
        if isinstance(node, ast.Name):
            bindings = self._module.candidates(node)
            return Reference((Origin(STARS, 0, node.id),)) if bindings is None else self._bound(bindings)
        if isinstance(node, ast.alias):
            statement = self._module.places[node].parent
            if isinstance(statement, ast.Import):
                return Reference((Origin(node.name if node.asname else node.name.partition(".")[0]),))
            return Reference((Origin(statement.module or "", statement.level, node.name),))
        if isinstance(node, ast.Call) and node.args:
            if isinstance(node.func, ast.Name) and node.func.id == "getattr" and len(node.args) > 1:
                return _member(self.of(node.args[0]), text_of(node.args[1]))
            name = text_of(node.args[0])
            function = self.of(node.func) if name else None
            if name and function is not None and _is_importer(function):
                return Reference((Origin(name),))
        return None

    def _bound(self, bindings: List[Binding]) -> Optional[Reference]:
        found = [each for each in (self.of(binding.value) for binding in bindings if binding.value) if each]
        if len(found) > 1:  # imports, all of them
            return Reference(tuple(dict.fromkeys(origin for each in found for origin in each.origins)))
        return found[0] if found else None
