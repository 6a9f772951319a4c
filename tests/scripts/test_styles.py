"""Each way of reading data is recorded as the script saw it, is the same on 1.15, and shows a planted fault."""

import numpy as np
import pytest

from compat_io.verify.recording import Recording
from tests.matrix import RELEASE
from tests.scripts.helpers import OLD_PYTHON, PROGRAMS, column, losses, needs_tf115, place, record, report, write
from tests.verify.helpers import command

STYLES = PROGRAMS / "styles.py"
MODELS = PROGRAMS.parent.parent / "models" / "programs"
pytestmark = [pytest.mark.once, pytest.mark.slow]


@pytest.fixture(scope="module")
def verified(tmp_path_factory):
    """The folder has old.npz, new.npz and what the new side saw."""
    folder = tmp_path_factory.mktemp("styles")
    options = "--old-python", OLD_PYTHON, "--keep", folder, "--html", folder / "page.html", "--no-sandbox"
    return (folder, *report("verify", *options, "--", STYLES, folder, *["unshuffled"] * (RELEASE < (1, 6))))


@needs_tf115
@pytest.mark.also_on("1.4", "2.8")
def test_this_release_matches_tf115_with_nothing_seeded(verified):
    _, status, result = verified
    assert (status, result["causes"], result["old"]["tensorflow"]) == (0, [], "1.15.5")
    assert [each["steps"] for each in result["inputs"]] == [4, 4, 4]
    for each, remark in zip(result["inputs"], ("the iterator", "the queue", "the feeds")):
        assert each["where"].endswith(place(STYLES, remark))
    (loss,) = [each for each in result["results"] if "loss" in each["result"]]  # the last two styles never fetch it
    # The kernels add in another order on each release: see the known differences.
    np.testing.assert_allclose(loss["new"], loss["old"], rtol=1e-5)
    assert len(set(loss["new"])) == 12


@needs_tf115
def test_the_recording_holds_what_the_script_got_and_randomness_is_still_on(verified):
    recording = Recording(str(verified[0] / "new.npz"))
    with np.load(str(verified[0] / "seen.npz")) as seen:
        for stream, name, position in zip(recording.inputs, ("iterator", "queue", "feed"), (1, 0, 0)):
            np.testing.assert_array_equal(column(stream, position), seen[name])
            pictures = seen[name].reshape(-1, 48)
            assert len(np.unique(pictures, axis=0)) == len(pictures)  # although there are only 40 examples
        assert losses(Recording(str(verified[0] / "old.npz")))[:4] == seen["loss"].tolist()  # which it was handed
    in_order = column(recording.inputs[0]).ravel()[:40].tolist() == [0, 0, 0, 0, 1, 1, 1, 1] * 5
    assert in_order == (RELEASE < (1, 6))


@needs_tf115
@pytest.mark.releases("1.4")
def test_the_first_releases_shuffle_in_another_order_and_the_report_says_so(tmp_path):
    source = """
        import tensorflow as tf
        tf.Session().run(tf.data.Dataset.range(20).shuffle(20).batch(20).make_one_shot_iterator().get_next())
    """
    status, result = report("verify", "--old-python", OLD_PYTHON, "--", write(tmp_path, source))
    assert status == 1 and "Dataset.shuffle on 1.4.1 gives another order" in result["findings"][0]["evidence"]


@needs_tf115
@pytest.mark.releases("newest")
class TestAgainstTheOldSide:
    def test_the_page_draws_both_curves(self, verified):
        page = (verified[0] / "page.html").read_text("utf-8")
        assert page.count("<polyline") == 2 and "<script" not in page

    def test_each_planted_fault_in_an_input_is_found_where_it_is(self, verified, tmp_path):
        record(tmp_path / "new.npz", STYLES, "{tmp}", "brightness", "labels", "channels", "capacity")
        status, result = report("compare", verified[0] / "old.npz", tmp_path / "new.npz")
        assert (status, result["differs"]) == (1, "inputs")
        assert [each["field"].split(" of ")[0] for each in result["fields"]] == [
            "element['picture']",
            "element[1]",
            "the feed",
        ]
        assert {"shuffle", "channel-order"} <= set(result["causes"])

    def test_a_fault_after_the_batch_shows_in_the_loss(self, verified, tmp_path):
        record(tmp_path / "new.npz", STYLES, "{tmp}", "after-the-batch", options=["--against", verified[0] / "old.npz"])
        sides = verified[0] / "old.npz", tmp_path / "new.npz"
        status, out, _ = command("compare", *sides)
        assert status == 1 and "4 steps of 3 inputs are identical, but the results differ" in out
        assert command("compare", *sides, "--rtol", 0.1)[0] == 0

    @pytest.mark.parametrize("program", ["convnet", "classifier"])
    def test_slim_and_estimators_match_and_are_stopped_after_their_steps(self, program):
        options = "--old-python", OLD_PYTHON, "--steps", 5
        status, result = report("verify", *options, "--", MODELS / f"{program}.py", "{tmp}")
        assert (status, result["steps_compared"], result["new"]["trained"]) == (0, 5, 5)
        assert result["new"]["stopped"] == "steps" and result["updates_judged"] == 5


