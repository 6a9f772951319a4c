"""Legacy programs give real 1.15's arrays through the import, through `run` and through from_legacy."""

import importlib
import re
import sys

import numpy as np
import pytest

import compat_io as cio
from compat_io.launch.redirect import Redirect
from tests.support import RELEASE, assert_same, python
from tests.v1 import proof

pytestmark = pytest.mark.every_release

TF2 = RELEASE >= (2, 0)
GOLDEN = dict(np.load(str(proof.HERE / "tf115.npz")))
# 2.0 cannot report the ops of a function as it is traced: see the known differences.
NOT_FOLDED_ON_20 = {
    "graph": {"map_sums"},
    "eager": {"threads_pipeline", *filter(re.compile("map_(?!read|out)").match, proof.CALLS)},
}
# Before 1.15 the drop-in is the installed release, which folded less.
NOT_FOLDED_BEFORE_115 = {"threads_pipeline"}
# 1.4's own bucketing stops when its first bucket is empty, and loses the last batches of the others.
PIPELINES = [(module, name) for module, name in proof.PIPELINES if RELEASE >= (1, 12) or "unordered" not in name]


def expected(name):
    return {key: value for key, value in GOLDEN.items() if key.startswith(name + "/")}


def check(name, steps, mode):
    found, wanted = proof.arrays(name, steps), expected(name)
    assert wanted
    if (RELEASE == (2, 0) and name in NOT_FOLDED_ON_20[mode]) or (RELEASE < (1, 15) and name in NOT_FOLDED_BEFORE_115):
        assert sorted(found) == sorted(wanted)
        for key in wanted:
            np.testing.assert_allclose(found[key], wanted[key], rtol=1e-6, atol=1e-5)
    else:
        assert_same(found, wanted)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The programs with their imports changed, and nothing else."""
    folder = tmp_path_factory.mktemp("edited")
    for path in proof.PROGRAMS.glob("*.py"):
        source = path.read_text("utf-8")
        source = re.sub(r"^(import|from) tensorflow\b", r"\1 compat_io.v1", source, flags=re.MULTILINE)
        (folder / path.name).write_text(source, "utf-8")
    return folder


@pytest.fixture
def load(tf, monkeypatch):
    def load_from(folder, name):
        monkeypatch.syspath_prepend(str(folder))
        with Redirect([folder]):
            return importlib.import_module(name)

    yield load_from
    for path in proof.PROGRAMS.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.fixture
def data(load, edited, tmp_path):
    load(edited, "legacy_common").write_data(str(tmp_path), str(proof.JPEGS))
    return str(tmp_path)


@pytest.mark.once
@pytest.mark.since("1.15")
@pytest.mark.slow
def test_the_programs_unedited_under_plain_tf115_and_under_run(tmp_path):
    launcher = ["-m", "compat_io", "run"] if TF2 else []
    python(*launcher, proof.__file__, tmp_path / "found.npz")
    found = dict(np.load(str(tmp_path / "found.npz")))
    names = {key.partition("/")[0] for key in GOLDEN}
    assert {key.partition("/")[0] for key in found} == names
    for name in names - (NOT_FOLDED_ON_20["graph"] if RELEASE == (2, 0) else set()):
        assert_same({key: value for key, value in found.items() if key.startswith(name + "/")}, expected(name))


@pytest.mark.parametrize(("module", "name"), PIPELINES)
@pytest.mark.slow
def test_pipeline_through_the_import_in_graph_mode_and_from_legacy_in_eager(module, name, mode, load, edited, data):
    pipeline = getattr(load(edited if mode == "graph" else proof.PROGRAMS, module), name)

    def read():
        if mode == "graph":
            return load(edited, "legacy_common").read_all(pipeline, data)
        return list(cio.iterate(cio.from_legacy(lambda: cio.LegacyInput(*pipeline(data)))))

    check(name, read(), mode)


@pytest.mark.since("1.15")
@pytest.mark.parametrize("name", proof.CALLS)
@pytest.mark.slow
def test_call_gives_tf115s_result(name, mode, load, edited):
    calls = load(edited, "legacy_calls")
    if mode == "graph":
        check(name, [calls.run(calls.CALLS[name])], mode)
    elif TF2 or not name.startswith("map_"):  # on TF1 the arithmetic is the installed release's own
        check(name, [cio.evaluate(calls.CALLS[name]())], mode)
    else:
        np.testing.assert_allclose(cio.evaluate(calls.CALLS[name]()), GOLDEN[name + "/0/0"], rtol=1e-6, atol=1e-5)


@pytest.mark.once
def test_a_session_model_trains_to_tf115s_weights(load, edited):
    check("train", [load(edited, "legacy_handles").train()], "graph")


@pytest.mark.releases("newest")
def test_a_keras_model_trains_to_the_same_weights(tf, mode, load):
    program = load(proof.PROGRAMS, "legacy_handles")
    if mode == "eager":
        keras = importlib.import_module("keras")
        sources = [
            cio.from_legacy(lambda: cio.LegacyInput(*program.handle_pipeline(None))),
            tf.data.Dataset.from_tensor_slices((program.FEATURES[:8], program.TARGETS[:8])).batch(4),
        ]
        options = {}
    else:
        keras = tf.keras
        sources = [tf.data.Dataset.from_tensor_slices((program.FEATURES[:8], program.TARGETS[:8])).batch(4).repeat()]
        options = {"steps_per_epoch": 2}
    for dataset in sources:
        model = keras.Sequential([keras.Input([3]), keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")])
        model.compile(keras.optimizers.SGD(program.RATE), "mse")
        model.fit(dataset, epochs=2, verbose=0, **options)
        assert_same(model.get_weights()[0], GOLDEN["train/0/0"])
