"""tf.io's parsers and serialisers."""

import gzip
import struct
import zlib

import numpy as np

from tests.sweep.table import ACCEPTS_MORE, call, calls, different, fed, made, program, sparse, step

BLANK = different("later kernels refuse a number of only spaces", "Parsing on 2.22", releases=("2.16", "99"))


def _field(number, payload):
    """A length-delimited field of a protocol buffer. Written out, since a map's order is the library's choice."""
    assert len(payload) < 2**14
    size = [len(payload)] if len(payload) < 128 else [len(payload) % 128 + 128, len(payload) // 128]
    return bytes([number * 8 + 2, *size]) + payload


def _feature(values):
    if not values:
        return b""
    if isinstance(values[0], bytes):
        return _field(1, b"".join(_field(1, value) for value in values))
    if isinstance(values[0], float):
        return _field(2, _field(1, struct.pack(f"<{len(values)}f", *values)))
    return _field(3, _field(1, bytes(values)))


def _map(entries):
    return b"".join(_field(1, _field(1, key.encode()) + _field(2, value)) for key, value in sorted(entries.items()))


def example(**features):
    return _field(1, _map({key: _feature(values) for key, values in features.items()}))


def sequence_example(context, **lists):
    steps = {key: b"".join(_field(1, _feature(values)) for values in rows) for key, rows in lists.items()}
    return example(**context) + _field(2, _map(steps))


FULL = example(n=[7], x=[0.1, 2.5], s=[b"a", b"\xff"], at=[3, 1], grid=[1, 2, 3, 4])
PART = example(n=[8], s=[b"b"], at=[2], x=[1.0], blank=[])
SEQUENCES = [
    sequence_example({"n": [1], "s": [b"a"]}, pairs=[[1, 2], [3, 4], [5, 6]], words=[[b"a"], [], [b"b", b"c"]]),
    sequence_example({"n": [2]}, pairs=[[7, 8]], words=[[b"d"]]),
]


def _specs(tf):
    fixed, steps = tf.io.FixedLenFeature, tf.io.FixedLenSequenceFeature
    return {
        "usual": {"n": fixed([], tf.int64), "s": tf.io.VarLenFeature(tf.string), "none": fixed([], tf.string, "")},
        "defaults": {"grid": fixed([2, 2], tf.int64, [[0, 0], [0, 9]]), "z": fixed([2], tf.float32, [1, 2])},
        "flat default": {"z": fixed([2, 1], tf.int64, [1, 2]), "y": fixed([1], tf.int64, 5)},
        "tensor default": {"z": fixed((), tf.float32, tf.constant(0.5))},
        "required": {"grid": fixed([4], tf.int64)},
        "wrong size": {"x": fixed([3], tf.float32)},
        "wrong type": {"n": fixed([], tf.float32)},
        "int32": {"n": fixed([], tf.int32)},
        "blank": {"blank": fixed([], tf.int64, 3)},
        "blank and sparse": {"blank": tf.io.VarLenFeature(tf.int64), "none": tf.io.VarLenFeature(tf.float32)},
        "padded": {"x": steps([], tf.float32, True, -1.0), "grid": steps([2], tf.int64, allow_missing=True)},
        "not allowed missing": {"x": steps([], tf.float32)},
        "sparse": {"both": tf.io.SparseFeature("at", "x", tf.float32, 5)},
        "sorted": {"both": tf.io.SparseFeature(["at"], "x", tf.float32, [5], already_sorted=True)},
        "unknown size": {"x": fixed([None], tf.float32)},
        "none": {},
    }


def features(tf, kind):
    return _specs(tf)[kind]


@calls("io.parse_example", expect=ACCEPTS_MORE)
def _(tf):
    for kind in _specs(tf):
        yield call(fed([FULL, PART]), made(features, kind))
    usual = made(features, "usual")
    yield call(fed([FULL, PART]), usual, "a_name", fed(["one", "two"]))
    for serialized in (np.zeros([0], object), [b"junk"], [b""], [FULL + PART], FULL, [[FULL]]):
        yield call(fed(serialized), usual)


@calls("io.parse_single_example", expect=ACCEPTS_MORE)
def _(tf):
    for kind in _specs(tf):
        yield call(fed(FULL), made(features, kind))
        yield call(fed(PART), made(features, kind))
    usual = made(features, "usual")
    yield call(fed(FULL), usual, "a_name", fed("one"))
    for serialized in (b"junk", b"", FULL + PART, [FULL], [FULL, PART]):
        yield call(fed(serialized), usual)


def context(tf):
    return {"n": tf.io.FixedLenFeature([], tf.int64), "s": tf.io.VarLenFeature(tf.string)}


def lists(tf, kind):
    steps = tf.io.FixedLenSequenceFeature
    return {
        "usual": {"pairs": steps([2], tf.int64), "words": tf.io.VarLenFeature(tf.string)},
        "may be missing": {"none": steps([], tf.float32, allow_missing=True)},
        "missing": {"none": steps([], tf.float32)},
        "wrong size": {"pairs": steps([3], tf.int64)},
        "default": {"pairs": steps([2], tf.int64, True, 9)},
    }[kind]


def _sequence_calls(serialized):
    for kind in ("usual", "may be missing", "missing", "wrong size", "default"):
        yield call(fed(serialized), made(context), made(lists, kind))
    yield call(fed(serialized), made(context))
    yield call(fed(serialized), sequence_features=made(lists, "usual"))
    yield call(fed(serialized))


@calls("io.parse_single_sequence_example")
def _(tf):
    yield from _sequence_calls(SEQUENCES[0])
    yield call(fed(SEQUENCES[1]), made(context), made(lists, "usual"), fed("a name"))
    yield call(fed(b"junk"), made(context))
    yield call(fed(FULL), made(features, "defaults"))


@calls("io.parse_sequence_example")
def _(tf):
    yield from _sequence_calls(SEQUENCES)


@program("io.{FixedLenFeature,FixedLenSequenceFeature,VarLenFeature,SparseFeature}")
def _(tf, run):
    io = tf.io
    return [
        io.FixedLenFeature([2], tf.int64),
        io.FixedLenSequenceFeature([], tf.string),
        io.VarLenFeature(tf.float32),
        io.SparseFeature("i", "v", tf.float32, 3),
    ]


@calls("io.decode_csv", expect=ACCEPTS_MORE)
def _(tf):
    defaults = [[0], [0.5], ["none"]]
    yield call(fed(["1,2.5,a", ",,", '3,1e-3,"b,""c"""', " 4 , 0.1 , d "]), defaults)
    yield call(fed("1;NA;x"), defaults, ";", True, "a_name", "NA")
    yield call(fed([['1,2,"a"']]), defaults, use_quote_delim=False)
    yield call(fed(["1,2,a,4"]), [[0], [""]], select_cols=[0, 2])
    yield call(fed(["9007199254740993,0.1"]), [fed([0], "int64"), fed([0], "float64")])
    yield call(fed(["1,2"]), [0, 0.0])
    yield call(fed(["1,"]), [[0], fed([], "float32")])
    for line in ("1,2", "1,2,a,b", "1.5,2,a", '1,2,a"b', "1,2,a\r", "1,2,a\n", "", "1,nan,a", "1,-inf,a", " ,2,a"):
        yield call(fed([line]), defaults).only("static", "eager")
    yield call(fed(["1, ,a"]), defaults).only("static", "eager").expect(BLANK)
    for line in ("+1,2,a", "1,Infinity,a", "1,0x10,a", "1,1e39,a"):
        yield call(fed([line]), defaults).only("static", "eager")


@calls("io.decode_raw")
def _(tf):
    data = bytes(range(1, 17))
    for dtype in (tf.uint8, tf.int8, tf.uint16, tf.int16, tf.int32, tf.int64, tf.float16, tf.float32, tf.float64):
        yield call(fed([data, data[::-1]]), dtype)
        yield call(fed(data), dtype, little_endian=False)
    yield call(fed(data), tf.complex64)
    yield call(fed(data), tf.complex64, False)
    yield call(fed(b"\x00\x01"), tf.bool)
    yield call(bytes=fed(data), out_type=tf.uint8)
    for text in (b"", [b"", b""], b"abc", [b"ab", b"abcd"], np.zeros([0], object)):
        yield call(fed(text), tf.int16)


@calls("io.decode_base64")
def _(tf):
    for text in (["YQ", "YQ==", "", "-_-_"], "+/+/", "Y", "YQ=", "YQ\n"):
        yield call(fed(text))


@calls("io.encode_base64")
def padded(tf):
    yield call(fed([b"a", b"\xfb\xff"]), pad=True)


def _gzipped(data):
    packed = gzip.compress(data)
    return packed[:4] + bytes(4) + b"\x02\xff" + packed[10:]  # no time, and no system


@calls("io.decode_compressed")
def _(tf):
    stored = b"x\x01\x01\x03\x00\xfc\xffabc" + struct.pack(">I", zlib.adler32(b"abc"))
    yield call(fed([stored]), "ZLIB")
    yield call(fed(_gzipped(b"abc")), "GZIP")
    yield call(fed(b"abc"))
    yield call(fed(b"abc"), "GZIP")
    yield call(fed(stored[:-6]), "ZLIB")


def _parsed(f, tf, text):
    return tf.io.parse_example(tf.reshape(f(text), [-1]), features(tf, "usual"))


@calls("io.decode_json_example", through=_parsed)
def _(tf):
    text = '{"features": {"feature": {"n": {"int64List": {"value": ["3"]}}, "s": {"bytes_list": {"value": ["YQ=="]}}}}}'
    yield call(fed([text, text]))
    yield call(fed(text))
    yield call(fed(["{"]))


@calls("io.decode_proto")
def _(tf):
    entry = b"\x08\x05" + _field(2, b"rows")
    kind = "tensorflow.TensorShapeProto.Dim"
    yield call(fed([entry, b""]), kind, ["size", "name"], [tf.int64, tf.string])
    yield call(fed([b"\x08\x01\x08\x02"]), "tensorflow.Int64List", ["value"], [tf.int64])
    yield call(fed([entry]), kind, ["nonsense"], [tf.int64])


@calls("io.encode_proto")
def _(tf):
    yield call(fed([[1, 1]]), [fed([[5]], "int64"), fed([["a"]])], ["size", "name"], "tensorflow.TensorShapeProto.Dim")
    yield call(fed([[2], [1]]), [fed([[0.5, 1], [2, 0]])], ["value"], "tensorflow.FloatList")


def _and_back(f, tf, tensor, dtype):
    return f(tf.io.serialize_tensor(tensor), dtype)


ARRAYS = [np.arange(6).reshape(2, 3).astype(dtype) for dtype in ("float32", "uint8", "int64", "float16", "bool")]


@calls("io.serialize_tensor")
def _(tf):
    for value in (*ARRAYS, [b"a", b""], 1.5, np.zeros([0, 2])):
        yield call(fed(value))


@calls("io.parse_tensor", through=_and_back)
def _(tf):
    for value in ARRAYS:
        yield call(fed(value), tf.as_dtype(value.dtype))
    yield call(fed([b"a", b""]), tf.string)
    yield call(fed(1.5), tf.int32)


@calls("io.{serialize_sparse,serialize_many_sparse}")
def _(tf):
    for dense in ([[1, 0, 2], [0, 0, 0], [0, 3, 0]], [[0.5], [0]], [["a", ""]], [[0, 0]], [1, 0]):
        yield call(sparse(dense))


@calls("io.deserialize_many_sparse", through=lambda f, tf, x, *a, **k: f(tf.io.serialize_many_sparse(x), *a, **k))
def _(tf):
    yield call(sparse([[1, 0, 2], [0, 0, 0], [0, 3, 0]]), tf.int32)
    yield call(sparse([[["a", ""]]]), tf.string, rank=3)
    yield call(sparse([[1]]), tf.float32)


@program("train.{Example,SequenceExample,Features,Feature,FeatureList,FeatureLists,BytesList,FloatList,Int64List}")
def _(tf, run):
    train = tf.train

    def whole():
        feature = train.Feature(bytes_list=train.BytesList(value=[b"a"]))
        steps = train.FeatureLists(feature_list={"a": train.FeatureList(feature=[feature])})
        messages = (
            train.Example(features=train.Features(feature={"a": feature})),
            train.SequenceExample(feature_lists=steps),
        )
        return [message.SerializeToString() for message in messages]

    yield step("messages", whole)
    floats = ([0.1, 1, 1e39], np.float32([0.1]), np.float64([0.1]), np.uint8([3]), [True], ["1"], np.ones([2, 1]))
    for number, value in enumerate(floats):
        yield step(f"floats {number}", lambda value: train.FloatList(value=value).SerializeToString(), value)
    integers = ([1, -1], np.uint8([3]), np.int64([2**40]), [True], np.array([True]), [1.0], np.float32([2]), [2**63])
    for number, value in enumerate((*integers, [np.array(3)], np.ones([2, 1], int))):
        trial = step(f"integers {number}", lambda value: train.Int64List(value=value).SerializeToString(), value)
        yield trial.quick() if np.asarray(value).dtype == bool else trial.expect(ACCEPTS_MORE)
    for number, value in enumerate((["text"], [np.bytes_(b"a")], [bytearray(b"a")], b"ab")):
        yield step(f"bytes {number}", lambda value: train.BytesList(value=value).SerializeToString(), value)
