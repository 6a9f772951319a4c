import os
import signal
import subprocess
import sys
import textwrap

import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.verify import driver
from compat_io.verify.capture import function
from compat_io.verify.fields import names_in
from compat_io.verify.recording import Recording
from tests.support import RELEASE, python
from tests.verify.helpers import command, save

PRELUDE = """
import numpy as np
import tensorflow as tf
v1 = tf.compat.v1 if hasattr(tf.compat, "v1") else tf
"""


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Records ``input_fn`` of some source in this process, which is quick and has its mode, and not in a new one."""

    def here(job, output, note):
        with monkeypatch.context() as undone:
            undone.chdir(tmp_path)
            function.record(job, os.path.abspath(output))

    monkeypatch.setattr(driver, "record", here)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", list(sys.argv))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(source, *options, file="users_pipeline.py"):
        (tmp_path / file).write_text(PRELUDE + textwrap.dedent(source), "utf-8")
        return command("record", file + ":input_fn", "-o", "out.npz", *options)

    yield run
    for name in [name for name in sys.modules if name.startswith("users_")]:
        del sys.modules[name]


def recorded(path="out.npz"):
    return [{key: field.values.tolist() for key, field in step.items()} for step in Recording(str(path))]


def test_it_saves_nests_and_says_what_really_ran(record, mode):
    status, out, err = record(
        """
        def input_fn():
            eager = hasattr(tf, "executing_eagerly") and tf.executing_eagerly()
            columns = {"text": ["a b", ""], "x": np.float32([[1, 2], [3, 4]])}
            return tf.data.Dataset.from_tensor_slices((columns, [eager, eager]))
        """
    )
    assert status == 0, err
    assert recorded() == [
        {(0, "text"): b"a b", (0, "x"): [1, 2], (1,): mode == "eager"},
        {(0, "text"): b"", (0, "x"): [3, 4], (1,): mode == "eager"},
    ]
    expected = {"tensorflow": tf.__version__, "mode": mode, "version": 1, "ended": True, "legacy": False}
    assert expected.items() <= Recording("out.npz").header.items()
    assert f"TensorFlow {tf.__version__}, {mode} mode, 2 steps" in out and "\r" not in err


@pytest.mark.also_on("1.4", "1.12")
@pytest.mark.slow
def test_it_saves_sparse_and_ragged_tensors(record):
    status, _, err = record(
        f"""
        def split(lines):
            ragged = tf.RaggedTensor.from_row_lengths(lines, [0, 2]) if {RELEASE >= (1, 14)} else ()
            return v1.string_split(lines), ragged

        def input_fn():
            lines = tf.data.Dataset.from_tensors(["a b", "c"])
            if {RELEASE < (1, 12)}:  # its datasets hold no sparse tensors
                return split(lines.make_one_shot_iterator().get_next())
            return lines.map(split)
        """
    )
    assert status == 0, err
    (step,) = Recording("out.npz")
    sparse, *ragged = step.values()
    assert (sparse.kind, sparse.shape, sparse.values.tolist()) == ("sparse", (2, 2), [b"a", b"b", b"c"])
    assert sparse.layout[0].tolist() == [[0, 0], [0, 1], [1, 0]]
    expected = [("ragged", [b"a b", b"c"], [0, 0, 2])] * (RELEASE >= (1, 14))
    assert [(each.kind, each.values.tolist(), each.layout[0].tolist()) for each in ragged] == expected


@pytest.mark.slow
def test_an_endless_pipeline_is_stopped_and_a_finite_one_is_known_to_end(record):
    status, _, err = record("def input_fn(): return tf.data.Dataset.range(3).repeat()")
    assert status == 0 and "stopped at the default of 100 steps" in err
    assert recorded() == [{(): step % 3} for step in range(100)] and not Recording("out.npz").ended
    for steps, ended in [(2, False), (3, True), (4, True)]:
        status, _, err = record("def input_fn(): return tf.data.Dataset.range(3)", "--steps", steps)
        assert (status, len(recorded()), Recording("out.npz").ended) == (0, min(steps, 3), ended)
        assert "default" not in err
    assert "will match nothing" in record("def input_fn(): return tf.data.Dataset.range(0)")[2]


@pytest.mark.also_on("1.12")
def test_iterators_and_generators(record):
    one_shot = "v1.data.make_one_shot_iterator(data)" if RELEASE >= (1, 14) else "data.make_one_shot_iterator()"
    for body in ["return " + one_shot, "import compat_io; yield from compat_io.iterate(data)"]:
        status, _, err = record("def input_fn():\n data = tf.data.Dataset.range(2)\n " + body)
        assert (status, recorded()) == (0, [{(): 0}, {(): 1}]), err


def test_an_error_in_the_data_leaves_the_earlier_file_whole(record, tmp_path):
    before = save(tmp_path / "out.npz", [7]).read_bytes()
    source = "def input_fn(): return tf.data.Dataset.from_tensor_slices(['1', 'x']).map(v1.string_to_number)"
    status, _, err = record(source)
    assert status == 2 and "StringToNumberOp" in err and "no recording was written" in err
    assert (tmp_path / "out.npz").read_bytes() == before
    assert sorted(os.listdir(".")) == ["out.npz", "users_pipeline.py"]
    status, _, err = record(source, "--steps", 1)
    assert (status, recorded()) == (0, [{(): 1}]) and "the pipeline raised InvalidArgumentError" in err
    assert Recording("out.npz").raised.startswith("InvalidArgumentError: ")


def test_it_keeps_the_names_in_a_named_tuple(record):
    source = """
        import collections
        def input_fn(): return tf.data.Dataset.from_tensors(collections.namedtuple("Size", "height width")(3, 4))
    """
    assert record(source)[0] == 0
    assert [names_in(path) for path in next(iter(Recording("out.npz")))] == [["height"], ["width"]]


@pytest.mark.parametrize("steps", [2, 9])
@pytest.mark.parametrize("body", ["return data", "import compat_io; yield from compat_io.iterate(data)"])
@pytest.mark.slow
def test_a_cache_on_disk_does_not_outlast_the_recording(record, body, steps):
    source = "def input_fn():\n data = tf.data.Dataset.range(4).map(lambda x: x * {}).cache('./train')\n " + body
    for scale in (1, 255):
        status, _, err = record(source.format(scale), "--steps", steps, file=f"users_{scale}.py")
        assert (status, recorded()) == (0, [{(): x * scale} for x in range(4)][:steps]), err
    assert sorted(os.listdir(".")) == ["out.npz", "users_1.py", "users_255.py"]


@pytest.mark.parametrize("method", ["cache", pytest.param("snapshot", marks=pytest.mark.since("2.8"))])
@pytest.mark.slow
def test_a_cache_from_an_earlier_run_is_refused_and_left_as_it_is(record, tmp_path, method):
    source = f"def input_fn(): return tf.data.Dataset.range(4).{method}('./train')"
    assert record(source)[0] == 0
    assert len(list(cio.iterate(getattr(tf.data.Dataset.range(4), method)("./train")))) == 4
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    status, _, err = record(source)
    assert status == 2 and f"would read the {method} at ./train" in err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    assert record("def input_fn(): return tf.data.Dataset.range(4).cache()")[0] == 0


@pytest.mark.once
@pytest.mark.parametrize(
    "source, message",
    [
        ("", "defines no input_fn"),
        ("input_fn = 3", "name the function"),
        ("def input_fn(params): pass", "missing a required argument: 'params'"),
        ("def input_fn(): pass", "returned no tensors"),
        ("def input_fn(): print 1", "SyntaxError"),
        ("def input_fn(): raise SystemExit(0)", "no recording was written"),
        ("def input_fn(): return tf.no_such_name", "add --legacy"),
        ("def input_fn(): yield {}", "holds no tensor"),
    ],
)
def test_mistakes_in_the_file(record, source, message):
    status, _, err = record(source)
    assert status == 2 and message in err and not os.path.exists("out.npz")


@pytest.mark.once
def test_mistakes_on_the_command_line(record):
    source = "def input_fn(): raise AssertionError('the mistake should have been seen before this ran')"
    for options, message in [
        (["--steps", "0"], "above 0"),
        (["-o", "missing/out.npz"], "missing/out.npz: No such file"),
        (["-o", "."], "not a regular file"),
        (["-o", "users_pipeline.py"], "would overwrite the code"),
    ]:
        status, _, err = record(source, *options)
        assert status == 2 and message in err and "Traceback" not in err
    for target, message in [("users_pipeline.py", "expected FILE.py:FUNC"), ("other.py:f", "no such file: other.py")]:
        status, _, err = command("record", target, "-o", "out.npz")
        assert status == 2 and message in err


@pytest.mark.once
def test_the_file_may_import_its_neighbours_and_its_package_and_move_away(record, tmp_path):
    package = tmp_path / "my code" / "users_package"
    package.mkdir(parents=True)
    for name, text in [("__init__", ""), ("users_neighbour", "N = 1"), ("relative", "N = 2"), ("absolute", "N = 4")]:
        (package / (name + ".py")).write_text(text)
    source = """
        import argparse, os, users_neighbour, users_package.absolute
        from . import relative
        argparse.ArgumentParser().parse_args()
        os.chdir(os.path.dirname(__file__))
        def input_fn(): yield users_neighbour.N + relative.N + users_package.absolute.N
        if __name__ == "__main__": raise AssertionError
    """
    status, _, err = record(source, file="my code/users_package/input-data.py")
    assert status == 0, err
    assert recorded(tmp_path / "out.npz") == [{(): 7}]


def _record_in_a_process(folder, source, *options):
    (folder / "pipeline.py").write_text(textwrap.dedent(source))
    arguments = ["record", folder / "pipeline.py:input_fn", "-o", folder / "out.npz", *options]
    return python("-m", "compat_io", *arguments, check=False)


@pytest.mark.once
@pytest.mark.releases("1.4", "1.12", "1.15", "2.0")
@pytest.mark.slow
def test_mode_chooses_the_mode_that_is_not_the_releases_own(tmp_path):
    wanted = "graph" if RELEASE >= (2, 0) else "eager"
    source = "import tensorflow as tf\ndef input_fn(): return tf.data.Dataset.from_tensors(tf.executing_eagerly())"
    done = _record_in_a_process(tmp_path, source, "--mode", wanted)
    if RELEASE < (1, 12):
        assert done.returncode == 2 and "eager mode needs TensorFlow 1.12 or later; found 1.4" in done.stderr
    else:
        assert done.returncode == 0, done.stderr
        assert recorded(tmp_path / "out.npz") == [{(): wanted == "eager"}]
        assert Recording(str(tmp_path / "out.npz")).header["mode"] == wanted


@pytest.mark.once
@pytest.mark.releases("newest")
@pytest.mark.slow
def test_a_queue_pipeline_asked_to_run_eagerly_is_recorded_afresh_in_a_graph(tmp_path):
    source = """
        import random
        import tensorflow as tf
        draw = random.Random(0)
        def input_fn():
            return tf.train.input_producer([draw.randrange(1000), 5], num_epochs=1, shuffle=False).dequeue()
    """
    done = _record_in_a_process(tmp_path, source, "--legacy", "--mode", "eager")
    assert done.returncode == 0 and "cannot run eagerly" in done.stderr, done.stderr
    assert recorded(tmp_path / "out.npz") == [{(): 864}, {(): 5}]  # the first draw of Random(0)
    assert {"mode": "graph", "legacy": True}.items() <= Recording(str(tmp_path / "out.npz")).header.items()


@pytest.mark.once
@pytest.mark.releases("1.15")
@pytest.mark.slow
def test_a_terminal_shows_progress_and_ctrl_c_leaves_the_earlier_file_whole(tmp_path):
    pty = pytest.importorskip("pty")
    before = save(tmp_path / "out.npz", [7]).read_bytes()
    (tmp_path / "p.py").write_text("import tensorflow as tf\ndef f(): return tf.data.Dataset.range(3).repeat()")
    arguments = ["record", tmp_path / "p.py:f", "-o", tmp_path / "out.npz", "--steps", 10**9]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-B", "-m", "compat_io", *map(str, arguments)],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"\rrecording step ") < 2:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            os.close(screen)
    assert (tmp_path / "out.npz").read_bytes() == before
    assert sorted(os.listdir(str(tmp_path))) == ["out.npz", "p.py"]
