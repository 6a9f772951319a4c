"""Cases for the names that models use: one call is made with each kind of awkward number, and differentiated."""

import inspect
import itertools
from typing import NamedTuple, Tuple

import numpy as np

from tests.sweep import outcomes
from tests.sweep.table import ACCEPTS_MORE, KNOWS_MORE, call, calls, different, fed, last_bits

NAN, INF = float("nan"), float("inf")
#: Kernels add in another order on each release, and approximate functions with other polynomials.
BOUNDS = {"float16": 4e-3, "float32": 1e-5, "float64": 1e-12}
#: Five each, so that two vectors of 25 hold every pair.
_SPECIAL = {"ties": (0, 1, -1, 0.5, 2), "nan": (0.5, NAN, 0, -1.5, 1), "inf": (INF, 0.5, -INF, 0, -1)}
_SCALES = {"tiny": 1e-12, "large": 40}
KINDS = ("signed", "ties", "nan", "fractions", "inf", "tiny", "large", "empty", "float64", "float16")
_WAYS = ("static", "dynamic", "map", "eager")


def _but_for(ignored):
    def agree(place, found, wanted):
        gap = outcomes.float_gap(found, wanted, ignored)
        return gap < INF and gap <= BOUNDS.get(wanted["dtype"], BOUNDS["float32"])

    return agree


def _is_near(place, found, wanted):
    if outcomes.float_gap(found, wanted, np.isnan) == INF:
        return False
    return not (np.abs(outcomes.floats(found) - outcomes.floats(wanted)) > BOUNDS["float32"]).any()


_NOT_FINITE = "A result that was NaN or infinite on 1.15"
WAS_NAN = different("1.15 gave NaN", _NOT_FINITE, when=_but_for(np.isnan))
WAS_INFINITE = different("1.15 gave an infinity", _NOT_FINITE, when=_but_for(lambda values: ~np.isfinite(values)))
NEAR_ZERO = different("a result near 0 shows the last bits of a number near 1", "Float kernels", when=_is_near)
NOW_REFUSED = different(
    "the call is an error now", "A call that is now refused", when=lambda place, found, _: place == "raises" and found
)
NOT_ON_20 = NOW_REFUSED._replace(reason="2.0 came out before 1.15, and lacks it", releases=("2.0", "2.0"))
NEW_GRADIENT = different(
    "1.15 had no gradient for the op",
    ACCEPTS_MORE.row,
    when=lambda place, found, wanted: "'gradients'" in place and wanted in (None, ascii("refused")),
)
#: What cannot change a finite result.
HARMLESS = (ACCEPTS_MORE, KNOWS_MORE, WAS_NAN, NEW_GRADIENT)


