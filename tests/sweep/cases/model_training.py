"""What has variables: tf.layers, tf.metrics, the initialisers, and tf.train's optimisers, schedules and averages."""

import inspect

import numpy as np

from tests.sweep.arithmetic import HARMLESS, KINDS, NOW_REFUSED, close, computes, differentiated, ids, rows, weights
from tests.sweep.table import call, different, excuse, program, step

AWKWARD = ("signed", "ties", "nan", "inf", "tiny", "empty")
CLOSE = (close(), *HARMLESS)


def _each_kind(names, function, kinds=AWKWARD, expect=(), **options):
    """A step for each kind of number, as ``function(f, tf, run, kind)``."""

    @program(names, each=True, expect=(*CLOSE, *expect), **options)
    def _(f, tf, run):
        for kind in kinds:
            yield step(kind, function, f, tf, run, kind)


# Layers
def _layer(rank, *args, **kwargs):
    def build(f, tf, run, kind):
        x = tf.constant(rows(2, *(3, 2, 2)[:rank], 2).of(kind))
        options = {key: value for key, value in kwargs.items() if key != "training" or not inspect.isclass(f)}

        def apply():
            if not inspect.isclass(f):
                return f(x, *args, **options)
            return f(*args, **options)(x, **{key: kwargs[key] for key in set(kwargs) - set(options)})

        found = differentiated(tf, apply, lambda: [x, *tf.trainable_variables()])
        run.tables()
        for variable in tf.trainable_variables():
            variable.load(weights(*variable.shape.as_list()).of("signed"), run.session)
        values = run([found["value"], found["gradients"], tf.get_collection(tf.GraphKeys.UPDATE_OPS)])[:2]
        return values, {variable.op.name: run(variable) for variable in tf.global_variables()}

    return build


#: tests/models makes these on ordinary numbers in every run.
LAYERS = {"ways": ("graph",), "quick": False}
for rank in (1, 2, 3):
    _each_kind(f"layers.{{conv{rank}d,Conv{rank}D}}", _layer(rank, 2, 2, padding="same"), **LAYERS)
    pools = f"layers.{{average,max}}_pooling{rank}d layers.{{Average,Max}}Pooling{rank}D"
    _each_kind(pools, _layer(rank, 2, 1, "same"), **LAYERS)
for rank in (1, 2):
    _each_kind(f"layers.{{separable_conv{rank}d,SeparableConv{rank}D}}", _layer(rank, 2, 2), AWKWARD[:-1], **LAYERS)
    _each_kind(f"layers.{{conv{rank + 1}d_transpose,Conv{rank + 1}DTranspose}}", _layer(rank + 1, 1, 2), **LAYERS)
_each_kind("layers.{dense,Dense}", _layer(1, 3), **LAYERS)
_each_kind("layers.{flatten,Flatten}", _layer(2), **LAYERS)
_each_kind("layers.{dropout,Dropout}", _layer(2, seed=1, training=True), **LAYERS)
_each_kind("layers.batch_normalization", _layer(2, epsilon=1e-8, training=True), ways=("graph",))
_each_kind("layers.BatchNormalization", _layer(1, epsilon=1e-8, training=True), **LAYERS)
excuse("layers.{Layer,InputSpec}", "it is 1.15's own Python, and the layers that have cases are built on it")


# Metrics
def _metric(**given):
    """Its arguments are found by their names in its signature."""
    arguments = {"thresholds": [0.0, 0.5, 1.0], "k": 2, "num_classes": 3, "dim": 1, "threshold": 0.5, **given}
    arguments.update(specificity=0.5, sensitivity=0.5, weights=weights(4, 3))

    def measure(f, tf, run, kind):
        names = [name for name in inspect.signature(f).parameters if name in arguments]
        chosen = {name: arguments[name] for name in names if (name, f.__name__) != ("thresholds", "auc")}
        for place, (name, value) in enumerate(sorted(chosen.items())):
            if hasattr(value, "of"):
                chosen[name] = given.get("prepare", lambda name, array: array)(name, value.of(kind, place))
        chosen["weights"] = np.abs(chosen["weights"][: 0 if kind == "empty" else 4])
        if "k" in chosen or "dim" in chosen:  # one weight for each row
            chosen["weights"] = chosen["weights"][:, :1] if "dim" in chosen else chosen["weights"][:, 0]
        value, update = f(
            **{name: tf.constant(each) if hasattr(each, "shape") else each for name, each in chosen.items()}
        )
        run.tables()
        return [run(value), run(update), run(update), run(value)], [each.op.name for each in tf.local_variables()]

    return measure


