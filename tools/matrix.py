"""Runs the environments of tox.ini, each with the Python that it needs.

A Python that cannot be had is reported. Under CI=true that fails the run.
"""

import argparse
import configparser
import os
import re
import shutil
import subprocess
import sys
from typing import Dict, List, Optional

from pythons import ROOT, TOOLS, find_python, output


def settings(environments: Optional[str], key: str) -> Dict[str, str]:
    """The value that tox.ini gives ``key`` in each of the environments; by default, in those of `make test`."""
    config = configparser.ConfigParser(interpolation=None)
    chosen = ["-e", environments] if environments else []
    config.read_string(output(TOOLS / "tox", "config", "-c", ROOT, *chosen, "-k", key, "--colored", "no"))
    if not config.sections():
        sys.exit("tox could not read tox.ini: run `.venv/tox/bin/tox config` to see why.")
    return {section.partition(":")[2]: config[section].get(key, "") for section in config.sections()}


def needed_versions(environments: Optional[str]) -> Dict[str, Optional[str]]:
    """The Python that each environment needs, or None where any will do."""
    bases = settings(environments, "base_python")
    found = {name: re.fullmatch(r"(?:py|python)3\.?(\d+)", base) for name, base in bases.items()}
    return {name: match and "3." + match.group(1) for name, match in found.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-e", dest="environments", help="environments, separated by commas (default: all)")
    parser.add_argument("--serial", action="store_true", help="one at a time, with their output as it comes")
    parser.add_argument("--notest", action="store_true", help="only make the environments")
    parser.add_argument("rest", nargs="*", help="after --, arguments for the environments' commands")
    args = parser.parse_args()
    os.chdir(ROOT)
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools would pack deleted modules from there

    versions = needed_versions(args.environments)
    pythons = {version: find_python(version) for version in sorted(set(filter(None, versions.values())))}
    runnable: List[str] = [name for name, version in versions.items() if version is None or pythons[version]]
    folders = [os.path.dirname(path) for path in pythons.values() if path]
    environment = dict(os.environ, UV_PYTHON_DOWNLOADS="never", PATH=os.pathsep.join([*folders, os.environ["PATH"]]))
    if "golden-tf1" in runnable:  # bare TensorFlow 1.15, for the tests of `verify --old-python`
        environment["COMPAT_IO_OLD_PYTHON"] = str(ROOT / ".tox" / "golden-tf1" / "bin" / "python")

    how = ["run"] if args.serial else ["run-parallel", "--parallel", "auto", "--parallel-no-spinner"]
    if args.notest:
        how.append("--notest")
    command = [str(TOOLS / "tox"), *how, "-e", ",".join(runnable), "--skip-missing-interpreters", "false"]
    status = subprocess.call([*command, "--", *args.rest], env=environment) if runnable else 1

    missing = [version for version, path in pythons.items() if not path]
    for version in missing:
        left_out = ", ".join(name for name in versions if versions[name] == version)
        print(f"NOT RUN, for want of Python {version}: {left_out}")
        print(f"  Get it with `pyenv install {version}`, or install micromamba and run this again.")
    return status or int(bool(missing) and os.environ.get("CI", "").lower() == "true")


if __name__ == "__main__":
    sys.exit(main())
