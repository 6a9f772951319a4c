"""``compat-io setup``. Each test has a store of its own, which starts with all but standalone Keras."""

import os
import pathlib

import pytest

from compat_io import store
from tests.processes import python

pytestmark = [pytest.mark.once, pytest.mark.releases("newest")]
NO_PIP = {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull, "PIP_FIND_LINKS": ""}
FULL_DISK = (
    "import resource, sys, compat_io.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)); "
    "sys.exit(compat_io.cli.main())"
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", folder, "keras==2.3.1")
    return next(folder.iterdir())


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "a store"
    folder.mkdir()
    for each in map(pathlib.Path, store.import_path()[:-1]):
        (folder / each.name).symlink_to(each)
    return folder


def setup(home, *words, start=("-m", "compat_io"), env=NO_PIP):
    return python(*start, "setup", *words, env={**env, "COMPAT_IO_HOME": str(home)}, check=False)


def contents(home):
    return {path: path.lstat().st_mtime_ns for path in [*home.iterdir(), *home.glob("keras-*/**/*")]}


def test_the_store_holds_python_files_alone():
    files = [name for folder in store.import_path() for _, _, names in os.walk(folder) for name in names]
    assert len(files) > 2000 and {os.path.splitext(name)[1] for name in files} <= {".py", ".pyc"}


@pytest.mark.slow
def test_it_fetches_the_keras_that_is_asked_for_and_a_second_run_does_nothing(home, tmp_path):
    assert setup(home, "--keras", "2.3.1", env={}).returncode == 0
    before = contents(home)
    again = setup(home)
    assert again.returncode == 0 and "Keras 2.3.1 were already" in again.stdout and contents(home) == before
    (tmp_path / "train.py").write_text(
        "import keras, numpy\n"
        "model = keras.Sequential([keras.layers.Dense(1, use_bias=False, kernel_initializer='ones', input_dim=1)])\n"
        "model.compile(keras.optimizers.SGD(learning_rate=0.25), 'mse', [keras.metrics.MeanAbsoluteError()])\n"
        "model.fit(numpy.ones(1), numpy.zeros(1), verbose=0)\n"
        "print(keras.__version__, model.get_weights()[0].item())\n"
    )
    for command in ("scan", "run"):
        done = python("-m", "compat_io", command, tmp_path / "train.py", env={"COMPAT_IO_HOME": str(home)})
    assert done.stdout == "2.3.1 0.5\n"


def test_a_wheel_on_disk_needs_no_download_and_chooses_its_version(home, wheel):
    assert "Keras 2.3.1 are now" in setup(home, "--from", wheel).stdout
    assert (home / "keras-2.3.1" / "keras" / "layers" / "core.py").is_file()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "cut short, altered"),
        ("altered", "cut short, altered"),
        ("missing", "No such file"),
        ("two versions", "choose one version of Keras, not 2.2.4 and 2.3.1"),
        ("no index", "compat-io setup --from WHEEL"),
        ("full disk", "File too large"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing_behind(home, wheel, tmp_path, fault, message):
    given, data = tmp_path / wheel.name, wheel.read_bytes()
    if fault != "missing":
        given.write_bytes({"cut": data[:-100], "altered": data + b"\0"}.get(fault, data))
    words = {"no index": [], "two versions": ["--keras", "2.2.4", "--from", given]}.get(fault, ["--from", given])
    before = contents(home)
    done = setup(home, *words, start=("-B", "-c", FULL_DISK) if fault == "full disk" else ("-m", "compat_io"))
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
    assert contents(home) == before
