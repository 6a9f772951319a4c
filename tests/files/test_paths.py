import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import assert_same, elements


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "set[1] caf\u00e9"
    for name in ("b.jpg", "a [2].jpg", "c.txt", "deep/er/d.jpg", "deep/e.jpg", "folder.jpg/f.txt"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(name.encode() + b"\0")
    return root


def test_read_file_takes_any_kind_of_path(folder):
    path = folder / "a [2].jpg"
    spellings = [path, str(path), bytes(path), tf.constant(bytes(path)), "file://" + str(path)]
    assert cio.evaluate([cio.read_file(one) for one in spellings]) == [b"a [2].jpg\0"] * 5
    both = np.array([b"a [2].jpg\0", b"b.jpg\0"], object)
    assert_same(cio.evaluate(cio.read_file([path, folder / "b.jpg"])), both)
    assert_same(elements(cio.from_arrays([path, folder / "b.jpg"]).batch(2).map(cio.read_file)), [both])
    assert cio.evaluate(cio.read_file([])).shape == (0,)


def test_read_file_mistakes(folder):
    with pytest.raises(tf.errors.NotFoundError, match="nowhere.jpg"):
        cio.evaluate(cio.read_file(folder / "nowhere.jpg"))
    with pytest.raises(ValueError, match="rank 0 or 1"):
        cio.read_file([["a"]])
    for wrong in (3, None):
        with pytest.raises(TypeError, match="string tensor"):
            cio.read_file(wrong)


@pytest.mark.parametrize(
    "pattern, names",
    [
        ("*", ["a [2].jpg", "b.jpg", "c.txt"]),
        ("*.jpg", ["a [2].jpg", "b.jpg"]),
        ("[bc].*", ["b.jpg", "c.txt"]),
        ("*/*.jpg", ["deep/e.jpg"]),
        ("**/*.jpg", ["a [2].jpg", "b.jpg", "deep/e.jpg", "deep/er/d.jpg"]),
        ("deep/**", ["deep/e.jpg", "deep/er/d.jpg"]),
    ],
)
def test_list_files_is_sorted_and_takes_the_folder_literally(folder, pattern, names):
    assert cio.list_files(folder, pattern) == [str(folder / name) for name in names]


def test_list_files_mistakes(folder):
    with pytest.raises(FileNotFoundError, match=r"matches '\*.png'"):
        cio.list_files(folder, "*.png")
    with pytest.raises(FileNotFoundError, match="no folder"):
        cio.list_files(folder / "nowhere")
    with pytest.raises(ValueError, match="whole level"):
        cio.list_files(folder, "**.jpg")
