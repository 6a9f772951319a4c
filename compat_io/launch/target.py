"""Finding and importing the function that ``FILE.py:FUNC`` names."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys
from typing import Any, Callable

from compat_io.errors import CannotRun
from compat_io.launch import checkouts, redirect


class Target:
    def __init__(self, text: str) -> None:
        file, _, self.function = text.rpartition(":")
        if not file or not all(part.isidentifier() for part in self.function.split(".")):
            raise CannotRun(f"expected FILE.py:FUNC, such as pipeline.py:input_fn, got {text!r}")
        if not os.path.isfile(file):
            raise CannotRun(f"no such file: {file}")
        self.text = text
        self.file = os.path.realpath(file)
        self.folder = os.path.dirname(self.file)

    def load(self, legacy: bool) -> Callable[[], Any]:
        """Imports the file, for the life of the process. Its neighbours and the working folder can be imported."""
        root = checkouts.package_root(self.folder)
        names = os.path.splitext(os.path.relpath(self.file, root))[0].split(os.sep)
        sys.argv[:] = [self.file]  # for tf.flags and argparse
        sys.path.insert(0, root)  # ahead of any other copy of the package
        sys.path.append(os.getcwd())
        redirect.start_in(self.folder, legacy)

        name = ".".join(names)
        loader = importlib.machinery.SourceFileLoader(name, self.file)
        spec: Any = importlib.util.spec_from_file_location(name, self.file, loader=loader)
        found: Any = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(name, found)
        loader.exec_module(found)
        for part in self.function.split("."):
            if not hasattr(found, part):
                raise CannotRun(f"{self.text}: the file defines no {self.function}")
            found = getattr(found, part)
        if not callable(found):
            raise CannotRun(f"{self.text} is a {type(found).__name__}: name the function that builds the pipeline")
        function: Callable[[], Any] = found
        return function
