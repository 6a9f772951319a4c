"""The matrix in tox.ini, the place of this process in it, and where markers run a test. Imports no TensorFlow."""

import configparser
import importlib.util
import os
import pathlib
import re
import sys
from typing import NamedTuple, Tuple

from tests.processes import ROOT

Version = Tuple[int, int]


class Environment(NamedTuple):
    python: Version
    release: Version


def version(text):
    return tuple(int(part) for part in text.split(".")[:2])


def dotted(numbers):
    return "{}.{}".format(*numbers)


def _installed_release():
    """Read from the name of the distribution's folder, because importing TensorFlow takes seconds."""
    packages = pathlib.Path(importlib.util.find_spec("tensorflow").origin).parent.parent
    for name in os.listdir(str(packages)):
        found = re.fullmatch(r"tensorflow(?:_[cg]pu)?-(\d+\.\d+).*\.dist-info", name)
        if found:
            return version(found[1])
    return version(importlib.import_module("tensorflow").__version__)


TOX = configparser.ConfigParser(interpolation=None)
TOX.read(str(ROOT / "tox.ini"), encoding="utf-8")
ENVIRONMENTS = [
    Environment((3, int(python)), (int(major), int(minor)))
    for python, major, minor in re.findall(r"py3(\d+)-tf(\d)(\d+)", TOX["tox"]["env_list"])
]
RELEASES = sorted({environment.release for environment in ENVIRONMENTS})
NEWEST = RELEASES[-1]
#: The releases on which `make test` runs everything.
MAIN = ((1, 15), NEWEST)
#: Each environment with each mode that it runs.
PROCESSES = [
    (each, mode) for each in ENVIRONMENTS for mode in ("graph", "eager") if mode == "graph" or each.release >= (1, 12)
]

# Worked out here, not asked of compat_io, so that a wrong row among its capabilities fails a test.
RELEASE = _installed_release()
HERE = Environment(sys.version_info[:2], RELEASE)
MODE = os.environ.get("COMPAT_IO_MODE") or ("eager" if RELEASE >= (2, 0) else "graph")


def named(name):
    """The release that a marker names. The newest has no number, so that raising its pin keeps its tests."""
    names = {**{dotted(release): release for release in RELEASES[:-1]}, "newest": NEWEST}
    if name not in names:
        raise ValueError(f"a marker names the release {name!r}; the matrix has {', '.join(names)}")
    return names[name]


def applies(marks, release=RELEASE, mode=MODE):
    """Whether a test can run there. Each of its marks must agree; pyproject.toml describes them."""
    release = min(release, NEWEST)
    conditions = [
        *(release in list(map(named, mark.args)) for mark in marks if mark.name == "releases"),
        *(release >= named(*mark.args) for mark in marks if mark.name == "since"),
        *(mode == "graph" for mark in marks if mark.name in ("once", "no_tensorflow")),
    ]
    return all(conditions)


def is_quirk(marks, release=RELEASE):
    """Whether a test is for something particular to a release, which then runs it in `make test`."""
    for mark in marks:
        if mark.name in ("also_on", "releases"):
            releases = set(map(named, mark.args))
            if release in releases and (mark.name == "also_on" or releases.isdisjoint(MAIN)):
                return True
    return False
