"""The public names, signatures and commands are those that public_api.txt lists."""

import argparse
import functools
import importlib
import inspect
import re

import pytest

import compat_io as cio
from compat_io.cli import main
from tests import signatures
from tests.processes import ROOT

pytestmark = pytest.mark.no_tensorflow

MODULES = ["compat_io", "compat_io.testing"]
PROTOCOLS = {"__enter__", "__exit__", "__iter__", "__next__"}


def listed(section):
    text = (ROOT / "tests" / "public_api.txt").read_text(encoding="utf-8")
    return re.search(rf"^\[{re.escape(section)}\]\n((?:.+\n)+)", text, re.MULTILINE)[1].splitlines()


@pytest.mark.parametrize("name", MODULES)
def test_the_names(name):
    module = importlib.import_module(name)
    members = [
        f"{public}.{member}"
        for public in module.__all__
        if inspect.isclass(getattr(module, public))
        for member in vars(getattr(module, public))
        if member in PROTOCOLS or not member.startswith("_")
    ]
    assert sorted([*module.__all__, *members]) == sorted(line.partition("(")[0] for line in listed(name))


@pytest.mark.parametrize("name", MODULES)
def test_the_signatures(name):
    module = importlib.import_module(name)
    calls = dict(line[:-1].split("(", 1) for line in listed(name) if "(" in line)
    found = {call: signatures.actual(functools.reduce(getattr, call.split("."), module)) for call in calls}
    assert found == {call: signatures.written(arguments) for call, arguments in calls.items()}


def test_unsupported_error_is_a_runtime_error():
    assert issubclass(cio.UnsupportedError, RuntimeError)


def usage(command, parser):
    """The lines of public_api.txt for a parser and its subcommands."""
    positional = []
    for action in parser._actions:
        count = str(action.nargs or "")
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from usage(name, subparser)
        elif not action.option_strings:
            positional.append(action.dest.upper() + count)
        elif action.dest != "help":
            flag = "/".join(action.option_strings)
            if action.nargs != 0:
                flag += " {" + ",".join(action.choices) + "}" if action.choices else " VALUE" + count
                flag += "" if action.default in (None, []) else f"={action.default}"
            yield f"{command} {flag}" if action.required else f"{command} [{flag}]"
    if positional:
        yield " ".join([command, *positional])


def test_the_commands_and_their_flags(monkeypatch):
    lines = []

    def describe(parser, _):
        lines.extend(usage(parser.prog, parser))
        parser.exit()

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", describe)
    with pytest.raises(SystemExit):
        main([])
    assert sorted(lines) == sorted(listed("commands"))
