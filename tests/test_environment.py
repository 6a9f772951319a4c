"""The matrix is what it claims to be, and the markers choose from it what they say."""

import os
import pathlib
import re

import pytest
import tensorflow as tf

import compat_io as cio
from tests import matrix
from tests.processes import ROOT, python

under_tox = pytest.mark.skipif(not os.environ.get("TOX_ENV_NAME", "").startswith("py3"), reason="is for the matrix")
mark = pytest.mark


def factor(release):
    return "tf{}{}".format(*release)


@under_tox
@pytest.mark.every_release
def test_the_environment_is_what_its_name_says(mode):
    assert os.environ["TOX_ENV_NAME"] == "py{}{}-".format(*matrix.HERE.python) + factor(matrix.RELEASE)
    assert matrix.version(tf.__version__) == matrix.RELEASE
    assert os.environ["COMPAT_IO_MODE"] == mode and (matrix.HERE, mode) in matrix.PROCESSES
    assert "site-packages" in tf.__file__


@under_tox
@pytest.mark.once
@pytest.mark.every_release
def test_the_installed_package_is_the_current_source():
    def modules(package):
        return {str(path.relative_to(package)): path.read_bytes() for path in package.rglob("*.py")}

    installed, source = modules(pathlib.Path(cio.__file__).parent), modules(ROOT / "compat_io")
    assert [name for name in {*installed, *source} if installed.get(name) != source.get(name)] == []


@pytest.mark.no_tensorflow
def test_each_release_has_its_pin_and_newest_is_the_newest():
    pins = {
        name: matrix.version(pin)
        for names, pin in re.findall(r"(\S+): tensorflow==(\S+)", matrix.TOX["releases"]["deps"])
        for name in names.split(",")
    }
    assert pins == {"tf1": (1, 15), "tf2": matrix.NEWEST, **{factor(each): each for each in matrix.RELEASES}}
    assert matrix.named("newest") == max(pins.values())


@pytest.mark.no_tensorflow
def test_tox_runs_each_mode_that_a_release_has():
    commands = re.findall(r"^(?:!(\w+): )?env COMPAT_IO_MODE=(\w+) pytest", matrix.TOX["testenv"]["commands"], re.M)
    run = [(each, mode) for each in matrix.ENVIRONMENTS for but, mode in commands if but != factor(each.release)]
    assert run == matrix.PROCESSES


@pytest.mark.no_tensorflow
def test_where_the_markers_run_a_test():
    def releases(*marks):
        return [release for release in matrix.RELEASES if matrix.applies(marks, release, "graph")]

    def quirk_of(*marks):
        return [release for release in matrix.RELEASES if matrix.is_quirk(marks, release)]

    assert not any(matrix.applies([each], (1, 15), "eager") for each in (mark.once, mark.no_tensorflow))
    assert releases() == releases(mark.also_on("1.4")) == matrix.RELEASES
    assert releases(mark.since("2.0")) == [release for release in matrix.RELEASES if release[0] > 1]
    assert releases(mark.releases("1.4", "newest")) == [(1, 4), matrix.NEWEST]
    assert releases(mark.releases("1.4", "1.15"), mark.since("1.12")) == [(1, 15)]
    assert quirk_of() == quirk_of(mark.releases("1.4", "1.15")) == []
    assert quirk_of(mark.also_on("1.4", "2.8")) == quirk_of(mark.releases("1.4", "2.8")) == [(1, 4), (2, 8)]


@pytest.mark.once
@pytest.mark.releases("newest")
@pytest.mark.parametrize(
    ("marker", "message"),
    [
        ("releases('1.15', '1.13')", "names the release '1.13'"),
        ("since('1.13')", "names the release '1.13'"),
        (f"releases('{matrix.dotted(matrix.NEWEST)}')", ", newest"),
        ("releases()", "out of every environment"),
    ],
)
def test_a_marker_that_would_drop_a_test_stops_the_run(marker, message, tmp_path):
    (tmp_path / "test_it.py").write_text(f"import pytest\n@pytest.mark.{marker}\ndef test_it(): pass")
    done = python("-m", "pytest", "-p", "tests.conftest", cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, check=False)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and message in done.stderr, done.stdout + done.stderr


@pytest.mark.once
@pytest.mark.releases("newest")
def test_the_tests_of_scan_and_compare_load_without_tensorflow():
    code = "import sys, pytest; assert pytest.main(sys.argv[1:]) == 0; assert 'tensorflow' not in sys.modules"
    files = ["tests/scan", "tests/launch/test_run.py"]
    files += [f"tests/verify/test_{name}.py" for name in ("compare", "recording", "report")]
    assert "tests collected" in python("-c", code, "--collect-only", "-q", *files, cwd=ROOT).stdout
