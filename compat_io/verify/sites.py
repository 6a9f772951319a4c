"""A *site* is where in the user's code something was made. Op names change with the release; a site does not."""

import ast
import bisect
import collections
import functools
import linecache
import os
import re
import sys
import threading
from types import FrameType
from typing import Dict, List, NamedTuple, Optional, Tuple

from compat_io.launch.kernel import cell_of
from compat_io.launch.user_code import UserCode, within

#: Frames to skip, as only some releases have them: comprehensions lost theirs in Python 3.12; AutoGraph makes the rest.
_PASSING = re.compile(
    r"(tf__)?<?lambda|<(list|dict|set)comp>|<genexpr>|(if|else|loop|extra)_(true|false|body|test)(_\d+)?$"
)


class Site(NamedTuple):
    #: The module and the function, which stay the same when lines are added above them.
    scope: str
    #: The file and the line, to show.
    where: str


NOWHERE = Site("", "a line outside your code")


@functools.lru_cache(maxsize=None)
def _statements(file: str) -> List[int]:
    tree = ast.parse("".join(linecache.getlines(file)))
    return sorted({0, *(node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt))})


class Sites:
    def __init__(self, code: UserCode) -> None:
        self.code = code
        self._home = os.getcwd()
        #: By file, the name to show for it, or None if it is not the user's.
        self._shown: Dict[str, Optional[str]] = {}
        self._counts: Dict[Tuple[str, str], int] = collections.Counter()

    def file_of(self, frame: FrameType) -> Optional[str]:
        file = frame.f_globals.get("__file__")
        if file and file not in self._shown:
            path = os.path.realpath(os.path.join(self._home, file))
            users = self.code.owns(frame.f_globals)
            near = within(path, os.path.realpath(self._home))
            self._shown[file] = (
                (os.path.relpath(path, os.path.realpath(self._home)) if near else path) if users else None
            )
        return self._shown[file] if file else None

    def here(self) -> Site:
        """The innermost of the user's functions that is running."""
        site = self._innermost(sys._getframe(1))
        if site is NOWHERE:  # A library's thread, such as a replica of a strategy, works for the main thread's line.
            waiting = sys._current_frames().get(threading.main_thread().ident or 0)
            return site._replace(where=self._innermost(waiting).where)
        return site

    def _innermost(self, frame: Optional[FrameType]) -> Site:
        where = ""
        while frame is not None:
            file, function = self.file_of(frame), frame.f_code.co_name
            if file is not None:
                file += cell_of(frame.f_code)
                converted = "ag__" in (*frame.f_code.co_freevars, *frame.f_code.co_names)  # its lines are AutoGraph's
                where = where or ("" if converted else f"{file}:{frame.f_lineno}")
                if not _PASSING.match(function):
                    name = function[4:] if function.startswith("tf__") else function
                    return Site(f"{frame.f_globals.get('__name__')}.{name}", where or f"{file}, in {name}")
            frame = frame.f_back
        return NOWHERE

    def statement(self, frame: FrameType) -> str:
        """Where the frame's statement starts. Releases of Python put its calls on different ones of its lines."""
        starts = _statements(frame.f_code.co_filename)
        line = starts[bisect.bisect(starts, frame.f_lineno) - 1] or frame.f_lineno
        return f"{self.file_of(frame)}{cell_of(frame.f_code)}:{line}"

    def numbered(self, kind: str, site: Site) -> str:
        """A name for the next thing of a kind that a function makes."""
        self._counts[kind, site.scope] += 1
        return f"{site.scope}#{self._counts[kind, site.scope]}"
