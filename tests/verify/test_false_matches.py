"""Pairs of recordings that differ, or prove nothing, and once passed for a match."""

import collections
import json

import numpy as np
import pytest

from compat_io.errors import CannotRun
from compat_io.verify.capture.elements import write
from compat_io.verify.fields import flatten
from compat_io.verify.recording import Recording, writing
from tests.verify.helpers import SparseTensorValue, command, compare, scene

pytestmark = pytest.mark.no_tensorflow

PHOTO = scene(0, 40, 48).clip(2, 253)
JITTERED = (PHOTO + np.random.RandomState(0).randint(-2, 3, PHOTO.shape)).astype(np.uint8)
MASK = np.uint8(np.add.outer(np.arange(64) // 8 * 8, np.arange(64) // 8))[..., None]


def test_a_bare_atol_is_for_floats_and_a_field_of_integers_has_to_be_named(tmp_path):
    old = [{"image": PHOTO, "mask": MASK, "box": np.float32([0.5])}]
    new = [{"image": JITTERED, "mask": MASK + 1, "box": np.float32([0.75])}]

    def differing(*tolerances):
        result = compare(tmp_path, old, new, *(f"--atol={each}" for each in tolerances))
        return [field["field"][9:-2] for field in result["fields"]]

    assert differing(2) == ["image", "mask"]
    assert (
        differing("image=2") == differing("element['image']=2") == differing(2, "image=2", "box=0") == ["box", "mask"]
    )
    result = compare(tmp_path, old, new, "--atol", "image=2", "--atol", "mask=1", "--atol", 0.25)
    assert result["excused"] == {"element['image']": 2, "element['mask']": 1, "element['box']": 0.25}
    status, _, err = command("compare", tmp_path / "old.npz", tmp_path / "new.npz", "--atol", "picture=2")
    assert status == 2 and "--atol names picture, but the fields are: element['box']; element['image']" in err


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
        write(writer, elements(), 2, target="f", mode="graph")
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
