"""Scripts that prove nothing are never a match, and no way of ending leaves a process or a folder behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.processes import python
from tests.scripts.helpers import record, report, write
from tests.verify.helpers import command

pytestmark = [pytest.mark.once, pytest.mark.slow]
on_tf115 = pytest.mark.releases("1.15")

TRAINING = """
import os, sys, time
import numpy as np
import tensorflow as tf

rows = tf.placeholder(tf.float32)
update = tf.train.GradientDescentOptimizer(0.1).minimize(tf.square(tf.reduce_mean(rows) - tf.Variable(0.0)))
session = tf.Session()
session.run(tf.global_variables_initializer())
def train(values):
    session.run(update, {rows: values})
"""


def verify(script, *options):
    return command("verify", "--old-python", sys.executable, *options, "--", script)


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("print('all done')", ["all done", "read no data"]),
        ("print('so far'); 1 / 0", ["so far", "ZeroDivisionError", "failed"]),
        ("raise SystemExit(3)", ["exited with 3"]),
        ("import os; os._exit(3)", ["failed"]),
        ("import os; os.kill(os.getpid(), 9)", ["killed by signal 9"]),
        ("input('go on? ')", ["EOFError"]),
    ],
)
def test_a_script_that_reads_nothing_or_crashes_is_status_2_with_its_output(tmp_path, source, told):
    status, out, err = verify(write(tmp_path, source))
    assert (status, out) == (2, "") and all(part in err for part in told), err


@on_tf115
def test_a_crash_on_the_new_side_after_some_steps_keeps_the_earlier_recordings(tmp_path):
    ending = "train([1.0])\nassert not os.path.exists(__file__ + '.ran'), 'second side'\nopen(__file__ + '.ran', 'w')"
    kept = [write(tmp_path, "earlier", name) for name in ("old.npz", "new.npz")]
    status, out, err = verify(write(tmp_path, TRAINING + ending), "--keep", tmp_path, "--no-sandbox")
    assert (status, out) == (2, "") and "AssertionError: second side" in err
    assert [path.read_text() for path in kept] == ["earlier", "earlier"]


@on_tf115
def test_an_error_in_the_data_that_the_script_swallows_is_no_match(tmp_path):
    source = """
        import tensorflow as tf
        numbers = tf.data.Dataset.from_tensor_slices(["1", "x"]).map(tf.string_to_number)
        number = numbers.make_one_shot_iterator().get_next()
        session = tf.Session()
        try:
            while True:
                session.run(number)
        except tf.errors.OpError:
            pass
    """
    status, _, err = verify(write(tmp_path, source))
    assert status == 2 and "it caught this error and read no more" in err


@pytest.mark.no_tensorflow
def test_a_recording_that_cannot_be_saved_still_stops_the_script(tmp_path):
    source = "import resource, time; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); time.sleep(600)"
    status, _, err = verify(write(tmp_path, source), "--timeout", 1)
    assert status == 2 and "failed" in err


@pytest.mark.no_tensorflow
def test_a_script_that_never_reads_is_stopped(tmp_path):
    status, _, err = verify(write(tmp_path, "import time; time.sleep(600)"), "--timeout", 1)
    assert status == 2 and "raise --timeout" in err


@on_tf115
def test_an_evaluation_that_outlasts_the_timeout_gets_a_verdict_and_one_that_hangs_gets_none(tmp_path):
    source = TRAINING + "twice = rows * 2\nwhile True:\n    session.run(twice, {rows: 1})\n    time.sleep(%s)"
    status, out, _ = verify(write(tmp_path, source % 0.1), "--timeout", 10, "--steps", 2)
    assert status == 0 and "No training was judged: the script had not trained when --timeout stopped it." in out
    record(tmp_path / "out.npz", write(tmp_path, source % 600), options=["--timeout", 10])
    status, out, _ = command("compare", tmp_path / "out.npz", tmp_path / "out.npz")
    assert status == 2 and "[timeout]" in out


@on_tf115
def test_a_script_that_is_given_only_empty_tensors_is_no_match(tmp_path):
    record(tmp_path / "out.npz", write(tmp_path, TRAINING + "train([])"))
    status, out, _ = command("compare", tmp_path / "out.npz", tmp_path / "out.npz")
    assert status == 1 and "there is no value to compare" in out


@on_tf115
def test_a_script_that_reads_the_clock_gets_no_verdict(tmp_path):
    status, out, _ = verify(write(tmp_path, TRAINING + "train([time.time() % 1000])"))
    assert status == 2 and "No verdict: the script does not repeat itself" in out and "[not-repeatable]" in out


@on_tf115
def test_each_side_imports_its_own_checkout(tmp_path, monkeypatch):
    for side, scale in (("old", 1), ("new", 2)):
        write(tmp_path, f"SCALE = {scale}", f"{side}/project/__init__.py")
        write(tmp_path, TRAINING + "import project\ntrain([project.SCALE])", f"{side}/tools/train.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "new"))
    monkeypatch.chdir(tmp_path / "new")
    status, result = report("verify", "--old-script", "../old/tools/train.py", "--", "tools/train.py")
    assert (status, result["fields"][0]["largest_difference"]) == (1, 1)
    # Both sides have one working folder, so this leads the old one into the new checkout.
    write(tmp_path, "import runpy\nrunpy.run_path('tools/train.py', run_name='__main__')", "old/tools/start.py")
    status, _, err = command("verify", "--steps", 1, "--old-script", "../old/tools/start.py", "--", "tools/train.py")
    assert status == 2 and "from another checkout" in err


@on_tf115
def test_memory_does_not_grow_with_the_steps(tmp_path):
    source = """
