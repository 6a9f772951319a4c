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


def _repeats(environment, field):
    """Whether an environment that tox.ini lists earlier has the same ``field``."""
    earlier = ENVIRONMENTS[: ENVIRONMENTS.index(environment)] if environment in ENVIRONMENTS else []
    return any(getattr(other, field) == getattr(environment, field) for other in earlier)


def runs(marks, environment=HERE, mode=MODE):
    """Whether a test runs there. Each of its marks must agree; pyproject.toml describes them."""
    names = {mark.name for mark in marks}
    conditions = [
        *(environment.release in list(map(named, mark.args)) for mark in marks if mark.name == "releases"),
        *(environment.release >= named(*mark.args) for mark in marks if mark.name == "since"),
    ]
    if names & {"once", "once_per_python"}:
        conditions.append(mode == "graph")
    if "once_per_python" in names:
        conditions.append(not _repeats(environment, "python"))
    elif "python_sensitive" not in names:
        conditions.append(not _repeats(environment, "release"))
    return all(conditions)
