"""tf.strings, and its spellings at the top."""

import numpy as np

from tests.sweep.table import ACCEPTS_MORE, KNOWS_MORE, call, calls, constant, different, fed, ragged

RAGGED_NGRAMS = different("2.0 gives a ragged result", "Corners of the string kernels", releases=("2.0", "2.0"))
CORNER = different("the kernel was corrected, or follows a later Unicode", "Corners of the string kernels")
WORDS = [b"Hello World", b"", b"  a\tb \n", "Ünï çödé 日本 😀".encode(), b"a,,b,", b"\xff\xfe bad\xc3", b"nul\x00 x"]
GRID = [[b"a b", b"", b"c"], [b"d,e", b" f ", "É".encode()]]
TEXTS = (WORDS, GRID, b"One  two", np.zeros([0], object))
NUMBERS = ("1", "-7", " 3", "3 ", "1.5", "1e3", ".5", "5.", "-0", "007", "0x1F", "1e-46", "1e39", "16777217", "0.1")
ODD_NUMBERS = (
    "",
    " ",
    "\t",
    "nan",
    "NaN",
    "-nan",
    "inf",
    "-INF",
    "1,5",
    "1_0",
    "1f",
    "- 1",
    "1e",
    "2147483648",
    "+1.5",
)
LENIENT = ("+1", "Infinity", "-infinity", "nan(1)", "0x1p3", "0x1.8", "0." + "1" * 40)


def each_text(*args, **kwargs):
    return (call(fed(text), *args, **kwargs) for text in TEXTS)


@calls("strings.{strip,lower,upper,bytes_split} io.encode_base64", expect=KNOWS_MORE)
def _(tf):
    yield from each_text()
    yield call(WORDS)


@calls("strings.length")
def _(tf):
    yield from each_text(unit="UTF8_CHAR")
    yield from each_text()
    yield call(fed(WORDS), "a_name", "UTF8_CHAR")
    yield call(ragged([["ab"], [], ["c", ""]]))


@calls("strings.as_string")
def _(tf):
    floats = [0, -0.0, 1.5, 1 / 3, 1e-7, 123456789.0, 1e30, np.inf, -np.inf, np.nan]
    for dtype in ("float32", "float64"):
        for options in ({}, {"precision": 2}, {"scientific": True}, {"shortest": True}, {"width": 9, "fill": "0"}):
            yield call(fed(floats, dtype), **options)
    for dtype in ("int8", "int16", "int32", "int64"):
        yield call(fed([0, -5, 127], dtype))
        yield call(fed([0, -5, 127], dtype), width=4, fill="0")
    yield call(fed([True, False]))
    yield call(fed([True, False]), width=7)
    yield call(fed([1 + 2j], "complex64"), precision=1)
    yield call(fed([7]), width=4, fill=" ")
    yield call(fed([7]), width=4)
    yield call(fed([7]), precision=2)
    yield call(fed([1.5]), scientific=True, shortest=True)
    yield call(7)


@calls("strings.format")
def _(tf):
    yield call("{} and {}", (fed([1, 2, 3]), fed("text")))
    for values in (np.arange(100).reshape(10, 10), np.float32([1 / 3, 1e-8, 1e9, 2]), np.float64([1 / 3]), [True]):
        yield call("{}", fed(values))
        yield call("<%>", [fed(values)], placeholder="%", summarize=-1)
    yield call("{}", fed(WORDS)).expect(CORNER)
    yield call("{} {}", [fed(1)])


@calls("strings.join")
def _(tf):
    yield call([fed(WORDS), fed("x"), fed(WORDS)], "-")
    yield call([fed(GRID), "/", fed(GRID)])
    yield call([fed("a")], separator="é")
    yield call([fed(["a", "b"]), fed(["a", "b", "c"])])


@calls("strings.reduce_join")
def _(tf):
    for axis in (1, 0, -1, None, [1, 0], [], fed(1), 2):
        yield call(fed(GRID), axis, separator="|")
    yield call(fed(GRID), 0, True, "-")
    yield call(fed(GRID), reduction_indices=1, keep_dims=True)
    yield call(fed(GRID), keepdims=True)
    yield call(fed(np.zeros([2, 0], object)), 1)
    yield call(ragged([["a", "b"], [], ["c"]]), 1, separator=" ")


@calls("strings.unsorted_segment_join")
def _(tf):
    for dtype in ("int32", "int64"):
        yield call(fed(GRID), fed([1, 1], dtype), fed(3, dtype), separator=":")
    yield call(fed(["a", "b", "c"]), [1, 0, 1], 2)
    yield call(fed(["a", "b"]), fed([0, 5]), 2)


@calls("strings.regex_full_match")
def _(tf):
    for pattern in (r".*\s.*", r"\pL+ \pL+", "", fed(r"(?i)hello.*"), r"(?s).*", "("):
        yield call(fed(WORDS), pattern)


@calls("strings.regex_replace")
def _(tf):
    for pattern, rewrite in (
        (r"(\w)(\w)", r"\2\1"),
        (r"\s*", "_"),
        (r"[^\x00-\x7f]", "?"),
        (r"\p{P}", r" \0 "),
        ("(", ""),
    ):
        yield call(fed(WORDS), pattern, rewrite)
        yield call(fed(GRID), fed(pattern), fed(rewrite), replace_global=False)


