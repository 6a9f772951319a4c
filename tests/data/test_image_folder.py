import logging
import shutil
import unicodedata

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.data.test_epochs import order
from tests.images import made
from tests.support import assert_same, elements


def put(root, name, level=0, kind="PNG"):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    return str(made.write(root, name, made.saved(np.full((2, 2), level, "uint8"), kind)))


@pytest.fixture
def pets(tmp_path):
    """Five cats, ten dogs and one eel, each as bright as its place in that list."""
    for level, name in enumerate(["cat"] * 5 + ["dog"] * 10 + ["eel"]):
        put(tmp_path, f"pets/{name}/{level:02}.png", level)
    return tmp_path / "pets"


def folder(root, **options):
    return cio.image_folder(root, size=(1, 1), channels=1, **options)


def levels_and_labels(dataset):
    ((images, labels),) = elements(dataset)
    return images.ravel().tolist(), labels.tolist()


def test_every_picture_is_found_and_nothing_else(tmp_path, caplog):
    kinds = {"B/a.JPG": "JPEG", "B/b.Tiff": "TIFF", "B/deep/er/c.bmp": "BMP", "a[1]/d.gif": "GIF", "é/e.pgm": "PPM"}
    paths = [put(tmp_path, name, level, kind) for level, (name, kind) in enumerate(kinds.items())]
    for name in ("B/._a.JPG", "B/Thumbs.db", "B/.ipynb_checkpoints/a.png", "__MACOSX/B/a.jpg", ".git/a.png", "top.png"):
        put(tmp_path, name, 99)
    (tmp_path / "Empty").mkdir()
    with caplog.at_level(logging.INFO, "compat_io"):
        dataset = folder(tmp_path, shuffle_seed=None)
    assert (dataset.class_names, dataset.file_paths) == (["B", "Empty", "a[1]", "é"], paths)
    assert levels_and_labels(dataset) == ([0, 1, 2, 3, 4], [0, 0, 0, 2, 3])
    counts, empty = (record for record in caplog.records if record.name == "compat_io")
    assert all(part in counts.message for part in ("5 pictures of 4 classes", "1 .db", "1 hidden,", "in no class"))
    assert empty.levelno == logging.WARNING and "'Empty' has no pictures" in empty.message


def test_class_names_choose_and_number_the_folders(pets):
    assert levels_and_labels(folder(pets, class_names=["eel", "cat"], shuffle_seed=None)) == (
        [15, 0, 1, 2, 3, 4],
        [0, 1, 1, 1, 1, 1],
    )


@pytest.mark.slow
def test_each_pass_has_a_new_order(pets):
    dataset = folder(pets)
    for epoch in range(2):
        levels = order(epoch, count=16)
        assert levels_and_labels(dataset) == (levels, [(level > 4) + (level > 14) for level in levels])


@pytest.mark.slow
def test_each_class_gives_its_share_wherever_the_folder_is(pets, tmp_path):
    training, validation = folder(pets, validation_split=0.2, subset="both")
    held, labels = levels_and_labels(validation)
    assert labels == [0, 1, 1] and levels_and_labels(validation)[0] == held == sorted(held)
    assert sorted(levels_and_labels(training)[0] + held) == list(range(16))
    assert training.class_names == validation.class_names == ["cat", "dog", "eel"]

    def names(root, **options):
        return [path[-6:] for path in folder(root, validation_split=0.2, subset="validation", **options).file_paths]

    shutil.copytree(str(pets), str(tmp_path / "moved"))
    assert names(f"{tmp_path}/moved/") == [f"{level:02}.png" for level in held] != names(pets, split_seed=1)


@pytest.mark.parametrize(
    "seeds, held",
    [
        ({}, [3, 4, 6, 7, 12, 14]),
        ({"shuffle_seed": None}, [3, 4, 6, 7, 12, 14]),
        ({"shuffle_seed": 42, "split_seed": 0}, [3, 4, 6, 7, 12, 14]),
        ({"shuffle_seed": 42, "split_seed": 42}, [0, 3, 8, 9, 10, 11]),
        ({"shuffle_seed": None, "split_seed": 42}, [0, 3, 8, 9, 10, 11]),
    ],
)
def test_split_seed_alone_decides_the_split(pets, seeds, held):
    """The lists are what compat_io 0.1 held out with the shuffle_seed 0 or None, and 42."""
    parts = folder(pets, validation_split=0.4, subset="both", **seeds)
    training, validation = ([int(path[-6:-4]) for path in part.file_paths] for part in parts)
    assert (training, validation) == ([level for level in range(16) if level not in held], held)


