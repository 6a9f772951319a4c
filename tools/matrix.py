"""Finds the interpreters that tox.ini needs, and runs every environment that has one.

An interpreter is looked for on PATH and in pyenv, and else fetched with uv or from conda-forge.
One that cannot be had is reported. Under CI=true that fails the run.
"""

import argparse
import configparser
import glob
import os
import pathlib
import re
import shutil
import subprocess
import sys
from typing import Dict, Iterator, List, Optional

ROOT = pathlib.Path(__file__).resolve().parent.parent
TOOLS = pathlib.Path(sys.executable).parent
FETCHED = ROOT / ".venv" / "pythons"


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
    print(f"Python {version} is not installed; trying to fetch it.", flush=True)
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
    ask = "import sys; print(sys.executable * ('%d.%d' % sys.version_info[:2] == sys.argv[1]))"
    return next(filter(None, (output(path, "-c", ask, version) for path in candidates(version))), None)


def needed_versions(environments: Optional[str]) -> Dict[str, Optional[str]]:
    """The Python that each environment needs, or None where any will do."""
    config = configparser.ConfigParser(interpolation=None)
    chosen = ["-e", environments] if environments else []
    config.read_string(output(TOOLS / "tox", "config", *chosen, "-k", "base_python", "--colored", "no"))
    if not config.sections():
        sys.exit("tox could not read tox.ini: run `.venv/tox/bin/tox config` to see why.")
    versions = {}
    for section in config.sections():
        found = re.fullmatch(r"(?:py|python)3\.?(\d+)", config[section].get("base_python", ""))
        versions[section.partition(":")[2]] = found and "3." + found.group(1)
    return versions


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
    how += ["--notest"] * args.notest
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