class Numbers(NamedTuple):
    """An argument whose values depend on the kind of the trial."""

    shape: Tuple[int, ...]
    is_batch: bool
    #: For integers, the first that is too large.
    below: int = 0

    def of(self, kind, place=0):
        """``place`` is its number among such arguments of the call."""
        shape = (0, *self.shape[1:]) if kind == "empty" and self.is_batch else self.shape
        draws = np.random.RandomState(place)
        if self.below:
            return draws.randint(0, self.below, shape).astype("int32")
        values = draws.uniform(*((0.05, 0.95) if kind == "fractions" else (-2, 2)), shape).round(3)
        if self.is_batch and kind in _SPECIAL:
            at = np.arange(values.size).reshape(shape)
            special = np.take(_SPECIAL[kind], (at + place * (at // 5)) % 5)
            part = slice(None if kind == "ties" or len(shape) == 1 else 1)  # so that not every sum is NaN
            values[part] = special[part]
        scale = _SCALES.get(kind, 1) if self.is_batch else 1
        return (values * scale).astype(kind if kind in BOUNDS else "float32")


def rows(*shape):
    """A batch of floats."""
    return Numbers(shape, True)


def weights(*shape):
    """Floats that stay ordinary, and keep their shape when the batch is empty."""
    return Numbers(shape, False)


def ids(*shape, below):
    """A batch of integers."""
    return Numbers(shape, True, below)


def _mapped(value, function):
    if type(value) is dict:
        return {key: _mapped(value[key], function) for key in sorted(value)}
    return type(value)(_mapped(item, function) for item in value) if type(value) in (list, tuple) else function(value)


def varied(form, kind):
    """The call ``form`` with numbers of that kind."""
    places = itertools.count()
    args, kwargs = _mapped(
        (form.args, form.kwargs), lambda value: fed(value.of(kind, next(places))) if type(value) is Numbers else value
    )
    trial = call(*args, **kwargs)
    trial.label = f"{kind}: {trial.label}"
    return trial.expect(*form.expectations, close(kind))


def close(kind="float32"):
    return last_bits(BOUNDS.get(kind, BOUNDS["float32"]))


def _floats(tf, nest):
    leaves = [getattr(each, "values", each) for each in tf.nest.flatten(nest) if tf.is_tensor(each)]
    return [each for each in leaves if each.dtype.is_floating]


def _unequal(tf, like):
    if like.shape.is_fully_defined():  # with fewer ops, which is much quicker
        return tf.constant(
            (np.arange(like.shape.num_elements()) % 7 - 9.0).reshape(like.shape.as_list()), like.dtype.base_dtype
        )
    return tf.cast(tf.reshape(tf.range(tf.size(like)) % 7 - 9, tf.shape(like)), like.dtype.base_dtype)


def differentiated(tf, function, sources):
    """A function's result, and the gradient of a sum of it with unequal weights, for each float in ``sources()``."""
    with tf.GradientTape() as tape:
        eager = tf.executing_eagerly()
        for source in sources() if eager else ():
            tape.watch(source)
        value = function()
        outputs, inputs = _floats(tf, value), sources()
    if not outputs or not inputs:
        return value
    upstream = [_unequal(tf, output) for output in outputs]
    try:
        gradients = tape.gradient(outputs, inputs, upstream) if eager else tf.gradients(outputs, inputs, upstream)
    except (LookupError, NotImplementedError):
        gradients = ["refused"] * len(inputs)

    def without_shape(gradient):  # nothing depends on a gradient's static shape
        is_absent = gradient is None or isinstance(gradient, str)
        return gradient if is_absent else tf.placeholder_with_default(tf.convert_to_tensor(gradient), None)

    return {"value": value, "gradients": [without_shape(each) for each in gradients]}


def _directly(f, tf, *args, **kwargs):
    return f(*args, **kwargs)


def computes(names, *forms, through=_directly, expect=None, without="", quick=("signed",), ways=_WAYS):
    """A case for each name. The first of ``forms`` is made with each of KINDS, and the others with the first three.

    ``without`` leaves kinds out, ``expect`` maps kinds (or ``""``, for all) to one more expectation, and ``quick``
    lists those that pytest makes the first form with.
    """

    def _(tf):
        for number, form in enumerate(forms):
            seen = set()
            for kind in KINDS[: 3 if number else None]:
                trial = varied(form, kind)
                arguments = trial.label.partition(": ")[2]
                if kind not in without.split() and arguments not in seen:
                    seen.add(arguments)
                    trial.expect(*(each for kinds, each in (expect or {}).items() if kind in (kinds.split() or KINDS)))
                    trial.is_quick = form.is_quick or (number == 0 and kind in quick)
                    trial.ways = form.ways or (
                        None if kind in ("signed", "nan") and not number else ("static", "eager")
                    )
                    yield trial

    def with_gradients(f, tf, *args, **kwargs):
        return differentiated(tf, lambda: through(f, tf, *args, **kwargs), lambda: _floats(tf, (args, kwargs)))

    _.__module__ = inspect.currentframe().f_back.f_globals["__name__"]
    calls(names, with_gradients, HARMLESS, ways, quick=False)(_)
