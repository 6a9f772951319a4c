"""Runs a notebook's code cells in order, in one namespace, as Jupyter's "Run All" would."""

import importlib.machinery
import json
import linecache
import os
import re
from types import CodeType, ModuleType
from typing import Dict, Iterator, List, Tuple

from compat_io.errors import CannotRun
from compat_io.launch import magics, notebook


def cell_of(code: CodeType) -> str:
    """What follows the file's name in the place of ``code``: ":cell 3", or nothing if it is not a notebook's."""
    found = re.search(r":cell \d+$", code.co_filename)
    return found[0] if found else ""


def _read(path: str) -> List[notebook.Cell]:
    try:
        with open(path, "rb") as file:
            found = notebook.cells(json.load(file))
    except OSError as error:
        raise CannotRun(f"{path} cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{path} is not a notebook, because it is not JSON: {error}") from None
    except CannotRun as error:
        raise CannotRun(f"{path} {error}") from None
    if not found:
        raise CannotRun(f"{path} has no cell of Python")
    return found


class Kernel:
    """Raises CannotRun, before any cell runs, if the notebook at ``path`` needs IPython itself."""

    def __init__(self, path: str) -> None:
        self._path, self._shown = os.path.abspath(path), path
        #: Each thing that IPython would do and we do not, with its place.
        self.omitted: List[str] = []
        self._refused: List[str] = []
        self._cells: Dict[int, List[str]] = {cell.number: self._python(cell) for cell in _read(path)}
        if self._refused:
            raise CannotRun("only IPython can run these, so write them in Python:\n  " + "\n  ".join(self._refused))

    def _statement(self, cell: int, row: int, magic: str, body: str = "") -> str:
        meaning, place = magics.of(magic, body), f"`{magic}` at {self._shown}:cell {cell}:{row + 1}"
        if meaning.python is None:
            self._refused.append(place)
        elif meaning.omitted:
            self.omitted.append(f"{meaning.omitted} {place}")
        return f"{meaning.python}\n"

    def _python(self, cell: notebook.Cell) -> List[str]:
        first, _, body = "".join(cell.parts).lstrip().partition("\n")
        if cell.python is None or first.startswith(("%%file", "%%writefile")):
            return [self._statement(cell.number, 0, first.strip(), body)]
        lines = list(cell.python)
        for row, magic in cell.magics.items():
            indent = lines[row][: -len(lines[row].lstrip())]
            lines[row] = indent + self._statement(cell.number, row, magic)
        return lines

    def start(self, main: ModuleType) -> Iterator[Tuple[str, str]]:
        """Prepares ``main`` and the process, and yields the name and the text of each cell, to be run there."""
        os.chdir(os.path.dirname(self._path))
        os.environ.setdefault("MPLBACKEND", "agg")  # or plt.show() would wait for a window to be closed
        # The spec keeps a spawned process from running the JSON as a script.
        vars(main).update(__file__=self._path, __spec__=importlib.machinery.ModuleSpec("__main__", None), display=print)
        for number, lines in self._cells.items():
            name = f"{self._path}:cell {number}"
            linecache.cache[name] = (0, None, lines, name)  # for tracebacks and AutoGraph
            yield name, "".join(lines)
