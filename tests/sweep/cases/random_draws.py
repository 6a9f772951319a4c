"""tf.random. Every draw has a seed of its own, but for the case that shows what happens without one."""

import numpy as np

from tests.sweep.table import (
    call,
    calls,
    constant,
    different,
    fed,
    picture,
    program,
    step,
)

SHAPES = ([3, 40], [], [0, 2], fed([3, 4]), fed([3, 4], "int64"), [fed(3), 4], constant([3, 4]), np.array([3, 4]), [-1])
FLOATS = ("float16", "float64")
LOGITS = picture(3, 6, dtype="float32") * 4
SEED = [3, 7]
BINOMIAL = different("the kernel uses its random bits in another way", "`Generator.binomial`")


def _uniform(tf, seed):
    for shape in SHAPES:
        yield call(shape, seed=seed)
    for dtype in ("float32", *FLOATS, "int32", "int64"):
        yield call([40], minval=3, maxval=1000, dtype=tf.as_dtype(dtype), seed=seed)
        yield call([40], maxval=fed(7, dtype), dtype=tf.as_dtype(dtype), seed=seed)
    for low, high in ((-0.3, 0.7), (0, 255), (5.0, 1.0), (fed([0.0, 10.0]), fed([1.0, 20.0]))):
        yield call([20, 2], minval=low, maxval=high, seed=seed)
    for high in (None, 0):
        yield call([4], maxval=high, dtype=tf.int32, seed=seed)


@calls("random.uniform")
def _(tf):
    yield from _uniform(tf, 1)
    for seed in (0, -1, 2**31 - 1, 2**40):
        yield call([4], seed=seed)


@calls("random.stateless_uniform")
def _(tf):
    yield from _uniform(tf, SEED)
    for seed in (fed(SEED), fed([2**40, -1], "int64"), [0, 0], [1, 2, 3]):
        yield call([4], seed)


def _normal(names, seed):
    @calls(names)
    def _(tf):
        for shape in SHAPES:
            yield call(shape, seed=seed)
        for dtype in ("float32", *FLOATS):
            yield call([500], mean=2.0, stddev=fed(0.3, dtype), dtype=tf.as_dtype(dtype), seed=seed)
        yield call([4], dtype=tf.int32, seed=seed)


_normal("random.{normal,truncated_normal}", 1)
_normal("random.stateless_{normal,truncated_normal}", fed(SEED))


@calls("random.gamma")
def _(tf):
    for alpha in (0.4, 1.0, 7.5, fed([0.2, 3.0])):
        yield call([30], alpha, seed=1)
    yield call(fed([5, 2], "int64"), fed([[0.5], [3.0]]), fed([1.0, 2.0, 3.0]), seed=1)
    for dtype in FLOATS:
        yield call([30], 2.0, 0.5, tf.as_dtype(dtype), 1)


@calls("random.poisson")
def _(tf):
    for rate in (3.0, 0.0, 50.0, fed([0.5, 12.0, 1000.0])):
        yield call(rate, [30], seed=1)
    for dtype in (*FLOATS, "int32", "int64"):
        yield call(fed([4.0, 20.0]), fed([5, 2], "int64"), tf.as_dtype(dtype), 1)


@calls("random.shuffle")
def _(tf):
    for value in (np.arange(30), picture(9, 2), ["a", "b", "c", "d"], np.arange(5000.0), np.zeros(0), 3):
        yield call(fed(value), seed=1)


def _categorical(names, seed, dtype_is):
    @calls(names)
    def _(tf):
        for logits in (LOGITS, *map(LOGITS.astype, FLOATS), np.where(LOGITS > 2, -np.inf, LOGITS), LOGITS[0]):
            yield call(fed(logits), 20, seed=seed)
        for count in (fed(5), fed(5, "int64"), 0):
            yield call(fed(LOGITS), count, seed=seed)
        yield call(fed(LOGITS), 20, seed=seed, **{dtype_is: tf.int32})


_categorical("random.categorical", 1, "dtype")
_categorical("random.multinomial", 1, "output_dtype")
_categorical("random.stateless_categorical", fed(SEED), "dtype")
_categorical("random.stateless_multinomial", fed(SEED), "output_dtype")
CLASSES = fed([[1, 4], [0, 7]], "int64")


