"""contrib's optimisers, its older estimators and their feature columns, and its tools for training."""

import os

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import X, Y, folder, model_fn, receiver, start_from_names, weights
from tests.models.cases._gradients import with_gradients

layers, learn = tf.contrib.layers, tf.contrib.learn


def loss():
    """One variable has a dense gradient, and one a sparse."""
    rows = tf.gather(tf.get_variable("rows", initializer=numbers(3, 2)), [0, 2, 2])
    return tf.reduce_sum(tf.square(rows * tf.get_variable("scale", initializer=numbers(2)) - 1))


def stepped(step):
    return lambda session: [[session.run(step) for _ in range(3)], session.run(tf.global_variables())]


def descended(optimizer):
    return stepped(tf.group(optimizer.minimize(loss(), tf.train.get_or_create_global_step())))


@calls("contrib.opt.{LazyAdam,Nadam,AdaMax,LARS,PowerSign,AddSign,RegAdagrad}Optimizer")
def _(kind):
    return descended(kind(learning_rate=0.1))


@calls("contrib.opt.{AdamW,MomentumW}Optimizer")
def _(kind):
    # The gradients are given, because the decay races with whatever reads a variable to compute them.
    given = [tf.IndexedSlices(tf.constant(X[:2]), tf.constant([0, 2])), tf.constant(X[3])]
    variables = [tf.get_variable("rows", [3, 2]), tf.get_variable("scale", [2])]
    return stepped(kind(0.05, 0.1, 0.8).apply_gradients(list(zip(given, variables))))


@calls("contrib.opt.MovingAverageOptimizer")
def _(kind):
    optimizer = kind(tf.train.GradientDescentOptimizer(0.1), 0.5)
    run, saver = descended(optimizer), optimizer.swapping_saver()
    return lambda session: [run(session), tf.train.load_variable(saver.save(session, folder() + "/model"), "scale")]


@calls("contrib.mixed_precision.LossScaleOptimizer")
def _(kind):
    scale = tf.contrib.mixed_precision.ExponentialUpdateLossScaleManager(8, 2)
    return descended(kind(tf.train.GradientDescentOptimizer(0.1), scale))


@calls("contrib.constrained_optimization.AdditiveExternalRegretOptimizer")
def _(kind):
    point = tf.get_variable("point", [2]) + 0  # a copy, so that no update races with a read

    class Problem(tf.contrib.constrained_optimization.ConstrainedMinimizationProblem):
        objective, constraints = tf.reduce_sum(point**2), 1 - point

    optimizer = kind(tf.train.GradientDescentOptimizer(0.1), tf.train.GradientDescentOptimizer(0.2))
    return stepped(tf.group(optimizer.minimize(Problem())))


def rows():
    return {"x": tf.constant(X)}, tf.constant(Y)


def old_model(features, labels, mode):
    labels = labels if labels is None else tf.reshape(labels, [-1, 1])
    spec = model_fn(features if isinstance(features, dict) else {"x": features}, labels, mode)
    return learn.ModelFnOps(mode, spec.predictions, spec.loss, spec.train_op)


@calls("contrib.learn.{DNNClassifier,LinearRegressor} contrib.kernel_methods.KernelLinearClassifier")
def _(kind):
    options = {"hidden_units": [3]} if "DNN" in kind.__name__ else {}
    estimator = kind(feature_columns=[layers.real_valued_column("x", 2)], model_dir=folder(), **options)
    return weights(estimator.fit(input_fn=rows, steps=2, monitors=[start_from_names()]))


@calls("contrib.learn.Estimator")
def _(kind):
    estimator = kind(old_model, folder()).fit(input_fn=rows, steps=2)
    metrics = {"off": learn.MetricSpec(tf.contrib.metrics.streaming_mean_absolute_error, "y")}
    return estimator.evaluate(input_fn=rows, steps=1, metrics=metrics), next(estimator.predict(input_fn=rows))


@calls("contrib.learn.SKCompat")
def _(kind):
    model = kind(learn.Estimator(old_model, folder())).fit(X, Y, batch_size=4, steps=2)
    return model.predict(X), model.score(X, Y)


@calls("contrib.learn.RunConfig")
def _(kind):
    config = kind(tf_random_seed=3, save_checkpoints_steps=5).replace(keep_checkpoint_max=1)
    return config.tf_random_seed, config.save_checkpoints_secs, config.keep_checkpoint_max, config.is_chief


@calls("contrib.learn.learn_runner.run")
def _(run):
    def experiment(config, _):
        return learn.Experiment(
            learn.Estimator(old_model, config=config), rows, rows, train_steps=2, eval_steps=1, eval_delay_secs=0
        )

    return run(experiment, run_config=learn.RunConfig(model_dir=folder()), schedule="train_and_evaluate")[0]


