"""A Pillow that is missing, too old or wrongly called is never mistaken for a damaged file."""

import sys

import numpy as np
import PIL
import pytest
import tensorflow as tf
from PIL import BmpImagePlugin, Image

import compat_io as cio
from tests.images import made
from tests.support import assert_same, elements, message_of

PIXELS = np.arange(48, dtype="uint8").reshape(4, 4, 3)
BMP, PNG, JPEG = (made.saved(PIXELS, kind) for kind in ("BMP", "PNG", "JPEG"))

READERS = {
    "decode_image": lambda path: cio.evaluate(cio.decode_image(path.read_bytes())),
    "load_mask": lambda path: cio.evaluate(cio.load_mask(path)),
    "raise": lambda path: elements(cio.image_dataset([path], size=(4, 4))),
    "skip": lambda path: elements(cio.image_dataset([path], size=(4, 4), on_error="skip")),
}


@pytest.fixture
def bmp(tmp_path):
    return made.write(tmp_path, "sound.bmp", BMP)


def remove_pillow(monkeypatch):
    class Absent:
        @staticmethod
        def find_spec(name, *_):
            if name == "PIL":
                raise ModuleNotFoundError("No module named 'PIL'", name=name)

    for name in [name for name in sys.modules if name.partition(".")[0] == "PIL"]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(sys, "meta_path", [Absent, *sys.meta_path])


def complaint(reader, path):
    with pytest.raises(tf.errors.InvalidArgumentError) as error:
        READERS[reader](path)
    return message_of(error)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.slow
def test_an_old_pillow_is_named(bmp, monkeypatch, reader):
    monkeypatch.setattr(PIL, "__version__", "8.3.1")
    message = complaint(reader, bmp)
    assert "need Pillow 8.3.2 or later; found 8.3.1" in message and "damaged" not in message


@pytest.mark.parametrize("reader", ["decode_image", "skip"])
@pytest.mark.slow
def test_a_missing_pillow_is_named(bmp, monkeypatch, reader):
    remove_pillow(monkeypatch)
    message = complaint(reader, bmp)
    assert "need Pillow 8.3.2 or later; found none" in message and "damaged" not in message


def test_the_oldest_pillow_is_accepted(bmp, monkeypatch):
    monkeypatch.setattr(PIL, "__version__", "8.3.2")
    assert_same(READERS["decode_image"](bmp), PIXELS)


def test_jpeg_and_png_need_no_pillow(monkeypatch):
    remove_pillow(monkeypatch)
    assert_same(cio.evaluate(cio.decode_image(PNG)), PIXELS)
    assert_same(cio.evaluate(cio.decode_image(JPEG)), cio.evaluate(tf.image.decode_jpeg(JPEG, 3)))


def test_what_is_no_image_is_skipped_without_pillow(tmp_path, monkeypatch):
    remove_pillow(monkeypatch)
    paths = [made.write(tmp_path, f"{n}.png", each) for n, each in enumerate([b"", b"<html>", PNG[:40], PNG])]
    assert_same(elements(cio.image_dataset(paths, size=(4, 4), on_error="skip")), [PIXELS[None]])


@pytest.mark.parametrize("reader", ["decode_image", "skip"])
@pytest.mark.slow
def test_a_call_that_pillow_does_not_take_is_not_damage(bmp, monkeypatch, reader):
    monkeypatch.setattr(Image, "open", lambda fp, mode="r": None)  # the signature in 7.2
    message = complaint(reader, bmp)
    assert "failed to call Pillow (TypeError" in message and "damaged" not in message


def fail_inside_pillow(monkeypatch, kind):
    def load(self):
        raise kind("odd")

    monkeypatch.setattr(BmpImagePlugin.BmpImageFile, "load_prepare", load)


def test_an_import_that_fails_inside_pillow_is_not_damage(bmp, monkeypatch):
    fail_inside_pillow(monkeypatch, ImportError)
    assert "failed to call Pillow (ImportError: odd)" in complaint("skip", bmp)


@pytest.mark.parametrize("kind", [TypeError, AttributeError, KeyError])
@pytest.mark.slow
def test_an_odd_exception_inside_pillow_is_damage(bmp, monkeypatch, kind):
    fail_inside_pillow(monkeypatch, kind)
    assert f"it is damaged or cut short ({kind.__name__}" in complaint("decode_image", bmp)
    assert READERS["skip"](bmp) == []
