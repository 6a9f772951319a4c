"""The code cells of a Jupyter notebook, with IPython's own syntax hidden."""

import json
import json.decoder
import json.scanner
import re
from typing import Any, List, Tuple

from compat_io.scan.source.code import Code, Unreadable, lines_of, parse

_JSON_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL)
_PYTHON_CELL_MAGICS = re.compile(r"\s*%%(time|timeit|capture|prun|debug|python[23]?|(write)?file\s+(-a\s+)?\S+\.py)\b")
_TIMED = re.compile(r"\s*(%(?:timeit|time|prun)\s)")
_MAGIC = re.compile(
    r"\s*([%!?]|[\w., ]+=\s*[%!]|[\w.*]+\?\??\s*$|(pip|conda|cd|ls|cat|cp|mv|rm|mkdir|run|env|load_ext|matplotlib)\s)"
)


class _Located(str):
    """A JSON string, and where its contents start and end in the document."""

    span = (0, 0)


def _located_string(document: str, start: int, strict: bool) -> Tuple[str, int]:
    text, end = json.decoder.scanstring(document, start, strict)  # type: ignore[attr-defined]
    located = _Located(text)
    located.span = (start, end - 1)
    return located, end


def _load(document: str) -> Any:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _located_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(document)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not a notebook, because it is not JSON: {error}") from None


def _without_magics(text: str) -> str:
    """Blanks out IPython's syntax, but only on lines that fail to parse: a ``%`` that continues an expression stays."""
    lines = lines_of(text)
    while True:
        try:
            parse("".join(lines))
            return "".join(lines)
        except Unreadable as error:
            row = (error.line or 0) - 1
        line = lines[row] if 0 <= row < len(lines) else ""
        timed = _TIMED.match(line)
        if timed and not line[timed.end() :].lstrip().startswith("-"):
            lines[row] = line[: timed.start(1)] + "0;".ljust(len(timed.group(1))) + line[timed.end() :]
        elif _MAGIC.match(line) or line.lstrip().startswith("0;  "):
            code = line.lstrip()
            lines[row] = line[: len(line) - len(code)] + "0" + _blank(code[1:])
            while line.rstrip().endswith("\\") and row + 1 < len(lines):
                row += 1
                line, lines[row] = lines[row], _blank(lines[row])
        else:
            return "".join(lines)


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def cells(document: str) -> List[Code]:
    """Returns the Python cells of a notebook's JSON. The list is empty for a notebook in another language."""
    notebook = _load(document)
    try:
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language") or "python"
        if not language.lower().startswith("python"):
            return []
        # Before version 4 of the format, cells were in worksheets.
        listed = notebook["cells"] if "cells" in notebook else [c for w in notebook["worksheets"] for c in w["cells"]]
        found = []
        for number, cell in enumerate(listed, 1):
            if cell["cell_type"] == "code":
                source = cell["source"] if "source" in cell else cell["input"]
                parts: Any = [source] if isinstance(source, str) else source
                spans = [match.span() for part in parts for match in _JSON_CHARACTER.finditer(document, *part.span)]
                found.append(Code("".join(parts), number, spans))
    except (AttributeError, KeyError, TypeError):
        raise Unreadable("is JSON, but not a Jupyter notebook") from None
    python = [code for code in found if not code.text.lstrip().startswith("%%") or _PYTHON_CELL_MAGICS.match(code.text)]
    return [code._replace(text=_without_magics(code.text)) for code in python]
