import numpy as np
import pytest
import tensorflow as tf

from tests.support import plain, v1
from tests.verify.helpers import compare, scene

pytestmark = [pytest.mark.once, pytest.mark.releases("newest")]

FORMS = {
    "sparse": lambda ragged: ragged.to_sparse(),
    "ragged": lambda ragged: ragged,
    "dense": lambda ragged: ragged.to_tensor(""),
}


def tf1(lines, sep, form="sparse"):
    return plain(lambda: FORMS[form](v1.string_split(lines, sep or " " * (sep is None), result_type="RaggedTensor")))


def tf2(lines, sep, form="sparse"):
    return plain(lambda: FORMS[form](tf.compat.v2.strings.split(lines, sep)))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "lines, sep, evidence",
    [
        (["a::b:c", "d::e"], "::", "old splits at ':' where new does not"),
        (["a,,b", "c,d"], ",", "new keeps empty tokens that old drops"),
        (["a\tb c", "d"], None, "new splits at '\\t' where old does not"),
        (["one, two,three four", ""], ", ", "old splits at ' ,' where new does not"),
        (["ab c"], "", "old splits into single bytes, as TF1 does with sep=''"),
    ],
)
def test_split_rule(tmp_path, lines, sep, evidence, form):
    findings = compare(tmp_path, [tf1(lines, sep, form)], [tf2(lines, sep, form)])["findings"]
    assert findings == [{"cause": "split-rule", "evidence": evidence, "fix": "use compat_io.split(like='tf1')"}]


def test_sparse_against_ragged(tmp_path):
    result = compare(tmp_path, [tf1(["a b", "c"], " ")], [tf2(["a b", "c"], " ", "ragged")])
    assert result["causes"] == ["dtype"] and "output='sparse'" in result["findings"][0]["fix"]
    assert compare(tmp_path, [tf1(["a,,b"], ",")], [tf2(["a,,b"], ",", "ragged")])["causes"] == ["split-rule", "dtype"]


@pytest.mark.parametrize(
    "changed, cause",
    [
        ("The cat, sat", "unknown"),
        ("the cat sat", "unknown"),
        ("cat, the sat", "unknown"),
        ("the cat,", "shape"),
        ("the c at, sat", "shape"),
        ("the cat, sat down", "shape"),
    ],
)
def test_other_changes_to_text_are_no_split_rule(tmp_path, changed, cause):
    assert compare(tmp_path, [tf1(["the cat, sat"], " ")], [tf1([changed], " ")])["causes"] == [cause]


PICTURES, LABELS = np.stack([scene(seed, 8, 8) for seed in range(24)]), np.arange(24) % 3


def passes(build, steps=99):
    """What plain TensorFlow yields for ``build(dataset)``."""
    with tf.Graph().as_default(), v1.Session() as session:
        dataset = build(tf.data.Dataset.from_tensor_slices((PICTURES, LABELS)))
        element, elements = v1.data.make_one_shot_iterator(dataset).get_next(), []
        try:
            while len(elements) < steps:
                elements.append(session.run(element))
        except tf.errors.OutOfRangeError:
            pass
        return elements


@pytest.mark.parametrize("batched", [lambda data: data, lambda data: data.batch(5), lambda data: data.batch(24)])
def test_element_order(tmp_path, batched):
    old, new = (passes(lambda data, seed=seed: batched(data.shuffle(24, seed))) for seed in (1, 2))
    assert compare(tmp_path, old, new)["causes"] == ["element-order"]


@pytest.mark.parametrize("steps", [4, 20])
def test_element_order_in_recordings_that_were_stopped(tmp_path, steps):
    old, new = (passes(lambda data, seed=seed: data.shuffle(24, seed).repeat().batch(4), steps) for seed in (1, 2))
    assert compare(tmp_path, old, new, ended=(False, False))["causes"] == ["element-order"]


def test_element_order_of_numbers_and_of_rows_of_any_length(tmp_path):
    assert compare(tmp_path, range(9), [3, 1, 0, 2, 8, 7, 5, 6, 4])["causes"] == ["element-order"]
    for form in FORMS:
        old = [tf1(["a b c", "d"], " ", form), tf1(["e f", "g"], " ", form)]
        new = [tf1(["g", "d"], " ", form), tf1(["a b c", "e f"], " ", form)]
        assert compare(tmp_path, old, new)["causes"] == ["element-order"]


def test_labels_shuffled_apart_from_their_pictures_are_not_a_harmless_order(tmp_path):
    order = np.random.RandomState(0).permutation(24)
    for new in [(PICTURES[order], LABELS), (PICTURES, LABELS[order])]:
        (finding,) = compare(tmp_path, [(PICTURES, LABELS)], [new])["findings"]
        assert finding["cause"] == "unknown" and "paired differently" in finding["evidence"]


def test_other_changes_to_the_sequence_are_no_element_order(tmp_path):
    old, stopped = passes(lambda data: data), (False, False)
    assert compare(tmp_path, old[:12], old[1:13], ended=stopped)["causes"] == ["unknown"]
    assert compare(tmp_path, old[:12], old[:5] + old[6:13], ended=stopped)["causes"] == ["unknown"]
    assert compare(tmp_path, old[:12], old[:0:-1][11:], ended=(True, True))["causes"] == ["unknown"]
    draws = np.random.RandomState(0).randint(0, 10, (2, 100))
    assert compare(tmp_path, draws[0], draws[1], ended=stopped)["causes"] == ["unknown"]
    by_four, by_six = (passes(lambda data, size=size: data.batch(size)) for size in (4, 6))
    assert compare(tmp_path, by_four, by_six)["causes"] == ["shape", "length"]
