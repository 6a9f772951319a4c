"""A command whose reader has gone, as under `| head`, ends quietly with its own exit status."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.verify.helpers import save

pytestmark = pytest.mark.no_tensorflow


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("compare --json old.npz old.npz", 0),
        ("compare --json old.npz new.npz", 1),
        ("compare old.npz new.npz", 1),
        ("scan --json train.py", 0),
        ("scan --diff train.py", 0),
    ],
)
def test_a_closed_pipe(tmp_path, words, status):
    save(tmp_path / "old.npz", [np.int32([1, 2])])
    save(tmp_path / "new.npz", [np.int32([1, 5])])
    (tmp_path / "train.py").write_text("import tensorflow as tf\ntf.placeholder\n")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        command = [sys.executable, "-m", "compat_io", *words.split()]
        done = subprocess.run(command, cwd=str(tmp_path), stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (status, b"")
