"""The new side is kept in step with the old, so that every result and every update can be judged."""

import re
import shutil
import sys

import pytest

from compat_io.verify.recording import Recording
from tests.scripts.helpers import OLD_PYTHON, PROGRAMS, losses, needs_tf115, place, record, report, write
from tests.verify.helpers import command

LEARNER = PROGRAMS / "learner.py"
pytestmark = [pytest.mark.once, pytest.mark.slow]
on_tf115, on_newest = pytest.mark.releases("1.15"), pytest.mark.releases("newest")


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    """The old side's recording of the learner, and the verdict on this release."""
    folder = tmp_path_factory.mktemp("learner")
    return (folder / "old.npz", *report("verify", "--old-python", OLD_PYTHON, "--keep", folder, "--", LEARNER))


def against(old, folder, *words):
    record(folder / "new.npz", *words, options=["--against", old])
    return report("compare", old, folder / "new.npz")


def differing(result):
    return {each["variable"] for each in result["variables"] if not each["match"]}


@needs_tf115
@pytest.mark.also_on("1.4", "2.8")
def test_a_script_that_feeds_on_its_own_output_matches_at_every_step(verified):
    _, status, result = verified
    assert (status, result["updates_judged"], result["runs_judged"]) == (0, 8, 18), result["findings"]
    assert {"first/bias", "second/weights/Adam_1", "moving", "global_step"} <= {
        each["variable"] for each in result["variables"]
    }


@needs_tf115
@on_newest
def test_two_machines_get_the_same_verdict(verified, tmp_path):
    status, result = against(verified[0], tmp_path, LEARNER)
    assert status == 0 and result["results"] == verified[2]["results"]
    printed = command("compare", verified[0], tmp_path / "new.npz")[1]
    gaps = [float(gap or 0) for gap in re.findall(r": (?:equal|within (\S+)) over", printed)]
    assert len(set(gaps)) > 1 and gaps == sorted(gaps, reverse=True)
    line = printed.splitlines()[2]
    assert "Over 8 training steps and 10 other runs" in line and "the updates of 13 variables agree" in line
    assert "3 variables whose gradient is only rounding, such as first/bias" in result["coverage"]
    for old, told in ((tmp_path / "new.npz", "is not the old side"), (verified[0], "would overwrite")):
        status, _, err = command("record", "-o", verified[0], "--against", old, "--", LEARNER)
        assert status == 2 and told in err


@needs_tf115
@pytest.mark.parametrize(
    ("fault", "when", "variable"),
    [
        pytest.param("sgd", 0, "second/weights", marks=on_newest),
        pytest.param("twentieth", 0, "second/weights", marks=on_newest),
        pytest.param("schedule", 4, "second/weights", marks=on_newest),
        pytest.param("rate", 0, "second/bias", marks=on_tf115),
        pytest.param("epsilon", 0, "second/weights", marks=on_tf115),
        pytest.param("gradient", 0, "first/weights", marks=on_tf115),
        pytest.param("momentum", 0, "moving", marks=on_tf115),
        pytest.param("no-averaging", 0, "moving", marks=on_tf115),
    ],
)
def test_another_update_is_found_in_its_step_and_its_variable(verified, tmp_path, fault, when, variable):
    status, result = against(verified[0], tmp_path, LEARNER, fault)
    assert (status, result["causes"]) == (1, ["updates"]) and variable in differing(result)
    assert (differing(result) == {"moving"}) == (variable == "moving")
    assert f"the updates differ in training step {when}." in command("compare", verified[0], tmp_path / "new.npz")[1]


@needs_tf115
@on_newest
@pytest.mark.parametrize("fault", ["evaluation", "classes"])
def test_another_result_after_training_is_found(verified, tmp_path, fault):
    status, result = against(verified[0], tmp_path, LEARNER, fault)
    assert (status, result["causes"], differing(result)) == (1, ["results"], set())


@needs_tf115
@on_newest
def test_the_first_line_at_which_the_tensors_part_is_named(tmp_path):
    edited = write(tmp_path, "# A line more.\n" + LEARNER.read_text().replace("EPSILON = 1e-3", "EPSILON = 1e-2"))
    status, result = report("verify", "--old-python", OLD_PYTHON, "--old-script", LEARNER, "--legacy", "--", edited)
    assert status == 1 and result["first_line"].endswith(place(edited, "batch norm"))


