"""Writing a code base, and scanning it."""

import pathlib
import textwrap

from compat_io.scan.survey import Survey

TF = "import tensorflow as tf\n"


def write(name, contents):
    path = pathlib.Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else textwrap.dedent(contents).encode("utf-8"))
    return path


def survey(source, name="a.py"):
    write(name, source)
    return Survey([name])


def uses(source, name="a.py"):
    found = survey(source, name)
    assert found.problems == []
    return found.uses


def names(source):
    return [use.name for use in uses(source)]


def statuses(source):
    return {use.name: use.status for use in uses(source)}


def fixed(source, name="a.py"):
    """What ``--fix`` makes of the bytes ``source``. Checks that a second run would leave that alone."""
    found = survey(source, name)
    assert found.problems == []
    after = found.changes[name].after if found.changes else source
    again = survey(after, name)
    assert (again.changes, again.problems) == ({}, [])
    return after
