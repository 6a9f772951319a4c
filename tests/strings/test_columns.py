import random

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import assert_same, elements, message_of


def strings(*items):
    return np.array(items, object)


@pytest.mark.also_on("1.4")
def test_columns_are_shaped_like_the_source():
    assert cio.evaluate(cio.split_columns("a::b:c::", "::", 3)) == (b"a", b"b:c", b"")
    left, right = cio.split_columns([["0,1"], ["2,3"]], ",", [tf.int32, tf.float32])
    assert left.shape.as_list() == right.shape.as_list() == [2, 1]
    assert_same(cio.evaluate((left, right)), (np.int32([[0], [2]]), np.float32([[1], [3]])))
    assert_same(cio.evaluate(cio.split_columns([], ",", [int, str])), (np.int32([]), strings()))
    mapped = cio.from_arrays(["x y.jpg\t1"]).map(lambda line: cio.split_columns(line, "\t", [tf.string, tf.int64]))
    assert_same(elements(mapped), [(b"x y.jpg", np.int64(1))])


def test_numbers_as_people_write_them():
    lines = ["\ufeffa; +1 ;\t+2.5e+0 \r", " b ;-007;.5", "c;0;-Infinity", "d;-0;NaN", "e;12.0;1."]
    columns = cio.evaluate(cio.split_columns(lines, ";", [tf.string, tf.int32, tf.float64]))
    expected = (
        strings(b"a", b" b ", b"c", b"d", b"e"),
        np.int32([1, -7, 0, 0, 12]),
        np.float64([2.5, 0.5, -np.inf, np.nan, 1]),
    )
    assert_same(columns, expected)


def test_floats_are_rounded_as_python_rounds_them():
    draw = random.Random(1)
    numbers = [draw.uniform(-1, 1) * 10 ** draw.randint(-30, 30) for _ in range(200)]
    wide, narrow = cio.evaluate(
        cio.split_columns([f"{n!r},{np.float32(n):.18e}" for n in numbers], ",", ["float64", float])
    )
    assert_same((wide, narrow), (np.float64(numbers), np.float32(numbers)))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
def test_integers_fill_their_range_and_never_wrap(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    draw = random.Random(dtype)
    inside = [low, high, high - 1, *(draw.randint(low, high) // 10 ** draw.randint(0, 3) for _ in range(100))]
    parse = cio.function(lambda lines: cio.split_columns(lines, ",", [dtype])[0])
    assert_same(parse(list(map(str, inside))), np.array(inside, dtype))
    for outside in (low - 1, high + 1, high * 10):
        with pytest.raises(tf.errors.InvalidArgumentError, match="out of range"):
            parse([str(outside)])


@pytest.mark.parametrize(
    "sep, cases",
    [
        (
            ",",
            [
                ("a,1", "expected 3 fields but found 2"),
                ("a,1,2,5", "decimal comma"),
                ("a;1;2", "semicolon"),
                ("", "skip_blank"),
                ("My photos", "skip="),
                ("name,label,weight", "cannot read `label` (field 2) as int32"),
                ("a,,2", "field is empty"),
                ("a,1, ", "field is empty"),
                ("a,1.5,2", "not whole"),
                ("a,1.000,2", "`1.000`"),
                ("a,1 2,2", "`1 2`"),
                ("a,0x1,2", "`0x1`"),
                ("a,1,0." + "1" * 40, "longer than 31"),
            ],
        ),
        (";", [("a;1;2,5", "decimal comma")]),
    ],
)
def test_a_bad_line_is_quoted_with_its_cause(sep, cases):
    parse = cio.function(lambda lines: cio.split_columns(lines, sep, [tf.string, tf.int32, tf.float32]))
    for line, words in cases:
        with pytest.raises(tf.errors.InvalidArgumentError) as error:
            parse([sep.join("a12"), line, sep.join("b34")])
        assert f"the line `{line}`" in message_of(error) and words in message_of(error)


def test_a_short_line_and_a_long_one_do_not_make_up_for_each_other():
    with pytest.raises(tf.errors.InvalidArgumentError, match="found 1 in the line `a`"):
        cio.evaluate(cio.split_columns(["a", "b,c,d"], ",", 2))


@pytest.mark.parametrize(
    "source, sep, columns, error",
    [
        ([0.1], ",", 2, TypeError),
        ("a", "", 2, ValueError),
        ("a", ",", 0, ValueError),
        ("a", ",", [tf.bool], ValueError),
    ],
)
def test_mistakes_raise_at_the_call(source, sep, columns, error):
    with pytest.raises(error, match="split_columns"):
        cio.split_columns(source, sep, columns)