LOOP = """
    import tensorflow as tf
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.BasicLSTMCell(3, forget_bias=1.0), tf.constant(1.0))
    outputs, _ = tf.nn.dynamic_rnn(cell, tf.ones([2, 4, 3]), dtype=tf.float32)  # the loop
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    session.run(outputs * 2)
"""


@on_tf115
def test_a_difference_inside_a_loop_is_placed_at_the_loop(tmp_path):
    old, new = write(tmp_path, LOOP, "old.py"), write(tmp_path, LOOP.replace("bias=1.0", "bias=0.0"))
    status, result = report("verify", "--old-python", sys.executable, "--old-script", old, "--", new)
    assert status == 1 and result["first_line"].endswith(place(new, "the loop"))


@needs_tf115
@on_tf115
def test_a_difference_between_runs_that_were_not_in_step_is_no_verdict(verified, tmp_path):
    for fault, outcome in (("schedule", (2, True)), ("sgd", (1, False))):  # The second differs from the start.
        record(tmp_path / "new.npz", LEARNER, fault)
        status, result = report("compare", verified[0], tmp_path / "new.npz")
        assert (status, "not-in-step" in result["causes"]) == outcome


@needs_tf115
@pytest.mark.also_on("1.4")
def test_what_a_recorder_could_trip_over_gets_a_match():
    status, result = report("verify", "--old-python", OLD_PYTHON, "--", PROGRAMS / "awkward.py")
    assert (status, result["updates_judged"]) == (0, 4), result["findings"]


@pytest.mark.also_on("1.4")
def test_a_recording_of_version_2_matches_a_new_one_of_its_script(tmp_path, monkeypatch):
    """So the pinned draws are as they were. The script was recorded on TensorFlow 1.15."""
    monkeypatch.chdir(PROGRAMS)
    status, result = against(PROGRAMS.parent / "recurrent.npz", tmp_path, "recurrent.py")
    if result["new"]["tensorflow"].startswith("1.4"):  # which shuffles in another order
        assert "shuffle" in result["causes"]
    else:
        assert (status, [each["steps_judged"] for each in result["results"]]) == (0, [3, 3]), result["findings"]


@pytest.mark.also_on("1.4")
def test_a_new_recording_is_kept_in_step_with_one_of_version_3(tmp_path, monkeypatch):
    """It was recorded on TensorFlow 1.15. Never make it again: users hold files like it."""
    monkeypatch.chdir(PROGRAMS)
    status, result = against(PROGRAMS.parent / "version3.npz", tmp_path, "halving.py")
    assert (status, result["updates_judged"], result["runs_judged"]) == (0, 2, 3), result["findings"]
    assert losses(Recording(str(PROGRAMS.parent / "version3.npz"))) == [4**2 + 8**2, 2**2 + 4**2]


@pytest.fixture(scope="module")
def subtle(tmp_path_factory):
    return record(tmp_path_factory.mktemp("subtle") / "old.npz", PROGRAMS / "subtle.py").path


@on_tf115
@pytest.mark.parametrize(
    ("fault", "causes"),
    [
        ("", []),
        *((fault, ["results"]) for fault in ("threshold", "axis", "masked", "summary", "dtype")),
        *((fault, ["updates"]) for fault in ("small-gradient", "last-assignment")),
    ],
)
def test_a_mistake_that_could_pass_for_rounding_is_found(subtle, tmp_path, fault, causes):
    status, result = against(subtle, tmp_path, PROGRAMS / "subtle.py", fault)
    assert (status, result["causes"]) == (len(causes), causes)


#: A graph from a file. Its two classes are a hair apart, and ``shift`` moves the second.
FROZEN = """
    import sys
    import numpy as np
    import tensorflow as tf

    with tf.Graph().as_default() as source:
        rows = tf.placeholder(tf.float32, [None, 2], "rows")
        tf.argmax(tf.matmul(rows, np.float32([[1, 1], [0, float(sys.argv[1])]])), 1, name="classes")
    tf.import_graph_def(source.as_graph_def(), name="")
    for _ in range(3):
        print(tf.Session().run("classes:0", {"rows:0": [[1, 1]]}))
"""


