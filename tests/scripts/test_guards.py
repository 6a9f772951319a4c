"""Recording writes, replaces and deletes no checkpoint, export or event file outside {tmp}."""

import os

import pytest

from tests.processes import python
from tests.scripts.helpers import PROGRAMS, column, record, write
from tests.verify.helpers import command

CARELESS = PROGRAMS / "careless.py"
pytestmark = [pytest.mark.once, pytest.mark.slow]


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.releases("1.4", "1.15", "2.8", "newest")
def test_a_trained_model_is_read_and_left_as_it_was(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    python("-m", "compat_io", "run", CARELESS, folder)
    before = files_in(folder)
    kinds = {"checkpoint", "model.ckpt-6.index", "saved_model.pb", "frozen.pb", "weights.h5", "cache.index"}
    assert kinds <= {path.name for path in before} and list(folder.glob("events.out.*"))

    recording = record(tmp_path / "out.npz", CARELESS, folder, "tidy")
    assert files_in(folder) == before
    weight = 100 * 0.98**6
    (loss,) = [stream for stream in recording.results if stream.header["trains"] and stream.header["role"] == "loss"]
    assert column(loss, 1)[0] == pytest.approx(weight**2, rel=1e-5)  # float32 against float64: it resumed


@pytest.mark.releases("1.15")
def test_the_other_side_finds_no_sign_of_an_earlier_run(tmp_path):
    record(tmp_path / "out.npz", CARELESS, tmp_path / "runs" / "first")
    assert os.listdir(tmp_path) == ["out.npz"]


@pytest.mark.releases("1.15")
def test_a_checkpoint_whose_path_is_in_the_graph_is_refused(tmp_path):
    source = """
        import sys
        import tensorflow as tf
        tf.Session().run(tf.raw_ops.SaveV2(prefix=sys.argv[1], tensor_names=["a"], shape_and_slices=[""], tensors=[1]))
    """
    status, _, err = command("record", "-o", tmp_path / "out.npz", "--", write(tmp_path, source), tmp_path / "best")
    assert status == 2 and "put that under {tmp}" in err and os.listdir(tmp_path) == ["train.py"]


@pytest.mark.no_tensorflow
def test_pythons_own_ways_to_change_a_file_are_guarded(tmp_path):
    source = """
        import os, pathlib, shutil, sys
        os.chdir(sys.argv[1])
        pathlib.Path("a.h5").write_text("new")
        open("b.pb", "a").write("new")
        shutil.copy("notes.txt", "c.ckpt")
        shutil.move("d.pb", "other.txt")
        pathlib.Path("e.meta").unlink()
        os.replace("runs", "old-runs")
        shutil.rmtree("logs")
        print(open("a.h5").read(), open("b.pb").read(), open("c.ckpt").read(), os.path.exists("e.meta"))
    """
    folder = tmp_path / "model"
    for name in ("a.h5", "b.pb", "c.ckpt", "d.pb", "e.meta", "runs/checkpoint", "logs/events.out.tfevents.1"):
        write(folder, "old", name)
    write(folder, "notes", "notes.txt")
    before = files_in(folder)
    _, _, err = command("record", "-o", tmp_path / "out.npz", "--", write(tmp_path, source), folder)
    assert err.startswith("new oldnew notes False\n"), err
    assert files_in(folder) == before
