"""Finds a Python of a given version: on PATH or in pyenv, and else fetched with uv or from conda-forge.

As a program, it prints the interpreter for `make demo`: itself, or another if TensorFlow has no build for it.
"""

import glob
import os
import pathlib
import shutil
import subprocess
import sys
from typing import Iterator, Optional

ROOT = pathlib.Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".venv" / "tox" / "bin"
FETCHED = ROOT / ".venv" / "pythons"
#: The Pythons that the newest TensorFlow runs on.
DEMO_PYTHONS = ("3.10", "3.11", "3.12", "3.13")


def output(*command: object) -> str:
    """What a command prints, or nothing if it is missing or fails."""
    try:
        done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=900)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout).strip()


def candidates(version: str) -> Iterator[str]:
    """Lazily, so that nothing is fetched once one has been found."""
    name = "python" + version
    yield shutil.which(name) or name
    pyenv = output("pyenv", "root") or os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    yield from glob.glob(os.path.join(glob.escape(pyenv), "versions", version + ".*", "bin", name))
    fetched = os.path.join(glob.escape(str(FETCHED)), "*", "bin", name)
    yield from glob.glob(fetched)
    print(f"Python {version} is not installed; trying to fetch it.", file=sys.stderr)
    output(TOOLS / "uv", "python", "install", "--no-bin", "--install-dir", FETCHED, version)
    yield from glob.glob(fetched)
    for conda in ("micromamba", "mamba", "conda"):
        output(
            conda,
            "create",
            "-y",
            "-p",
            FETCHED / version,
            "--override-channels",
            "-c",
            "conda-forge",
            f"python={version}",
        )
        yield from glob.glob(fetched)


def find_python(version: str) -> Optional[str]:
    # Each is run, because a pyenv shim is on PATH even when its version is not active.
    ask = "import sys; print(sys.executable if '%d.%d' % sys.version_info[:2] == sys.argv[1] else '')"
    return next(filter(None, (output(path, "-c", ask, version) for path in candidates(version))), None)


if __name__ == "__main__":
    fits = "{}.{}".format(*sys.version_info) in DEMO_PYTHONS
    python = sys.executable if fits else find_python(DEMO_PYTHONS[-1])
    if not python:
        sys.exit(f"The demo needs Python {DEMO_PYTHONS[0]} to {DEMO_PYTHONS[-1]}: name one with PYTHON=...")
    print(python)
