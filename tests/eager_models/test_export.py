"""``export``. Each export that gets as far as its check starts a process, so a test holds as much as it can."""

import collections
import os

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
import compat_io.v1 as legacy
from compat_io.models import export_check, export_folder
from tests.images import made
from tests.images.made import JPEG, RGB, saved
from tests.support import assert_same, plain, v1

pytestmark = [pytest.mark.since("2.8"), pytest.mark.also_on("2.8")]
if not hasattr(tf, "TensorSpec"):
    pytest.skip("this release has no TensorSpec", allow_module_level=True)

State = collections.namedtuple("State", "h c")


@pytest.fixture
def eager(mode):
    if mode != "eager":
        pytest.skip("its variables and tables are eager ones")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def write(folder, text="earlier"):
    with export_folder.replacing(folder) as staged:
        os.mkdir(staged)
        with open(os.path.join(staged, "saved_model.pb"), "w") as file:
            file.write(text)


@pytest.mark.slow
def test_pictures_and_text_in_and_predictions_out(tmp_path, eager):
    words, note = made.write(tmp_path, "words.txt", b"a\nb\n"), made.write(tmp_path, "note.txt", b"hello")
    table = legacy.contrib.lookup.index_table_from_file("words.txt", num_oov_buckets=1)
    asset, embedding = tf.saved_model.Asset("note.txt"), tf.Variable([[0.0], [0.0], [0.0]])
    assigned = embedding.assign([[1.0], [10.0], [100.0]])
    dense = tf.keras.Sequential([tf.keras.Input([3]), tf.keras.layers.Dense(1, kernel_initializer="ones")])
    decode = tf.function(cio.decode_image)
    decode(tf.constant(saved(RGB, "BMP")))

    def predict(jpeg, features):
        pixels, tokens = cio.resize(decode(jpeg), (4, 6)), cio.split(features["lines"], output="dense")
        return {
            "pixels": pixels,
            "score": dense(tf.round(pixels[0, :1])),
            "state": State(tf.gather(embedding, table.lookup(tokens))[..., 0], tf.io.read_file(asset)),
            "tokens": cio.split(features["lines"]),
            "made_inside": legacy.contrib.lookup.string_to_index(tokens, ["b", "a"]),
            "read_inside": legacy.contrib.lookup.index_table_from_file("words.txt").lookup(tokens),
            "noise": tf.random.normal([9]),
        }

    write("serving/1")
    cio.export(predict, tmp_path / "serving/1", JPEG, {"lines": ["a b"]})
    words.unlink()
    note.unlink()
    assert os.listdir("serving") == ["1"] and assigned is not None

    model, lines = tf.saved_model.load("serving/1"), tf.constant(["b z", "a a"])
    pixels = plain(lambda: v1.image.resize_images(tf.image.decode_jpeg(JPEG, 3), (4, 6)))
    results = model.signatures["serving_default"](jpeg=tf.constant(JPEG), lines=lines)
    assert_same(results["pixels"].numpy(), pixels)
    assert results["score"].numpy().tolist() == [[pixels[0, 0].round().sum()]]
    assert results["state_h"].numpy().tolist() == [[10, 100], [1, 1]] and results["state_c"].numpy() == b"hello"
    assert results["made_inside"].numpy().tolist() == [[0, -1], [1, 1]]
    assert results["read_inside"].numpy().tolist() == [[1, -1], [0, 0]]
    assert model.serve(JPEG, {"lines": lines})["tokens"].values.numpy().tolist() == [b"b", b"z", b"a", b"a"]


@pytest.mark.slow
def test_a_model_that_gives_other_results_leaves_the_earlier_export(tmp_path):
    write("serving")
    before = contents(tmp_path)
    with pytest.raises(RuntimeError, match="output_0 has 4.0 in place of 2.0"):
        cio.export(lambda x: x * (1 if tf.executing_eagerly() else 2), "serving", 2.0)
    assert contents(tmp_path) == before


@pytest.mark.slow
@pytest.mark.releases("newest")
def test_an_example_that_needs_pillow_is_refused(tmp_path, eager):
    with pytest.raises(RuntimeError, match="a SavedModel reads only JPEG and PNG"):
        cio.export(cio.decode_image, "serving/1", saved(RGB, "BMP"))
    assert contents(tmp_path) == {}


