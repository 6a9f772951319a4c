"""The drop-in's datasets, and the names that the proof programs cannot reach on 1.15."""

import functools
import os
import pickle

import numpy as np
import pytest
import tensorflow

import compat_io as cio
from tests.support import RELEASE, assert_same

from_112 = pytest.mark.since("1.12")


def listed(dataset):
    return [np.asarray(element).tolist() for element in cio.iterate(dataset)]


@pytest.mark.also_on("1.4", "2.4")
@pytest.mark.slow
def test_attributes_outlast_every_transformation(tf):
    Dataset, contrib = tf.data.Dataset, tf.contrib.data
    start = Dataset.range(6)
    datasets = [
        start.map(lambda n: n + 1).filter(lambda n: n > 0).shuffle(2).repeat(1).take(9).skip(0).prefetch(1).cache(),
        start.batch(2).apply(contrib.unbatch()).shard(1, 0),
        start.apply(contrib.ignore_errors()).concatenate(start),
        start.apply(contrib.group_by_window(lambda n: n % 2, lambda _, window: window, 2)),
        start.flat_map(Dataset.from_tensors).interleave(Dataset.from_tensors, 1),
        Dataset.zip((start, start)).map(lambda a, b: a),
        Dataset.from_generator(lambda: [1], tf.int64, []),
    ]
    if RELEASE >= (1, 12):
        datasets += [tf.data.experimental.Counter(), tf.data.experimental.sample_from_datasets([start, start])]
    if RELEASE >= (2, 8):
        datasets += [start.take_while(lambda n: n < 2).unique(), start.enumerate().map(lambda i, n: n)]
    for dataset in datasets:
        assert isinstance(dataset, tensorflow.data.Dataset) and isinstance(dataset, tf.data.Dataset)
        assert (dataset.output_types, dataset.output_shapes.as_list()) == (tf.int64, [])
        assert RELEASE < (1, 12) or dataset.output_classes is tf.Tensor
        assert cio.evaluate(dataset.make_one_shot_iterator().get_next()) in range(7)


def test_datasets_pass_between_the_drop_in_and_the_rest(tf):
    assert isinstance(tensorflow.data.Dataset.range(1), tf.data.Dataset)
    assert not isinstance(tf.data.Dataset.range(1), tf.data.TextLineDataset)
    images = tf.data.Dataset.from_tensors(np.float32([[[0], [10], [20], [30]]]))
    assert listed(cio.resize(images, [1, 2])) == [[[[0], [20]]]]


@pytest.mark.since("2.0")
def test_building_a_dataset_leaves_the_behaviour_of_the_process_as_it_was(tf, mode):
    tf.data.Dataset.range(2).flat_map(lambda n: tf.data.Dataset.range(n).map(tf.negative))
    with tf.Graph().as_default():
        found = [tf.control_flow_v2_enabled(), tf.resource_variables_enabled(), isinstance(tf.TensorShape([1])[0], int)]
    assert found == [mode == "eager"] * 3


def test_a_one_shot_iterator_moves_on_and_ends(tf, mode):
    iterator = tf.data.make_one_shot_iterator(tf.data.Dataset.range(2))
    assert tf.data.get_output_types(iterator) == iterator.output_types == tf.int64
    if mode == "graph":
        session = tf.Session()
        read = functools.partial(session.run, iterator.get_next())
    else:
        read = iterator.get_next
    assert [int(read()), int(read())] == [0, 1]
    with pytest.raises(tf.errors.OutOfRangeError):
        read()
    if mode == "graph":
        session.close()


def test_contrib_datasets_keep_the_methods_of_14(tf, tmp_path):
    (tmp_path / "numbers").write_text("1\n2\nthree\n4\n5\n")
    lines = tf.contrib.data.TextLineDataset(str(tmp_path / "numbers"))
    numbers = lines.map(lambda line: tf.string_to_number(line, tf.int64), num_threads=2, output_buffer_size=3)
    numbers = numbers.ignore_errors().batch(3).unbatch()
    assert listed(numbers.enumerate(7)) == [[7, 1], [8, 2], [9, 4], [10, 5]]
    grouped = numbers.group_by_window(lambda n: n % 2, lambda _, part: part.map(tf.negative).batch(2), 2)
    assert listed(grouped) == [[-2, -4], [-1, -5]]


@from_112
def test_contrib_lists_files_in_order(tf, tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(9)]
    for path in paths:
        path.touch()
    assert listed(tf.contrib.data.Dataset.list_files(str(tmp_path / "*"))) == [bytes(path) for path in paths]


