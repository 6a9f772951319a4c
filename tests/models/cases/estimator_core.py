"""Estimator itself: training, evaluating, predicting and warm starts, on one device or two, and TPUEstimator."""

import os

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import (
    X,
    Y,
    batch,
    batches,
    columns,
    folder,
    line,
    model_fn,
    once,
    receiver,
    served,
    trained,
    weights,
)


@calls("estimator.ModeKeys python.estimator.model_fn.ModeKeys")
def _(keys):
    return keys.TRAIN, keys.EVAL, keys.PREDICT


@calls("estimator.Estimator")
def _(kind):
    estimator = kind(model_fn, trained().model_dir)
    return weights(estimator), estimator.evaluate(batch), list(estimator.predict(batch))


@calls("estimator.EstimatorSpec python.estimator.model_fn.EstimatorSpec")
def _(spec):
    made = spec("infer", {"y": tf.constant(X)})
    return made.predictions, sorted(made.export_outputs), isinstance(made, tf.estimator.EstimatorSpec)


@calls("estimator.RunConfig")
def _(kind):
    config = kind(tf_random_seed=3, save_checkpoints_steps=5).replace(keep_checkpoint_max=1)
    return [
        getattr(config, name)
        for name in ("tf_random_seed", "save_checkpoints_steps", "keep_checkpoint_max", "is_chief", "master")
    ]


@calls("estimator.inputs.numpy_input_fn")
def _(make):
    return list(trained().predict(make({"x": X}, Y, batch_size=3, num_epochs=2, shuffle=False)))


@calls("estimator.add_metrics contrib.estimator.add_metrics")
def _(add):
    return add(trained(), lambda labels: {"labels": tf.metrics.mean(labels)}).evaluate(batch)


@calls("contrib.estimator.forward_features")
def _(forward):
    def rows():
        return tf.data.Dataset.from_tensors({"x": X, "ids": tf.SparseTensor([[1, 0]], [7], [4, 1]), "other": Y})

    exported = forward(trained()).export_saved_model(folder(), receiver)
    return list(forward(trained(), ["x", "ids"], {"ids": -1}).predict(rows)), served(exported)


@calls("contrib.estimator.clip_gradients_by_norm")
def _(clip):
    optimizer = clip(tf.train.MomentumOptimizer(0.5, 0.9), 0.1)
    step = optimizer.minimize(tf.reduce_sum(line({"x": X}) * tf.get_variable("scale", [1])))
    slot = optimizer.get_slot(tf.trainable_variables()[0], *optimizer.get_slot_names())
    return lambda session: [session.run(step), session.run([slot, tf.global_variables()]), optimizer.get_name()]


@once
def warm_started():
    """From a checkpoint that has the rows of `w` in the other order."""
    old, new = (os.path.join(folder(), "words") for _ in range(2))
    for path, words in ((old, "a\nb\n"), (new, "b\na\n")):
        with open(path, "w") as file:
            file.write(words)
    words = tf.estimator.VocabInfo(new, 2, 0, old)
    settings = tf.estimator.WarmStartSettings(trained().model_dir, "w", {"w": words})
    estimator = tf.estimator.Estimator(model_fn, folder(), warm_start_from=settings).train(batches, steps=1)
    return (words, settings), weights(estimator)


@calls("estimator.{WarmStartSettings,VocabInfo}")
def _(kind):
    used, result = warm_started()
    return [isinstance(each, kind) for each in used], result


@calls("estimator.{classifier,regressor}_parse_example_spec")
def _(spec):
    return repr(sorted(spec(columns(), "label", weight_column="weight").items()))


@calls("estimator.experimental.call_logit_fn contrib.estimator.call_logit_fn")
def _(call):
    return call(lambda features, params: line(features) * params["times"], {"x": X}, "train", {"times": 2.0}, None)


@calls("estimator.experimental.dnn_logit_fn_builder contrib.estimator.dnn_logit_fn_builder")
def _(build):
    return build(1, [3], columns(), tf.nn.relu, None, None, False)({"x": X}, "eval")


@calls("estimator.experimental.linear_logit_fn_builder contrib.estimator.linear_logit_fn_builder")
def _(build):
    return build(3, columns())({"x": X})


