"""Which statement gave each name in a file its value, by Python's rules of scope."""

import ast
import bisect
from typing import Any, Dict, List, NamedTuple, Optional, Set, Tuple

from compat_io.scan.source.code import Code

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
#: The most imports of one name that count as alternatives. A notebook may repeat an import in every cell.
_MAX_ALTERNATIVES = 8


class Binding(NamedTuple):
    #: Its place in the order in which the file runs.
    order: int
    #: The ``ast.alias`` of an import, or the expression that was assigned; None where the value is unknown.
    value: Optional[ast.AST]


class Scope:
    def __init__(self, node: Optional[ast.AST], parent: Optional["Scope"]) -> None:
        self.node, self.parent = node, parent
        self.names: Dict[str, List[Binding]] = {}
        #: Names that ``global`` or ``nonlocal`` hands to another scope.
        self.elsewhere: Dict[str, Scope] = {}


class Place(NamedTuple):
    parent: Any
    scope: Scope
    order: int
    code: Code


def _children(node: Any, scope: Scope) -> List[Tuple[ast.AST, Scope]]:
    """Returns the children of ``node`` in the order in which they run, each with the scope that it runs in."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        inner, body = Scope(node, scope), node.body if isinstance(node.body, list) else [node.body]
        if not isinstance(node, ast.ClassDef):
            for argument in ast.iter_child_nodes(node.args):
                if isinstance(argument, ast.arg):
                    inner.names[argument.arg] = [Binding(0, None)]
        inside = set(body)
        return [(child, scope) for child in children if child not in inside] + [(child, inner) for child in body]
    if isinstance(node, _COMPREHENSIONS):
        scope = Scope(node, scope)
        children.sort(key=lambda child: not isinstance(child, ast.comprehension))
    else:  # What is assigned is worked out before the name is bound.
        value = getattr(node, "iter", None) or getattr(node, "value", None)
        if hasattr(node, "target") or hasattr(node, "targets"):
            children.sort(key=lambda child: child is not value)
    return [(child, scope) for child in children]


class Module:
    """The parsed code of one file. The cells of a notebook share one scope."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.top = Scope(None, None)
        #: Every node, in the order in which the file runs.
        self.places: Dict[ast.AST, Place] = {}
        self.star_imports: List[ast.ImportFrom] = []
        #: The names that are read anywhere in the file.
        self.read: Set[str] = set()

    def add(self, code: Code, tree: ast.AST, top_only: bool = False) -> None:
        """``top_only`` leaves out the insides of functions and classes."""
        todo: List[Tuple[ast.AST, Any, Scope]] = [(tree, None, self.top)]
        while todo:  # not recursive: generated code can be deeper than the stack
            node, parent, scope = todo.pop()
            if top_only and isinstance(scope.node, (*_FUNCTIONS, ast.ClassDef)):
                continue
            self.places[node] = Place(parent, scope, len(self.places) + 1, code)
            self._note(node, parent, scope)
            todo += [(child, node, inner) for child, inner in reversed(_children(node, scope))]

    def _note(self, node: Any, parent: Any, scope: Scope) -> None:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                self.read.add(node.id)
            elif isinstance(node.ctx, ast.Store):
                self._bind(scope, node.id, self._assigned(node))
        elif isinstance(node, ast.alias):
            if node.name == "*":
                self.star_imports.append(parent)
            else:
                self._bind(scope, bound_name(node), node)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            home = self.top if isinstance(node, ast.Global) else scope.parent
            if home is not None and home is not scope:
                scope.elsewhere.update(dict.fromkeys(node.names, home))
        elif isinstance(getattr(node, "name", None), str):  # def, class, except ... as
            self._bind(scope, node.name, None)

    def _assigned(self, target: Any) -> Optional[ast.AST]:
        parent = self.places[target].parent
        if type(parent).__name__ in ("Assign", "AnnAssign", "NamedExpr"):
            return parent.value
        if isinstance(parent, (ast.Tuple, ast.List)):
            whole = self._assigned(parent)
            if isinstance(whole, (ast.Tuple, ast.List)) and len(whole.elts) == len(parent.elts):
                return whole.elts[parent.elts.index(target)]
        return None

    def _bind(self, scope: Scope, name: str, value: Optional[ast.AST]) -> None:
        if value is None or getattr(value, "value", True) is not None:  # `except ImportError: tf = None` hides nothing
            scope.elsewhere.get(name, scope).names.setdefault(name, []).append(Binding(len(self.places), value))

    def candidates(self, node: ast.Name) -> Optional[List[Binding]]:
        """What ``node`` may stand for, the likeliest first; None if the file never binds it."""
        place = self.places[node]
        scope: Optional[Scope] = place.scope
        straight = True  # Until a function is left, code runs from top to bottom.
        while scope is not None:
            bindings = scope.names.get(node.id, [])
            if straight:
                earlier = bisect.bisect_left(bindings, (place.order,))
                if earlier:
                    return self._with_alternatives(bindings[max(earlier - _MAX_ALTERNATIVES, 0) : earlier])
            if bindings and not isinstance(scope.node, (ast.ClassDef, *_COMPREHENSIONS)):
                return self._with_alternatives(bindings)
            straight = straight and not isinstance(scope.node, _FUNCTIONS)
            scope = scope.parent
        return None

    def _with_alternatives(self, bindings: List[Binding]) -> List[Binding]:
        """Returns the last binding, then the imports just before it that may apply instead, as with try/except."""
        chosen = [bindings[-1]]
        for binding in reversed(bindings[-_MAX_ALTERNATIVES:-1]):
            if not all(isinstance(each.value, ast.alias) for each in (binding, chosen[-1])):
                break
            chosen.append(binding)
        return chosen

    def exported(self, name: str) -> List[Binding]:
        bindings = self.top.names.get(name)
        return self._with_alternatives(bindings) if bindings else []


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
