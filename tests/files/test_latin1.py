"""Bytes that are not UTF-8, in a path or in a line that an error quotes."""

import os

import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import elements, message_of

NAMES = [b"caf\xe9.txt", b"gr\xf6\xdfe/a [1]*.txt"]


@pytest.fixture
def root(tmp_path):
    root = bytes(tmp_path) + "/\u00e9t\u00e9/".encode()
    os.makedirs(root + b"gr\xf6\xdfe")
    for name in NAMES:
        with open(root + name, "wb") as file:
            file.write(name)
    return root


def test_a_latin1_path_is_read(root):
    paths = [root + name for name in NAMES]
    assert cio.evaluate(cio.read_file(paths[0])) == NAMES[0]
    assert cio.evaluate(cio.read_file(paths)).tolist() == NAMES
    assert elements(cio.from_arrays(paths).map(cio.read_file)) == NAMES
    assert elements(cio.text_lines(paths)) == NAMES


@pytest.mark.parametrize("name", [b"th\xe9.txt", b"th\xe9/a.txt", b"gr\xf6\xdfe"])
@pytest.mark.also_on("2.4")
@pytest.mark.slow
def test_a_latin1_path_that_is_no_file_is_named(root, name):
    path = root + name
    for attempt in [
        lambda: cio.evaluate(cio.read_file(path)),
        lambda: elements(cio.from_arrays([path]).map(cio.read_file)),
        lambda: elements(cio.text_lines(path)),
        lambda: elements(cio.text_lines(path, compression="GZIP")),
        lambda: elements(cio.records(path)),
    ]:
        with pytest.raises(tf.errors.NotFoundError) as error:
            attempt()
        assert path.decode("utf-8", "backslashreplace") in message_of(error)


@pytest.mark.parametrize(
    "line", [b"Datei,Gr\xf6\xdfe", b"Datei\xed\xa0\x80\0", "Datei \u00e9\u7edd".encode() + b"\xe9"]
)
@pytest.mark.slow
def test_a_latin1_line_is_quoted(line):
    def split(source):
        return cio.split_columns(source, ",", [tf.string, tf.int32])

    for attempt in [lambda: cio.evaluate(split(line)), lambda: elements(cio.from_arrays([line]).map(split))]:
        with pytest.raises(tf.errors.InvalidArgumentError, match="Datei") as error:
            attempt()
        if b"\0" not in line and tf.__version__[:4] != "1.4.":  # those are escaped by Assert, in its own way
            assert line.decode("utf-8", "backslashreplace") in message_of(error)
