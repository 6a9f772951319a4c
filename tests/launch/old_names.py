"""A program in the Python and NumPy of 2019. Plain Python 3.7 with NumPy 1.18 runs it, and so must `compat-io run`."""

# ruff: noqa
import base64, collections, configparser, fractions, imp, inspect, math, os, pickle, random, sys, tempfile, threading, time
import distutils.util
import numpy.random
import numpy as np
from collections import Iterable, MutableMapping
from distutils.version import LooseVersion, StrictVersion
from numpy import Inf, NaN
from numpy.lib.function_base import average


def raises(kind, call, *args):
    try:
        call(*args)
    except kind:
        return True
    return False


a = np.array([[3, 1], [2, 4]])
assert Inf == numpy.Infinity == np.infty == np.PINF == -np.NINF == math.inf and NaN != NaN and np.NAN != np.NAN
assert (str(np.NZERO), str(np.PZERO)) == ("-0.0", "0.0")
assert (np.float, np.int, np.complex, np.str, np.object, np.unicode) == (float, int, complex, str, object, str)
kinds = [np.float_, np.complex_, np.cfloat, np.singlecomplex, np.longfloat, np.longcomplex, np.clongfloat, np.string_]
kinds += [np.bytes0, np.unicode_, np.str0, np.bool8, np.bool, np.object0, np.void0, np.int0, np.uint0, np.long]
assert "".join(np.dtype(kind).char for kind in kinds) == "dDDFgGGSSUU??OVlLl"
assert (np.product(a), np.alltrue(a > 1), np.sometrue(a > 1), np.round_(2.5), np.trapz([1, 3])) == (
    24,
    False,
    True,
    2,
    2,
)
assert np.cumproduct(a).tolist() == [3, 3, 6, 24] and np.row_stack([a, a]).shape == (4, 2)
assert (np.mat(a) * np.mat(a)).tolist() == [[11, 7], [14, 18]] and np.typeDict["float32"] is np.float32
assert type(np.asscalar(np.float32([2]))) is float and (np.alen(a), np.alen(3)) == (2, 1)
assert [np.asfarray(a, *kind).dtype.name for kind in ([], [int], ["f4"])] == ["float64", "float64", "float32"]
assert np.in1d(a, [1, 2]).tolist() == [False, True, True, False] and np.in1d(1, [1], invert=True).tolist() == [False]
assert np.msort(a).tolist() == [[2, 1], [3, 4]] and np.fastCopyAndTranspose(a).tolist() == [[3, 2], [1, 4]]
assert np.cast["float32"](a).dtype == np.cast[np.float32](1).dtype == "float32" and np.cast[int](a) is not a
assert np.nbytes[np.int16] == 2 and raises(KeyError, lambda: np.cast["no such type"])
assert [np.dtype(kind).name for kind in np.sctypes["uint"]] == ["uint8", "uint16", "uint32", "uint64"]
assert [np.obj2sctype(each) for each in (a, "f4", np.floating, 1)] == [np.int64, np.float32, np.floating, None]
assert [np.issctype(each) for each in (int, np.dtype("f4"), object, "f4")] == [True, True, False, False]
assert np.sctype2char(float) == "d" and np.issubsctype(a, np.integer) and not np.issubclass_(1, int)
assert np.math.factorial(4) == 24 and np.safe_eval("[1]") == [1] and average([1, 2]) == 1.5
assert np.lib.pad([1], 1, "constant").tolist() == [0, 1, 0] and np.lib.arraypad.pad is np.pad
assert raises(np.AxisError, a.sum, 2) and issubclass(np.VisibleDeprecationWarning, UserWarning)

pairs = np.array([([1, 2], 0), ([3, 4], 1)])
assert (pairs.dtype, pairs.shape, pairs[1, 0]) == (object, (2, 2), [3, 4]) and np.asarray([[1], []]).shape == (2,)
assert raises(ValueError, np.array, [[1], []], float)
weights = [np.ones((2, 3), "f4"), np.zeros(3, "f4")]
with tempfile.TemporaryDirectory() as folder:
    np.save(folder + "/a.npy", weights)
    np.savez(folder + "/b.npz", weights)
    np.savez_compressed(folder + "/c.npz", w=weights)
    a_, b_, c_ = (np.load(f"{folder}/{name}", allow_pickle=True) for name in ("a.npy", "b.npz", "c.npz"))
    assert [[w.shape for w in saved] for saved in (a_, b_["arr_0"], c_["w"])] == [[(2, 3), (3,)]] * 3
