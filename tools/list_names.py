"""Writes the list of names by which `compat-io scan` knows what exists, from the real releases.

Run it on the newest TensorFlow, after `compat-io setup`:

    python tools/list_names.py OLD_PYTHON...   writes the list; each OLD_PYTHON has a release of TensorFlow 1
    python tools/list_names.py --check         exits with 1 if the drop-in no longer agrees with the list
"""

import argparse
import ast
import collections
import gzip
import importlib
import json
import logging
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
import types
from typing import Dict, Iterable, Iterator, List, Optional, Set, Tuple

Names = Dict[str, Set[str]]

#: What is inside other packages' modules, such as `tf.python.ops.array_ops.np`, is not listed.
OURS = re.compile(r"(tensorflow(_core|_estimator)?|compat_io)(\.|$)")
#: The modules that have no place under `tensorflow.` that is their own, and are listed where they are first met.
PACKAGED = re.compile(r"tensorflow\._(api|tf1)\.|compat_io\.v1\._")
#: The modules that a private module imports for its own use are not looked into from there.
PRIVATE = re.compile(r"(^|\.)(python|core|compiler|tools|toco|dtensor)(\.|$)")
#: Not imported, and not looked into: programs, which may do anything as they load.
PROGRAMS = re.compile(r"(_tests?|_benchmarks?|\.examples|\.benchmarks)$")
#: The classes whose attributes are listed too. Other classes and objects may make theirs up as they are asked.
CLASSES = ("data.Dataset",)


def join(module: str, name: str) -> str:
    return f"{module}.{name}".strip(".")


def is_module(value: object) -> bool:
    return issubclass(type(value), types.ModuleType)


def plain(names: Iterable[str]) -> Set[str]:
    return {name for name in names if name.isidentifier() and not name.startswith("__")}


def submodules(folders: Iterable[str]) -> Set[str]:
    return plain(module.name for module in pkgutil.iter_modules(list(folders)))


def tensorflow_folder() -> str:
    """Where the source is, which on 1.15 is not where `tensorflow` is."""
    return os.path.dirname(os.path.dirname(importlib.import_module("tensorflow.python.ops").__path__[0]))


# In each old release's own process


def bound_in(node: ast.AST) -> Iterator[str]:
    """The names that a module's source defines, for one that TensorFlow does not load itself."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.ClassDef)):
            yield child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif isinstance(child, ast.alias) and child.name == "*":
            try:
                yield from dir(importlib.import_module(getattr(node, "module", "")))
            except Exception:  # some of contrib does not load in its own release
                continue
        elif isinstance(child, ast.alias):
            yield child.asname or child.name.partition(".")[0]
        else:
            yield from bound_in(child)


def add_attributes(found: Names, path: str, module: object) -> None:
    """A package's names, and those of the modules that it hands out under a name that is not their file's."""
    found[path] |= plain(dir(module))
    for name in plain(dir(module)):
        inner, inner_path = getattr(module, name, None), join(path, name)
        if inner_path in CLASSES:
            found[inner_path] |= plain(dir(inner))
        elif is_module(inner) and name[0] != "_" and OURS.match(inner.__name__) and name not in path.split("."):
            is_public = not (PRIVATE.search(path) or path.startswith("contrib.")) or "api." in inner.__name__
            if is_public and path.count(".") < 4 and name not in ("python", "core"):
                add_attributes(found, inner_path, inner)
            elif not PRIVATE.search(path):
                found[inner_path] |= plain(dir(inner))


def dump_old(output: str) -> None:
    tf = importlib.import_module("tensorflow")
    logging.getLogger("tensorflow").disabled = True  # it warns of each old name that is read
    dir(tf.contrib)  # loads it
    found: Names = collections.defaultdict(set)
    add_attributes(found, "", tf)
    top = tensorflow_folder()
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(plain(folders) - {"include", "_api"})
        for file in sorted(files):
            stem, suffix = os.path.splitext(file)
            path = os.path.relpath(os.path.join(folder, stem), top).replace(os.sep, ".")
            path = re.sub(r"\.?__init__$", "", path)
            if suffix != ".py" or not path:
                continue
            parts = path.split(".")
            for end, part in enumerate(parts):
                found[".".join(parts[:end])].add(part)
            module = sys.modules.get("tensorflow." + path)
            if module is None:
                with open(os.path.join(folder, file), "rb") as source:
                    try:
                        found[path] |= plain(bound_in(ast.parse(source.read())))
                    except SyntaxError:  # a script for Python 2
                        continue
            elif stem == "__init__" and path != "python":
                add_attributes(found, path, module)
            else:
                found[path] |= plain(dir(module))
    with open(output, "w") as file:
        json.dump([tf.__version__, {path: sorted(names) for path, names in found.items()}], file)


# On the newest release


def minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def old_names(pythons: List[str]) -> Tuple[List[str], Dict[str, Dict[str, str]]]:
    """The releases, and by module each name with the last release that had it."""
    from compat_io.legacy_names import shorten

    dumps = []
    with tempfile.TemporaryDirectory() as folder:
        for python in pythons:
            output = os.path.join(folder, "names.json")
            subprocess.run([python, os.path.abspath(__file__), "--dump", output], check=True)
            with open(output) as file:
                dumps.append(json.load(file))
    dumps.sort(key=lambda dump: [int(part) for part in minor(dump[0]).split(".")])
    last_in: Dict[str, Dict[str, str]] = collections.defaultdict(dict)
    for version, modules in dumps:
        for path, names in modules.items():
            for name in names:
                module, _, last = shorten(join(path, name)).rpartition(".")
                if last == name:
                    last_in[module][name] = minor(version)
                if shorten(path) == path:
                    last_in[path][name] = minor(version)
    return [minor(version) for version, _ in dumps], last_in


def given(path: str) -> Optional[Tuple[object]]:
    """What the drop-in gives for a name, in a tuple; None if it gives nothing."""
    from compat_io.v1 import _resolve

    try:
        value = _resolve.resolve(path)
        if is_module(value):
            dir(value)  # a lazy one loads now
    except _resolve.NotSetUp as error:
        sys.exit(str(error))
    except Exception:  # a module that is there, but no longer loads
        return None
    return None if value is _resolve.MISSING else (value,)


def offered(path: str) -> Tuple[Set[str], Set[str]]:
    """The names that one of the drop-in's modules or classes shows, and the files in it, which are not imported yet."""
    from compat_io.v1 import _resolve

    if path in CLASSES:
        return plain(dir(_resolve.resolve(path))), set()
    behind = _resolve.modules_behind(path)
    shown = plain([*_resolve.names_under(path), *(name for module in behind for name in dir(module))])
    folders = [folder for module in behind for folder in vars(module).get("__path__", ())]
    return shown, submodules([*folders, os.path.join(tensorflow_folder(), *path.split("."))]) - shown


