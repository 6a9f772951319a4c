"""Iterator checkpoints, and saving a dataset."""

import itertools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.data.test_epochs import order
from tests.images import made
from tests.support import python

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


@pytest.mark.parametrize("symbolic", [False, True])
def test_a_checkpoint_holds_the_number_of_the_loop(tmp_path, mode, symbolic):
    if mode == "graph":
        pytest.skip("tf.train.Checkpoint of an iterator is eager")
    options = tf.data.Options()
    options.experimental_symbolic_checkpoint = symbolic

    def new_iterator():
        rows = cio.from_arrays(np.arange(200), shuffle_seed=0)
        dataset = cio.map_seeded(rows, lambda n, seed: n + seed[1] // 2**40 * 1000, 0)
        return iter(dataset.repeat().with_options(options))

    first, second = new_iterator(), new_iterator()
    expected = [n + epoch * 1000 for epoch in range(3) for n in order(epoch, count=200)]
    assert numbers(itertools.islice(first, 203)) == expected[:203]
    tf.train.Checkpoint(at=second).read(tf.train.Checkpoint(at=first).write(str(tmp_path / "at")))
    assert numbers(itertools.islice(second, 397)) == expected[203:]


@pytest.mark.once
@pytest.mark.slow
def test_a_graph_that_counts_in_python_names_the_way_out_in_another_process(tmp_path):
    v1 = tf.compat.v1
    dataset = cio.map_seeded(tf.data.Dataset.range(3), lambda _, seed: seed, 0)
    tf.identity(v1.data.make_one_shot_iterator(dataset).get_next(), "seed")
    v1.train.export_meta_graph(str(tmp_path / "meta"))
    code = (
        "import sys, tensorflow.compat.v1 as tf\n"
        "with tf.Session(graph=tf.Graph()) as s: tf.train.import_meta_graph(sys.argv[1]); s.run('seed:0')"
    )
    assert "pass reshuffle=False" in python("-c", code, tmp_path / "meta", check=False).stderr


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
