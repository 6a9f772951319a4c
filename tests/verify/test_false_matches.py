"""Pairs of recordings that differ, or prove nothing, and once passed for a match."""

import collections
import json
import re

import numpy as np
import pytest

from compat_io.errors import CannotRun
from compat_io.verify.fields import flatten
from compat_io.verify.record import recorder
from compat_io.verify.recording import Recording, writing
from tests.verify.helpers import SparseTensorValue, command, compare, scene

pytestmark = pytest.mark.no_tensorflow

PHOTO = scene(0, 40, 48).clip(2, 253)
JITTERED = (PHOTO + np.random.RandomState(0).randint(-2, 3, PHOTO.shape)).astype(np.uint8)
CLASSES = np.random.RandomState(1).randint(0, 3, (4, 24, 24))
IDS = np.random.RandomState(2).randint(0, 200, (16, 64))

LABELS = {
    "one label": (np.int64(0), np.int64(1)),
    "bools": (np.array([True, False]), np.array([False, True])),
    "floats": (np.float32([3, 7, 9]), np.float32([4, 8, 10])),
    "one-hot": (np.eye(3, dtype=np.float32), np.eye(3, dtype=np.float32)[::-1]),
    "smoothed": (np.eye(3) * 0.9 + 0.03, np.eye(3)[::-1] * 0.9 + 0.03),
    "token ids": (IDS, IDS + 1),
    "bytes of text": (IDS.astype(np.uint8), IDS.astype(np.uint8) + 1),
    "sorted": (np.arange(200, dtype=np.uint8) // 2, np.arange(200, dtype=np.uint8) // 2 + 1),
    "positions": (np.float32([range(64)] * 8), np.float32([range(1, 65)] * 8)),
    "three tags a token": (IDS[:, :63].reshape(16, 21, 3) % 9, IDS[:, :63].reshape(16, 21, 3) % 9 + 1),
    "mask": (np.uint8(CLASSES[..., None]), np.uint8(2 - CLASSES[..., None])),
    "mask in three channels": (np.uint8(np.stack([CLASSES] * 3, -1)), np.uint8(np.stack([2 - CLASSES] * 3, -1))),
    "sparse": [SparseTensorValue(np.array([[0]]), np.array([label]), np.array([2])) for label in (5, 6)],
}


@pytest.mark.parametrize("kind", sorted(LABELS))
def test_atol_excuses_no_label(tmp_path, kind):
    old, new = LABELS[kind]
    assert not compare(tmp_path, [old], [new], "--atol", 2)["match"]
    result = compare(tmp_path, [(PHOTO, old)], [(JITTERED, new)], "--atol", 2)
    assert [field["field"] for field in result["fields"]] == ["element[1]"]


@pytest.mark.parametrize(
    "form, atol",
    [
        (lambda x: x, 2),
        (lambda x: x[..., :1], 2),
        (lambda x: x[..., 0], 2),
        (lambda x: x.astype(np.int32), 2),
        (lambda x: np.float32([x, x]), 2),
        (lambda x: x.transpose(2, 0, 1), 2),
        (lambda x: x - np.float32([124, 117, 104]), 2),
        (lambda x: x / 256, 2 / 256),
    ],
)
def test_atol_excuses_pixels_and_says_that_it_did(tmp_path, form, atol):
    old, new = ({"in": form(x), "out": form(x)[::-1], "label": 3} for x in (PHOTO, JITTERED))
    result = compare(tmp_path, [old], [new], "--atol", atol)
    assert result["match"] and result["excused"] == {"element['in']": atol, "element['out']": atol}
    out = command("compare", tmp_path / "old.npz", tmp_path / "new.npz", "--atol", atol)[1]
    assert f"element['in']: within --atol, largest difference {atol:g}" in out


@pytest.mark.parametrize("shape, scale", [((), 1), ((4,), 1), ((16, 20, 4), 1), ((8,), 5)])
def test_a_tolerance_for_pixels_is_not_for_the_boxes_and_targets_beside_them(tmp_path, shape, scale):
    boxes = np.random.RandomState(0).uniform(0.1, 0.4, shape) * scale
    old, new = [(PHOTO, boxes)], [(JITTERED, boxes + 0.3)]
    assert compare(tmp_path, old, new, "--atol", 2, "--html", tmp_path / "r.html")["first_field"] == "element[1]"
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "for the pictures beside it" in page and re.search('<td class="old">|<img', page)
    assert compare(tmp_path, old, [(JITTERED, boxes + 1e-4)], "--atol", 2)["match"]
    assert compare(tmp_path, [boxes], [boxes + 0.3], "--atol", 2)["match"]


def test_the_atol_that_is_advised_passes(tmp_path):
    """The largest difference is in a late step of a later field, and too near the first to be diagnosed."""
    old = [{"a": np.float64([0.5]), "b": np.float64([1000.5])} for _ in range(9)]
    new = [{"a": each["a"] + 2.0**-50, "b": each["b"] + 8 * 2.0**-43} for each in old]  # 9.1e-13
    new[-1]["b"] = old[-1]["b"] + 10 * 2.0**-43  # 1.1e-12
    (finding,) = compare(tmp_path, old, new)["findings"]
    assert finding["fix"].endswith("--atol 1e-11")
    assert compare(tmp_path, old, new, "--atol", 1e-11)["match"]
    new[-1]["b"] = old[-1]["b"] + 0.25
    assert "--atol" not in json.dumps(compare(tmp_path, old, new)["findings"])


def test_named_tuples_must_agree_in_their_names(tmp_path):
    old, new = (collections.namedtuple("Size", names)(3, 4) for names in ("height width", "width height"))
    (finding,) = compare(tmp_path, [{"size": old}], [{"size": new}])["findings"]
    assert finding["evidence"] == "element['size'][0] is named 'height' in old and 'width' in new"
    assert compare(tmp_path, [old], [collections.namedtuple("Other", "height width")(3, 4)])["match"]


def test_no_field_is_lost_to_a_name_or_a_key(tmp_path):
    batch = collections.namedtuple("Batch", "indices values dense_shape label")
    old, new = (batch(np.array([[0]]), np.array([7]), np.array([2]), label) for label in (0, 1))
    assert compare(tmp_path, [old], [new])["first_field"] == "element[3]"
    with pytest.raises(CannotRun, match="two keys"):
        flatten({0.5: 1, "0.5": 2})


def test_empty_tensors_alone_prove_nothing(tmp_path):
    empty = (np.zeros((0, 3)), SparseTensorValue(np.zeros((0, 2)), np.zeros(0), np.array([4, 0])))
    assert compare(tmp_path, [empty] * 3, [empty] * 3)["causes"] == ["length"]
    some = [np.zeros(0), np.zeros(1)]
    assert compare(tmp_path, some, some)["match"]


def _two_steps_and_then(path, outcome):
    def elements():
        yield from range(2)
        if isinstance(outcome, Exception):
            raise outcome
        yield from outcome

    with writing(str(path)) as writer:
        recorder.write(writer, elements(), 2, target="f", mode="graph")
    return path


@pytest.mark.parametrize("other", [[], [2], KeyError("another")])
def test_an_error_just_after_the_last_step_is_a_difference(tmp_path, other):
    failing = _two_steps_and_then(tmp_path / "a.npz", ValueError("a short batch\nand more"))
    assert Recording(str(failing)).raised == "ValueError: a short batch"
    pair = [failing, _two_steps_and_then(tmp_path / "b.npz", other)]
    for paths in (pair, pair[::-1]):
        status, out, _ = command("compare", *paths)
        assert status == 1 and "[error]" in out and "a short batch" in out and "--steps 3" in out


def test_a_match_tells_of_an_error_that_both_sides_raise(tmp_path):
    paths = [_two_steps_and_then(tmp_path / name, ValueError(name)) for name in ("a.npz", "b.npz")]
    status, out, _ = command("compare", *paths)
    assert status == 0 and "both then raise ValueError" in out
