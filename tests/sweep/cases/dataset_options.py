"""tf.data's options, and its descriptions of elements."""

from tests.sweep.cases.datasets import steps
from tests.sweep.cases.files import REFUSED
from tests.sweep.table import different, excuse, program, step

HOISTED = different("later releases lack the optimisation, so it is refused", "`hoist_random_uniform`")
X = "data.experimental."


def _with(tf, options):
    numbers = tf.data.Dataset.range(9).map(lambda n: n + 1).map(lambda n: n * 2).filter(lambda n: n > 2)
    return numbers.filter(lambda n: n < 17).map(tf.negative).batch(3).prefetch(1).with_options(options)


@program(
    "data.Options data.Options.{experimental_deterministic,experimental_slack,experimental_stateful_whitelist,merge,"
    "experimental_stats} data.Dataset.{options,with_options}"
)
def _(tf, run):
    def usual():
        one, other = tf.data.Options(), tf.data.Options()
        found = [one.experimental_deterministic, one.experimental_slack, one.experimental_stateful_whitelist]
        one.experimental_deterministic, one.experimental_stateful_whitelist = True, ["RandomUniform"]
        other.experimental_slack = other.experimental_stats.latency_all_edges = False
        both = one.merge(other)
        dataset = _with(tf, one).with_options(other)
        kept = dataset.options()
        found.append(tf.data.Dataset.options(tf.data.Dataset.range(1)).experimental_slack)
        return found, both.experimental_deterministic, both.experimental_slack, kept.experimental_deterministic, dataset

    yield step("usual", usual)
    yield step("misspelt", setattr, tf.data.Options(), "experimental_determinstic", True)
    yield step("wrong type", setattr, tf.data.Options(), "experimental_deterministic", "no")


@program(
    f"data.Options.experimental_optimization {X}{{OptimizationOptions,MapVectorizationOptions}} "
    f"{X}MapVectorizationOptions.{{enabled,use_choose_fastest}} {X}OptimizationOptions.{{apply_default_optimizations,"
    "autotune,autotune_algorithm,autotune_buffers,autotune_cpu_budget,filter_fusion,filter_with_random_uniform_fusion,"
    "hoist_random_uniform,map_and_batch_fusion,map_and_filter_fusion,map_fusion,map_parallelization,map_vectorization,"
    "noop_elimination,parallel_batch,shuffle_and_repeat_fusion}"
)
def _(tf, run):
    switches = """apply_default_optimizations autotune autotune_buffers filter_fusion filter_with_random_uniform_fusion
        map_and_batch_fusion map_and_filter_fusion map_fusion map_parallelization noop_elimination parallel_batch
        shuffle_and_repeat_fusion"""

    def use(**settings):
        options = tf.data.Options()
        group = options.experimental_optimization
        found = []
        for name in sorted(settings):
            found.append(getattr(group, name))
            setattr(group, name, settings[name])
            found.append(getattr(group, name))
        return found, _with(tf, options)

    def vectorized():
        options, vectors = tf.data.Options(), tf.data.experimental.MapVectorizationOptions()
        vectors.enabled, vectors.use_choose_fastest = True, False
        options.experimental_optimization = tf.data.experimental.OptimizationOptions()
        options.experimental_optimization.map_vectorization = vectors
        return options.experimental_optimization.map_vectorization.enabled, _with(tf, options)

    yield step("all off", use, **dict.fromkeys(switches.split(), False), hoist_random_uniform=False)
    for name in switches.replace("map_and_filter_fusion", "").split():  # that one crashes 1.15
        trial = step(name, use, **{name: True})
        yield trial.expect(REFUSED) if name == "filter_with_random_uniform_fusion" else trial
    yield step("tuned", use, autotune_cpu_budget=1, autotune_algorithm=0)
    yield step("hoisted", use, hoist_random_uniform=True).expect(HOISTED)
    yield step("vectorized", vectorized)


