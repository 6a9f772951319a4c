"""A piece of Python, and where each of its characters is in the file."""

import ast
import io
import re
import sys
import warnings
from typing import List, NamedTuple, Optional, Sequence, Tuple

#: How the reason ends where the line that does not parse is Python 2's.
PYTHON_2 = "; it looks like Python 2"
_PYTHON_2_LINE = re.compile(
    r"""(^|[:;])\s*(print|exec)(\s+[\w\[{-]|\s*["']|\s*>>)"""
    r"|^\s*(except\s+(\(.*\)|[\w.]+)\s*,\s*\w+\s*:|raise\s+[\w.]+\s*,)"
    r"""|\blambda\s*\(\w+,|^\s*def\s+\w+\(([\w\s]+,)*\s*\(|\bur["']|(?<![\w.])(\d+L|0[0-7]{3})\b|\s<>\s"""
)


class Unreadable(Exception):
    """Why a file, or one cell of it, cannot be scanned."""

    def __init__(self, reason: str, line: Optional[int] = None) -> None:
        super().__init__(reason)
        self.line = line


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Code(NamedTuple):
    """A whole source file, or a cell of a notebook."""

    #: The text to parse. Its characters are where the original's are.
    text: str
    #: The number of the cell, counting from 1 and counting every kind.
    cell: Optional[int] = None
    #: Where each character is in a notebook's JSON.
    spans: Sequence[Tuple[int, int]] = ()


def lines_of(text: str) -> List[str]:
    """With their ends, which are Python's three: ``str.splitlines`` would also cut at a form feed."""
    return list(io.StringIO(text, newline=""))


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the scanned code's own escapes and literals
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", None) or str(error) or "nested too deeply"
        version = "{}.{}".format(*sys.version_info)
        if _PYTHON_2_LINE.search(getattr(error, "text", None) or ""):
            reason += PYTHON_2
        raise Unreadable(f"does not parse as Python {version}: {reason}", getattr(error, "lineno", None)) from None
