"""What each of IPython's magics and shell lines means when a notebook runs without IPython."""

import re
from typing import NamedTuple, Optional

#: These show something or adjust the display, and change nothing that a program computes.
_HARMLESS = """aimport autoreload autosave colors config dirs history load_ext lsmagic matplotlib pdb pinfo pinfo2
    pprint precision pwd reload_ext tensorboard tensorflow_version watermark who whos xmode
    HTML html javascript js latex markdown svg"""
_SHELLS = "bash cat conda cp ls mkdir mv pip rm rmdir script sh shell sx system"
#: These run the code that follows them, to measure it or to hide its output.
_MEASURING = ("capture", "prun", "time", "timeit")
_PYLAB = (
    "from matplotlib.pylab import *; from numpy import *; from matplotlib import mlab, pylab, pyplot; "
    "import matplotlib, numpy, numpy as np, matplotlib.pyplot as plt"
)
_PARTS = re.compile(r"(?:([\w., ]+?)\s*=\s*(?=[%!]))?(!|%{0,2})(\w*)\s*(.*)", re.DOTALL)
_OPTIONS = re.compile(r"^(-[nrplsTD]\s*\S+\s+|-[qtc]\s+)*")
_OS = "__import__('os')"


class Meaning(NamedTuple):
    #: A statement on one line, to run in its place. None if the notebook cannot run without IPython.
    python: Optional[str]
    #: What IPython would have done and we do not, if that could change a result.
    omitted: str = ""


def of(magic: str, body: str = "") -> Meaning:
    """``magic`` is a line of IPython's syntax. If it starts with ``%%``, ``body`` is the rest of its cell."""
    found = _PARTS.match(magic)
    assert found  # every part may be empty
    target, mark, name, rest = found.groups()
    if name in _MEASURING and mark != "!":
        statement = "pass" if mark == "%%" else (f"{target} = " if target else "") + _OPTIONS.sub("", rest)
        return Meaning(statement, "the repeats of" if name == "timeit" else "")
    if target:
        return Meaning(None)
    if mark == "!" or name in _SHELLS.split():
        return Meaning("pass", "the shell command")
    if name in _HARMLESS.split() or magic.startswith("?") or magic.endswith("?"):
        return Meaning("pass")
    if name == "pylab":
        return Meaning(_PYLAB)
    return Meaning(None if re.search("[${]", rest) else _action(name, rest, body))  # IPython fills in $x and {x}


def _action(name: str, rest: str, body: str) -> Optional[str]:
    setting = re.fullmatch(r"(\w+)(?:\s*=\s*|\s+)(.*)", rest)
    if name in ("env", "set_env"):
        return "{}.environ[{!r}] = {!r}".format(_OS, *setting.groups()) if setting else "pass"
    place = re.fullmatch(r"(?:(-[aq])\s+)?['\"]?([^-].*?)?['\"]?", rest)
    if place is None or not place[2]:
        return None
    path = "{}.path.expanduser({!r})".format(_OS, place[2].replace("\\ ", " "))
    if name == "cd":
        return f"{_OS}.chdir({path}); __import__('sys').path.insert(1, {_OS}.getcwd())"
    if name in ("writefile", "file"):
        mode, text = "a" if place[1] == "-a" else "w", body if body.endswith("\n") else body + "\n"
        write = f"with __import__('io').open({path}, {mode!r}, encoding='utf-8') as _: _.write({text!r})"
        return write + "; __import__('importlib').invalidate_caches()"
    return None
