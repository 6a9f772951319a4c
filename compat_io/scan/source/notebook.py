"""A notebook's Python cells, with where each character is in the JSON, so that a fix changes no other byte."""

import json
import json.decoder
import json.scanner
import re
from typing import Any, List, Tuple

from compat_io.errors import CannotRun
from compat_io.launch import notebook
from compat_io.scan.source.code import Code, Unreadable

_JSON_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL)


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


def cells(document: str) -> List[Code]:
    """Returns the Python cells of a notebook's JSON. The list is empty for a notebook in another language."""
    try:
        found = notebook.cells(_load(document))
    except CannotRun as error:
        raise Unreadable(str(error)) from None
    return [Code("".join(cell.python), cell.number, _spans(document, cell.parts)) for cell in found if cell.python]


def _spans(document: str, parts: Any) -> List[Tuple[int, int]]:
    return [match.span() for part in parts for match in _JSON_CHARACTER.finditer(document, *part.span)]
