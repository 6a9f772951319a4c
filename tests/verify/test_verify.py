import contextlib
import json
import os
import pathlib
import subprocess
import sys

import numpy as np
import pytest

from compat_io.errors import CannotRun
from compat_io.verify import sides
from compat_io.verify.recording import Recording
from tests.processes import python
from tests.verify.helpers import command, save, scene

pytestmark = pytest.mark.once

OLD_PYTHON = os.environ.get("COMPAT_IO_OLD_PYTHON") or sys.executable

OLD = """
import sys
assert sys.modules.setdefault("PIL", None) is None  # the old environment may lack Pillow
import numpy as np
import tensorflow as tf
print("chatter that is no JSON")

def input_fn():
    print("path:", *sys.path, sep="|")
    picture = tf.train.input_producer(np.load("pictures.npy"), num_epochs=1, shuffle=False).dequeue()
    return tf.train.batch([tf.image.resize_images(picture, [40, 40])], 2)
"""
NEW = """
import numpy as np
import tensorflow as tf

def resized(resize):
    pictures = tf.data.Dataset.from_tensor_slices(np.load("pictures.npy"))
    return pictures.map(lambda picture: resize(picture, [40, 40])).batch(2)

def plain():
    return resized(tf.image.resize)

def ours():
    import compat_io
    return resized(compat_io.resize)

def scaled():
    return tf.data.Dataset.from_tensors(tf.cast(tf.range(256), tf.float32)).map(lambda x: (x, EAGER))

def first_batch():
    return tf.compat.v1.data.make_one_shot_iterator(tf.data.Dataset.range(3)).get_next()

EAGER = tf.executing_eagerly()
"""


@pytest.fixture
def verify(tmp_path):
    np.save(str(tmp_path / "pictures.npy"), np.stack([scene(seed, 90, 90) for seed in range(4)]))
    (tmp_path / "old.py").write_text(OLD)
    (tmp_path / "new.py").write_text(NEW)
    return lambda *args, env=None: python("-m", "compat_io", "verify", *args, cwd=tmp_path, env=env, check=False)


@pytest.mark.releases("newest")
@pytest.mark.slow
def test_it_catches_a_plain_port_and_passes_ours_across_interpreters(verify, tmp_path):
    packages = str(pathlib.Path(np.__file__).parent.parent)
    path = os.pathsep.join(filter(None, [packages, str(tmp_path / "source"), os.environ.get("PYTHONPATH")]))
    options = ["--old-python", OLD_PYTHON, "--legacy", "--json", "--keep", "kept", "--html", "report.html"]
    done = verify("old.py:input_fn", "new.py:plain", *options, env={"PYTHONPATH": path})
    assert done.returncode == 1, done.stderr
    result = json.loads(done.stdout)
    assert result["causes"] == ["resize-convention"] and "<img" in (tmp_path / "report.html").read_text("utf-8")
    assert [result[side]["legacy"] for side in ("old", "new")] == [True, False]
    assert [result[side]["mode"] for side in ("old", "new")] == ["graph", "eager"]
    old_version = subprocess.check_output([OLD_PYTHON, "-c", "import platform; print(platform.python_version())"])
    assert result["old"]["python"] == old_version.decode().strip()

    old_path = done.stderr.partition("path:|")[2].partition("\n")[0].split("|")
    assert str(tmp_path / "source") in old_path
    assert packages not in old_path[: old_path.index(str(tmp_path / "source"))]
    assert (packages in old_path) == (sys.executable == OLD_PYTHON)

    python("-m", "compat_io", "record", "new.py:ours", "-o", "ours.npz", cwd=tmp_path)
    assert command("compare", tmp_path / "kept" / "old.npz", tmp_path / "ours.npz")[0] == 0


