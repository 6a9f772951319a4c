"""What the tests of legacy_model share: the TF1 program, and what real 1.15 makes of it."""

import functools
import importlib
import os
import pathlib
import subprocess

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.launch.redirect import Redirect
from tests import matrix

HERE = pathlib.Path(__file__).resolve().parent
EAGER = [
    pytest.mark.releases("2.8", "2.15", "newest"),
    pytest.mark.also_on("2.8", "2.15"),
    pytest.mark.skipif(matrix.MODE != "eager", reason="legacy_model is for eager mode"),
]
NEEDS_TF1 = pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs an interpreter with 1.15")


@functools.lru_cache(maxsize=None)
def program():
    with Redirect([HERE]):
        return importlib.import_module("tests.eager_models.old_program")


def on_tf1(command, folder):
    # Importing TensorFlow 2 sets this variable, and 1.15 obeys it.
    environment = {name: value for name, value in os.environ.items() if name != "TF2_BEHAVIOR"}
    words = [os.environ["COMPAT_IO_OLD_PYTHON"], "-B", str(HERE / "old_program.py"), command, str(folder)]
    subprocess.run(words, env=environment, check=True, timeout=300)


def close(found, expected):
    # The kernels add in another order on each release: see the known differences.
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5)


class Run:
    """One of the program's RUNS, at its checkpoint."""

    def __init__(self, root, name):
        self.folder, self.old = root / name, program()
        self.fn, self.kind, _ = self.old.RUNS[name]
        self.spec = tf.TensorSpec(*self.kind)

    def expected(self, command="train"):
        with np.load(str(self.folder / f"{command}.npz")) as saved:
            return dict(saved)

    def model(self, **options):
        return cio.legacy_model(self.fn, self.spec, **{"checkpoint": self.folder, **options})

    def batches(self, last=None):
        return [self.old.batch(self.kind, number) for number in range(self.old.FIRST, last or self.old.LAST)]

    def train(self, model, pairs, wrap=lambda step: step, last=None):
        """``pairs`` has each optimiser with its variables. Returns the losses."""

        def step(optimizer, variables, inputs, labels):
            with tf.GradientTape() as tape:
                logits = model(inputs, training=True)
                loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)) + sum(
                    model.losses
                )
            optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))
            return loss

        steps = [wrap(functools.partial(step, *pair)) for pair in pairs]
        return [float(each(*batch)) for batch in self.batches(last) for each in steps]

    def check(self, model, losses):
        expected = self.expected()
        close(losses, expected["losses"])
        for name, variable in model.variables_by_name.items():
            close(variable.numpy(), expected[name])