@calls("keras.estimator.model_to_estimator python.estimator.keras.model_to_estimator")
def _(convert):
    def rows():
        return tf.data.Dataset.from_tensors((X, Y))

    with tf.Graph().as_default(), tf.Session():
        model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=[2], name="out")])
        model.compile("sgd", "mse", ["mae"])
        model.set_weights([numbers(2, 1), numbers(1)])
        estimator = convert(keras_model=model, model_dir=folder(), checkpoint_format="saver")
    estimator.train(rows)
    return estimator.get_variable_value("out/kernel"), estimator.evaluate(rows), list(estimator.predict(rows))


def _trained_with(strategy):
    def two_batches():
        return tf.data.Dataset.from_tensor_slices(({"x": X}, Y)).batch(2).repeat()

    session = tf.ConfigProto(device_count={"CPU": 2})
    config = tf.estimator.RunConfig(folder(), session_config=session, train_distribute=strategy)
    return strategy.num_replicas_in_sync, weights(
        tf.estimator.Estimator(model_fn, config=config).train(two_batches, steps=2)
    )


def _batch_of_each_replica(strategy):
    with tf.Graph().as_default(), tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})) as session:
        iterator = strategy.make_dataset_iterator(tf.data.Dataset.range(8).batch(2))
        session.run(iterator.initialize())
        return session.run(strategy.experimental_local_results(iterator.get_next()))


def _fitted_by_keras(strategy):
    """With a batch size of 1 for each of two replicas, four rows make two steps."""
    with tf.Graph().as_default(), tf.Session(config=tf.ConfigProto(device_count={"CPU": 2})), strategy.scope():
        start = tf.constant_initializer(0.5)
        model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=[2], kernel_initializer=start)])
        model.compile(tf.train.GradientDescentOptimizer(0.1), "mse")
        model.fit(X, Y, batch_size=1, shuffle=False, verbose=0)
        return model.get_weights()


@calls("contrib.distribute.MirroredStrategy")
def _(strategy):
    two = ["/cpu:0", "/cpu:1"]
    return (
        strategy(num_gpus=0).extended.worker_devices,
        _trained_with(strategy(two)),
        _batch_of_each_replica(strategy(two)),
        _fitted_by_keras(strategy(two)),
    )


@calls("contrib.distribute.OneDeviceStrategy")
def _(strategy):
    return _trained_with(strategy("/cpu:0"))


@once
def tpu_estimator_on_a_cpu():
    tpu = tf.contrib.tpu
    used = {}

    def model(features, labels, mode, params):
        plain = model_fn(features, labels, mode)
        metrics = (lambda y: {"mean": tf.metrics.mean(y)}, [plain.predictions["y"]]) if mode == "eval" else None
        used["spec"] = tpu.TPUEstimatorSpec(mode, plain.predictions, plain.loss, plain.train_op, metrics)
        return used["spec"]

    def rows(params):
        return tf.data.Dataset.from_tensor_slices(({"x": X}, Y)).batch(params["batch_size"])

    used["tpu"] = tpu.TPUConfig(2, 8, per_host_input_for_training=tpu.InputPipelineConfig.PER_HOST_V2)
    used["run"] = tpu.RunConfig(cluster=None, master=None, model_dir=folder(), tpu_config=used["tpu"])
    sizes = {"train_batch_size": 2, "eval_batch_size": 4, "predict_batch_size": 3}
    estimator = used["estimator"] = tpu.TPUEstimator(
        model, config=used["run"], use_tpu=False, export_to_tpu=False, **sizes
    )
    estimator.train(rows, max_steps=2)
    exported = served(estimator.export_saved_model(folder(), receiver))
    return used, [weights(estimator), estimator.evaluate(rows, 1), list(estimator.predict(rows)), exported]


@calls("contrib.tpu.{TPUEstimator,TPUEstimatorSpec,RunConfig,TPUConfig}")
@calls("estimator.tpu.{TPUEstimator,TPUEstimatorSpec,RunConfig,TPUConfig}")
def _(kind):
    used, result = tpu_estimator_on_a_cpu()
    return [key for key in sorted(used) if isinstance(used[key], kind)], result


@calls("{contrib,estimator}.tpu.InputPipelineConfig")
def _(kinds):
    return tpu_estimator_on_a_cpu()[0]["tpu"].per_host_input_for_training == kinds.PER_HOST_V2, kinds.PER_HOST_V1


@calls("contrib.tpu.bfloat16_scope")
def _(scope):
    with scope():
        half = tf.get_variable("half", [2], tf.bfloat16)
    return half.dtype.name, tf.cast(half, np.float32)
