"""Scans files: reads each, runs the rules over it, and works out its fixed bytes."""

import ast
import collections
import contextlib
import functools
import os
import re
from typing import Dict, Iterator, List, Mapping, NamedTuple, Optional, Sequence, Set, Tuple

from compat_io import legacy_names
from compat_io.errors import CannotRun
from compat_io.launch import kernel, user_code
from compat_io.legacy_names import NOT_COVERED, STATUSES, WORKS
from compat_io.scan import fixes, guards, missing, steps, tpu
from compat_io.scan.bindings import Module
from compat_io.scan.project import Context, Project
from compat_io.scan.reach import Reach
from compat_io.scan.removals import NEEDS_RUN
from compat_io.scan.rules import RULES, hub_module, standalone_keras
from compat_io.scan.source import files
from compat_io.scan.source.code import Code, Unreadable, lines_of, parse

_LOOKED_AT = (ast.Name, ast.Attribute, ast.Call, ast.alias, ast.Compare)
_GLOBAL = re.compile(r"\bglobal\s")
#: The libraries on top of TensorFlow. They need the store and ``compat-io run``: no rewritten import brings them back.
ON_TOP = (*standalone_keras.PACKAGES, hub_module.PACKAGE)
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
    missing: str


class Problem(NamedTuple):
    """A file, or a cell of one, that was not scanned."""

    file: str
    cell: Optional[int]
    line: Optional[int]
    reason: str


class Change(NamedTuple):
    before: bytes
    after: bytes


class Changes(Mapping[str, Change]):
    """By path, the files whose imports ``--fix`` would rewrite. Their bytes are read when they are asked for."""

    def __init__(self) -> None:
        self.paths: Dict[str, None] = {}

    def __getitem__(self, path: str) -> Change:
        """Raises ``Unreadable`` if the file can no longer be read."""
        if path not in self.paths:
            raise KeyError(path)
        source = files.Source(path)
        edits = [(code, edit) for code, _ in _parsed(source, []) for edit in fixes.edits(code.text)]
        return Change(source.raw, source.edited(edits))

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