def test_a_split_by_position_is_refused(pets):
    with pytest.raises(ValueError, match="validation_split"):
        folder(pets, shuffle_seed=42).skip(1)


def apart(name):
    return unicodedata.normalize("NFD", name)


@pytest.mark.parametrize("form", [str, apart])
def test_it_does_not_matter_how_accents_are_stored(tmp_path, form):
    names = ["loup/f.png", "loup/é.png", "loup/g/a.png", "loup/é/a.png", "élan/a.png"]
    paths = [put(tmp_path, form(name), level) for level, name in enumerate(names)]
    dataset = folder(tmp_path, shuffle_seed=None)
    assert (dataset.class_names, dataset.file_paths) == (["loup", "élan"], paths)
    assert levels_and_labels(dataset) == ([0, 1, 2, 3, 4], [0, 0, 0, 0, 1])
    for given in (str, apart):
        assert folder(tmp_path, class_names=[given("élan")]).file_paths == paths[4:]
        assert cio.list_files(tmp_path, given("[éx]la?/*")) == paths[4:]
    assert cio.list_files(tmp_path, "*/?.png") == [paths[0], paths[1], paths[4]]


def test_two_folders_that_differ_only_in_form_are_refused(pets):
    put(pets, "élan/a.png")
    put(pets, apart("élan/a.png"))
    with pytest.raises(ValueError, match="2 folders called 'élan'"):
        folder(pets)
    assert folder(pets, class_names=["cat"]).class_names == ["cat"]


def test_two_copies_that_differ_only_in_form_stay_in_one_subset(tmp_path):
    for name in ("à", "é", "ü"):
        put(tmp_path, f"cat/{name}.png")
        put(tmp_path, apart(f"cat/{name}.png"))
    training, validation = folder(tmp_path, validation_split=0.5, subset="both")
    assert not set(map(apart, training.file_paths)) & set(map(apart, validation.file_paths))


@pytest.mark.slow
def test_shards_share_out_an_epoch(pets):
    assert levels_and_labels(folder(pets, shard=(1, 3)))[0] == order(0, count=16)[1::3]


@pytest.mark.releases("newest")
def test_it_equals_keras(tmp_path, mode):
    if mode == "graph":
        pytest.skip("Keras 3 is eager")
    for number, name in enumerate(["b/1.png", "b/10.png", "b/2.png", "b/in/0.png", "a/x.png", "Z/y.png"]):
        put(tmp_path, name)
        made.write(tmp_path, name, made.saved(np.roll(made.RGB, number), "PNG"))
    theirs = tf.keras.utils.image_dataset_from_directory(tmp_path, image_size=(4, 4), shuffle=False)
    ours = cio.image_folder(tmp_path, size=(4, 4), shuffle_seed=None, like="tf2", dtype=tf.float32)
    assert (ours.class_names, ours.file_paths) == (theirs.class_names, theirs.file_paths)
    assert_same(elements(ours), [(x.numpy() * np.float32(1 / 255), y.numpy()) for x, y in theirs])


@pytest.mark.parametrize(
    "options, error, words",
    [
        ({"class_names": ["cat", "cow"]}, ValueError, "cow"),
        ({"class_names": ["cat", "cat"]}, ValueError, "twice"),
        ({"class_names": "cat"}, TypeError, "list of folder names"),
        ({"validation_split": 0.2}, ValueError, "go together"),
        ({"subset": "training"}, ValueError, "go together"),
        ({"validation_split": 20, "subset": "both"}, ValueError, "between 0 and 1"),
        ({"validation_split": 0.01, "subset": "both"}, ValueError, "takes no picture"),
        ({"class_names": ["é", "e\u0301"]}, ValueError, "twice"),
        ({"validation_split": 0.2, "subset": "training", "shuffle_seed": 42}, ValueError, "split_seed=42 keeps"),
        ({"split_seed": None}, TypeError, "split_seed"),
        ({"labels": [1]}, TypeError, "image_dataset"),
    ],
)
def test_mistakes_raise_at_the_call(pets, options, error, words):
    with pytest.raises(error, match=words):
        folder(pets, **options)


def test_each_call_points_to_the_other(pets):
    with pytest.raises(ValueError, match="image_folder"):
        cio.image_dataset(pets, size=(1, 1))
    with pytest.raises(ValueError, match="use image_dataset"):
        folder(pets / "cat")
    with pytest.raises(FileNotFoundError):
        folder(pets / "cow")
