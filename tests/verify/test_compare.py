import collections
import tracemalloc
import types

import numpy as np
import pytest

from compat_io.verify.fields import flatten
from tests.processes import python
from tests.verify.helpers import SparseTensorValue, command, compare, save

pytestmark = pytest.mark.no_tensorflow


def test_it_gives_the_first_step_and_field_the_largest_difference_and_the_share(tmp_path):
    old = [({"a": np.zeros(4), "b": np.arange(5.0)}, step) for step in range(4)]
    new = [({"b": np.arange(5.0), "a": np.zeros(4)}, step) for step in range(4)]
    new[2][0]["b"][1] += 0.5
    new[3][0]["b"][2:4] -= 7
    result = compare(tmp_path, old, new)
    assert (result["first_step"], result["first_field"]) == (2, "element[0]['b']")
    assert (result["steps_compared"], result["steps_differing"], result["causes"]) == (4, 2, ["unknown"])
    (field,) = result["fields"]
    assert (field["largest_difference"], field["share_differing"]) == (7, 3 / 20)
    status, out, _ = command("compare", tmp_path / "old.npz", tmp_path / "new.npz")
    assert status == 1
    assert "first at step 2 in element[0]['b']; 2 of 4 steps differ" in out
    assert "15% of values differ (3 of 20), largest difference 7" in out


def test_nan_equals_nan_and_nothing_else(tmp_path):
    odd = np.array([np.nan, np.inf, -np.inf, 0.0], np.float32)
    assert compare(tmp_path, [odd], [odd])["match"]
    assert compare(tmp_path, [odd], [odd + np.float32(0.5)], "--atol", 0.5)["match"]
    for position in range(3):
        other = odd.copy()
        other[position] = 1
        result = compare(tmp_path, [odd], [other], "--atol", 1e30)
        assert "NaN or infinity" in result["findings"][0]["evidence"]
        assert (result["fields"][0]["largest_difference"], result["fields"][0]["share_differing"]) == (None, 0.25)


@pytest.mark.parametrize(
    "old, new, gap",
    [
        (np.uint8(3), np.uint8(5), 2),
        (np.int8(-128), np.int8(127), 255),
        (np.int64(2**62), np.int64(2**62 + 1), 1),
        (np.uint64(2**64 - 1), np.uint64(2**64 - 3), 2),
        (np.bool_(True), np.bool_(False), 1),
        (np.float16(-60000), np.float16(60000), 120000),
        (np.complex64(3), np.complex64(4j), 5),
        (np.float32(1), np.nextafter(np.float32(1), np.float32(2)), 2.0**-23),
    ],
)
def test_differences_are_exact_and_atol_includes_its_bound(tmp_path, old, new, gap):
    assert compare(tmp_path, [old], [new])["fields"][0]["largest_difference"] == gap
    is_label = old.dtype.kind in "biu"
    assert compare(tmp_path, [old], [new], "--atol", gap)["match"] != is_label
    assert compare(tmp_path, [old], [new], "--atol", f"element={gap}")["match"]
    assert not compare(tmp_path, [old], [new], "--atol", f"element={gap * 0.99}")["match"]


def test_atol_excuses_neither_dtype_nor_position_nor_text(tmp_path):
    sparse = [SparseTensorValue(np.array([[at]]), np.array([1]), np.array([3])) for at in (0, 1)]
    assert compare(tmp_path, [np.int32(1)], [np.int64(1)], "--atol", 9)["causes"] == ["dtype"]
    assert compare(tmp_path, sparse[:1], sparse[1:], "--atol", 9)["causes"] == ["shape"]
    assert compare(tmp_path, [b"1"], [b"2"], "--atol", 9)["causes"] == ["unknown"]
    assert compare(tmp_path, [b"1"], [1], "--atol", 9)["causes"] == ["dtype"]


@pytest.mark.parametrize("atol", ["-1", "nan", "inf", "much"])
def test_a_senseless_atol_is_refused(tmp_path, atol):
    path = save(tmp_path / "r.npz", [1])
    assert command("compare", path, path, "--atol=" + atol)[0] == 2


def test_sequences_are_read_by_position_and_other_keys_are_a_difference(tmp_path):
    pair = collections.namedtuple("Pair", "x y")(1, 2)
    assert compare(tmp_path, [pair, [1, 2]], [(1, 2), (1, 2)])["match"]
    result = compare(tmp_path, [{"x": 1, "y": 2}], [{"x": 1, "z": 2}])
    assert result["causes"] == ["shape"]
    assert result["findings"][0]["evidence"] == "only old has element['y'] and only new has element['z']"


