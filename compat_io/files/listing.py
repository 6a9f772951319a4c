"""Finding files by a shell pattern."""

import os
import posixpath
import re
import string
from typing import Callable, Iterator, List, Match, Optional, Sequence, Union

from compat_io._types import PathLike
from compat_io.files import folders

#: Says whether a name matches one level of a pattern. None stands for ``**``.
Level = Optional[Callable[[str], object]]

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
# A set in brackets, an escaped character, or any other.
_TOKEN = re.compile(r"\[([!^]|(?![!^]))((?:\[:\w+:\]|\\.|[^\\])(?:\[:\w+:\]|\\.|[^\]\\])*)\]|\\(.)|(.)", re.DOTALL)
# In a set: a named class, or a character and perhaps the end of its range.
_MEMBER = re.compile(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)


def _member(match: Match[str]) -> str:
    name, first, last = match.groups()
    if not name:
        return f"{re.escape(first)}-{re.escape(last or first)}" if first <= (last or first) else ""
    if name not in _CLASSES:
        raise ValueError(f"list_files: there is no class [:{name}:]; there are {', '.join(_CLASSES)}")
    return _CLASSES[name]


def _expression(match: Match[str]) -> str:
    negated, members, escaped, plain = match.groups()
    if members is None:
        return {"*": ".*", "?": "."}.get(plain) or re.escape(plain or escaped)
    # The slash keeps the set from being empty, and no name has one.
    return f"[{'^' if negated else ''}/{_MEMBER.sub(_member, members)}]"


def _level(part: str, hidden: bool, ignore_case: bool) -> Level:
    """Compiles one level of a pattern.

    ``fnmatch`` would not do: it reads ``[^x]``, ``[[:digit:]]`` and a backslash differently from the shell and gfile.
    """
    if part == "**":
        return None
    start = "" if hidden or part.startswith(".") else r"(?!\.)"
    flags = re.DOTALL | re.IGNORECASE if ignore_case else re.DOTALL
    expression = re.compile(start + _TOKEN.sub(_expression, folders.composed(part)), flags)
    return lambda name: expression.fullmatch(folders.composed(name))


def _parts(pattern: PathLike) -> List[str]:
    text = folders.as_text(pattern)
    parts = [part for part in text.replace(os.sep, "/").split("/") if part not in ("", ".")]
    if not parts or os.path.isabs(text):
        raise ValueError(f"list_files: pattern must be relative to the folder, such as '*.jpg'; got {pattern!r}")
    if any("**" in part and part != "**" for part in parts):
        raise ValueError(f"list_files: '**' must be a whole level, as in '**/*.jpg'; got {pattern!r}")
    return [*parts, "*"] if parts[-1] == "**" else parts


def _matching(folder: str, found: Optional[folders.Contents], levels: Sequence[Level], hidden: bool) -> Iterator[str]:
    matches, rest = levels[0], levels[1:]
    if matches is None:
        for inner, inside in folders.walk(folder, lambda name: hidden or not name.startswith(".")):
            yield from _matching(inner, inside, rest, hidden)
        return
    found = found or folders.contents(folder)
    for name in filter(matches, found.folders if rest else found.files):
        path = posixpath.join(folder, name)
        yield from _matching(path, None, rest, hidden) if rest else [path]


def list_files(
    folder: PathLike, pattern: Union[str, Sequence[str]] = "*", *, hidden: bool = True, ignore_case: bool = False
) -> List[str]:
    """Returns the sorted paths of the files under ``folder`` that match ``pattern``, or any of a list of patterns.

    ``folder`` is taken literally. A pattern has the shell's ``*``, ``?`` and ``[]``, and may have several levels; a
    level ``**`` stands for any number of folders. With ``hidden=False``, a name that starts with a dot is matched only
    by a level that starts with a dot.

    >>> cio.list_files("pets", "**/*.jpg")
    ['pets/cat/1.jpg', 'pets/cat/2.jpg', 'pets/dog/3.jpg']
    """
    patterns = [pattern] if isinstance(pattern, (str, bytes, os.PathLike)) else list(pattern)
    searches = [[_level(part, hidden, bool(ignore_case)) for part in _parts(one)] for one in patterns]
    root = folders.require_folder("list_files", folder)
    found = folders.in_order({path for levels in searches for path in _matching(root, None, levels, hidden)})
    if not found:
        raise FileNotFoundError(f"list_files: no file in {root!r} matches {pattern!r}")
    return found
