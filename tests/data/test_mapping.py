import functools
import io
import queue

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, assert_same, elements


def test_tap_shows_each_element_and_changes_nothing():
    source, seen = cio.from_arrays({"x": np.eye(2, dtype="uint8"), "name": ["a", "b"]}), []

    def meddle(element):
        seen.append((element["name"], element["x"].tolist()))
        element["x"][:] = 9

    tapped = cio.tap(source, meddle)
    assert cio.output_shapes(tapped)["x"].as_list() == [2]
    assert_same(elements(tapped), [{"x": np.uint8([1, 0]), "name": b"a"}, {"x": np.uint8([0, 1]), "name": b"b"}])
    assert seen == [(b"a", [1, 0]), (b"b", [0, 1])]


@pytest.mark.also_on("1.12")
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


@pytest.mark.also_on("1.4")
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


def failing(words):
    """1.4 gives InternalError for any exception in Python, and only logs its text."""
    return pytest.raises(tf.errors.OpError, match=words if RELEASE > (1, 4) else None)


def results(*given):
    return cio.map_numpy(tf.data.Dataset.range(len(given)), lambda at: given[at])


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (3, np.nan),
        (3, np.inf),
        (True, np.nan),
        (True, 2),
        (np.uint8(1), -1),
        (1, np.uint64(2**63)),
        (0.5, 2**53 + 1),
        (np.float32(1), 0.1),
        (np.float16(1), 1e6),
        (0.5, 1j),
        (1, "1"),
        ("1", 1),
    ],
)
def test_map_numpy_refuses_a_later_value_that_the_first_dtype_cannot_hold(first, later):
    with failing("does not fit"):
        elements(results(first, later))


def test_map_numpy_converts_what_loses_nothing():
    assert_same(
        elements(results(np.float32(1), np.nan, -np.inf, 7, True)), list(np.float32([1, np.nan, -np.inf, 7, 1]))
    )
    assert_same(elements(results(np.uint8(1), 255.0)), list(np.uint8([1, 255])))


def test_map_numpy_reads_either_byte_order():
    big, little = np.array([1, 258], ">i4"), np.array([3, 4], "<i4")
    assert_same(elements(results(big, little, big)), list(np.int32([[1, 258], [3, 4], [1, 258]])))


def test_map_numpy_copies_an_array_that_the_function_fills_again():
    memory = np.zeros(64, np.int64)
    row = memory[-memory.ctypes.data % 64 // 8 :][:2]  # aligned, so that TensorFlow would borrow it

    def fill(number):
        row[:] = number
        return row

    assert_same(elements(cio.map_numpy(tf.data.Dataset.range(3), fill).batch(3)), [np.int64([[0, 0], [1, 1], [2, 2]])])


@pytest.mark.slow
def test_map_numpy_takes_no_dtype_from_an_empty_list():
    mapped = results(([], [], []), (np.array([]), ["a"], []), ([2**53 + 1], [], []))
    assert cio.output_types(mapped) == (tf.int64, tf.string, tf.float64)
    assert [[part.tolist() for part in each] for each in elements(mapped)] == [
        [[], [], []],
        [[], [b"a"], []],
        [[2**53 + 1], [], []],
    ]
    with failing("after only empty results"):
        elements(results(*[[]] * 1000, [1]))


class Loader:
    def __init__(self, stream):
        self.stream = stream

    def numbers(self):
        yield from self.stream


def from_queue(stream):
    waiting = queue.Queue()
    for number in stream:
        waiting.put(number)
    return lambda: (waiting.get() for _ in range(waiting.qsize()))


def from_file(stream):
    file = io.BufferedReader(io.BytesIO(b"".join(b"%d\n" % number for number in stream)))
    return lambda: map(int, file)


@pytest.mark.parametrize(
    "source",
    [
        lambda stream: lambda: stream,
        lambda stream: stream.__iter__,
        lambda stream: Loader(stream).numbers,
        lambda stream: functools.partial(map, abs, stream),
        from_queue,
        from_file,
    ],
)
@pytest.mark.also_on("1.4", "1.14")
@pytest.mark.slow
def test_map_numpy_takes_nothing_from_a_generator_of_one_use(source):
    once = tf.data.Dataset.from_generator(source(number for number in range(6)), tf.int64, [])
    doubled = cio.map_numpy(once.batch(2).prefetch(1), lambda pair: pair * 2)
    twice = cio.map_numpy(doubled, lambda pair: [int(number) for number in pair if number > 2])
    assert [each.tolist() for each in elements(twice)] == [[], [4, 6], [8, 10]]


def test_map_numpy_keeps_the_error_of_a_generator_of_one_use():
    stream = (1 // number for number in (1, 0))
    once = tf.data.Dataset.from_generator(lambda: stream, tf.int64, [])
    with failing("ZeroDivisionError"):
        elements(cio.map_numpy(once.prefetch(2), abs))


def test_map_numpy_lets_another_generator_start_afresh():
    loader = Loader([1, 2])
    mapped = cio.map_numpy(tf.data.Dataset.from_generator(loader.numbers, tf.int64, []), abs)
    loader.stream = [3, 4]
    assert elements(mapped) == [3, 4]


@pytest.mark.parametrize("call", [cio.map_numpy, cio.tap])
def test_a_stray_stop_iteration_is_an_error_and_not_the_end(call):
    with failing("raised StopIteration"):
        elements(call(tf.data.Dataset.range(4), lambda number: next(known for known in (0, 1, 3) if known == number)))


def test_a_stray_stop_iteration_does_not_end_the_callers_loop():
    def stop(_):
        raise StopIteration

    with pytest.raises(RuntimeError, match="raised StopIteration"):
        cio.map_numpy(tf.data.Dataset.range(1), stop)
    with pytest.raises((RuntimeError, tf.errors.UnknownError, tf.errors.InternalError)):
        cio.evaluate(cio.tap(tf.constant(1), stop))


def test_map_seeded_passes_the_whole_element_and_a_new_seed():
    source = cio.from_arrays(([1, 2], [3, 4]), epochs=2)
    seeded = elements(cio.map_seeded(source, lambda pair, seed: (pair[1], seed), -5))
    assert_same(seeded, [(np.int32(3 + at % 2), np.int64([-5, at])) for at in range(4)])
