"""The path or the module name that an expression spells, worked out without running it."""

import ast
import os
import re
from typing import Any, Callable, Dict

from compat_io.scan.bindings import Module
from compat_io.scan.references import last_word, text_of

#: Stands for each part that only a run can tell.
UNKNOWN = "*"
#: The most expressions that are looked into, since each variable may be made of the one before it, twice.
_MAX_PARTS = 60
_FIELD = re.compile(r"%\w|\{[^{}]*\}")
_SAME = "abspath realpath normpath expanduser resolve absolute as_posix fspath str Path join joinpath"
#: By the last word of a function or an attribute: what it makes of its owner's text and its arguments, joined.
_PATHS: Dict[str, Callable[[str], str]] = {
    **dict.fromkeys(_SAME.split(), str),
    **dict.fromkeys(("dirname", "parent"), lambda path: os.path.join(path, os.pardir)),
    **dict.fromkeys(("getcwd", "cwd", "curdir"), lambda path: os.curdir),
    "pardir": lambda path: os.pardir,
}


def spelled(expression: ast.AST, module: Module) -> str:
    """Follows variables, ``+``, formatting, ``__file__``, ``os.path`` and ``pathlib``. A path is not normalised."""
    budget = iter(range(_MAX_PARTS))

    def text(node: Any) -> str:
        if node is None or next(budget, None) is None:
            return UNKNOWN
        if isinstance(node, ast.Name):
            bindings = module.candidates(node)
            if not bindings:
                return os.path.abspath(module.path) if node.id == "__file__" else UNKNOWN
            return "" if isinstance(bindings[0].value, ast.alias) else text(bindings[0].value)  # `os` in `os.path`
        if isinstance(node, ast.BinOp):
            left, right = text(node.left), text(node.right)
            if isinstance(node.op, ast.Mod):
                return _FIELD.sub(UNKNOWN, left)
            return left + (right or UNKNOWN) if isinstance(node.op, ast.Add) else os.path.join(left, right)
        if isinstance(node, ast.JoinedStr):
            return "".join(text_of(part) or text(getattr(part, "value", None)) or UNKNOWN for part in node.values)
        if isinstance(node, ast.Subscript) and last_word(node.value) == "parents":
            index = getattr(node.slice, "value", None)  # Before Python 3.9 the number is wrapped once more.
            up = getattr(index, "n", index)
            if isinstance(up, int) and up < _MAX_PARTS:
                return os.path.join(text(node.value.value), *[os.pardir] * (up + 1))  # type: ignore[attr-defined]
        if isinstance(node, (ast.Call, ast.Attribute)):
            function = getattr(node, "func", node)
            word, owner = last_word(function), text(function.value) if isinstance(function, ast.Attribute) else ""
            if word == "format":
                return _FIELD.sub(UNKNOWN, owner)
            if word in _PATHS:
                return _PATHS[word](os.path.join(owner, *map(text, getattr(node, "args", ()))))
            return owner if word == "path" else UNKNOWN
        return text_of(node) or UNKNOWN

    return text(expression)
