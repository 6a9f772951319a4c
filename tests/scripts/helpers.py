"""Running ``compat-io`` on the programs in this folder."""

import json
import os
import pathlib
import textwrap

import numpy as np
import pytest

from compat_io.verify.recording import Recording
from tests.verify.helpers import command

PROGRAMS = pathlib.Path(__file__).resolve().parent / "programs"
OLD_PYTHON = os.environ.get("COMPAT_IO_OLD_PYTHON")
needs_tf115 = pytest.mark.skipif(not OLD_PYTHON, reason="needs an interpreter with TensorFlow 1.15")


def write(folder, source, name="train.py"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return path


def record(output, *words, options=()):
    status, out, err = command("record", "-o", output, "--legacy", *options, "--", *words)
    assert status == 0, out + err
    return Recording(str(output))


def report(*words):
    """The exit status and the JSON of ``compare`` or ``verify``."""
    status, out, err = command(words[0], "--json", *words[1:])
    assert out, err
    return status, json.loads(out)


def place(program, remark):
    """The ``file:line`` that ends with a comment."""
    (number,) = [n for n, line in enumerate(program.read_text("utf-8").splitlines(), 1) if line.endswith("# " + remark)]
    return f"{program.name}:{number}"


def losses(recording):
    """The loss of each run that has one."""
    runs = recording.steps_of("runs")
    return [
        field.values.item() for run in runs for path, field in run.items() if path[0] == "result" and "loss#" in path[1]
    ]


def column(stream, position=0):
    """One field of every step."""
    return np.array([list(step.values())[position].values for step in stream])
