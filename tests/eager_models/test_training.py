"""A checkpoint of real 1.15 predicts and trains on as it does there."""

import runpy
import shutil
import types

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.eager_models import old_runs
from tests.eager_models.old_runs import Run, close
from tests.processes import ROOT, python

pytestmark = [*old_runs.EAGER, old_runs.NEEDS_TF1, pytest.mark.slow]


def falling():
    class Falling(tf.keras.optimizers.schedules.LearningRateSchedule):
        def __call__(self, step):
            return 0.1 * 0.5 ** (tf.cast(step, tf.float32) / 2)

    return Falling()


#: What a user would write: the kind and the rate, and no other setting.
OPTIMIZERS = {
    "layers": lambda keras: keras.Adam(0.01),
    "slim": lambda keras: keras.RMSprop(falling()),
    "recurrent": lambda keras: keras.Adam(0.01),
    "adam": lambda keras: keras.Adam(0.1),
    "momentum": lambda keras: keras.SGD(falling()),
    "nesterov": lambda keras: keras.SGD(falling(), momentum=0.8),
    "rmsprop": lambda keras: keras.RMSprop(0.1),
    "centered": lambda keras: keras.RMSprop(0.1),
    "adagrad": lambda keras: keras.Adagrad(0.1),
    "descent": lambda keras: keras.SGD(falling()),
}
MODELS = ["layers", "slim", "recurrent"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tf1")
    old_runs.on_tf1("train", folder)
    return folder


def restored(run, model, **options):
    optimizer = OPTIMIZERS[run.folder.name](tf.keras.optimizers)
    return [(model.restore_optimizer(optimizer, **options), model.trainable_variables)]


def two_adams(model):
    groups = [[each for each in model.variables if each.name.startswith(start)] for start in ("dense", "embedding")]
    return [
        (model.restore_optimizer(tf.keras.optimizers.Adam(rate), own), own) for rate, own in zip((0.1, 0.01), groups)
    ]


def without_meta(run, tmp_path):
    shutil.copytree(str(run.folder), str(tmp_path / "copy"), ignore=shutil.ignore_patterns("*.meta"))
    return run.model(checkpoint=tmp_path / "copy")


@pytest.mark.parametrize("name", [*MODELS, "momentum"])
def test_it_predicts_as_on_tf1_and_changes_nothing(root, name):
    run = Run(root, name)
    model, inputs = run.model(), run.old.batch(run.kind, 0)[0]
    before = [variable.numpy() for variable in model.variables]
    for call in (model, tf.function(model), tf.function(model, input_signature=[run.spec], jit_compile=name in MODELS)):
        close(call(inputs), run.expected()["predicted"])
    assert all(np.array_equal(*pair) for pair in zip(before, model.variables))
    assert [variable.name for variable in model.trainable_variables] == [f"{n}:0" for n in run.expected()["trainable"]]


@pytest.mark.filterwarnings("ignore:Gradients do not exist")
@pytest.mark.parametrize("wrap", [lambda step: step, lambda step: tf.function(step)], ids=["eagerly", "in a function"])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_it_trains_on_as_on_tf1(root, name, wrap):
    run = Run(root, name)
    model = run.model()
    run.check(model, run.train(model, restored(run, model), wrap))


@pytest.mark.parametrize("name", ["layers", "recurrent"])
def test_it_trains_on_with_xla(root, name):
    run = Run(root, name)
    model = run.model()
    run.check(model, run.train(model, restored(run, model), tf.function(jit_compile=True)))


@pytest.mark.filterwarnings("ignore:Gradients do not exist")
@pytest.mark.parametrize("name", MODELS)
def test_it_trains_on_in_fit(root, name):
    run = Run(root, name)
    model = run.model()
    whole = tf.keras.Sequential([model.as_keras()])
    whole.compile(restored(run, model)[0][0], tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    run.check(model, [whole.fit(*batch, shuffle=False, verbose=0).history["loss"][0] for batch in run.batches()])
    assert len(whole.weights) == len(model.variables)
    assert {getattr(each, "path", each.name[:-2]) for each in whole.weights} == set(model.variables_by_name)


@pytest.mark.releases("2.15")
@pytest.mark.parametrize("name", ["adam", "centered"])
def test_keras_2s_legacy_optimizers_train_on(root, name):
    run = Run(root, name)
    model = run.model()
    optimizer = model.restore_optimizer(OPTIMIZERS[name](tf.keras.optimizers.legacy))
    run.check(model, run.train(model, [(optimizer, model.trainable_variables)]))


def test_a_saved_model_predicts_as_on_tf1(root, tmp_path):
    run = Run(root, "recurrent")
    model = run.model()
    model.serve = tf.function(model, input_signature=[run.spec])
    tf.saved_model.save(model, str(tmp_path), model.serve)
    loaded = tf.saved_model.load(str(tmp_path))
    close(loaded.serve(run.old.batch(run.kind, 0)[0]), run.expected()["predicted"])


def test_two_optimizers_each_get_their_own(root):
    run = Run(root, "two")
    model = run.model()
    with pytest.raises(ValueError, match=r"several optimisers: 'train/Adam' \(for dense/kernel.*variables="):
        model.restore_optimizer(tf.keras.optimizers.Adam())
    run.check(model, run.train(model, two_adams(model)))


def test_two_functions_share_the_weights_and_one_save(root, tmp_path):
    run = Run(root, "two")
    first = run.model()
    second = cio.legacy_model(run.fn, run.spec, share=first)
    run.check(first, run.train(second, two_adams(second)))
    saved = first.save_checkpoint(tmp_path / "both")
    close(tf.train.load_variable(saved, "dense/kernel"), run.expected()["dense/kernel"])
    assert tf.train.load_variable(saved, "global_step") == 2 * run.old.LAST


def test_a_save_does_not_undo_another_models(root, tmp_path):
    first, second = Run(root, "descent").model(), Run(root, "descent").model()
    first.variables_by_name["dense/bias"].assign([1, 1, 1])
    second.variables_by_name["dense/kernel"].assign(tf.ones([4, 3]))
    first.save_checkpoint(tmp_path / "model")
    with pytest.raises(ValueError, match=r"saved its dense/bias.*share="):
        second.save_checkpoint(tmp_path / "model")


@pytest.mark.filterwarnings("ignore:Gradients do not exist")
def test_tf1_restores_the_way_back_and_trains_on(root):
    runs = [Run(root, name) for name in (*OPTIMIZERS, "two")]
    for run in runs:
        model = run.model()
        run.train(model, two_adams(model) if run is runs[-1] else restored(run, model), last=run.old.BACK)
        model.save_checkpoint(run.folder / "back" / "model.ckpt-5")
    old_runs.on_tf1("resume", root)
    for run in runs:
        straight, resumed = run.expected(), run.expected("resume")
        close(resumed["losses"], straight["losses"][len(straight["losses"]) // 2 :])
        for name in set(straight) - {"losses", "trainable"}:
            close(resumed[name], straight[name])


@pytest.mark.parametrize("name", ["layers", "rmsprop", "adagrad", "descent"])
def test_without_the_meta_file_tf1s_defaults_hold(root, name, tmp_path):
    run = Run(root, name)
    model = without_meta(run, tmp_path)
    run.check(model, run.train(model, restored(run, model)))


def test_without_the_meta_file_it_asks_for_what_it_cannot_know(root, tmp_path):
    keras = tf.keras.optimizers
    with pytest.raises(ValueError, match="Pass the TF1 program's momentum="):
        without_meta(Run(root, "momentum"), tmp_path / "1").restore_optimizer(keras.SGD(0.1))
    run = Run(root, "adam")
    model = without_meta(run, tmp_path / "2")
    with pytest.raises(ValueError, match=r"beta_1=0\.5\."):
        model.restore_optimizer(keras.Adam(0.1))
    run.check(model, run.train(model, [(model.restore_optimizer(keras.Adam(0.1, 0.5)), model.variables)]))


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("adam", lambda keras: keras.SGD(), "trained with Adam.*Pass keras.optimizers.Adam"),
        ("adam", lambda keras: keras.Adam(beta_1=0.9), r"had beta_1=0\.5"),
        ("adam", lambda keras: keras.Adam(epsilon=1e-7), "had epsilon=1e-08"),
        ("adam", lambda keras: keras.Adam(amsgrad=True), "no amsgrad"),
        ("adam", lambda keras: keras.Nadam(), "needs Keras's Adam, SGD, RMSprop or Adagrad"),
        ("adam", lambda keras: keras.Adam(), r"learning rate was 0\.1, and this has Keras's default"),
        ("slim", lambda keras: keras.RMSprop(), "learning rate was a schedule"),
        ("decayed", lambda keras: keras.Adam(), "a variant of Adam.*cannot be carried over"),
        ("adadelta", lambda keras: keras.Adam(), "Adadelta.*cannot be carried over.*fresh=True"),
    ],
)
def test_what_cannot_carry_over_is_an_error(root, name, make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Run(root, name).model().restore_optimizer(make(tf.keras.optimizers))


def test_a_variable_that_tf1_did_not_train_is_not_trained_unasked(root):
    run = Run(root, "frozen")
    model = run.model()
    with pytest.raises(ValueError, match="embedding/part_0 has a gradient"):
        run.train(model, [(model.restore_optimizer(tf.keras.optimizers.Adam(0.1)), model.variables)])
    model = run.model()
    run.check(model, run.train(model, [(model.restore_optimizer(tf.keras.optimizers.Adam(0.1)), model.variables[2:])]))


def test_a_missing_or_misshapen_variable_is_an_error(root):
    run = Run(root, "adam")
    v1 = run.old.tf

    def other(tokens):
        v1.get_variable("embedding", [20, 4])
        with v1.variable_scope("head"):
            return run.fn(tokens) + v1.get_variable("bias", initializer=7.0)

    with pytest.raises(
        ValueError, match=r"(?s)embedding has the shape \[20, 3\].*head/embedding is missing.*head/bias"
    ):
        cio.legacy_model(other, run.spec, checkpoint=run.folder)
    model = cio.legacy_model(other, run.spec, checkpoint=run.folder, fresh=["head", "emb*"])
    assert model.variables_by_name["head/bias"].numpy() == 7
    with pytest.raises(ValueError, match="no checkpoint at"):
        run.model(checkpoint=run.folder / "model.ckpt-9")


def test_a_model_that_reads_the_step_needs_something_to_advance_it(root):
    run = Run(root, "slim")
    with pytest.raises(RuntimeError, match="reads global_step, and nothing advances it"):
        run.model()(run.batches()[0][0], training=True)


def test_the_example_in_the_reference(root, tmp_path, monkeypatch):
    run = Run(root, "layers")
    shutil.copytree(str(run.folder), str(tmp_path / "runs" / "1"))
    monkeypatch.chdir(tmp_path)
    # The real call would last for the whole process. port.py makes it.
    monkeypatch.setattr(cio, "legacy_import", lambda name: types.SimpleNamespace(net=run.fn))
    (tmp_path / "example.py").write_text(
        (ROOT / "docs" / "models.md").read_text("utf-8").split("```")[1][len("python") :]
    )
    left = runpy.run_path("example.py", {"batches": run.batches()})
    run.check(left["model"], left["losses"])
    assert tf.train.load_variable("runs/2", "global_step") == run.old.LAST


def test_a_plain_tf2_program_imports_it_and_trains_on_two_replicas(root):
    python(old_runs.HERE / "port.py", root, env={"PYTHONPATH": str(ROOT)})
