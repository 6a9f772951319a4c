"""Runs the goldens, the legacy programs and `verify` on the last patch of each minor release, one at a time."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from typing import List, NamedTuple, Tuple

from pythons import ROOT, TOOLS, find_python, output

Version = Tuple[int, int]
RELEASES = [(1, minor) for minor in range(4, 16)] + [(2, minor) for minor in range(23)]
TESTS = ["tests/golden", "tests/v1/test_proof.py", "tests/test_support_table.py"]
TESTS += ["tests/scripts/test_styles.py::test_this_release_matches_tf115_with_nothing_seeded"]
OLD_PYTHON = ROOT / ".tox" / "golden-tf1" / "bin" / "python"
STORE = ROOT / ".tox" / "store"
#: Each Python, with the first release that is run on it.
PYTHONS = {"3.6": (1, 4), "3.7": (1, 13), "3.9": (2, 8), "3.11": (2, 12), "3.12": (2, 16)}
#: What a range of releases needs and does not ask for.
PACKAGES = {
    "protobuf<3.21": ((1, 4), (2, 8)),
    "numpy<1.19": ((1, 13), (1, 14)),
    "numpy<2": ((2, 8), (2, 14)),
    "numpy<2.6": ((2, 20), (2, 22)),
    "protobuf<7": ((2, 20), (2, 20)),
    "pip": ((2, 0), RELEASES[-1]),
}
HEAD = "| release | Python | graph mode | eager mode |\n|---|---|---|---|\n"


class Outcome(NamedTuple):
    cells: List[str]
    failed: bool


def _tests(python: str, mode: str, words: List[str]) -> str:
    """pytest's counts, without its time."""
    variables = {"COMPAT_IO_MODE": mode, "PYTHONPATH": str(ROOT), "CUDA_VISIBLE_DEVICES": "-1", "LC_ALL": "C.UTF-8"}
    variables.update(COMPAT_IO_OLD_PYTHON=str(OLD_PYTHON), COMPAT_IO_HOME=str(STORE))
    command = [python, "-m", "pytest", "-q", "--tb=short", "--show-capture=no", "--disable-warnings", *(words or TESTS)]
    done = subprocess.run(command, cwd=ROOT, env={**os.environ, **variables}, capture_output=True, errors="replace")
    counts = ", ".join(re.findall(r"\d+ (?:passed|failed|errors?)", done.stdout.strip().rpartition("\n")[2]))
    if done.returncode:
        print(done.stdout[-20_000:], done.stderr[-2_000:], file=sys.stderr, flush=True)
    return f"FAILED ({counts or 'crashed'})" if done.returncode else counts


def run(release: Version, words: List[str], keep: bool) -> Outcome:
    name = "{}.{}".format(*release)
    wanted = [python for python, first in PYTHONS.items() if first <= release][-1]
    folder = ROOT / ".tox" / f"every-{name}"
    python = str(folder / "bin" / "python")
    packages = [f"tensorflow=={name}.*", "pytest", "Pillow"]
    packages += [package for package, (first, last) in PACKAGES.items() if first <= release <= last]
    try:
        output(TOOLS / "uv", "venv", "--allow-existing", "--python", find_python(wanted), folder)
        if subprocess.call([str(TOOLS / "uv"), "pip", "install", "--quiet", "--python", python, *packages]):
            return Outcome([name, wanted, "does not install", ""], False)
        if release >= (2, 0):
            home = {**os.environ, "COMPAT_IO_HOME": str(STORE)}
            subprocess.run([python, "-m", "compat_io", "setup"], cwd=ROOT, env=home, stdout=sys.stderr, check=True)
        listed = output(TOOLS / "uv", "pip", "freeze", "--python", python)
        modes = [_tests(python, "graph", words), _tests(python, "eager", words) if release >= (1, 12) else "none"]
        version = re.findall(r"^tensorflow==(.*)", listed, re.MULTILINE)[0]
        return Outcome([version, wanted, *modes], any("FAILED" in each for each in modes))
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-r", dest="releases", help="releases such as 2.4, separated by commas (default: all)")
    parser.add_argument("--keep", action="store_true", help="keep each environment, as .tox/every-RELEASE")
    parser.add_argument("rest", nargs="*", help="after --, arguments for pytest in place of those tests")
    args = parser.parse_args()
    names = args.releases.split(",") if args.releases else ["{}.{}".format(*each) for each in RELEASES]
    failed = False
    print(HEAD, end="", flush=True)
    for name in names:
        major, minor = map(int, name.split("."))
        outcome = run((major, minor), args.rest, args.keep)
        print("| " + " | ".join(outcome.cells) + " |", flush=True)
        failed = failed or outcome.failed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