@pytest.mark.releases("1.15")
def test_another_seed_gives_other_draws_from_each_source(tmp_path):
    for seed in (0, 1):
        record(tmp_path / f"{seed}.npz", STYLES, "{tmp}", options=["--seed", seed])
    status, result = report("compare", tmp_path / "0.npz", tmp_path / "1.npz")
    assert (status, result["causes"][0]) == (1, "seed") and not any(each["match"] for each in result["inputs"])


FOLDED = """
    import sys
    import numpy as np
    import tensorflow as tf

    levels = tf.data.Dataset.range(256).batch(256)
    inside = levels.map(lambda x: tf.cast(x, tf.float32) / 255.0, num_parallel_calls=2).prefetch(1)
    outside = tf.cast(levels.make_one_shot_iterator().get_next(), tf.float32) / 255.0
    np.save(sys.argv[1], tf.Session().run([inside.make_one_shot_iterator().get_next(), outside]))
"""


@pytest.mark.releases("1.15", "newest")
def test_recording_leaves_the_optimisers_arithmetic_as_it_was(tmp_path):
    record(tmp_path / "out.npz", write(tmp_path, FOLDED), tmp_path / "got.npy", options=["--no-sandbox"])
    folded = np.arange(256, dtype=np.float32) * np.float32(1 / 255)
    assert (folded != np.arange(256, dtype=np.float32) / np.float32(255)).any()
    np.testing.assert_array_equal(np.load(str(tmp_path / "got.npy")), [folded, folded])


@needs_tf115
@pytest.mark.releases("newest")
def test_evaluation_does_not_crowd_training_out():
    phases = PROGRAMS / "phases.py"
    status, result = report("verify", "--old-python", OLD_PYTHON, "--steps", 6, "--", phases)
    assert (status, [each["steps"] for each in result["inputs"]]) == (0, [6, 6, 2, 6]), result["findings"]
    for each, remark in zip(result["inputs"], ("evaluation", "a generator", "Keras", "training")):
        assert each["where"].endswith(place(phases, remark))


@pytest.mark.releases("1.15")
def test_the_loss_is_from_before_the_update_although_the_update_does_not_need_it(tmp_path):
    source = """
        import tensorflow as tf
        rows, weight = tf.placeholder(tf.float32), tf.Variable(1.0)
        update = tf.train.GradientDescentOptimizer(1).minimize(tf.reduce_sum(rows) * weight)
        session = tf.Session()
        session.run(weight.initializer)
        for _ in range(3):
            session.run(update, {rows: [1, 2]})
    """
    assert losses(record(tmp_path / "out.npz", write(tmp_path, source))) == [3, -6, -15]


def test_a_scripts_own_svd_keeps_its_signs(tmp_path):
    """Features made with it reach the model, so a sign that differs between the releases has to show."""
    source = """
        import numpy as np
        import tensorflow as tf

        features = tf.placeholder(tf.float64, [8, 8])
        with tf.Session() as session:
            session.run(features * 2, {features: np.linalg.svd(np.random.RandomState(0).randn(8, 8))[2]})
        """
    wanted = np.linalg.svd(np.random.RandomState(0).randn(8, 8))[2]
    assert (wanted[:, 0] < 0).any()
    (fed,) = record(tmp_path / "new.npz", write(tmp_path, source)).inputs
    np.testing.assert_array_equal(column(fed)[0], wanted)