assert np.random.permutation(weights).shape == np.random.choice([[1], []], 2).shape == (2,)
assert type("Loader", (), {"convert": np.array})().convert([1]).tolist() == [1]
assert pickle.loads(pickle.dumps(np.asarray)) is np.asarray and np.array.__name__ == "array"
pixels = np.fromstring(b"\1\0\2\0", dtype="<u2")
pixels += 1
assert pixels.tolist() == [2, 3] and np.fromstring("\xe9a", np.uint8, 2).tolist() == [195, 169]
assert np.fromstring("1, 2", int, sep=",").tolist() == [1, 2] and raises(ValueError, np.fromstring, b"abc")

after = {}
exec("from numpy import *", after)
assert after["Inf"] == Inf and "mat" in after and "sum" in after
assert not {"float", "int", "bool", "str", "max", "min", "abs", "round", "pow", "sys"} & set(after)

assert isinstance({}, collections.Mapping) and isinstance({}, MutableMapping) and not isinstance(1, Iterable)
assert base64.decodestring(base64.encodestring(b"a")) == b"a" and configparser.SafeConfigParser().sections() == []
assert (fractions.gcd(12, 18), fractions.gcd(12, -18), fractions.gcd(1.5, 1)) == (6, -6, 0.5)
assert inspect.getargspec(lambda x, y=1, **rest: 0) == (["x", "y"], None, "rest", (1,))
assert inspect.getargspec(lambda **rest: 0).keywords == "rest" and raises(
    ValueError, inspect.getargspec, lambda *, x: 0
)
assert inspect.ArgSpec(["x"], None, "rest", None).keywords == "rest"

random.seed(np.int64(-3))
draws = [random.randint(0, 1e3), random.randrange(8 / 2), random.randrange(0, np.float32(90), step=3.0)]
draws += [random.sample({1, 2, 3}, 2), random.sample({"a": 1, "b": 2}.keys(), k=1), random.Random(1).randint(1.0, 9)]
assert draws == [482, 2, 15, [1, 3], ["a"], 3], draws
assert raises(ValueError, random.randint, 0, 2.5) and raises(TypeError, random.sample, {1: 2}, 1)
order = [1, 2, 3, 4]
random.shuffle(order, lambda: 0.3)
assert order == [4, 3, 1, 2] and pickle.loads(pickle.dumps(random.sample))([1], 1) == [1], order
assert time.process_time() <= time.clock() <= time.process_time()
assert threading.current_thread().isAlive() and not threading.Thread().isAlive()

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "settings.cfg")
    with open(path, "w") as stream:
        stream.write("rate = 3")
    assert imp.load_source("settings", path).rate == 3 and sys.modules["settings"].__file__ == path
    assert raises(OSError, imp.load_source, "absent", path + "x") and "absent" not in sys.modules
assert imp.reload(base64) is base64 and imp.new_module("new").__name__ == "new"

assert [distutils.util.strtobool(word) for word in ("Yes", "on", "0", "F")] == [1, 1, 0, 0]
assert raises(ValueError, distutils.util.strtobool, "")
assert LooseVersion("1.4") < LooseVersion("1.15.0") <= "1.15.0" < LooseVersion("2.0.0-rc1") != LooseVersion("2")
assert LooseVersion("2.0.0-RC1+cpu").version == [2, 0, 0, "-RC", 1, "+", "cpu"] and LooseVersion("1.0") != "1.0.0"
assert raises(TypeError, lambda: LooseVersion("1.a") < "1.1") and repr(LooseVersion("1.x")) == "LooseVersion ('1.x')"
assert StrictVersion("1.9a2") < "1.9b1" < StrictVersion("1.9") == "1.9.0" < StrictVersion("1.12")
assert str(StrictVersion("1.9.0b1")) == "1.9b1" and raises(ValueError, StrictVersion, "2.0.0-rc1")
print("done")
