"""Starting another Python. Imports no TensorFlow."""

import os
import pathlib
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent


def python(*args, env=None, cwd=None, check=True, timeout=300):
    """Runs this interpreter, with no COMPAT_IO_MODE unless ``env`` gives one."""
    environment = {key: value for key, value in os.environ.items() if key != "COMPAT_IO_MODE"}
    done = subprocess.run(
        [sys.executable, *map(str, args)],
        env={**environment, **(env or {})},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