def columns():
    words = tf.SparseTensor([[0, 0], [0, 1], [1, 0], [3, 0]], ["a", "b", "c", "a"], [4, 2])
    x, hashed = layers.real_valued_column("x", 2), layers.sparse_column_with_hash_bucket("words", 7)
    buckets, keyed = layers.bucketized_column(x, [-0.2, 0.2]), layers.sparse_column_with_keys("keys", ["c", "a"])
    crosses = [layers.crossed_column([buckets, hashed], 11), layers.crossed_column([keyed, hashed], 5, hash_key=7)]
    return {"x": tf.constant(X), "words": words, "keys": words}, [x, buckets], [hashed, keyed, *crosses]


@calls("contrib.layers.input_from_feature_columns")
def _(join):
    features, dense, sparse = columns()
    embedded = [layers.embedding_column(each, 2) for each in sparse]
    return with_gradients(join(features, [*dense, *embedded, layers.one_hot_column(sparse[1])]))


@calls("contrib.layers.weighted_sum_from_feature_columns")
def _(weigh):
    features, dense, sparse = columns()
    return with_gradients(weigh(features, dense + sparse, 2)[0])


@calls("contrib.feature_column.sequence_input_layer")
def _(join):
    ids = tf.contrib.feature_column.sequence_categorical_column_with_hash_bucket("words", 7)
    return with_gradients(join(columns()[0], [tf.feature_column.embedding_column(ids, 2)]))


@calls("contrib.predictor.from_saved_model")
def _(load):
    estimator = tf.estimator.Estimator(model_fn, folder()).train(rows, steps=1)
    return load(estimator.export_saved_model(folder(), receiver))({"x": X}), tf.contrib.predictor.from_estimator(
        estimator, receiver
    )({"x": X})


@calls("contrib.tensorboard.plugins.projector.visualize_embeddings")
def _(visualize):
    config, path = tf.contrib.tensorboard.plugins.projector.ProjectorConfig(), folder()
    config.embeddings.add(tensor_name="words:0", metadata_path="words.tsv").sprite.single_image_dim.extend([2, 2])
    with tf.summary.FileWriter(path) as writer:
        visualize(writer, config)
    with open(os.path.join(path, "projector_config.pbtxt")) as file:
        return file.read()


@calls("contrib.training.{RandomStrategy,GreedyLoadBalancingStrategy}")
def _(kind):
    strategy = kind(3) if "Random" in kind.__name__ else kind(3, tf.contrib.training.byte_size_load_fn)
    with tf.Graph().as_default(), tf.device(tf.train.replica_device_setter(3, ps_strategy=strategy)):
        return [tf.get_variable(f"v{n}", [size]).device for n, size in enumerate([9, 1, 4, 2, 2])]


@calls("contrib.training.resample_at_rate")
def _(resample):
    return resample([tf.range(3)], tf.constant([0.0, 2.0, 4.0]), seed=1)


@calls("contrib.training.rejection_sample")
def _(sample):
    count = tf.data.make_one_shot_iterator(tf.data.Dataset.range(999)).get_next()
    odd = sample([count], lambda row: tf.cast(row[0] % 2, tf.float32), 3)

    def run(session):
        coordinator = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(session, coordinator)
        try:
            return session.run(odd)
        finally:
            coordinator.request_stop()
            coordinator.join(threads)

    return run


@calls("contrib.training.SequenceQueueingStateSaver")
def _(kind):
    saver = kind(1, 2, 4, "only", {"x": X}, {}, {"sum": tf.zeros([2])})
    batch = saver.next_batch
    total = batch.state("sum") + tf.reduce_sum(batch.sequences["x"], 1)
    with tf.control_dependencies([batch.save_state("sum", total)]):
        step = tf.identity(total), batch.key, batch.length
    return lambda session: [session.run(each) for each in (saver.prefetch_op, step, step)]


@calls("contrib.quantize.create_{training,eval}_graph")
def _(rewrite):
    output = layers.conv2d(tf.constant(9 * numbers(1, 3, 3, 1)), 2, 2, activation_fn=tf.nn.relu6)
    output = tf.identity(output)  # only what reads the activation is rewired
    rewrite()
    return sorted(op.name for op in tf.get_default_graph().get_operations() if "FakeQuant" in op.type), with_gradients(
        output
    )


@calls("contrib.model_pruning.Pruning")
def _(kind):
    pruning = tf.contrib.model_pruning
    output = pruning.masked_fully_connected(tf.constant(X), 4)
    options = pruning.get_pruning_hparams().parse("threshold_decay=0.0")
    run = stepped(tf.group(kind(options, tf.train.get_or_create_global_step(), tf.constant(0.5)).mask_update_op()))
    return lambda session: [run(session), session.run(with_gradients(output))]