import resource
for step in range(250):
    train(np.random.rand(250_000))
    if step in (49, 249):
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=open(sys.argv[1], "a"), flush=True)
"""
    script, log = write(tmp_path, TRAINING + source), tmp_path / "peaks"
    assert record(tmp_path / "out.npz", script, log, options=["--steps", 300, "--no-sandbox"]).inputs[0].steps == 250
    (tmp_path / "out.npz").unlink()
    early, late = map(int, log.read_text().split())
    assert late - early < 20_000  # kB, where those steps hold 200 MB


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as file:
            return file.read().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.no_tensorflow
@pytest.mark.skipif(not os.path.isdir("/proc"), reason="reads /proc")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_no_folder(tmp_path, number):
    source = """
        import os, signal, sys, tempfile, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        tempfile.mkdtemp()
        worker = os.fork()
        if worker:
            os.symlink(f"{os.getpid()} {worker}", os.path.join(tempfile.gettempdir(), "started"))
        time.sleep(600)
    """
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    words = "verify", "--old-python", sys.executable, "--", write(tmp_path, source)
    process = subprocess.Popen(
        [sys.executable, "-m", "compat_io", *map(str, words)],
        env=dict(os.environ, TMPDIR=str(temporary)),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    wait_until(lambda: any("started" in os.listdir(str(each)) for each in temporary.glob("*/system")))
    pids = os.readlink(str(next(temporary.glob("*/system")) / "started")).split()
    process.send_signal(number)
    status = process.wait(60)
    wait_until(lambda: not any(map(is_running, pids)))
    if number != signal.SIGKILL:  # which gives it no time to clear up
        assert (status, os.listdir(temporary)) == (128 + number, [])


@pytest.mark.no_tensorflow
def test_a_module_runs_as_it_would_under_python(tmp_path, monkeypatch):
    write(tmp_path, "", "project/__init__.py")
    write(tmp_path, "import os, sys; print(__name__, sys.argv[1:], sys.path[0] in ('', os.getcwd()))", "project/go.py")
    monkeypatch.chdir(tmp_path)
    words = "-m", "project.go", "a b", "--", "--steps"
    _, _, err = command("record", "-o", "out.npz", "--", *words)
    assert err.startswith(python(*words).stdout)