@calls("string_split")
def _(tf):
    yield call(fed(WORDS))
    for sep in (",", ", ", "", fed(","), "é"):
        yield call(fed(WORDS), sep)
        yield call(fed(WORDS), delimiter=sep, skip_empty=False)
    yield call(fed(WORDS), result_type="RaggedTensor")
    yield call([fed("a b")])
    yield from each_text()


@calls("strings.split", expect=(ACCEPTS_MORE, KNOWS_MORE))
def _(tf):
    yield call(fed(WORDS))
    for sep in (",", ",,", "", fed(" ")):
        yield call(fed(WORDS), sep)
        yield call(source=fed(WORDS), sep=sep, maxsplit=1)
    yield call(fed("One  two")).quick()
    yield call("a,b", ",")
    yield call(fed(GRID))
    yield from each_text(result_type="RaggedTensor")
    yield call(ragged([["a b"], [], ["c", "d e f"]]), result_type="RaggedTensor")
    yield call(fed(WORDS), result_type="Tensor")


@calls("substr strings.substr")
def _(tf):
    long = [b"Hello", "日本語です".encode(), b"abc"]
    for dtype in ("int32", "int64"):
        yield call(fed(long), fed(1, dtype), fed(3, dtype))
        yield call(fed(long), fed([0, -2, 3], dtype), fed([9, 1, 1], dtype), unit="UTF8_CHAR")
    for position, length in ((-2, 5), (0, -1), (0, 0), (4, 1), (-4, 1)):
        yield call(fed(long), position, length)
    yield call(fed("Hello"), [0, 1], [2, 2])
    yield call(fed([long, long]), [0, 1, 2], [1, 1, 1])


@calls("strings.{to_hash_bucket,to_hash_bucket_fast}")
def _(tf):
    for buckets in (1000, 1, 2**40):
        yield call(fed([*WORDS, b"x" * 17, b"y" * 70, b"z" * 300]), buckets)
    yield from each_text(7)


@calls("strings.to_hash_bucket_strong")
def _(tf):
    yield from each_text(1000, [1, 2**40])


@calls("strings.to_number", expect=ACCEPTS_MORE)
def _(tf):
    yield call(fed(["1.5", " ", "-2e3"]))
    for dtype in (tf.float32, tf.float64, tf.int32, tf.int64):
        for text in (*NUMBERS, *ODD_NUMBERS, *LENIENT):
            yield call(fed(text), dtype).only("static")
    yield call(input=fed([["1", "2"]]), out_type=tf.int64)
    yield call(string_tensor="1")
    yield call(ragged([["1"], [], ["2", "3"]]))


@calls("strings.ngrams", expect=RAGGED_NGRAMS)
def _(tf):
    words = [["a", "b", "c"], ["d", "", "f"]]
    yield call(fed(words), 2)
    yield call(fed(words[0]), [1, 3], "_", ("<", ">"))
    yield call(fed(words), 5, preserve_short_sequences=True)
    yield call(ragged([["a", "b", "c"], [], ["d"]]), 2, pad_values="#", padding_width=1).expect(CORNER)
    yield call(fed(words), 0)


@calls("strings.unicode_{decode,decode_with_offsets,split,split_with_offsets}", expect=KNOWS_MORE)
def _(tf):
    yield from each_text("UTF-8")
    for errors in ("ignore", "strict"):
        yield call(fed(WORDS), "UTF-8", errors)
    yield call(fed(WORDS), "UTF-8", replacement_char=63)
    yield call(fed(["a😀".encode("utf-16-be")]), "UTF-16-BE")
    yield call(ragged([["é"], [], ["ab", ""]]), "UTF-8")


@calls("strings.unicode_encode")
def _(tf):
    for encoding in ("UTF-8", "UTF-16-BE", "UTF-32-BE"):
        yield call(fed([[72, 233], [0x65E5, 0x1F600]]), encoding)
    yield call(ragged([[72], [], [105, 33]]), "UTF-8")
    for errors in ("replace", "ignore", "strict"):
        for point in (0xD800, 0x110000, -1, 0xFFFE, 0xFDD0):
            trial = call(fed([72, point]), "UTF-8", errors).only("static")
            yield trial.expect(CORNER) if point == 0xD800 and errors != "replace" else trial


@calls("strings.unicode_script")
def _(tf):
    yield call(fed([0, 65, 0x3B1, 0x416, 0x5D0, 0x65E5, 0x3042, 0x1F600, -1, 0x110000]))
    yield call(fed(np.arange(0x500, dtype="int32")))
    yield call(fed(np.arange(0x20000, dtype="int32"))).only("static").expect(CORNER)


@calls("strings.unicode_transcode")
def _(tf):
    for encoding in ("UTF-16-BE", "UTF-8", "UTF-32-BE"):
        yield call(fed(WORDS), "UTF-8", encoding)
    for encoding in ("ISO-8859-1", "US-ASCII", "UTF-16", "windows-1252", "Shift_JIS", "GBK", "nonsense"):
        yield call(fed([b"\xff\xfeA\x00\x93\xfa"]), encoding, "UTF-8")
    yield call(fed(WORDS), "UTF-8", "UTF-8", "ignore", replace_control_characters=True)
    yield call(constant(WORDS), "UTF-8", "UTF-8", "strict")