@pytest.mark.parametrize(
    "old, new, ended, fix",
    [
        (3, 2, (True, True), "drop_remainder"),
        (2, 2, (True, False), "drop_remainder"),
        (3, 2, (False, False), "the same --steps"),
        (3, 2, (True, False), "the same --steps"),
        (0, 2, (True, True), "filters"),
        (0, 0, (True, True), "filters"),
    ],
)
def test_length(tmp_path, old, new, ended, fix):
    result = compare(tmp_path, range(old), range(new), ended=ended)
    assert result["causes"] == ["length"] and fix in result["findings"][0]["fix"]
    assert (result["first_step"], result["first_field"]) == (min(old, new), None)


def test_a_match_of_stopped_recordings_says_what_it_did_not_see(tmp_path):
    assert compare(tmp_path, range(3), range(3), ended=(False, False))["match"]
    assert "later steps were not recorded" in command("compare", tmp_path / "old.npz", tmp_path / "new.npz")[1]


def test_an_early_harmless_difference_does_not_speak_for_a_later_one(tmp_path):
    old = list(np.random.RandomState(0).rand(12, 50).astype(np.float32))
    new = [np.nextafter(each, np.float32(2)) for each in old]
    assert compare(tmp_path, old, new)["causes"] == ["rounding"]
    new[-1][0] += 0.5
    assert compare(tmp_path, old, new)["causes"] == ["rounding", "unknown"]


def _random_value(draw, dtype, shape, kind):
    pool = {"O": [b"", b"a", b"a b", b"\xff,"], "f": [0, 1, 0.5, 200, -3, 60000, np.nan, np.inf]}
    choices = pool.get(np.dtype(dtype).kind, [0, 1, 7, 100])
    dense = np.array(choices, dtype)[draw.randint(draw.randint(len(choices)) + 1, size=shape)]
    dense = np.array(dense, dtype).reshape(shape)
    if kind == "dense" or not shape:
        return dense
    if kind == "sparse":
        present = draw.rand(*shape) < 0.7
        return SparseTensorValue(np.argwhere(present), dense[present], np.array(shape))
    splits = np.array([0, draw.randint(len(dense) + 1), len(dense)])
    return types.SimpleNamespace(flat_values=dense, nested_row_splits=[splits])


@pytest.mark.slow
def test_any_two_recordings_get_a_verdict_and_a_page(tmp_path):
    draw = np.random.RandomState(0)
    options = [
        ["uint8", "int64", "bool", "float16", "float32", "complex64", "O"],
        [(), (0,), (3,), (2, 0), (0, 2), (2, 3), (9, 9), (1, 1, 3), (12, 12, 3), (9, 12, 12, 1), (2, 3, 6, 6)],
        ["dense", "dense", "dense", "sparse", "ragged"],
    ]
    for _ in range(150):
        old = [each[draw.randint(len(each))] for each in options]
        new = [mine if draw.rand() < 0.7 else each[draw.randint(len(each))] for mine, each in zip(old, options)]
        olds, news = ([_random_value(draw, *side) for _ in range(2)] for side in (old, new))
        has_values = any(field.values.size for each in olds for field in flatten(each).values())
        assert compare(tmp_path, olds, olds)["match"] == has_values
        same = repr([flatten(each) for each in olds]) == repr([flatten(each) for each in news])
        assert same or not compare(tmp_path, olds, news, "--html", tmp_path / "r.html")["match"]


def test_memory_does_not_grow_with_the_steps(tmp_path):
    def peak(steps):
        old, new = (
            save(tmp_path / f"{side}.npz", (np.full(1 << 15, step * side + 1.0) for step in range(steps)))
            for side in (1, 2)
        )
        tracemalloc.start()
        try:
            assert command("compare", old, new)[0] == 1
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    small = peak(12)
    assert peak(120) < 1.2 * small


def test_it_needs_no_tensorflow_and_survives_a_narrow_terminal_encoding(tmp_path):
    old, new = (save(tmp_path / f"{side}.npz", [{"\u732b": side}]) for side in (1, 2))
    code = "import sys; sys.modules['tensorflow'] = None; from compat_io.cli import main; sys.exit(main())"
    options = ["--html", tmp_path / "r.html"]
    done = python("-c", code, "compare", old, new, *options, env={"PYTHONIOENCODING": "ascii"}, check=False)
    assert (done.returncode, done.stderr) == (1, "") and "element['\\u732b']" in done.stdout
