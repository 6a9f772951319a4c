"""Whole programs train on real 1.15, and unedited through `run`. Nothing is seeded, so accuracy has a wide margin."""

import os
import pathlib
import subprocess

import numpy as np
import pytest

from tests.processes import python

TRAIN_ALL = pathlib.Path(__file__).resolve().parent / "programs" / "train_all.py"
pytestmark = [
    pytest.mark.once,
    pytest.mark.slow,
    pytest.mark.releases("2.8", "2.15", "newest"),
    pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs an interpreter with TensorFlow 1.15"),
    pytest.mark.parametrize("program", ["convnet", "tagger", "classifier"]),
]


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    old, new = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("new")
    # Importing TensorFlow 2 sets this variable, and 1.15 obeys it.
    environment = {name: value for name, value in os.environ.items() if name != "TF2_BEHAVIOR"}
    command = [os.environ["COMPAT_IO_OLD_PYTHON"], "-B", str(TRAIN_ALL), str(old)]
    subprocess.run(command, env=environment, check=True, timeout=300)
    python("-m", "compat_io", "run", TRAIN_ALL, new, old)

    def load(program, stage):
        with np.load(
            str(old / f"{program}-trained.npz" if stage == "old" else new / f"{program}-{stage}.npz")
        ) as saved:
            return dict(saved)

    return load


def test_it_learns_with_the_same_variables(states, program):
    old, new = states(program, "old"), states(program, "trained")
    assert new["variables"].tolist() == old["variables"].tolist() and len(old["variables"]) > 5
    assert old["step"] == new["step"] == 60 and new["accuracy"] > 0.75  # chance is 0.5 to 0.6


def test_a_tf115_checkpoint_restores_predicts_the_same_and_trains_on(states, program):
    old, restored, resumed = (states(program, stage) for stage in ("old", "restored", "resumed"))
    # The kernels add in another order on each release: see the known differences.
    np.testing.assert_allclose(restored["scores"], old["scores"], rtol=0, atol=1e-5)
    assert resumed["step"] == 80 and resumed["accuracy"] > 0.75
    assert np.abs(resumed["scores"] - old["scores"]).max() > 1e-4
