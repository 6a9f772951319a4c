"""What the cases of tf.image share."""

from tests.sweep.table import call, fed, last_bits, picture

DTYPES = ("float32", "uint8", "uint16", "int32", "float16", "float64")
#: Rows and columns: 1080p, VGA, and the most common sizes in ImageNet and COCO.
PHOTOS = ((1080, 1920), (480, 640), (375, 500), (500, 333), (427, 640))
#: For long lists of calls: checks on dynamic shapes make graphs that are slow to build.
FEW_WAYS = ("static", "dynamic", "eager")
#: Two steps of a float16 below 1.
HALF = last_bits(2e-3)


def small(dtype="float32", channels=3, seed=0):
    return fed(picture(11, 14, channels, dtype=dtype, seed=seed))


def batch(dtype="float32", seed=0):
    return fed(picture(2, 11, 14, 3, dtype=dtype, seed=seed))


def wild(*batch):
    """Floats from -1 to 2."""
    return fed(picture(*batch, 11, 14, 3, dtype="float32") * 3 - 1)


def each_picture(*args, **kwargs):
    """A call with each dtype, rank and number of channels, and with values out of range."""
    others = [*map(small, DTYPES[2:]), batch("uint8"), small(channels=1), small(channels=4), wild()]
    others += [fed(picture(*shape, dtype="float32")) for shape in ((1, 1, 3), (2, 2, 5, 7, 3))]
    for each in (small(), small("uint8"), batch()):
        yield call(each, *args, **kwargs)
    for each in others:
        yield call(each, *args, **kwargs).only("static", "eager")
    yield call(fed(picture(5, 7, dtype="float32")), *args, **kwargs).only(*FEW_WAYS)


def by_dtype(trials, **expectations):
    """The trials, each with the expectation that is given for its picture's dtype."""
    for trial in trials:
        expected = expectations.get(trial.args[0].value.dtype.name)
        yield trial.expect(expected) if expected else trial


def as_tensors(*numbers):
    """The numbers as fed int32 tensors, and then as int64."""
    return [[fed(number, dtype) for number in numbers] for dtype in ("int32", "int64")]
