"""Keras against real 1.15: its files, its eager mode, and `verify`. test_calls.py has its layers and losses."""

import os
import pathlib
import shutil
import subprocess
import sys

import numpy as np
import pytest

from compat_io import store
from tests.processes import python
from tests.scripts.helpers import OLD_PYTHON, column, needs_tf115, record, report, write

WAYS = pathlib.Path(__file__).resolve().parent / "programs" / "keras_ways.py"
pytestmark = [pytest.mark.once, pytest.mark.slow, needs_tf115]


@pytest.mark.releases("2.8", "2.15", "newest")
@pytest.mark.parametrize("way", ["graph", "eager"])
def test_it_trains_as_on_tf115_and_loads_what_tf115_saved(tmp_path, way):
    old, new = tmp_path / "old", tmp_path / "new"
    # Importing TensorFlow 2 sets this variable, and 1.15 obeys it.
    environment = {name: value for name, value in os.environ.items() if name != "TF2_BEHAVIOR"}
    subprocess.run([OLD_PYTHON, "-B", str(WAYS), way, str(old), str(old)], env=environment, check=True, timeout=300)
    printed = python("-m", "compat_io", "run", WAYS, way, new, old).stdout
    assert "the Lambda layer 'twice' cannot be loaded" in printed and "load_weights" in printed
    with np.load(str(old / "found.npz")) as wanted, np.load(str(new / "found.npz")) as found:
        assert list(found) == list(wanted)
        for name in wanted:  # The kernels add in another order on each release: see the known differences.
            np.testing.assert_allclose(found[name], wanted[name], rtol=1e-5, atol=1e-6, err_msg=name)


STANDALONE = """
    import sys
    import keras
    import numpy as np

    class Noisy(keras.utils.Sequence):
        def __len__(self):
            return 100

        def __getitem__(self, number):
            return np.random.randn(4, 3, 2), np.random.randn(4, 3, 8)

    layers = keras.layers
    recurrent = layers.LSTM(64, return_sequences=True, input_shape=(3, 2))
    model = keras.Sequential([recurrent, layers.Dense(64), layers.BatchNormalization(), layers.Dense(8)])
    model.compile(keras.optimizers.Adadelta(rho=0.95 if sys.version_info < (3, 8) else float(sys.argv[1])), "mse")
    model.fit_generator(Noisy(), workers=4, shuffle=False, verbose=0)
    """


@pytest.mark.releases("newest")
@pytest.mark.parametrize(("rho", "status"), [("0.95", 0), ("0.9", 1)])
def test_verify_judges_standalone_keras_through_its_races_and_its_threads(tmp_path, rho, status):
    """Its loader has threads, its updates race with its gradients, and a bias before batch norm follows noise."""
    # The old side gets a copy of the store's Keras. The two libraries that it imports are not used.
    installed = tmp_path / "old" / "site-packages"
    shutil.copytree(store.import_path()[-1], str(installed))
    write(installed, "", "yaml.py")
    write(installed, "def issparse(value): return False", "scipy/sparse.py")
    paths = str(installed)
    starting = f"os.execve({OLD_PYTHON!r}, [{OLD_PYTHON!r}, *sys.argv[1:]], dict(os.environ, PYTHONPATH={paths!r}))"
    old_python = write(tmp_path, f"#!{sys.executable}\nimport os, sys\n{starting}", "old/python")
    old_python.chmod(0o755)
    script = write(tmp_path, STANDALONE, "project/train.py")
    found, result = report("verify", "--old-python", old_python, "--steps", 4, "--", script, rho)
    assert (found, result["updates_judged"]) == (status, 4), result["findings"]


@pytest.mark.releases("newest")
def test_the_recorder_settles_the_signs_of_an_orthogonal_initialiser(tmp_path):
    source = """
        import keras
        import tensorflow as tf

        weights = tf.placeholder(tf.float64, [8, 16])
        with tf.Session() as session:
            session.run(weights * 2, {weights: keras.initializers.Orthogonal(seed=0)((8, 16))})
        """
    rows = np.linalg.svd(np.random.RandomState(0).randn(8, 16), full_matrices=False)[2]
    assert (rows[:, 0] < 0).any()
    (fed,) = record(tmp_path / "new.npz", write(tmp_path, source)).inputs
    np.testing.assert_array_equal(column(fed)[0], rows * np.sign(rows[:, :1]))
