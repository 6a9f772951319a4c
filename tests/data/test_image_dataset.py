import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.golden.test_goldens import TF1, key
from tests.images import made
from tests.support import RELEASE, assert_same, elements, message_of, python


@pytest.fixture
def paths(tmp_path):
    """Ten flat gray pictures, each as bright as its number, in three formats."""
    kinds = ["PNG", "BMP", "TIFF"]
    return [
        made.write(tmp_path, f"{n}.jpg", made.saved(np.full((3 + n, 4, 3), n, "uint8"), kinds[n % 3]))
        for n in range(10)
    ]


def numbers(batches):
    """The labels of each batch, once they are seen to belong to its images."""
    for images, labels in batches:
        assert_same(images, np.ones((1, 2, 2, 3), "uint8") * labels["n"].astype("uint8").reshape(-1, 1, 1, 1))
    return [labels["n"].tolist() for _, labels in batches]


def labelled(paths, labels=range(10), **options):
    return cio.image_dataset(paths, {"n": list(labels)}, size=(2, 2), batch_size=4, **options)


@pytest.mark.also_on("2.4")
@pytest.mark.slow
def test_ordered_batches_run_on_across_epochs(paths):
    dataset = labelled(paths[:5], range(5), epochs=2)
    assert cio.output_shapes(dataset)[0].as_list() == [None, 2, 2, 3]
    assert numbers(elements(dataset)) == [[0, 1, 2, 3], [4, 0, 1, 2], [3, 4]]
    if RELEASE >= (2, 8):
        assert cio.evaluate(dataset.cardinality()) == 3


@pytest.mark.slow
def test_the_shards_of_each_shuffled_epoch_are_disjoint_and_whole(paths):
    epochs = [TF1[key("shuffle", 0, 10, epoch)].tolist() for epoch in range(2)]
    for index in (0, 2):
        batches = numbers(elements(labelled(paths, shuffle_seed=0, epochs=2, shard=(index, 3))))
        assert [n for batch in batches for n in batch] == epochs[0][index::3] + epochs[1][index::3]


@pytest.mark.slow
def test_any_bad_file_is_named(paths):
    dataset = labelled(paths)
    bad = [
        made.BAD["huge.jpg"],
        made.BAD["page.jpg"],
        (made.JPEG[:-200], "cut short"),
        *((contents, "damaged") for contents in made.DAMAGED.values()),
    ]
    for contents, words in [*bad, (None, "No such file")]:
        paths[5].unlink() if contents is None else paths[5].write_bytes(contents)
        seen = []
        with pytest.raises(tf.errors.NotFoundError if contents is None else tf.errors.InvalidArgumentError) as error:
            seen.extend(cio.iterate(dataset))
        assert str(paths[5]) in message_of(error) and words in message_of(error)
        assert numbers(seen) == [[0, 1, 2, 3]]


@pytest.mark.slow
def test_skip_logs_each_bad_file_and_keeps_batches_full(paths, tmp_path, caplog):
    bad = [made.write(tmp_path, name, contents) for name, contents in made.DAMAGED.items()] * 4
    bad += [tmp_path / "missing.jpg", tmp_path, *(made.write(tmp_path, n, c) for n, (c, _) in made.BAD.items())]
    mixed = [bad[0], *paths[:2], *bad[1:-1], *paths[2:], bad[-1]]
    labels = [paths.index(path) if path in paths else 99 for path in mixed]
    assert numbers(elements(labelled(mixed, labels, on_error="skip"))) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]
    logged = [record.getMessage().split(": ")[1] for record in caplog.records if record.name == "compat_io"]
    assert logged == [f"skipped {path}" for path in bad]


@pytest.mark.also_on("1.4")
def test_native_only_skips_and_logs_without_python(paths, capfd):
    assert numbers(elements(labelled(paths, on_error="skip", native_only=True))) == [[0, 3, 6, 9]]
    if RELEASE >= (1, 12):  # on 1.4 it is a line of TensorFlow's INFO log, which the matrix turns off
        assert str(paths[8]) in capfd.readouterr().err


@pytest.mark.parametrize(
    "options, error, words",
    [
        ({"labels": [1]}, ValueError, "differ in length"),
        ({"paths": []}, ValueError, "no paths"),
        ({"paths": "folder"}, ValueError, "rank 1"),
        ({"size": None}, ValueError, "size"),
        ({"batch_size": 0}, ValueError, "batch_size"),
        ({"on_error": "ignore"}, ValueError, "'skip'"),
        ({"shard": (2, 2)}, ValueError, "must be below the shard"),
        ({"shard": (2, 3), "epochs": None}, ValueError, "in this shard"),
        ({"method": "cubic"}, ValueError, "method"),
        ({"chanels": 1}, TypeError, "chanels"),
    ],
)
def test_mistakes_raise_at_the_call(options, error, words):
    with pytest.raises(error, match=words):
        cio.image_dataset(**{"paths": ["a", "b"], "size": (2, 2), **options})


@pytest.mark.also_on("1.4")
@pytest.mark.slow
def test_a_long_list_of_paths_stays_small_in_the_graph(paths):
    tags = np.array([b"", b"\xff", "é ,\n".encode()] * 10_000, object)
    with cio.graph_mode() as session:
        dataset = cio.image_dataset(paths * 3000, tags, size=(1, 1), batch_size=7, shard=(9, 4999))
        ((images, labels),) = cio.iterate(dataset)
        size = session.graph.as_graph_def().ByteSize()
    assert images[:, 0, 0, 0].tolist() == [n % 10 for n in range(9, 30_000, 4999)]
    assert labels.tolist() == tags[9::4999].tolist()
    if RELEASE >= (1, 12):
        assert size < 30_000 * len(str(paths[0])) / 4


@pytest.mark.slow
def test_many_labels_may_hold_nul(paths):
    tags = [b"a\0b", b"c"] * 5000
    dataset = cio.image_dataset(paths * 1000, tags, size=(1, 1), shard=(0, 4999))
    assert elements(dataset)[0][1].tolist() == tags[::4999]


@pytest.mark.since("1.12")
@pytest.mark.slow
def test_built_inside_another_dataset_function(paths):
    listed = tf.data.Dataset.from_tensors(list(map(str, paths)))
    nested = listed.flat_map(lambda names: labelled(names))
    assert numbers(elements(nested)) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]


@pytest.mark.slow
def test_built_inside_from_legacy(paths):
    assert numbers(elements(cio.from_legacy(lambda: labelled(paths)))) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]]


def test_the_batches_after_a_bad_one_keep_their_files(paths):
    paths[5].unlink()
    with cio.Iterator(labelled(paths)) as batches:
        first = next(batches)
        with pytest.raises(tf.errors.NotFoundError):
            next(batches)
        assert numbers([first, next(batches)]) == [[0, 1, 2, 3], [8, 9]]


DROPPED_PASSES = """
import tensorflow as tf
import compat_io as cio
from compat_io._tf import names

def one_batch(number):
    return tf.data.Dataset.zip((tf.data.Dataset.from_tensors(number),) * 2)

dataset = names.interleave(tf.data.Dataset.range(1), one_batch, 2).take(1).map(lambda first, _: first)
with tf.compat.v1.Session() as session:
    print(sum(len(list(cio.iterate(dataset, session=session))) for _ in range(1500)))
"""


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("1.14", "1.15", "2.0")
def test_passes_that_end_with_a_batch_at_work_do_not_crash():
    # glibc overwrites freed memory, so that a late thread which reads it crashes at once.
    env = {"COMPAT_IO_MODE": "graph", "MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    assert python("-c", DROPPED_PASSES, env=env).stdout.strip() == "1500"