@on_tf115
def test_a_prediction_may_flip_on_a_near_tie_and_not_otherwise(tmp_path):
    script = write(tmp_path, FROZEN)
    record(tmp_path / "old.npz", script, -1e-6)
    status, result = against(tmp_path / "old.npz", tmp_path, script, 1e-6)
    assert status == 0 and "in 3 runs in which a near tie fell otherwise" in result["coverage"]
    assert against(tmp_path / "old.npz", tmp_path, script, 0.01)[0] == 1
    assert against(tmp_path / "old.npz", tmp_path, script, -0.01)[0] == 1  # the same classes, from other scores


NORMS = """
    import sys
    import tensorflow as tf
    rows = tf.reshape(tf.range(8.0), [2, 2, 2, 1])
    for _ in range(int(sys.argv[1])):
        rows = tf.nn.fused_batch_norm(rows, [1.0], [0.0])[0]
    tf.Session().run(rows * float(sys.argv[2]))
"""


@on_tf115
def test_only_a_run_through_many_batch_norms_may_differ_by_more(tmp_path):
    script = write(tmp_path, NORMS)
    for norms, scale, status in ((20, 1.01, 1), (21, 1.01, 0), (21, 1.05, 1)):
        record(tmp_path / "old.npz", script, norms, 1)
        assert against(tmp_path / "old.npz", tmp_path, script, norms, scale)[0] == status


LARGE = """
    import tensorflow as tf
    rows, weights = tf.placeholder(tf.float32), tf.Variable(tf.zeros([250_000]))  # 1 MB
    update = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(tf.square(weights - rows)))
    session = tf.Session()
    session.run(weights.initializer)
    for step in range(100):
        session.run(update, {rows: step + 1})
"""


@on_tf115
def test_the_recording_stays_within_its_disk_and_the_verdict_says_how_far_it_got(tmp_path):
    words = "--old-python", sys.executable, "--keep", tmp_path, "--", write(tmp_path, LARGE)
    status, out, _ = command("verify", "--disk", 0.0055, *words)
    assert status == 0 and "Only 4 of 20 training steps could be judged within --disk" in out
    assert (tmp_path / "old.npz").stat().st_size < 5.5e6 and (tmp_path / "new.npz").stat().st_size < 1e5
    status, _, err = command("verify", "--disk", 0.001, *words)
    assert status == 2 and "raise --disk" in err


@on_tf115
def test_results_that_are_never_numbers_prove_nothing(tmp_path):
    source = "import tensorflow as tf\nrows = tf.placeholder(tf.float32)\ntf.Session().run(tf.log(rows), {rows: -1})"
    shutil.copy(record(tmp_path / "old.npz", write(tmp_path, source)).path, str(tmp_path / "new.npz"))
    status, result = report("compare", tmp_path / "old.npz", tmp_path / "new.npz")
    assert (status, result["causes"]) == (2, ["nothing-judged"])


@on_newest
@pytest.mark.parametrize(("rate", "status"), [("0.5", 0), ("0.5 * level", 1)])
def test_how_full_a_queue_is_counts_only_where_the_model_uses_it(tmp_path, rate, status):
    script = write(
        tmp_path,
        f"""
        import sys
        import tensorflow as tf

        queue = tf.FIFOQueue(100, tf.float32, [])
        batch = tf.train.shuffle_batch([tf.constant(2.0)], 4, 32, 8)
        level = tf.cast(queue.size(), tf.float32) / 100
        tf.summary.scalar("level", level)
        loss = tf.reduce_sum(batch * tf.Variable(1.0))
        update = tf.train.GradientDescentOptimizer({rate}).minimize(loss)
        fetches = [update, queue.size(), tf.summary.merge_all()]
        fill = queue.enqueue_many([[0.0] * int(sys.argv[1])])
        with tf.train.MonitoredSession() as session:
            session.run(fill)
            for _ in range(3):
                session.run(fetches)
        """,
    )
    record(tmp_path / "old.npz", script, 5)
    found, result = against(tmp_path / "old.npz", tmp_path, script, 9)
    assert (found, len(result["results"])) == (status, 1), result
