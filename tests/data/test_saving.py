"""What ``native_only`` is for, beside the tf.data service: iterator checkpoints and ``Dataset.save``."""

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.data.test_epochs import order
from tests.images import made

pytestmark = pytest.mark.releases("2.15", "newest")
OPTIONS = {"size": (1, 1), "channels": 1, "native_only": True}


@pytest.fixture
def paths(tmp_path, mode):
    if mode == "graph":
        pytest.skip("both are eager")
    return [made.write(tmp_path, f"{n}.png", made.saved(np.full((2, 2), n, "uint8"), "PNG")) for n in range(10)]


def numbers(batches):
    return [int(n) for batch in batches for n in batch.numpy().ravel()]


def after_a_checkpoint(dataset, folder):
    first, second = iter(dataset), iter(dataset)
    next(first)
    tf.train.Checkpoint(at=second).read(tf.train.Checkpoint(at=first).write(str(folder / "at")))
    return numbers(second)


@pytest.mark.parametrize("on_error", ["raise", "skip"])
def test_an_image_dataset_resumes_from_a_checkpoint(paths, tmp_path, on_error):
    dataset = cio.image_dataset(paths, batch_size=3, shuffle_seed=0, epochs=4, on_error=on_error, **OPTIONS)
    assert after_a_checkpoint(dataset, tmp_path) == [n for epoch in range(4) for n in order(epoch)][3:]


@pytest.mark.parametrize(
    "load", [lambda path: cio.load_image(path, **OPTIONS), lambda path: cio.load_mask(path, (1, 1), native_only=True)]
)
@pytest.mark.slow
def test_a_map_of_a_loader_resumes_from_a_checkpoint(paths, tmp_path, load):
    dataset = tf.data.Dataset.from_tensor_slices(list(map(str, paths))).map(load)
    assert after_a_checkpoint(dataset, tmp_path) == list(range(1, 10))


@pytest.mark.parametrize("reshuffle", [False, True])
def test_an_image_dataset_can_be_saved(paths, tmp_path, reshuffle):
    cio.image_dataset(paths, batch_size=3, shuffle_seed=0, reshuffle=reshuffle, **OPTIONS).save(str(tmp_path / "saved"))
    assert numbers(tf.data.Dataset.load(str(tmp_path / "saved"))) == order(0)