class Survey:
    """Looks at the files in ``paths``, one at a time, and at those that a file which is named there imports.

    Without ``list_working``, the uses that work are only counted.
    """

    def __init__(self, paths: Sequence[str], list_working: bool = True) -> None:
        self.problems: List[Problem] = []
        self.uses: List[Use] = []
        #: Removed names of Python and its libraries that ``compat-io run`` brings back, and ``--fix`` does not.
        self.needs_run: List[Use] = []
        #: Uses of missing names for which the code has a way round.
        self.guarded: List[Use] = []
        #: Uses that are not covered, but that only a run on a TPU reaches, or that no run of the scripts does.
        self.tpu_only: List[Use] = []
        self.not_reached: List[Use] = []
        #: Whether a use needs what ``compat-io setup`` fetches.
        self.needs_setup = False
        self.changes = Changes()
        #: The imported files that ``--fix`` would rewrite if they were named too.
        self.fixable_imports: List[str] = []
        named = files.find(paths, self._unlisted)
        self._named = set(named)
        self._in_folders = set(map(os.path.realpath, files.find(list(filter(os.path.isdir, paths)), lambda _: None)))
        self._reach = Reach([path for path in paths if not os.path.isdir(path)], _quietly)
        imported = (path for path in self._reach.imported if os.path.realpath(path) not in self._in_folders)
        self.files = named + list(map(_shown, imported))
        self.list_working = list_working
        self._unlisted_working = 0
        #: The missing names that some file assigns, and those that some file guards.
        self._supplied: Set[str] = set()
        self._guarded_somewhere: Set[str] = set()
        #: The uses of a missing name through a variable, which are as safe as the statement that set the variable.
        self._inherited: Set[Use] = set()
        project = Project(self.files, self._reach.roots, functools.partial(_quietly, top_only=True))
        for path in self.files:
            self._look_at(Context(project, self._read(path)))
        self._excuse_across_files()

    def counts(self) -> Dict[str, int]:
        """How many uses have each status."""
        found = collections.Counter(use.status for use in self.uses)
        found[WORKS] += self._unlisted_working
        return {status: found[status] for status in STATUSES}

    def _unlisted(self, error: OSError) -> None:
        self.problems.append(Problem(error.filename, None, None, f"cannot be read: {error.strerror}"))

    def _read(self, path: str) -> Module:
        module = Module(path)
        try:
            source = files.Source(path)
        except Unreadable as error:
            self.problems.append(Problem(path, None, None, str(error)))
            return module
        if path.lower().endswith(".ipynb") and source.codes and os.path.realpath(path) not in self._in_folders:
            try:
                kernel.Kernel(path)
            except CannotRun as error:
                self._add(Use(path, None, 1, "IPython", NOT_COVERED, " ".join(str(error).split()), "", "", ""))
        is_fixable = False
        for code, tree in _parsed(source, self.problems):
            module.add(code, tree)
            is_fixable = is_fixable or fixes.applies(code.text)
        if is_fixable and path in self._named:
            self.changes.paths[path] = None
        elif is_fixable:
            self.fixable_imports.append(path)
        return module

    def _look_at(self, context: Context) -> None:
        found = []
        for node, place in context.module.places.items():
            if isinstance(node, _LOOKED_AT):
                self._supplied.update(guards.supplied(node, context))
                entry = next(filter(None, (rule.check(node, context) for rule in RULES)), None)
                if entry is not None:
                    found.append((Use(context.module.path, place.code.cell, _line(node, context), *entry), node))
        asked_for = guards.asked_for(context) if any(use.missing for use, _ in found) else set()
        is_whole = os.path.realpath(context.module.path) in self._in_folders
        owners = {} if is_whole else steps.owners(context.module)
        for use, node in sorted(found, key=lambda pair: (pair[0].cell or 0, pair[0].line)):
            if use.missing and (_absent(use) in asked_for or guards.is_guarded(node, use.name, context)):
                self._guarded_somewhere.add(_absent(use))
                self.guarded.append(use)
            elif use.status != NOT_COVERED:
                self._add(use)
            elif not is_whole and not self._reach.includes(use.file, owners[node]):
                self.not_reached.append(use)
            elif use.missing != missing.NEVER and tpu.is_only_for_tpu(node, use.name, context):
                self.tpu_only.append(use)
            else:
                if use.missing and guards.is_inherited(node, context):
                    self._inherited.add(use)
                self._add(use)

    def _add(self, use: Use) -> None:
        if use.name.partition(".")[0] in ON_TOP or (use.status != NOT_COVERED and legacy_names.needs_setup(use.name)):
            self.needs_setup = True
        if use.status == WORKS and not self.list_working:
            self._unlisted_working += 1
        else:
            (self.needs_run if use.status == NEEDS_RUN else self.uses).append(use)

    def _excuse_across_files(self) -> None:
        everything, self.uses = self.uses, []
        for use in everything:
            path = _absent(use) if use.missing else use.name
            is_excused = path in self._supplied or (path in self._guarded_somewhere and use in self._inherited)
            (self.guarded if is_excused else self.uses).append(use)


def _absent(use: Use) -> str:
    """The first missing part of a missing name."""
    absent = missing.absence(use.name)
    assert absent is not None
    return absent.path


def _parsed(source: files.Source, problems: List[Problem]) -> Iterator[Tuple[Code, ast.AST]]:
    for code in source.codes:
        try:
            yield code, parse(code.text)
        except Unreadable as error:
            problems.append(Problem(source.path, code.cell, error.line, str(error)))


def _shown(path: str) -> str:
    """An absolute path as the report gives it: from the working folder, if it lies in that."""
    return os.path.relpath(path) if user_code.within(path, os.getcwd()) else path


def _quietly(path: str, top_only: bool = False) -> Module:
    """Parses a file for what it imports or exports. Errors are reported when it is scanned itself."""
    module = Module(path)
    with contextlib.suppress(Unreadable):
        for code, tree in _parsed(files.Source(path), []):
            module.add(code, tree, top_only and not _GLOBAL.search(code.text))
    return module


def _line(node: ast.AST, context: Context) -> int:
    """Returns the line to report: an import's first, or the one with a method's name in a chain of several lines."""
    if isinstance(node, ast.alias):
        return int(context.parent(node).lineno)
    if not (isinstance(node, ast.Attribute) and isinstance(node.value, ast.Call)):
        return int(node.lineno)  # type: ignore[attr-defined]
    first = max(getattr(inner, "lineno", 0) for inner in ast.walk(node.value))
    lines = _lines_of(context.module.places[node].code.text)
    word = re.compile(r"[^#]*\b" + re.escape(node.attr) + r"\b")
    return next((number for number in range(first, len(lines) + 1) if word.match(lines[number - 1])), first)