def _scores(name, array):
    return np.clip(array, 0, 1) if name == "predictions" else array


def _classes(name, array):
    return array.astype("int64") if name == "labels" else array


FLOATS = rows(4, 3)
METRICS = {"ways": ("graph",), "kinds": ("ties", "fractions", "nan", "empty")}
_each_kind(
    "metrics.{mean,mean_tensor,percentage_below,mean_absolute_error,mean_squared_error,root_mean_squared_error} "
    "metrics.{mean_relative_error,mean_cosine_distance}",
    _metric(values=FLOATS, labels=FLOATS, predictions=FLOATS, normalizer=FLOATS),
    **METRICS,
)
_each_kind(
    "metrics.{accuracy,precision,recall,mean_iou,mean_per_class_accuracy} metrics.{false,true}_negatives "
    "metrics.{false,true}_positives",
    _metric(labels=ids(4, 3, below=2), predictions=ids(4, 3, below=3)),
    ("signed", "empty"),
    ways=("graph",),
)
_each_kind(
    "metrics.{auc,sensitivity_at_specificity,specificity_at_sensitivity} "
    "metrics.{false_negatives,false_positives,true_negatives,true_positives,precision,recall}_at_thresholds",
    _metric(labels=ids(4, 3, below=2), predictions=FLOATS, prepare=_scores),
    **METRICS,
)
_each_kind(
    "metrics.{average_precision,precision,recall,sparse_average_precision,sparse_precision}_at_k "
    "metrics.{precision,recall}_at_top_k",
    _metric(labels=ids(4, 2, below=4), predictions=FLOATS, predictions_idx=ids(4, 2, below=3), prepare=_classes),
    **METRICS,
)


# Initialisers
def _drawn(f, tf, shape, *args, **kwargs):
    return f(*args, **kwargs)(shape)


SHAPES = [3, 4], [2, 2, 2, 3], [5], [0, 3]
computes(
    "initializers.{glorot_normal,glorot_uniform,he_normal,he_uniform,lecun_normal,lecun_uniform,random_normal} "
    "initializers.{random_uniform,truncated_normal,uniform_unit_scaling}",
    *(call(shape, seed=1) for shape in SHAPES),
    through=_drawn,
)
computes(
    "initializers.variance_scaling",
    *(call(shape, seed=1) for shape in SHAPES),
    *(call([3, 4], 2.0, "fan_avg", each, 1) for each in ("normal", "untruncated_normal", "uniform")),
    through=_drawn,
)
computes("initializers.orthogonal", *(call(shape, 2.0, 1) for shape in SHAPES[:2]), through=_drawn)
computes("initializers.{ones,zeros,identity}", call([3, 4]), call([2, 2], dtype="float64"), through=_drawn)
computes(
    "initializers.constant", call([2, 3], 0.1), call([2, 3], [1, 2]), call([2], np.float64([1, 2])), through=_drawn
)


# Optimisers, schedules and averages
def _variables(tf, start):
    """One of each class. Eager mode has only the first."""
    return [tf.Variable(start, use_resource=each) for each in (True, False)[: 1 if tf.executing_eagerly() else 2]]


