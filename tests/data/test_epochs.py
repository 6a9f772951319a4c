"""Passes, epochs and batches."""

import itertools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.images import made
from tests.support import RELEASE, elements, message_of, plain, v1


def order(epoch, seed=0, count=10):
    """The documented shuffle, in plain TensorFlow."""
    draw = tf.random.stateless_uniform if RELEASE >= (1, 13) else tf.contrib.stateless.stateless_random_uniform
    return np.argsort(-plain(lambda: draw([count], np.int64([seed, -1 - epoch]), dtype=tf.float64))).tolist()


@pytest.fixture
def paths(tmp_path):
    return [made.write(tmp_path, f"{n}.png", made.saved(np.full((2, 2), n, "uint8"), "PNG")) for n in range(10)]


def images(paths, **options):
    return cio.image_dataset(paths, size=(1, 1), channels=1, **options)


def seen(dataset, limit=None):
    return [int(n) for element in itertools.islice(cio.iterate(dataset), limit) for n in element.ravel()]


@pytest.fixture(params=["arrays", "images", "native images"])
def source(request, paths):
    """Datasets of the numbers up to ten."""
    if request.param == "arrays":
        return lambda **options: cio.from_arrays(np.arange(10), **options)
    return lambda **options: images(paths, native_only=request.param != "images", batch_size=None, **options)


@pytest.mark.also_on("1.4", "2.0")
@pytest.mark.slow
def test_each_pass_takes_the_next_epochs(source):
    dataset = source(shuffle_seed=3, epochs=2)
    assert [seen(dataset) for _ in range(2)] == [order(e, 3) + order(e + 1, 3) for e in (0, 2)]


@pytest.mark.slow
def test_repeat_makes_passes_too(source):
    assert seen(source(shuffle_seed=0).repeat(3)) == order(0) + order(1) + order(2)


def test_without_reshuffle_passes_are_alike():
    dataset = cio.from_arrays(np.arange(10), shuffle_seed=0, reshuffle=False)
    assert [seen(dataset), seen(dataset)] == [order(0)] * 2


@pytest.mark.parametrize("native_only", [False, True])
@pytest.mark.slow
def test_an_endless_reshuffled_shard(paths, native_only):
    dataset = images(paths, shuffle_seed=0, epochs=None, shard=(1, 2), batch_size=5, native_only=native_only)
    assert [seen(dataset, 2) for _ in range(2)] == [order(e)[1::2] + order(e + 1)[1::2] for e in (0, 1)]


@pytest.mark.once
@pytest.mark.parametrize("native_only", [False, True])
@pytest.mark.also_on("1.12")
@pytest.mark.slow
def test_a_plain_session_sees_new_orders(paths, native_only):
    dataset = images(paths, shuffle_seed=0, native_only=native_only)
    iterator = (
        v1.data.make_initializable_iterator(dataset) if RELEASE >= (1, 14) else dataset.make_initializable_iterator()
    )
    batch = iterator.get_next()
    with v1.Session() as session:
        for epoch in range(2):
            session.run(iterator.initializer)
            assert session.run(batch).ravel().tolist() == order(epoch)


@pytest.mark.once
@pytest.mark.also_on("1.4")
@pytest.mark.slow
def test_a_one_shot_iterator_sees_new_orders(paths):
    shuffled = images(paths, shuffle_seed=0, native_only=True)
    dataset = cio.map_seeded(shuffled, lambda batch, seed: (batch, seed[1]), 0).repeat()
    iterator = v1.data.make_one_shot_iterator(dataset) if RELEASE >= (1, 14) else dataset.make_one_shot_iterator()
    element = iterator.get_next()
    with v1.Session() as session:
        for epoch in range(2):
            batch, position = session.run(element)
            assert (batch.ravel().tolist(), position) == (order(epoch), epoch * 2**40)


