"""Eager scripts: one that is unedited, and ports of a script that ran in a Session."""

import subprocess

import pytest

from tests.scripts.helpers import OLD_PYTHON, PROGRAMS, needs_tf115, place, report, write
from tests.verify.helpers import command

EAGER, ORIGINAL, PORT, BY_HAND = (PROGRAMS / f"{name}.py" for name in ("eager", "original", "port", "port_by_hand"))
pytestmark = [pytest.mark.once, pytest.mark.slow, pytest.mark.releases("newest"), needs_tf115]


def against(old, folder, *words, options=()):
    status, out, err = command("record", "-o", folder / "new.npz", "--against", old, *options, "--", *words)
    assert status == 0, out + err
    return report("compare", old, folder / "new.npz")


def differing(result):
    return {each["variable"] for each in result["variables"] if not each["match"]}


@pytest.fixture(scope="module")
def unedited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eager")
    return (folder / "old.npz", *report("verify", "--old-python", OLD_PYTHON, "--keep", folder, "--", EAGER))


def test_an_unedited_eager_script_is_judged_by_its_batches_losses_updates_and_predictions(unedited):
    _, status, result = unedited
    assert (status, result["updates_judged"], result["steps_compared"]) == (0, 9, 9), result["findings"]
    assert result["old"]["mode"] == result["new"]["mode"] == "eager"
    judged = {each["result"].split()[1]: each for each in result["results"]}
    assert judged["loss"]["steps_judged"] == judged["value"]["steps_judged"] == 9
    assert judged["value"]["where"].endswith(place(EAGER, "prediction"))
    assert len(result["variables"]) == 8


@pytest.mark.parametrize(
    ("fault", "differs", "cause"),
    [
        ("other-beta", "results", "updates"),
        pytest.param("noisier", "inputs", "unknown", marks=pytest.mark.long),
        pytest.param("evaluates-in-training", "results", "updates", marks=pytest.mark.long),
    ],
)
def test_a_fault_in_an_eager_script_is_found(unedited, tmp_path, fault, differs, cause):
    status, result = against(unedited[0], tmp_path, EAGER, fault, options=["--legacy"])
    assert (status, result["differs"]) == (1, differs) and cause in result["causes"]
    (prediction,) = [each for each in result["results"] if each["result"].startswith("the value")]
    assert prediction["match"] == (fault != "evaluates-in-training")  # the weights are in step again by then


def test_old_keras_is_judged_where_it_opens_no_tape(tmp_path):
    source = """
        import numpy as np, tensorflow as tf
        tf.enable_eager_execution()
        model, rows = tf.keras.Sequential([tf.keras.layers.Dense(2)]), np.random.rand(16, 2).astype("float32")
        model.compile(tf.train.AdamOptimizer(), "mse")
        model.fit(rows, rows, batch_size=4)
        model.predict(rows)
    """
    status, result = report("verify", "--old-python", OLD_PYTHON, "--", write(tmp_path, source))
    assert (status, result["updates_judged"]) == (0, 4), result["findings"]
    assert sorted(each["steps_judged"] for each in result["results"]) == [1, 4]


def test_an_eager_script_may_not_write_to_a_bucket(tmp_path):
    # No file system has this scheme, so a check that failed would reach nothing.
    source = "import tensorflow as tf\ntf.io.write_file('bucket://name/file', 'text')"
    status, _, err = command("record", "-o", tmp_path / "out.npz", "--", write(tmp_path, source))
    assert status == 2 and "it would write to bucket://name/file" in err


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TF2_BEHAVIOR", raising=False)
        subprocess.run([OLD_PYTHON, str(ORIGINAL), str(folder)], check=True, stderr=subprocess.DEVNULL)
    return folder


@pytest.fixture(scope="module")
def ported(checkpoint, tmp_path_factory):
    """The old side's recording, and the verdict on the port through legacy_model."""
    folder = tmp_path_factory.mktemp("port")
    options = ["--old-python", OLD_PYTHON, "--steps", 6, "--keep", folder, "--old-script", ORIGINAL]
    return (folder / "old.npz", *report("verify", *options, "--old-args", checkpoint, "--", PORT, checkpoint, "right"))


def test_a_port_is_judged_by_its_losses_and_updates_on_the_old_batches(ported):
    _, status, result = ported
    assert (status, result["updates_judged"], result["unpaired"]) == (0, 6, []), result["findings"]
    assert [each["steps_judged"] for each in result["results"]] == [6]
    assert len(result["variables"]) == 11 and result["old"]["target"].count("right") == 0
    assert [old.split()[0] for old in result["handed"].values()] == ["element['words']", "element['label']"]
    printed = command("compare", ported[0], ported[0].with_name("new.npz"))[1]
    assert "own pipeline was not judged" in printed and "--distribution" in printed


@pytest.mark.parametrize(
    ("words", "unpaired"),
    [
        ((PORT, "fit", "in-twos"), []),
        ((BY_HAND,), ["rnn/basic_lstm_cell/kernel", "rnn/basic_lstm_cell/bias"]),
        pytest.param((PORT, "fit"), [], marks=pytest.mark.long),
        pytest.param((BY_HAND, "one-function"), None, marks=pytest.mark.long),
    ],
    ids=["fit-in-twos", "by-hand", "fit", "one-function"],
)
def test_other_styles_of_port_match(ported, checkpoint, tmp_path, words, unpaired):
    status, result = against(ported[0], tmp_path, words[0], checkpoint, *words[1:])
    assert (status, result["updates_judged"]) == (0, 6), result["findings"]
    assert result["unpaired"] == unpaired if unpaired is not None else "XLA" in result["coverage"]


