"""The code cells of a Jupyter notebook, with IPython's own syntax told apart from Python. For ``scan`` and ``run``."""

import ast
import io
import re
import warnings
from typing import Any, Dict, List, NamedTuple, Optional, Sequence

from compat_io.errors import CannotRun

_PYTHON_CELL_MAGICS = re.compile(r"\s*%%(time|timeit|capture|prun|debug|python[23]?|(write)?file\s+(-a\s+)?\S+\.py)\b")
_TIMED = re.compile(r"\s*(%(?:timeit|time|prun)\s)")
_MAGIC = re.compile(
    r"\s*([%!?]|[\w., ]+=\s*[%!]|[\w.*]+\?\??\s*$"
    r"|(pip|conda|cd|ls|cat|cp|mv|rm|mkdir|run|env|load_ext|matplotlib)\s+[^=\s])"
)


class Cell(NamedTuple):
    #: Counting from 1, and counting every kind.
    number: int
    #: The JSON strings that make up its text.
    parts: Sequence[str]
    #: Its lines with IPython's syntax hidden, and each character where it was. None if it is in another language.
    python: Optional[List[str]]
    #: What was hidden, by the index of its line.
    magics: Dict[int, str]


def _failing_row(lines: List[str]) -> Optional[int]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the notebook's own escapes and literals
            ast.parse("".join(lines))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        number = getattr(error, "lineno", None) or 0
        return number - 1 if 0 < number <= len(lines) else None
    return None


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def _hide_magics(lines: List[str]) -> Dict[int, str]:
    """Only lines that fail to parse are changed, so a ``%`` that continues an expression stays."""
    magics: Dict[int, str] = {}
    for row in iter(lambda: _failing_row(lines), None):
        line = lines[row]
        timed = _TIMED.match(line)
        if not _MAGIC.match(line) and not line.lstrip().startswith("0;  "):
            break
        magics.setdefault(row, line.strip())
        if timed and not line[timed.end() :].lstrip().startswith("-") and not line.rstrip().endswith("\\"):
            lines[row] = line[: timed.start(1)] + "0;".ljust(len(timed.group(1))) + line[timed.end() :]
            continue
        code = line.lstrip()
        lines[row] = line[: len(line) - len(code)] + "0" + _blank(code[1:])
        for later in range(row + 1, len(lines)):
            if not magics[row].endswith("\\"):
                break
            magics[row] = magics[row][:-1] + lines[later].strip()
            lines[later] = _blank(lines[later])
    return magics


def _cell(number: int, source: Any) -> Cell:
    parts = [source] if isinstance(source, str) else source
    text = "".join(parts)
    if text.lstrip().startswith("%%") and not _PYTHON_CELL_MAGICS.match(text):
        return Cell(number, parts, None, {})
    lines = list(io.StringIO(text, newline=""))
    return Cell(number, parts, lines, _hide_magics(lines))


def cells(notebook: Any) -> List[Cell]:
    """Returns the code cells of a notebook's parsed JSON. The list is empty for a notebook in another language."""
    try:
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        if not language.lower().startswith("python"):
            return []
        # Before version 4 of the format, cells were in worksheets.
        listed = notebook["cells"] if "cells" in notebook else [c for w in notebook["worksheets"] for c in w["cells"]]
        code = [(number, cell) for number, cell in enumerate(listed, 1) if cell["cell_type"] == "code"]
        return [_cell(number, cell["source"] if "source" in cell else cell["input"]) for number, cell in code]
    except (AttributeError, KeyError, TypeError):
        raise CannotRun("is JSON, but not a Jupyter notebook") from None
