"""What is refused, and what is not, of a dataset that differs from loop to loop."""

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io import v1 as dropin
from tests.data.test_epochs import images, order, paths, seen  # noqa: F401
from tests.support import RELEASE, elements

pytestmark = pytest.mark.also_on("1.4", "2.8")
Dataset = tf.data.Dataset
WAYS_OUT = "validation_split.*reshuffle=False"


def shuffled(**options):
    return cio.from_arrays(np.arange(10, dtype=np.int64), shuffle_seed=0, **options)


def since(release, step):
    return pytest.param(step, marks=pytest.mark.since(release))


@pytest.mark.parametrize(
    "step",
    [
        lambda data: data,
        lambda data: data.map(lambda n: n + 1).filter(lambda n: n > 0).batch(2).prefetch(1),
        lambda data: data.take(8).cache().shuffle(2).repeat(1),
        lambda data: data.apply(lambda inner: inner.batch(2)),
        lambda data: data.flat_map(Dataset.from_tensors),
        lambda data: data.concatenate(Dataset.range(2)),
        lambda data: Dataset.range(2).concatenate(data),
        lambda data: Dataset.zip((Dataset.range(10), data)).map(lambda _, n: n),
        lambda data: cio.tap(data, print),
        lambda data: cio.map_numpy(data, lambda n: n),
        lambda data: cio.map_seeded(data, lambda n, _: n, 0),
        lambda data: cio.map_seeded(data, lambda n, _: n, 0, reshuffle=False),
        since("1.14", lambda data: dropin.data.Dataset.range(2).concatenate(data).batch(2)),
        since("1.14", lambda data: Dataset.zip({"a": Dataset.range(10), "b": data})),
        since("1.14", lambda data: dropin.data.Dataset.zip((data,))),
        since("1.14", lambda data: data.with_options(tf.data.Options())),
        since("1.14", lambda data: data.apply(tf.data.experimental.map_and_batch(lambda n: n, 2))),
        since("1.14", lambda data: tf.data.experimental.sample_from_datasets([Dataset.range(2), data])),
        since("1.15", lambda data: Dataset.range(1).flat_map(lambda _: data)),
    ],
)
def test_skip_is_refused_after(step):
    made = step(shuffled())
    assert isinstance(made, tf.compat.v2.data.Dataset if RELEASE >= (1, 14) else Dataset)
    with pytest.raises(ValueError, match=WAYS_OUT):
        made.skip(2)


@pytest.mark.slow
def test_skip_of_images_is_refused_only_if_they_are_shuffled(paths):  # noqa: F811
    with pytest.raises(ValueError, match=WAYS_OUT):
        cio.resize(images(paths, shuffle_seed=0, epochs=None), (2, 2)).skip(1)
    assert seen(images(paths, batch_size=2).skip(4)) == [8, 9]


def test_skip_is_refused_after_from_legacy():
    with pytest.raises(ValueError, match=WAYS_OUT):
        cio.from_legacy(shuffled).skip(1)


def test_tensorflows_own_classes_stay_as_they_are():
    kind = type(Dataset.range(3).batch(1))
    before = dict(vars(kind)), dict(vars(Dataset))
    assert isinstance(shuffled().batch(1), kind)
    assert (dict(vars(kind)), dict(vars(Dataset))) == before
    assert seen(Dataset.range(3).batch(1).skip(1)) == [1, 2]


def test_one_order_can_be_split():
    data = shuffled(reshuffle=False)
    assert (seen(data.take(3)), seen(data.skip(3))) == (order(0)[:3], order(0)[3:])
    assert [seen(data.shard(2, index)) for index in range(2)] == [order(0)[::2], order(0)[1::2]]


def test_new_draws_alone_can_be_split():
    assert seen(cio.map_seeded(cio.from_arrays(np.arange(4)), lambda n, _: n, 0).skip(2)) == [2, 3]


def test_skip_after_repeat_resumes_a_run():
    assert seen(shuffled().repeat().batch(2).skip(6).take(4)) == order(1)[2:]


def test_a_process_may_take_one_shard():
    data = shuffled()
    assert [seen(data.shard(2, 1)) for _ in range(2)] == [order(0)[1::2], order(1)[1::2]]
    with pytest.raises(ValueError, match=WAYS_OUT):
        data.shard(num_shards=2, index=0)


@pytest.mark.since("1.15")
def test_a_filter_may_not_see_positions():
    with pytest.raises(ValueError, match=WAYS_OUT):
        shuffled().enumerate().filter(lambda at, _: at < 2)
    assert seen(shuffled().filter(lambda n: n < 5)) == [n for n in order(0) if n < 5]


@pytest.mark.since("1.14")
@pytest.mark.parametrize("make", [shuffled, lambda: cio.map_seeded(Dataset.range(3), lambda _, seed: seed, 0)])
def test_two_loops_over_one_dataset_cannot_be_zipped(make):
    data = make()
    with pytest.raises(ValueError, match="belong together.*reshuffle=False"):
        Dataset.zip((data.map(lambda n: n + 1), data))
    assert len(elements(Dataset.zip((data.shuffle(2), data.shuffle(2))).take(3))) == 3


def test_datasets_with_one_seed_stay_in_step_after_map_numpy_has_looked():
    both = Dataset.zip((cio.map_numpy(shuffled(), lambda n: n), shuffled()))
    for epoch in range(2):
        assert elements(both) == [(n, n) for n in order(epoch)]


@pytest.mark.since("2.8")
def test_rejection_resample_may_zip():
    kept = seen(shuffled().rejection_resample(lambda n: n % 2, [0.5, 0.5], seed=0).map(lambda _, n: n))
    assert kept and set(kept) <= set(range(10))


@pytest.mark.releases("newest")
def test_kerass_split_dataset_reads_one_loop(mode):
    if mode == "graph":
        pytest.skip("Keras 3 is eager")
    left, right = tf.keras.utils.split_dataset(shuffled(), left_size=7)
    assert (seen(left), seen(right)) == (order(0)[:7], order(0)[7:])
