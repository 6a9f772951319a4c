"""Scans files: reads each, runs the rules over it, and works out its fixed bytes."""

import ast
import functools
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple

from compat_io.scan import fixes
from compat_io.scan.bindings import Module
from compat_io.scan.project import Context, Project
from compat_io.scan.removals import NEEDS_RUN
from compat_io.scan.rules import RULES
from compat_io.scan.source import files
from compat_io.scan.source.code import Code, Edit, Unreadable, lines_of, parse

_LOOKED_AT = (ast.Name, ast.Attribute, ast.Call, ast.alias, ast.Compare)
_lines_of = functools.lru_cache(maxsize=1)(lines_of)


class Use(NamedTuple):
    file: str
    cell: Optional[int]
    line: int
    name: str
    status: str
    why: str
    use: str
    differs: str


class Problem(NamedTuple):
    """A file, or a cell of one, that was not scanned."""

    file: str
    cell: Optional[int]
    line: Optional[int]
    reason: str


class Change(NamedTuple):
    before: bytes
    after: bytes


class Survey:
    def __init__(self, paths: Sequence[str]) -> None:
        self.problems: List[Problem] = []
        self.uses: List[Use] = []
        #: Removed names of Python, NumPy and SciPy that ``compat-io run`` brings back, and ``--fix`` does not.
        self.needs_run: List[Use] = []
        #: By path, the files whose imports ``--fix`` would rewrite.
        self.changes: Dict[str, Change] = {}
        self.files = files.find(paths, self._unlisted)
        modules = [self._read(path) for path in self.files]
        project = Project(modules)
        for module in modules:
            for use in sorted(_uses(Context(project, module)), key=lambda use: (use.cell or 0, use.line)):
                (self.needs_run if use.status == NEEDS_RUN else self.uses).append(use)

    def _unlisted(self, error: OSError) -> None:
        self.problems.append(Problem(error.filename, None, None, f"cannot be read: {error.strerror}"))

    def _read(self, path: str) -> Module:
        module = Module(path)
        try:
            source = files.Source(path)
        except Unreadable as error:
            self.problems.append(Problem(path, None, None, str(error)))
            return module
        edits: List[Tuple[Code, Edit]] = []
        for code in source.codes:
            try:
                module.add(code, parse(code.text))
                edits += [(code, edit) for edit in fixes.edits(code.text)]
            except Unreadable as error:
                self.problems.append(Problem(path, code.cell, error.line, str(error)))
        if edits:
            self.changes[path] = Change(source.raw, source.edited(edits))
        return module


def _uses(context: Context) -> Iterator[Use]:
    for node, place in context.module.places.items():
        if isinstance(node, _LOOKED_AT):
            entry = next(filter(None, (rule.check(node, context) for rule in RULES)), None)
            if entry is not None:
                yield Use(context.module.path, place.code.cell, _line(node, context), *entry)


def _line(node: ast.AST, context: Context) -> int:
    """Where an import starts, and where a method's own name is: a chain of calls may have begun lines before."""
    if isinstance(node, ast.alias):
        return int(context.parent(node).lineno)
    if not (isinstance(node, ast.Attribute) and isinstance(node.value, ast.Call)):
        return int(node.lineno)  # type: ignore[attr-defined]
    first = max(getattr(inner, "lineno", 0) for inner in ast.walk(node.value))
    lines = _lines_of(context.module.places[node].code.text)
    word = re.compile(r"[^#]*\b" + re.escape(node.attr) + r"\b")
    return next((number for number in range(first, len(lines) + 1) if word.match(lines[number - 1])), first)