@pytest.mark.slow
@pytest.mark.releases("newest")
def test_a_vocabulary_that_has_changed_on_disk_is_refused(tmp_path, eager):
    table = legacy.contrib.lookup.index_table_from_file(str(made.write(tmp_path, "words.txt", b"a\nb\n")))
    made.write(tmp_path, "words.txt", b"b\na\n")
    with pytest.raises(RuntimeError, match="vocabulary file has changed"):
        cio.export(table.lookup, "serving", tf.TensorSpec([None], tf.string))


@pytest.mark.parametrize(
    "fn, examples, options, expected",
    [
        (lambda x: x, [np.zeros((2, 3), "float32")], {}, {"x": [None, 3]}),
        (lambda x: tf.unstack(x), [[1, 2]], {}, {"x": [2]}),
        (lambda x: x, [tf.TensorSpec([2, None], name="ids")], {}, {"ids": [2, None]}),
        (lambda x: x, [[[1.0]]], {"input_signature": [tf.TensorSpec([None, None])]}, {"x": [None, None]}),
        (lambda pair: pair, [[np.zeros(2), np.zeros((2, 1))]], {}, {"pair_0": [None], "pair_1": [None, 1]}),
        (lambda *parts: parts, [1, {"A/b": b"", "2": b""}], {}, {"input_0": [], "A_b": [], "input_2": []}),
    ],
)
def test_the_names_and_shapes_of_the_inputs(fn, examples, options, expected, monkeypatch, eager):
    monkeypatch.setattr(export_check, "check", lambda *_: None)  # to start no process
    cio.export(fn, "serving", *examples, **options)
    inputs = tf.saved_model.load("serving").signatures["serving_default"].structured_input_signature[1]
    assert {name: spec.shape.as_list() for name, spec in inputs.items()} == expected


@pytest.mark.parametrize(
    "fn, words",
    [
        (lambda x: tf.numpy_function(np.sqrt, [x], tf.float32), "calls Python"),
        (lambda x: tf.cond(x > 0, lambda: x, lambda: tf.py_function(abs, [x], tf.float32)), "calls Python"),
        (lambda x: cio.read_file("labels.txt"), "reads labels.txt, which a server will not have"),
        (lambda x: None, "returns no tensor"),
        (lambda x: {"a_0": x, "a": [x]}, "two results would both be called 'a_0'"),
    ],
)
def test_what_a_server_cannot_run_is_refused(fn, words, tmp_path):
    made.write(tmp_path, "labels.txt", b"cat")
    with pytest.raises(ValueError, match=words):
        cio.export(fn, "serving/1", 1.0)
    assert os.listdir() == ["labels.txt"]


def test_a_variable_of_a_session_is_refused():
    with tf.Graph().as_default():
        weight = v1.get_variable("weight", [], use_resource=True)
    with pytest.raises(ValueError, match="legacy_model"):
        cio.export(lambda x: x * weight, "serving", 1.0)


@pytest.mark.parametrize("folder", ["serving", "serving/1", "serving/1/notes.txt", "other", "."])
def test_only_an_earlier_export_is_replaced(folder, tmp_path):
    write("serving/1")
    os.mkdir("other")
    made.write(tmp_path, "serving/1/notes.txt", b"mine")
    made.write(tmp_path, "other/saved_model.pb", b"from an estimator")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError):
        cio.export(lambda x: x, folder, 1.0)
    assert contents(tmp_path) == before


def test_an_empty_folder_and_a_link_to_an_export_are_replaced(tmp_path):
    os.mkdir("1")
    write("1")
    os.symlink("1", "latest")
    write("latest/", "later")
    assert sorted(os.listdir()) == ["1", "latest"] and (tmp_path / "1/saved_model.pb").read_text() == "later"


def test_an_interruption_between_the_two_moves_puts_the_earlier_export_back(tmp_path, monkeypatch):
    write("serving")
    before, rename = contents(tmp_path), type(tmp_path).rename

    def interrupted(source, target):
        if source.name == "new":
            raise KeyboardInterrupt
        rename(source, target)

    monkeypatch.setattr(export_folder.Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write("serving", "later")
    assert contents(tmp_path) == before
