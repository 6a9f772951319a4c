"""Writes tools/pins again: the newest versions that fit what tox.ini, setup.cfg and pyproject.toml ask for."""

import pathlib
import subprocess
import sys
from typing import Sequence

from matrix import needed_versions, settings
from pythons import DEMO_PYTHONS, ROOT, TOOLS, find_python

PINS = ROOT / "tools" / "pins"
#: `make` installs these under the user's Python, whichever that is, and on any system.
ANY_PYTHON = ["--universal", "--python-version", DEMO_PYTHONS[0]]
BUILDING = ["setuptools", "wheel"]


def pin(name: str, requirements: Sequence[str], options: Sequence[str]) -> pathlib.Path:
    command = [str(TOOLS / "uv"), "pip", "compile", "--quiet", "--no-header", "--no-annotate", "-", *options]
    versions = subprocess.check_output(command, input="\n".join(requirements), cwd=ROOT, encoding="utf-8")
    path = PINS / f"{name}.txt"
    path.write_text("# Written by `make pins`.\n" + versions, encoding="utf-8")
    print(path.relative_to(ROOT), flush=True)
    return path


def main() -> None:
    written = [
        pin("tools", ["tox", "tox-uv", *BUILDING], ANY_PYTHON),
        pin("demo", [".[tensorflow]", *BUILDING], [*ANY_PYTHON, "--no-emit-package", "compat-io"]),
    ]
    versions = needed_versions("ALL")
    for name, deps in settings("ALL", "deps").items():
        first, _, requirements = deps.strip().partition("\n")
        if first.startswith("-c "):  # The environments that try the newest of everything have no such line.
            python = find_python(str(versions[name])) or sys.exit(f"{name} needs Python {versions[name]}.")
            written.append(pin(name, [requirements], ["--python", python]))
    for stale in set(PINS.iterdir()) - set(written):
        stale.unlink()


if __name__ == "__main__":
    main()