def test_later_spellings_work_on_every_release(tf, tmp_path):
    path = str(tmp_path / "a" / "b")
    tf.io.gfile.makedirs(os.path.dirname(path))
    with tf.io.gfile.GFile(path, "w") as file:
        file.write("x y")
    assert tf.io.gfile.exists(path) and tf.io.gfile.listdir(os.path.dirname(path)) == ["b"]
    assert cio.evaluate(tf.sparse.to_dense(tf.string_split([tf.io.read_file(path)]), "")).tolist() == [[b"x", b"y"]]
    experimental = tf.data.experimental
    dataset = tf.data.Dataset.range(5).apply(experimental.map_and_batch(tf.math.negative, 2, drop_remainder=True))
    assert listed(dataset.prefetch(experimental.AUTOTUNE)) == [[0, -1], [-2, -3]]
    assert sorted(listed(tf.data.Dataset.range(2).apply(experimental.shuffle_and_repeat(2, 2)))) == [0, 0, 1, 1]
    with cio.graph_mode() as session:
        assert session.run(tf.contrib.image.translate([[1.0, 2.0, 3.0]], [1, 0])).tolist() == [[0, 1, 2]]
    assert tf.executing_eagerly() == (cio.mode() == "eager")


@from_112
def test_contrib_data_reads_batches_of_features(tf, tmp_path):
    with tf.python_io.TFRecordWriter(str(tmp_path / "records")) as writer:
        for number in range(3):
            feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[number]))
            writer.write(tf.train.Example(features=tf.train.Features(feature={"n": feature})).SerializeToString())
    spec = {"n": tf.FixedLenFeature([], tf.int64)}
    batch = tf.contrib.data.read_batch_features(str(tmp_path / "records"), 2, spec, randomize_input=False)
    assert cio.evaluate(batch)["n"].tolist() == [0, 1]


def test_standardizing_integers_gives_float32(tf):
    image = np.random.RandomState(0).randint(0, 256, (8, 8, 3)).astype(np.uint8)
    for standardize in (tf.image.per_image_standardization, tf.image.per_image_whitening):
        result = cio.evaluate(standardize(tf.constant(image)))
        assert result.dtype == np.float32
        # Each release adds and takes roots in its own way: see the known differences.
        np.testing.assert_allclose(result, (image - image.mean()) / image.std(), atol=1e-5)


def test_py_func_refuses_a_wrong_dtype_in_both_modes(tf):
    with pytest.raises(tf.errors.InvalidArgumentError):
        cio.evaluate(tf.py_func(lambda: np.int64(1), [], tf.float32))


def test_py_func_gives_the_floats_that_numpy_1_gave(tf):
    one = tf.py_func(lambda x: x / np.sqrt(4), [np.float32([3])], tf.float32)
    both = tf.numpy_function(lambda x: (x[0] * 0.5, x / np.sqrt(4)), [np.float32([3])], [tf.float64, tf.float32])
    found = cio.evaluate([one, *both])
    assert [(part.dtype.name, part.sum()) for part in found] == [("float32", 1.5), ("float64", 1.5), ("float32", 1.5)]


def test_glob_goes_folder_by_folder(tf, tmp_path):
    for folder in range(12):
        (tmp_path / str(folder)).mkdir()
        for name in range(40):
            (tmp_path / str(folder) / f"{name}.txt").touch()
    folders = [str(tmp_path / name) for name in os.listdir(str(tmp_path))]
    expected = [os.path.join(folder, name) for folder in folders for name in os.listdir(folder)]
    assert tf.gfile.Glob(str(tmp_path / "*" / "*.txt")) == tf.io.gfile.glob([str(tmp_path / "*" / "*")]) == expected


@pytest.mark.releases("newest")
def test_a_vocabulary_is_saved_as_json_and_a_pickle_is_refused(tf, tmp_path):
    Processor, path = tf.contrib.learn.preprocessing.VocabularyProcessor, str(tmp_path / "vocabulary")
    Processor(4).fit(["b é b", "c"]).save(path)
    assert_same(next(Processor.restore(path).transform(["c new é"])), np.int64([3, 0, 2, 0]))
    (tmp_path / "vocabulary").write_bytes(pickle.dumps({"words": []}))
    with pytest.raises(ValueError, match="pickle"):
        Processor.restore(path)


@pytest.mark.releases("1.15", "newest")
@pytest.mark.parametrize("text", ["steps=1.5", "other=1", "on=maybe", "sizes=[a]", "steps=[1]", "steps"])
def test_hparams_refuse_what_contribs_refused(tf, text):
    with pytest.raises(ValueError):
        tf.contrib.training.HParams(steps=1, on=True, sizes=[1]).parse(text)