def _trained(f, tf, run, kind, *args, **kwargs):
    """Three steps with gradients of that kind, whole and as rows of an embedding."""
    dtype = kind if kind == "float64" else "float32"
    gradient, whole = rows(4, 3).of(kind), np.zeros((4, 3), dtype)
    whole[: len(gradient)] = gradient
    some = tf.IndexedSlices(tf.constant(gradient), tf.constant([0, 2, 2, 1][: len(gradient)], tf.int32), [4, 3])
    pairs = [(each, x) for each in (tf.constant(whole), some) for x in _variables(tf, weights(4, 3).of(dtype, 1))]
    count = tf.Variable(0, dtype=tf.int64)
    optimizer = f(0.1, *(count if each == "count" else each for each in args), **kwargs)
    update = None if run.eager else optimizer.apply_gradients(pairs)
    run.tables()
    for _ in range(3):
        run(count.assign_add(1))
        optimizer.apply_gradients(pairs) if run.eager else run(update)
    slots = [optimizer.get_slot(x, name) for _, x in pairs for name in optimizer.get_slot_names()]
    return run([x for _, x in pairs]), run(slots), [each.op.name for each in tf.global_variables()]


def _optimiser(name, *settings):
    @program(f"train.{name}Optimizer", each=True, expect=HARMLESS)
    def _(f, tf, run):
        for number, each in enumerate(settings):
            for kind in ("signed", "ties", "tiny") if number else (*AWKWARD, "float64"):
                trial = step(f"{kind}: {each.label}", _trained, f, tf, run, kind, *each.args, **each.kwargs)
                yield trial.expect(close())  # in float64 too, because the settings are rounded to float32


PENALTIES = {"l1_regularization_strength": 0.5, "l2_regularization_strength": 0.25}
_optimiser("GradientDescent", call())
_optimiser("Momentum", call(0.9), call(0.9, use_nesterov=True))
_optimiser("Adam", call(), call(0.5, 0.9, 1e-20))
_optimiser("Adadelta", call(), call(epsilon=1e-20))
_optimiser("Adagrad", call(), call(1e-20))
_optimiser("AdagradDA", call("count"), call("count", **PENALTIES))
_optimiser("RMSProp", call(), call(0.5, 0.9, 1e-20), call(centered=True, momentum=0.5))
_optimiser("Ftrl", call(), call(-0.3, 0.0, **PENALTIES), call(l2_shrinkage_regularization_strength=0.5))
_optimiser("ProximalAdagrad", call(), call(**PENALTIES))
_optimiser("ProximalGradientDescent", call(), call(**PENALTIES))
excuse("train.Optimizer", "it is abstract, and its subclasses have cases")
excuse("train.SyncReplicasOptimizer", "it is for several machines, and applies another optimiser; it is untested")


def _schedule(f, tf, *args, **kwargs):
    rates = [f(0.1, tf.constant(at, tf.int64), *args, **kwargs) for at in (0, 7, 10, 25)]
    return tf.stack([rate() if callable(rate) else rate for rate in rates])


def _pieces(f, tf, *args):
    return _schedule(lambda rate, at: f(at, *args), tf)


computes(
    "train.{exponential,inverse_time,natural_exp}_decay",
    call(10, 0.5),
    call(10, 0.5, True),
    call(10, 0.0),
    through=_schedule,
)
computes("train.polynomial_decay", call(10), call(10, 0.0, 0.5, True), through=_schedule)
computes("train.{cosine_decay,linear_cosine_decay}", call(10), call(20, 0.3), through=_schedule)
computes("train.cosine_decay_restarts", call(10), call(10, 1.0, 0.5, 0.1), through=_schedule)
computes("train.noisy_linear_cosine_decay", call(10, 0.0), through=_schedule)
computes("train.piecewise_constant", call([7, 10], [1.0, 0.5, 0.1]), through=_pieces)


ROUNDED = different("the decay is rounded to float32", "`ExponentialMovingAverage`")


@program("train.ExponentialMovingAverage", each=True, expect=HARMLESS)
def _(f, tf, run):
    def averaged(kind, decay=0.9, **options):
        variables = _variables(tf, weights(11).of(kind))
        followed = variables if run.eager else [*variables, variables[0] * 2]
        average = f(decay() if callable(decay) else decay, **options)
        update = average.apply(followed)
        run.tables()
        for place in range(3):
            run([each.assign(rows(11).of(kind, place)) for each in variables])
            average.apply(followed) if run.eager else run(update)
        return run([average.average(each) for each in followed]), [each.op.name for each in tf.global_variables()]

    for kind in (each for each in KINDS if each != "empty"):
        yield step(kind, averaged, kind).expect(close(kind))
    yield step("warming up", averaged, "signed", num_updates=3, zero_debias=True).expect(close())
    yield step("a NumPy decay", averaged, "float64", np.float64(0.999)).expect(ROUNDED)
    yield step("a float64 decay", averaged, "float64", lambda: tf.constant(0.999, tf.float64)).expect(
        close("float64"), NOW_REFUSED
    )


