"""The arithmetic by which results and updates are judged. No TensorFlow is started."""

import numpy as np
import pytest

from compat_io.verify import sketches
from compat_io.verify.compare.results import Result
from compat_io.verify.fields import flatten
from compat_io.verify.pairing import paired

pytestmark = pytest.mark.no_tensorflow
DRAW = np.random.RandomState(0)
SCORES = DRAW.randn(40, 50).astype(np.float32)


@pytest.mark.parametrize(
    "array",
    [np.ones(500_000, np.float32), DRAW.randn(300, 700), np.eye(1, 10**6, 999_999), np.arange(7), np.float32(3)],
)
def test_a_sketch_keeps_lengths_and_distances(array):
    # 251 sums estimate a length with a deviation of 4.5%.
    assert sketches.length(sketches.sketch(array)) == pytest.approx(np.linalg.norm(np.float64(array)), rel=0.15)
    gap, length = sketches.distance(sketches.sketch(array), sketches.sketch(array * 4, less=array * 2))
    assert gap == length / 2


def test_a_sketch_tells_a_nan_from_a_number():
    odd = sketches.sketch(np.float32([0, np.nan, 3e38] * 200))
    assert sketches.distance(odd, sketches.sketch(np.float32([0, 0, 3e38] * 200)))[0] == np.inf
    assert sketches.distance(odd, odd)[0] == 0


def changed(array, place, factor):
    other = array.copy()
    other[place] *= factor
    return other


MASKED = np.where(DRAW.rand(40, 50) < 0.9, np.float32(-1e9), SCORES)


@pytest.mark.parametrize(
    ("old", "new", "flipped", "differs"),
    [
        (SCORES, SCORES + np.float32(1e-6), False, False),
        (SCORES, changed(SCORES, (3, 4), 1.01), False, True),
        (SCORES * 1e-9, SCORES * 2e-9, False, True),
        (MASKED, np.where(MASKED < -1e8, MASKED, MASKED * 1.01), False, True),
        (SCORES, changed(SCORES, (3, 4), np.nan), False, True),
        (SCORES, np.float64(SCORES), False, True),
        (np.float32(3e-8), np.float32(-2e-8), False, False),
        (np.arange(500), changed(np.arange(500), 7, 2), False, True),
        (np.arange(500), changed(np.arange(500), 7, 2), True, False),
        (np.arange(500), np.arange(500)[::-1], True, True),
        (b"cat", b"dog", False, True),
    ],
)
def test_a_result_differs_by_any_one_value_unless_that_is_rounding_or_a_tie(old, new, flipped, differs):
    result = Result({"role": "result", "where": "train.py:1"}, True, 1e-3)
    assert result.add(flatten(old)[()], flatten(new)[()], flipped) == differs


def test_variables_pair_by_name_and_then_by_form_and_order():
    old = {name: {"form": form} for name, form in (("lstm/bias", 4), ("a", 4), ("lstm/gain", 4), ("slot", 9))}
    new = {name: {"form": form} for name, form in (("a", 4), ("cell/bias", 4), ("cell/gain", 4), ("slot", 8))}
    assert paired(old, new) == {"a": "a", "cell/bias": "lstm/bias", "cell/gain": "lstm/gain"}
