"""Follows a name to TensorFlow, through aliases and through the other files that are being scanned.

Only the file that is being looked at has a syntax tree. Of a file that it imports, the top-level names are kept.
"""

import ast
import os
import re
from typing import Any, Callable, Dict, Iterable, List, NamedTuple, Optional, Sequence, Tuple, Union

from compat_io import legacy_names
from compat_io.scan.bindings import Module
from compat_io.scan.references import MAX_HOPS, STARS, Origin, Reference, References
from compat_io.scan.stars import Stars


class File(NamedTuple):
    """One of the scanned files."""

    #: Absolute.
    path: str


#: A dotted name under an imported package, or one of the scanned files.
Imported = Union[str, File]
#: None is anything else.
Meaning = Optional[Imported]

_TENSORFLOW = re.compile(r"(tensorflow|compat_io\.v1)(\.|$)")


def is_tensorflow(meaning: Meaning) -> bool:
    return isinstance(meaning, str) and bool(_TENSORFLOW.match(meaning))


class Exports(NamedTuple):
    names: Dict[str, Optional[Reference]]
    #: What its ``*`` imports name, the last first.
    stars: List[Imported]


class Project:
    """``read`` parses the top level of a file. It is called once for each file that another takes a name from.

    ``roots`` are folders that are known to be on ``sys.path``.
    """

    def __init__(self, paths: Iterable[str], roots: Iterable[str], read: Callable[[str], Module]) -> None:
        self._read = read
        self._roots = list(roots)
        self._folders: Dict[str, Dict[str, File]] = {}
        for path in map(os.path.abspath, paths):
            stem, suffix = os.path.splitext(path)
            if suffix != ".ipynb":
                folder, name = os.path.split(os.path.dirname(stem) if os.path.basename(stem) == "__init__" else stem)
                self._folders.setdefault(folder, {})[name] = File(path)
        self._exports: Dict[File, Exports] = {}
        self._members: Dict[Tuple[File, str], Meaning] = {}
        self._depth = 0
        self._stars: Stars[Imported] = Stars(self._describe)

    def resolve(self, file: File, stars: Sequence[Imported], reference: Reference) -> Meaning:
        """What a reference means in ``file``, which has these ``*`` imports."""
        meanings = [self._origin(file, stars, origin) for origin in reference.origins]
        meaning = next(filter(is_tensorflow, meanings), meanings[0])
        for name in reference.attributes:
            meaning = self._member(meaning, name)
        return meaning

    def star_sources(self, file: File, references: References) -> List[Imported]:
        """Returns the modules of the file's ``*`` imports. A relative one that is not being scanned is "", unknown."""
        return list(dict.fromkeys(self._imported(file, origin) or "" for origin in references.stars))

    def _origin(self, file: File, stars: Sequence[Imported], origin: Origin) -> Meaning:
        if origin.module == STARS:
            return self._starred(file, stars, origin.name)
        module = self._imported(file, origin)
        if not origin.name:
            return module
        inside = self._member(module, origin.name)
        return inside if is_tensorflow(inside) else self._file(file, origin) or inside

    def _member(self, owner: Meaning, name: str) -> Meaning:
        if not isinstance(owner, File):
            return None if owner is None else f"{owner}.{name}"
        if (owner, name) not in self._members and self._depth < MAX_HOPS:
            self._members[owner, name] = None  # for files that import the name from each other
            self._depth += 1
            self._members[owner, name] = self._exported(owner, name)
            self._depth -= 1
        return self._members.get((owner, name))

    def _exported(self, file: File, name: str) -> Meaning:
        names, stars = self._exports_of(file)
        if name not in names:
            return self._submodules(file).get(name) or self._starred(file, stars, name)
        reference = names[name]
        return None if reference is None else self.resolve(file, stars, reference)

    def _exports_of(self, file: File) -> Exports:
        if file not in self._exports:
            references = References(self._read(file.path))
            self._exports[file] = Exports(references.exported(), self.star_sources(file, references))
        return self._exports[file]

    def _submodules(self, file: File) -> Dict[str, File]:
        folder, name = os.path.split(file.path)
        return self._folders.get(folder, {}) if name == "__init__.py" else {}

    def _starred(self, file: File, stars: Sequence[Imported], name: str) -> Meaning:
        """A name that the file does not bind, but a ``from ... import *`` may."""
        definer = next(filter(None, (self._stars.definer(source, name) for source in stars)), None)
        found = self._member(definer, name)
        is_likely_tensorflow = name == "tf" and (stars or file.path.endswith(".ipynb"))
        return "tensorflow" if found is None and is_likely_tensorflow else found

    def _describe(self, source: Imported) -> Tuple[Iterable[str], Sequence[Imported]]:
        """The names that a ``*`` import finds in ``source`` itself, and that one's own ``*`` imports."""
        if isinstance(source, File):
            names, stars = self._exports_of(source)
            return [*names, *self._submodules(source)], stars
        if is_tensorflow(source):
            return legacy_names.children(legacy_names.lookup(source).name.partition(".")[2]), ()
        return (), ()

    def _imported(self, file: File, origin: Origin) -> Meaning:
        if not origin.level and is_tensorflow(origin.module):
            return origin.module
        return self._file(file, origin._replace(name="")) or (None if origin.level else origin.module)

    def _file(self, file: File, origin: Origin) -> Optional[File]:
        """The scanned file that an import names. An absolute one is looked for above ``file``, then in the roots."""
        parts = list(filter(None, (*origin.module.split("."), origin.name)))
        folder = os.path.dirname(file.path)
        for _ in range(origin.level - 1):
            folder = os.path.dirname(folder)
        folders = [folder]
        while not origin.level and folders[-1] != os.path.dirname(folders[-1]):
            folders.append(os.path.dirname(folders[-1]))
        for folder in folders if origin.level else folders + self._roots:
            parent, name = os.path.split(os.path.join(folder, *parts))
            if name in self._folders.get(parent, {}):
                return self._folders[parent][name]
        return None


class Context:
    """What a rule may ask about the file that it is looking at."""

    def __init__(self, project: Project, module: Module) -> None:
        self.module = module
        self._project = project
        self._file = File(os.path.abspath(module.path))
        self._references = References(module)
        self._stars = project.star_sources(self._file, self._references)
        self._meanings: Dict[Optional[Reference], Meaning] = {None: None}

    def meaning(self, node: ast.AST) -> Meaning:
        """What the expression or ``ast.alias`` stands for."""
        reference = self._references.of(node)
        if reference is not None and reference not in self._meanings:
            self._meanings[reference] = self._project.resolve(self._file, self._stars, reference)
        return self._meanings[reference]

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