def walk_newest(old: Dict[str, Dict[str, str]]) -> Tuple[Names, Dict[str, str]]:
    """The names of each module of the drop-in, and the modules that are another one again."""
    from compat_io.legacy_names import children, shorten
    from compat_io.v1 import _resolve

    has: Names = {}
    aliases: Dict[str, int] = {}
    first_path: Dict[int, str] = {}
    todo = collections.deque([""])
    while todo:
        path = todo.popleft()
        shown, files = offered(path)
        was = set(old.get(path, ()))
        unopened = {name for name in files if name not in was or PROGRAMS.search("." + name)}
        has[path] = set(unopened)
        for name in sorted((shown | files | was) - unopened):
            inner = join(path, name)
            found = given(inner)
            if found is None:
                continue
            has[path].add(name)
            (value,) = found
            if shorten(inner) != inner or not (inner in CLASSES or (is_module(value) and name[0] != "_")):
                continue
            home = getattr(value, "__name__", "")
            if home == "tensorflow.python" and inner != "python":  # reached by a row that falls back on all of `tf`
                continue
            is_own = value is _resolve.EMPTY or inner in CLASSES or children(inner) or home == "tensorflow." + inner
            is_new = id(value) not in first_path and home.endswith("." + name) and PACKAGED.match(home)
            if is_own or is_new or (inner in old and OURS.match(home)):
                todo.append(inner)
                first_path.setdefault(id(value), inner)
            elif not PRIVATE.search(path):
                aliases[inner] = id(value)
    return has, {path: first_path[key] for path, key in aliases.items() if key in first_path}


def write(pythons: List[str]) -> None:
    from compat_io.legacy_names import inventory
    from compat_io.v1._mends.moved import _PUBLIC_HOMES

    releases, old = old_names(pythons)
    has, links = walk_newest(old)
    lost = {path: {name: last for name, last in old.get(path, {}).items() if name not in has[path]} for path in has}
    listed = inventory.Inventory(
        newest=minor(importlib.import_module("tensorflow").__version__),
        old=releases,
        has={path: " ".join(sorted(names)) for path, names in has.items()},
        links=links,
        lost={path: names for path, names in lost.items() if names},
        public_homes=list(_PUBLIC_HOMES),
    )
    scratch = inventory.FILE + ".new"
    with open(scratch, "wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        packed.write(json.dumps(listed._asdict(), sort_keys=True, indent=0).encode("utf-8"))
    os.replace(scratch, inventory.FILE)


def disagreements(modules: Iterable[str]) -> Iterator[str]:
    """Where `scan` and the drop-in would say different things of a name in one of ``modules``."""
    from compat_io.legacy_names import INDEX, inventory

    listed = inventory.load()
    for path in modules:
        shown, files = offered(path)
        for name in sorted({*shown, *listed.has[path].split(), *listed.lost.get(path, ())}):
            inner, said = join(path, name), inventory.absence(join(path, name)) is None
            if inner not in INDEX and not (said and name in files) and said != (given(inner) is not None):
                yield f"tf.{inner}: the drop-in {'lacks' if said else 'has'} it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pythons", metavar="OLD_PYTHON", nargs="*")
    parser.add_argument("--check", action="store_true", help="compare the list with the drop-in, and write nothing")
    parser.add_argument("--dump", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.dump:
        dump_old(args.dump)
    elif args.check:
        from compat_io.legacy_names import inventory

        found = list(disagreements(inventory.load().has))
        if found:
            sys.exit("\n".join([*found, "The list is out of date: run tools/list_names.py OLD_PYTHON..."]))
    elif args.pythons:
        write(args.pythons)
    else:
        parser.error("name the Python of each release of TensorFlow 1, or give --check")


if __name__ == "__main__":
    main()