@pytest.mark.parametrize(
    ("port", "fault", "cause", "variable"),
    [
        (PORT, "new-optimizer", "updates", "dense/kernel"),
        (PORT, "still-norm", "updates", "batch_normalization/moving_mean"),
        (PORT, "no-regulariser", "results", "dense/kernel"),
        (BY_HAND, "swapped-gates", "results", "embedding"),
        (BY_HAND, "new-averages", "variables", "batch_normalization/moving_mean"),
        (BY_HAND, "other-rate", "results", "embedding"),
        pytest.param(PORT, "frozen", "results", "embedding", marks=pytest.mark.long),
    ],
    ids=lambda value: getattr(value, "stem", value),
)
def test_a_wrong_port_fails(ported, checkpoint, tmp_path, port, fault, cause, variable):
    status, result = against(ported[0], tmp_path, port, checkpoint, fault)
    assert (status, result["causes"]) == (1, [cause]) and variable in differing(result)


def test_a_port_that_cannot_be_handed_the_batches_gets_no_verdict(ported, checkpoint, tmp_path):
    status, result = against(ported[0], tmp_path, BY_HAND, checkpoint, "no-dataset")
    assert (status, result["causes"]) == (2, ["not-handed"])
    status, _, err = command("compare", tmp_path / "new.npz", ported[0])
    assert status == 2 and "--for-port" in err


def test_a_port_that_only_predicts_gets_no_verdict_and_is_told_what_to_do(tmp_path):
    old = write(tmp_path, "import tensorflow as tf\nprint(tf.Session().run(tf.sqrt(2.0)))")
    new = write(tmp_path, "import tensorflow as tf\nprint(tf.sqrt(2.0))", "port.py")
    status, result = report("verify", "--old-python", OLD_PYTHON, "--old-script", old, "--", new)
    assert (status, result["causes"]) == (2, ["not-a-port"])


GAN = """
    import numpy as np, tensorflow as tf
    real, noise = tf.placeholder(tf.float32, [8, 3], "real"), tf.placeholder(tf.float32, [8, 3], "noise")
    draw = tf.random_normal_initializer()
    maker, critic = tf.Variable(draw([3, 3]), name="maker"), tf.Variable(draw([3, 1]), name="critic")
    fake = tf.reduce_mean(tf.tanh(tf.matmul(tf.matmul(noise, maker) + tf.random_normal([8, 3]), critic)))
    gap = fake - tf.reduce_mean(tf.tanh(tf.matmul(real, critic)))
    mean = tf.Variable([0.0, 0.0], False, name="mean")
    moves = [tf.assign_sub(mean, (mean - value) * 0.1) for value in (tf.reduce_mean(real), tf.exp(fake))]
    judge = [tf.train.GradientDescentOptimizer(0.5).minimize(gap, var_list=[critic]), *moves]
    make, clip = tf.train.GradientDescentOptimizer(0.5).minimize(-fake, var_list=[maker]), critic.assign(critic * 0.9)
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in range(3):
            feeds = {real: np.random.rand(8, 3), noise: np.random.randn(8, 3)}
            session.run(judge, feeds)
            session.run(clip)
            session.run(make, {noise: feeds[noise]})
"""
GAN_PORT = """
    import sys, tensorflow as tf
    maker, critic = tf.Variable(tf.random.normal([3, 3]), name="g"), tf.Variable(tf.random.normal([3, 1]), name="d")
    mean = tf.Variable([0.0, 0.0], False)
    def fake(noise):
        return tf.reduce_mean(tf.tanh((noise @ maker + tf.random.normal([8, 3])) @ critic))
    @tf.function
    def step(batch):
        with tf.GradientTape() as tape:
            gap = fake(batch["noise"]) - tf.reduce_mean(tf.tanh(batch["real"] @ critic))
        for value in (tf.reduce_mean(batch["real"]), tf.exp(fake(batch["noise"]))):
            mean.assign_sub((mean - value) * 0.1)
        critic.assign((critic - 0.5 * tape.gradient(gap, critic)) * float(sys.argv[1]))
        with tf.GradientTape() as tape:
            loss = -fake(batch["noise"])
        maker.assign_sub(0.5 * tape.gradient(loss, maker))
    for batch in tf.data.Dataset.from_tensors({"noise": tf.zeros([8, 3]), "real": tf.zeros([8, 3])}).repeat(3):
        step(batch)
"""


def test_a_step_takes_in_the_runs_that_follow_it_and_fresh_weights_are_drawn_alike(tmp_path):
    old, port = write(tmp_path, GAN), write(tmp_path, GAN_PORT, "port.py")
    options = ["--old-python", OLD_PYTHON, "--keep", tmp_path / "kept", "--old-script", old]
    status, result = report("verify", *options, "--", port, "0.9")
    assert (status, result["updates_judged"], result["unpaired"]) == (0, 6, []), result["findings"]
    assert "updates twice, such as mean" in result["coverage"]
    status, result = against(tmp_path / "kept" / "old.npz", tmp_path, port, "1")
    assert (status, differing(result)) == (1, {"critic"})
    assert "also changes these at" in result["findings"][0]["fix"]
