"""A recording changes nothing outside {tmp}. tests/verify/test_sandbox.py tries the sandboxes in depth."""

import json
import os
import subprocess
import sys

import pytest

from tests.processes import python
from tests.scripts.helpers import PROGRAMS, losses, record, write
from tests.verify import machines
from tests.verify.helpers import command

CARELESS = PROGRAMS / "careless.py"
pytestmark = [pytest.mark.once, pytest.mark.slow]


def files_in(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


@pytest.mark.releases("1.4", "1.15", "2.8", "newest")
def test_a_trained_model_is_read_and_left_as_it_was(tmp_path, monkeypatch):
    folder = tmp_path / "model"
    folder.mkdir()
    python("-m", "compat_io", "run", CARELESS, folder)
    before = files_in(folder)
    kinds = {"checkpoint", "model.ckpt-6.index", "saved_model.pb", "frozen.pb", "weights.h5", "cache.index"}
    assert kinds <= {path.name for path in before} and list(folder.glob("events.out.*"))

    monkeypatch.chdir(tmp_path)
    recording = record(tmp_path / "out.npz", CARELESS, folder, "tidy")
    assert files_in(folder) == before
    assert losses(recording)[0] == pytest.approx((100 * 0.98**6) ** 2, rel=1e-5)  # float32 against float64: it resumed


#: Each side makes a cache if there is none, tidies up, and reads its data by an absolute path.
UNTIDY = """
    import glob, os, sys, tempfile
    import tensorflow as tf

    assert sorted(glob.glob("**", recursive=True)) == ["model", "model/vocabulary", "notes", "train.py"]
    with tempfile.NamedTemporaryFile("w", delete=False) as file:
        file.write("1")
    os.rename(file.name, "cache")
    os.rename("model", "earlier")
    assert not os.system("rm -r earlier && echo lost > notes")
    path = tf.placeholder(tf.string)
    number = tf.string_to_number(tf.read_file(path))
    assert tf.Session().run(number, {path: os.path.join(sys.argv[1], "cache")}) == 1
"""


@pytest.mark.releases("1.15")
@pytest.mark.parametrize("user", machines.USERS)
@pytest.mark.parametrize("mechanism", machines.MECHANISMS)
def test_neither_the_user_nor_the_other_side_sees_what_a_side_wrote(tmp_path, mechanism, user):
    prefix, folder = machines.prefix(mechanism, user, reach=[tmp_path]), tmp_path / "work"
    for name, text in (("train.py", UNTIDY), ("notes", "kept"), ("model/vocabulary", "kept")):
        write(folder, text, name)
    machines.hand_over(tmp_path, user)
    before = files_in(folder)
    words = "-m", "compat_io", "verify", "--json", "--old-python", sys.executable, "--", "train.py", str(folder)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "universal_newlines": True}
    done = subprocess.run([*prefix, sys.executable, *words], cwd=str(folder), **pipes)
    assert files_in(folder) == before
    if mechanism == "neither":
        assert done.returncode == 2 and "--no-sandbox" in done.stderr
    else:
        assert done.returncode == 0 and json.loads(done.stdout)["steps_compared"] == 1, done.stderr


@pytest.mark.releases("1.15")
def test_a_write_that_would_leave_the_machine_stops_the_script(tmp_path):
    for deed in ("tf.gfile.MakeDirs(path)", "tf.gfile.GFile(path, 'w').write('x')", "tf.gfile.Copy(__file__, path)"):
        script = write(tmp_path, f"import tensorflow as tf\npath = 'nowhere://bucket/runs'\n{deed}")
        status, _, err = command("record", "-o", tmp_path / "out.npz", "--", script)
        assert status == 2 and "it would write to nowhere://bucket/runs" in err and os.listdir(tmp_path) == ["train.py"]