# Variables
def _changed(*leading):
    def change(f, tf, run, kind):
        variables = _variables(tf, weights(3, 2).of("signed", 1))
        run.tables()
        return run([f(each, *leading, rows(3, 2).of(kind)) for each in variables])

    return change


CHANGES = {"kinds": ("signed", "ties", "nan", "inf")}
_each_kind("assign assign_{add,sub}", _changed(), **CHANGES)
_each_kind("scatter_{add,sub,mul,max,min,update}", _changed([2, 0, 1]), **CHANGES)
_each_kind("scatter_div", _changed([2, 0, 1]), expect=[NOW_REFUSED], **CHANGES)
_each_kind("scatter_nd_{add,sub,update}", _changed([[2], [0], [1]]), **CHANGES)
_each_kind("batch_scatter_update", _changed([[1, 0], [0, 1], [1, 0]]), **CHANGES)


@program("Variable", each=True, expect=CLOSE)
def _(f, tf, run):
    def operate(kind, resource):
        x, y = f(rows(5, 5).of(kind), use_resource=resource), tf.constant(rows(5, 5).of(kind, 1))
        run.tables()

        def results():
            return [x + y, y - x, x * 2, 2 / x, x // y, x % y, x**2, -x, abs(x), x @ y, x < y, x >= 0, x[1:, ::-2]]

        return differentiated(tf, results, lambda: [x])

    for kind in ("signed", "ties", "nan", "inf"):
        for resource in (True, False):
            yield step(f"{kind}, resource={resource}", operate, kind, resource)


@program("get_variable get_local_variable fixed_size_partitioner", expect=CLOSE, ways=("graph",))
def _(tf, run):
    made = [
        tf.get_variable("a", [5, 2], initializer=tf.ones_initializer(), partitioner=tf.fixed_size_partitioner(2)),
        tf.get_variable("b", [2], tf.int32),
        tf.get_local_variable("c", initializer=[0.1], regularizer=tf.nn.l2_loss),
    ]
    run.tables()
    return [tf.convert_to_tensor(each) for each in made], [each.op.name for each in tf.global_variables()]


@program(
    "losses.{add_loss,get_losses,get_regularization_loss,get_regularization_losses,get_total_loss}",
    expect=CLOSE,
    ways=("graph",),
)
def _(tf, run):
    before = tf.losses.get_regularization_loss()
    tf.losses.add_loss(tf.constant(0.3))
    tf.losses.add_loss(tf.constant(0.1), tf.GraphKeys.REGULARIZATION_LOSSES)
    return before, tf.losses.get_losses(), tf.losses.get_regularization_losses(), tf.losses.get_total_loss()


@program("math.{maximum,sign,reduce_max} nn.{moments,elu,xw_plus_b} clip_by_value linspace", ways=("graph",))
def op_counts(tf, run):
    """Under a graph seed, a later op's seed is the number of ops so far."""
    tf.set_random_seed(1)
    x = tf.placeholder(tf.float32, [3, 3])
    math = tf.math

    def made():
        yield math.maximum(0.0, x), math.maximum(x, 0.0), math.maximum(x, x)
        yield math.sign(x), math.reduce_max(x, 0), math.reduce_max([x, x], 0)
        yield tf.clip_by_value(x, 0, 1), tf.clip_by_value(x, x, x)
        yield tf.nn.moments(x, [0]), tf.nn.elu(x), tf.nn.xw_plus_b(x, x, x[0])
        yield tf.linspace(0.0, 1.0, 3)

    return [tf.get_seed(None) for _ in made()]