@pytest.mark.slow
def test_map_numpys_look_is_no_pass(source):
    dataset = cio.map_numpy(source(shuffle_seed=0), lambda element: element)
    assert [seen(dataset), seen(dataset)] == [order(0), order(1)]


@pytest.mark.also_on("1.4", "2.8")
def test_map_seeded_draws_anew_on_each_pass():
    dataset = cio.map_seeded(tf.data.Dataset.range(300), lambda _, seed: seed, 7)
    for loop in range(3):
        assert seen(dataset) == [n for at in range(300) for n in (7, loop * 2**40 + at)]
    if RELEASE >= (2, 8):
        assert cio.evaluate(dataset.cardinality()) == 300


@pytest.mark.releases("newest")
@pytest.mark.parametrize("native_only", [False, True])
def test_keras_fit_sees_one_order_after_another(paths, mode, native_only):
    if mode == "graph":
        pytest.skip("Keras 3 is eager")
    import keras

    labels = []

    class Watching(keras.Model):
        def call(self, images):
            return images

        def train_step(self, data):
            tf.numpy_function(lambda batch: labels.extend(batch.tolist()), [data[1]], [])
            return {}

    model = Watching()
    model.compile(jit_compile=False)
    dataset = cio.image_dataset(paths, range(10), size=(1, 1), batch_size=4, shuffle_seed=0, native_only=native_only)
    model.fit(dataset, epochs=3, verbose=0)
    assert labels == order(0) + order(1) + order(2)


@pytest.mark.parametrize("on_error", ["raise", "skip"])
@pytest.mark.also_on("1.4", "2.4")
@pytest.mark.slow
def test_drop_remainder_fixes_the_batch_size(paths, on_error):
    dataset = cio.image_dataset(paths, range(10), size=(1, 1), batch_size=4, drop_remainder=True, on_error=on_error)
    assert [shape.as_list() for shape in cio.output_shapes(dataset)] == [[4, 1, 1, 3], [4]]
    assert [labels.tolist() for _, labels in elements(dataset)] == [[0, 1, 2, 3], [4, 5, 6, 7]]
    if RELEASE >= (2, 8) and on_error == "raise":
        assert cio.evaluate(dataset.cardinality()) == 2


@pytest.mark.slow
def test_without_batches_a_bad_file_raises_in_its_place(paths):
    paths[2].write_bytes(made.DAMAGED["pixels.png"])
    dataset = images(paths, batch_size=None)
    assert cio.output_shapes(dataset).as_list() == [1, 1, 1]
    with cio.Iterator(dataset) as each:
        assert [next(each).item(), next(each).item()] == [0, 1]
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"2\.png"):
            next(each)
        assert [image.item() for image in each] == list(range(3, 10))


@pytest.mark.parametrize("native_only", [False, True])
@pytest.mark.also_on("1.4")
@pytest.mark.slow
def test_endless_epochs_of_bad_files_are_an_error(tmp_path, native_only):
    missing = [tmp_path / f"{n}.jpg" for n in range(7)]
    dataset = images(missing, epochs=None, on_error="skip", batch_size=3, native_only=native_only)
    with cio.Iterator(dataset) as each:
        for last in (missing[-1], tmp_path):  # What reads ahead after the error must not spin either.
            with pytest.raises(tf.errors.InvalidArgumentError) as error:
                next(each)
            assert "every file of an epoch was bad" in message_of(error) and str(last) in message_of(error)


@pytest.mark.slow
def test_one_good_file_keeps_endless_epochs_going(paths):
    for path in paths[1:]:
        path.unlink()
    assert seen(images(paths, epochs=None, on_error="skip", shuffle_seed=0, batch_size=3), 4) == [0] * 12


@pytest.mark.since("2.15")
def test_tensorflows_ignore_errors_drops_a_bad_batch_and_ends(paths):
    paths[5].unlink()
    assert seen(images(paths, batch_size=4).ignore_errors()) == [0, 1, 2, 3, 8, 9]
