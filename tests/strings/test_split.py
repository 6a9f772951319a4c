import random
import re

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, assert_same, elements


def in_python(line, sep, like, skip_empty):
    tokens = line.split(sep)
    if like == "tf1":
        tokens = re.split(b"[" + re.escape(sep or b" ") + b"]", line) if line else []
    return [token for token in tokens if token] if skip_empty or (skip_empty is None and like == "tf1") else tokens


def padded(rows, shape):
    width = max(map(len, rows), default=0)
    return np.array([row + [b""] * (width - len(row)) for row in rows], object).reshape(*shape, width)


@pytest.mark.parametrize("like", ["tf1", "tf2"])
@pytest.mark.parametrize("shape", [(), (7,), (0,), (2, 3), (2, 1, 2), (2, 0)], ids=str)
@pytest.mark.also_on("1.12")
@pytest.mark.slow
def test_split_against_plain_python(like, shape):
    draw = random.Random(f"{like}{shape}")
    outputs = ["sparse", "dense"] + ["ragged"] * (RELEASE >= (1, 14))
    cases, results = [], []
    for sep, skip_empty in [(None, None), (b",", None), (b":,", True), (b"::", False)]:
        letters = [b"a", b"bc", b" ", b"\t", b",", b":", b"::", "\u00e9".encode()]
        lines = [b"".join(draw.choices(letters, k=draw.randint(0, 6))) for _ in range(int(np.prod(shape)))]
        source = np.array(lines, object).reshape(shape)
        cases.append([in_python(line, sep, like, skip_empty) for line in lines])
        results.append(
            {kind: cio.split(source, sep, like=like, skip_empty=skip_empty, output=kind) for kind in outputs}
        )
        assert results[-1]["dense"].shape.as_list()[:-1] == list(shape)
    for rows, result in zip(cases, cio.evaluate(results)):
        dense = padded(rows, shape)
        assert_same(result["dense"], dense)
        places = [[*where, column] for where, row in zip(np.ndindex(*shape), rows) for column in range(len(row))]
        assert result["sparse"].indices.tolist() == places
        assert result["sparse"].values.tolist() == [token for row in rows for token in row]
        assert tuple(result["sparse"].dense_shape) == dense.shape
        if "ragged" in result:
            nested = np.empty(len(rows), object)
            for at, row in enumerate(rows):
                nested[at] = row
            ragged = result["ragged"]
            assert (ragged.to_list() if shape else ragged.tolist()) == nested.reshape(shape).tolist()


def test_split_in_a_map_and_with_an_unknown_rank():
    lines = ["a b", "c"]
    assert [row.tolist() for row in elements(cio.from_arrays(lines).map(lambda s: cio.split(s, output="dense")))] == [
        [b"a", b"b"],
        [b"c"],
    ]
    rankless = tf.data.Dataset.from_generator(lambda: [b"a b", np.array([[b"c d"], [b"e"]], object)], tf.string)
    split = elements(rankless.map(lambda source: cio.split(source, output="dense")))
    assert [tokens.tolist() for tokens in split] == [[b"a", b"b"], [[[b"c", b"d"]], [[b"e", b""]]]]


@pytest.mark.also_on("1.4", "1.12", "1.14")
def test_sparse_and_ragged_elements():
    batches = cio.from_arrays(["a b", "c"]).batch(2)
    if RELEASE >= (1, 12):
        assert elements(batches.map(cio.split))[0].values.tolist() == [b"a", b"b", b"c"]
    if RELEASE >= (1, 15):
        assert elements(batches.map(lambda s: cio.split(s, output="ragged")))[0].to_list() == [[b"a", b"b"], [b"c"]]
    if RELEASE < (1, 14):
        with pytest.raises(cio.UnsupportedError, match="RaggedTensor needs TensorFlow 1.14"):
            cio.split(["a b"], output="ragged")


@pytest.mark.parametrize(
    "source, options, error, words",
    [
        ([0.1], {}, TypeError, "dtype is float32.*record_defaults"),
        (["a"], {"sep": "\u3001"}, ValueError, "cut characters"),
        (["a"], {"sep": 1}, TypeError, "sep"),
        (["a"], {"maxsplit": 1}, ValueError, "like='tf2'"),
        (["a"], {"output": "list"}, ValueError, "'ragged'"),
        ([["a"], ["b", "c"]], {}, ValueError, "differ in length"),
    ],
)
def test_mistakes_raise_at_the_call(source, options, error, words):
    with pytest.raises(error, match=words):
        cio.split(source, **options)