@calls("random.{uniform,log_uniform,learned_unigram}_candidate_sampler")
def _(tf):
    for unique in (True, False):
        yield call(CLASSES, 2, 6, unique, 50, seed=1)
    yield call(fed([[1, 4], [0, 7]]), 2, 6, True, 50, seed=1)


@calls("random.fixed_unigram_candidate_sampler")
def _(tf):
    yield call(CLASSES, 2, 4, True, 8, unigrams=[9, 8, 7, 6, 4, 3, 2, 1], seed=1)
    yield call(CLASSES, 2, 9, False, 8, distortion=0.75, num_reserved_ids=0, unigrams=list(range(1, 9)), seed=1)


@calls("random.all_candidate_sampler")
def _(tf):
    yield call(CLASSES, 2, 8, True, seed=1)


@program("random.{set_random_seed,get_seed} set_random_seed")
def _(tf, run):
    def seeds(graph_seed):
        tf.random.set_random_seed(graph_seed)
        return [tf.random.get_seed(seed) for seed in (5, 0, -1, 2**40)], tf.random.uniform([4], seed=5)

    def without_a_seed_of_its_own():
        tf.set_random_seed(1)
        return tf.random.uniform([4]), tf.random.uniform([4])

    for graph_seed in (3, 0, None, 2**40):
        yield step(f"graph seed {graph_seed}", seeds, graph_seed)
    yield step("no seed of its own", without_a_seed_of_its_own)


@program("random.experimental.create_rng_state")
def _(tf, run):
    for seed in (1, 2**70, [1, 2, 3]):
        yield step(str(seed), tf.random.experimental.create_rng_state, seed, 1)
    yield step("by keyword", lambda: tf.random.experimental.create_rng_state(seed=1, algorithm=1))


@program(
    "random.experimental.{Generator,get_global_generator,set_global_generator} random.experimental.Generator."
    "{algorithm,binomial,from_key_counter,from_non_deterministic_state,from_seed,from_state,key,make_seeds,normal,"
    "reset,reset_from_key_counter,reset_from_seed,skip,split,state,truncated_normal,uniform,uniform_full_int}",
)
def _(tf, run):
    random = tf.random.experimental

    def drawn(draw, make=lambda: random.Generator.from_seed(5)):
        generator = make()
        run.tables()
        return [run(draw(generator)), run(draw(generator)), run(tf.identity(generator.state))]

    def after(change):
        return drawn(lambda generator: [change(generator), generator.uniform_full_int([3], tf.int64)][1])

    def as_global():
        before = random.get_global_generator()
        random.set_global_generator(random.Generator.from_seed(5))
        try:
            return random.get_global_generator().uniform_full_int([3], tf.int64)
        finally:
            random.set_global_generator(before)

    def whole(generator):
        return generator.uniform_full_int([3], tf.int64)

    yield step("uniform_full_int", drawn, whole)
    yield step("uniform", drawn, lambda generator: generator.uniform([3], 1, 5))
    yield step("uniform integers", drawn, lambda generator: generator.uniform([3], 1, 500, tf.int32))
    yield step("normal", drawn, lambda generator: generator.normal([3], 1.0, 2.0))
    yield step("truncated_normal", drawn, lambda generator: generator.truncated_normal([3]))
    yield step("binomial", drawn, lambda generator: generator.binomial([2], [10.0, 200.0], [0.3, 0.6])).expect(BINOMIAL)
    yield step("make_seeds", drawn, lambda generator: generator.make_seeds(2))
    yield step("key", drawn, lambda generator: [generator.key, tf.constant(generator.algorithm)])
    yield step("from_state", drawn, whole, lambda: random.Generator.from_state([1, 2, 3], 1))
    yield step("from_key_counter", drawn, whole, lambda: random.Generator.from_key_counter(3, [1, 2], 1))
    yield step("constructor", drawn, whole, lambda: random.Generator(state=[1, 2, 3], alg=1))
    yield step("unseeded", lambda: random.Generator.from_non_deterministic_state().state.shape)
    yield step("split", drawn, lambda generator: [whole(each) for each in generator.split(2)]).only("eager")
    yield step("skip", after, lambda generator: generator.skip(3)).only("eager")
    yield step("reset", after, lambda generator: generator.reset([1, 2, 3])).only("eager")
    yield step("reset_from_seed", after, lambda generator: generator.reset_from_seed(9)).only("eager")
    yield step("reset key", after, lambda generator: generator.reset_from_key_counter(3, [1, 2])).only("eager")
    yield step("global", as_global).only("eager")