@pytest.mark.releases("2.8")
@pytest.mark.slow
def test_one_target_is_run_in_graph_mode_and_then_eagerly(verify, tmp_path):
    done = verify("new.py:scaled", "--keep", ".", env={"COMPAT_IO_MODE": "graph"})
    assert done.returncode == 1 and "first at step 0 in element[1]" in done.stdout, done.stderr
    eager = [next(iter(Recording(str(tmp_path / name))))[1,].values.item() for name in ("old.npz", "new.npz")]
    assert eager == [False, True]


@pytest.mark.releases("2.0")
@pytest.mark.slow
def test_one_target_that_needs_a_graph_is_not_passed(verify):
    done = verify("new.py:first_batch")
    assert (done.returncode, done.stdout) == (2, "")
    assert "hold the first step only" in done.stderr and "not two modes to compare" in done.stderr


@pytest.mark.releases("1.4")
@pytest.mark.slow
def test_the_oldest_release_can_be_the_old_side(verify):
    done = verify("old.py:input_fn", "--old-python", sys.executable, "--steps", "1")
    assert done.returncode == 0 and "identical over 1 step;" in done.stdout, done.stderr


@pytest.mark.releases("1.15", "newest")
@pytest.mark.slow
def test_what_cannot_run_is_exit_status_2(verify, tmp_path):
    python("-m", "venv", "--without-pip", tmp_path / "bare")
    before = save(tmp_path / "old.npz", [1]).read_bytes()
    for arguments, message in [
        (["--old-python", "missing/python"], "cannot run missing/python"),
        (["--old-python", "bare"], "give the path of a python executable"),
        (["--old-python", "bare/bin/python"], "has no tensorflow"),
        (["--old-python", "true", "--keep", "."], "under true: it failed"),
        (["missing.py:f"], "no such file: missing.py"),
        (["--mode", "graph"], "both sides would run in graph mode"),
    ]:
        done = verify("old.py:input_fn", *arguments)
        assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "old.npz").read_bytes() == before


@pytest.mark.no_tensorflow
def test_the_kept_pair_is_replaced_whole_or_not_at_all(tmp_path):
    kept = tmp_path / "kept"

    def run(text, fails):
        with contextlib.suppress(CannotRun), sides.replacing_pair(str(kept), str(tmp_path)) as (old, new):
            pathlib.Path(old).write_text(text)
            if fails:
                raise CannotRun("the new side failed")
            pathlib.Path(new).write_text(text)
        return {path.name: path.read_text() for path in kept.iterdir()}

    assert run("first", fails=True) == {"old.npz": "first"}
    assert run("second", fails=True) == {"old.npz": "first"}
    assert run("third", fails=False) == run("fourth", fails=True) == {"old.npz": "third", "new.npz": "third"}


@pytest.mark.releases("1.15")
@pytest.mark.slow
def test_a_home_made_cache_is_not_passed_from_one_side_to_the_other(verify, tmp_path):
    (tmp_path / "p.py").write_text(
        "import os, numpy as np\n"
        "def load(scale):\n"
        "    if not os.path.exists('x.npy'): np.save('x.npy', np.arange(3) * scale)\n"
        "    return np.load('x.npy')\n"
        "def old(): yield load(1)\n"
        "def new(): yield load(255)\n"
    )
    done = verify("p.py:old", "p.py:new")
    assert done.returncode == 1 and "largest difference 508" in done.stdout and not (tmp_path / "x.npy").exists()


@pytest.mark.releases("1.4")
@pytest.mark.slow
def test_each_side_runs_the_modules_of_its_own_checkout(tmp_path):
    for side, scale in (("old", 1), ("new", 255)):
        (tmp_path / side / "inputs").mkdir(parents=True)
        (tmp_path / side / "prep.py").write_text(f"SCALE = {scale}")
        (tmp_path / side / "inputs" / "p.py").write_text("import prep\ndef f(): yield prep.SCALE")
    done = python(
        "-m", "compat_io", "verify", "../old/inputs/p.py:f", "inputs/p.py:f", cwd=tmp_path / "new", check=False
    )
    assert done.returncode == 1 and "largest difference 254" in done.stdout, done.stderr