@program(
    f"data.Options.{{experimental_threading,experimental_distribute}} {X}{{ThreadingOptions,DistributeOptions}} "
    f"{X}ThreadingOptions.{{max_intra_op_parallelism,private_threadpool_size}} "
    f"{X}DistributeOptions.{{auto_shard,num_devices}}"
)
def _(tf, run):
    options = tf.data.Options()
    found = [options.experimental_distribute.auto_shard, options.experimental_threading.private_threadpool_size]
    threads = options.experimental_threading = tf.data.experimental.ThreadingOptions()
    devices = options.experimental_distribute = tf.data.experimental.DistributeOptions()
    threads.max_intra_op_parallelism, threads.private_threadpool_size = 1, 2
    devices.auto_shard, devices.num_devices = False, 2
    return found, options.experimental_distribute.auto_shard, _with(tf, options)


excuse(
    f"{X}{{StatsAggregator,StatsOptions,bytes_produced_stats,latency_stats}} {X}StatsAggregator.get_summary "
    f"{X}StatsOptions.{{aggregator,counter_prefix,latency_all_edges,prefix}}",
    "later releases have no statistics of datasets, and the table of names says so",
)
excuse(
    f"{X}CheckpointInputPipelineHook "
    f"{X}CheckpointInputPipelineHook.{{after_create_session,after_run,before_run,begin,end}}",
    "later releases removed it with the estimators, and the table of names says so",
)


@program(
    f"{X}{{OptionalStructure,get_next_as_optional}} {X}OptionalStructure.from_value "
    f"{X}Optional.{{from_value,none_from_structure}}"
)
def _(tf, run):
    experimental = tf.data.experimental

    def read():
        iterator = tf.data.make_one_shot_iterator(tf.data.Dataset.range(1))
        first = run(experimental.get_next_as_optional(iterator).get_value())
        return first, experimental.get_next_as_optional(iterator).has_value()

    def described():
        optional = experimental.Optional.from_value(tf.constant([1.0]))
        spec = experimental.OptionalStructure(tf.TensorSpec([1], tf.float32))
        return experimental.OptionalStructure.from_value(optional) == spec, optional.get_value()

    yield from steps(
        read=read,
        described=described,
        none=lambda: experimental.Optional.none_from_structure(tf.TensorSpec([], tf.int32)).has_value(),
        no_value=lambda: experimental.Optional.none_from_structure(tf.TensorSpec([], tf.int32)).get_value(),
        structure=lambda: experimental.Optional.from_value(tf.constant([1.0])).value_structure.shape,
    )


excuse(
    f"{X}Optional {X}Optional.{{get_value,has_value,value_structure}} {X}Structure {X}Structure.value_type",
    "abstract: the cases of Optional and of the structures call them on the classes that derive from these",
)


@program(
    f"data.DatasetSpec data.DatasetSpec.from_value {X}Structure.{{is_compatible_with,most_specific_compatible_type}} "
    f"{X}{{get_structure,TensorStructure,SparseTensorStructure,RaggedTensorStructure,TensorArrayStructure}}"
)
def _(tf, run):
    experimental = tf.data.experimental
    dataset = tf.data.Dataset.range(3).batch(2)
    spec = experimental.TensorStructure(tf.int64, [None])
    sparse = experimental.SparseTensorStructure(tf.int32, [2, 3])
    wider = sparse.most_specific_compatible_type(experimental.SparseTensorStructure(tf.int32, [2, 4]))
    others = [experimental.RaggedTensorStructure(tf.int32, [2, None], 1)]
    others.append(experimental.TensorArrayStructure(tf.int32, [2], False, True))
    return [
        experimental.get_structure(dataset) == spec,
        tf.data.DatasetSpec.from_value(dataset) == tf.data.DatasetSpec(spec),
        wider.shape,
        wider.is_compatible_with(sparse),
        [each.value_type.__name__ for each in (sparse, *others)],
    ]
