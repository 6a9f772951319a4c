import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, assert_same, elements, python

pytestmark = pytest.mark.python_sensitive


def test_tap_shows_each_element_and_changes_nothing():
    source, seen = cio.from_arrays({"x": np.eye(2, dtype="uint8"), "name": ["a", "b"]}), []

    def meddle(element):
        seen.append((element["name"], element["x"].tolist()))
        element["x"][:] = 9

    tapped = cio.tap(source, meddle)
    assert cio.output_shapes(tapped)["x"].as_list() == [2]
    assert_same(elements(tapped), [{"x": np.uint8([1, 0]), "name": b"a"}, {"x": np.uint8([0, 1]), "name": b"b"}])
    assert seen == [(b"a", [1, 0]), (b"b", [0, 1])]


def test_tap_on_sparse_and_ragged_inside_map_and_directly():
    kinds, seen = ["sparse"] + ["ragged"] * (RELEASE >= (1, 14)), []

    def tokens(lines):
        tapped = cio.tap([cio.split(lines, output=kind) for kind in kinds], seen.append)
        return tuple(each.values for each in tapped)

    assert elements(cio.from_arrays(["a b", "c"]).batch(2).map(tokens))[0][0].tolist() == [b"a", b"b", b"c"]
    cio.evaluate(tokens(tf.constant(["a b", "c"])))
    assert len(seen) == 2
    for sparse, *ragged in seen:
        assert sparse.indices.tolist() == [[0, 0], [0, 1], [1, 0]]
        assert [each.to_list() for each in ragged] == [[[b"a", b"b"], [b"c"]]] * (len(kinds) - 1)


@pytest.mark.since("2.8")
def test_tap_keeps_the_specs_of_sparse_and_ragged_elements():
    uniform = tf.RaggedTensor.from_uniform_row_length(tf.range(6), 3)
    source = tf.data.Dataset.from_tensors((tf.sparse.from_dense([[1, 0]]), tf.ragged.constant([[1], []]), uniform))
    assert cio.tap(source).element_spec == source.element_spec


def test_tap_prints_a_short_summary(capsys):
    elements(cio.tap(cio.from_arrays(({"jpeg": [b"x" * 500]}, np.arange(20)[None], [0.5])), label="raw"))
    jpeg, numbers = f"{b'x' * 20!r}... (500 bytes)", "int64[20] [0, 1, 2, 3, 4, 5, 6, 7, ...] min 0 max 19"
    assert capsys.readouterr().out == f"raw: ({{'jpeg': {jpeg}}}, {numbers}, 0.5)\n"


def test_map_numpy_infers_dtypes_and_ranks():
    def fn(text, count):
        assert isinstance(text, bytes)
        return {"words": text.decode().split(), "ones": np.ones((count, 2), "uint8"), "raw": (text + b"\0", count / 2)}

    mapped = cio.map_numpy(cio.from_arrays((["\u00e9 b", ""], [1, 3])), fn)
    assert cio.output_types(mapped) == {"words": tf.string, "ones": tf.uint8, "raw": (tf.string, tf.float64)}
    assert cio.output_shapes(mapped)["ones"].as_list() == [None, None]
    first, second = elements(mapped)
    assert first["words"].tolist() == [b"\xc3\xa9", b"b"]
    assert_same(
        second, {"words": np.array([], object), "ones": np.ones((3, 2), "uint8"), "raw": (b"\0", np.float64(1.5))}
    )


def test_map_numpy_never_truncates_a_later_result():
    source = cio.from_arrays([0, 1])
    assert_same(elements(cio.map_numpy(source, lambda n: 2 if n else 0.5)), [np.float64(0.5), np.float64(2)])
    # 1.4 gives InternalError for any exception in Python, and only logs its text.
    error, words = (
        (tf.errors.InvalidArgumentError, "int64 .* float64") if RELEASE > (1, 4) else (tf.errors.OpError, None)
    )
    with pytest.raises(error, match=words):
        elements(cio.map_numpy(source, lambda n: 0.5 if n else 2))
    with pytest.raises(ValueError, match="empty"):
        cio.map_numpy(source.take(0), abs)
    with pytest.raises(TypeError, match="use tap"):
        cio.map_numpy(source, print)


def test_map_seeded_passes_the_whole_element_and_a_new_seed():
    source = cio.from_arrays(([1, 2], [3, 4]), epochs=2)
    seeded = elements(cio.map_seeded(source, lambda pair, seed: (pair[1], seed), -5))
    assert_same(seeded, [(np.int32(3 + at % 2), np.int64([-5, at])) for at in range(4)])


READING_AHEAD_AT_EXIT = """
import time, tensorflow as tf, compat_io as cio
slow = cio.map_numpy(tf.data.Dataset.range(99), lambda n: time.sleep(0.05) or n)
held = cio.iterate(slow.prefetch(20))
print(next(held))
"""


@pytest.mark.once
@pytest.mark.releases("2.8")
@pytest.mark.slow
def test_a_program_may_exit_while_a_pass_reads_ahead_through_python():
    assert python("-c", READING_AHEAD_AT_EXIT, timeout=60).stdout == "0\n"
