"""The docstring of each public call shows a call and its result, and the call gives that result."""

import doctest

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

import compat_io as cio
from compat_io import testing
from tests.images import made
from tests.support import RELEASE, v1

CALLS = {name: getattr(cio, name) for name in cio.__all__ if name != "UnsupportedError"}
CALLS["assert_parity"] = testing.assert_parity


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("cat.jpg", "pets/cat/1.jpg", "pets/cat/2.jpg", "pets/dog/3.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        made.PHOTO.resize((64, 48)).save(name)
    Image.fromarray(np.uint8([[0] * 32 + [3] * 32] * 48)).save("mask.png")
    (tmp_path / "train.csv").write_text("path,label\ncat.jpg,3\ncat.jpg,4\n")
    with v1.python_io.TFRecordWriter("data.tfrecord") as writer:
        writer.write(b"one")
        writer.write(b"two")


@pytest.mark.since("1.15")
@pytest.mark.parametrize("name", sorted(CALLS))
@pytest.mark.slow
def test_the_example(name, files, mode):
    if name in ("export", "legacy_model") and RELEASE < (2, 8):
        pytest.skip("it needs 2.8")
    if name == "legacy_model" and mode == "graph":
        pytest.skip("it needs eager mode")
    test = doctest.DocTestParser().get_doctest(CALLS[name].__doc__, {"cio": cio, "tf": tf, "np": np}, name, None, 0)
    assert any(example.want for example in test.examples)
    assert not doctest.DocTestRunner().run(test).failed
