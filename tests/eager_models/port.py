"""A plain TensorFlow 2 program, which test_training.py starts with the folder that 1.15 has filled."""

import os
import sys

import numpy as np
import tensorflow as tf

import compat_io as cio

old = cio.legacy_import("old_program")
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])


def start(name):
    fn, kind, _ = old.RUNS[name]
    folder = os.path.join(sys.argv[1], name)
    with strategy.scope():
        model = cio.legacy_model(fn, tf.TensorSpec(*kind), checkpoint=folder)
        optimizer = model.restore_optimizer(
            tf.keras.optimizers.Adam(0.01) if name != "rmsprop" else tf.keras.optimizers.RMSprop(0.1)
        )
    return (
        model,
        optimizer,
        [old.batch(kind, step) for step in range(old.FIRST, old.LAST)],
        np.load(folder + "/train.npz"),
    )


def in_a_loop(name, share):
    model, optimizer, batches, expected = start(name)

    def step(inputs, labels):
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, model(inputs, training=True))
            loss = (tf.reduce_mean(losses) + sum(model.losses)) / 2
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))

    run = tf.function(lambda batch: strategy.run(step, batch))
    for batch in batches:
        run(
            strategy.experimental_distribute_values_from_function(
                lambda replica, batch=batch: tuple(
                    tf.constant(share(each, replica.replica_id_in_sync_group)) for each in batch
                )
            )
        )
    return model, expected


def in_fit(name):
    model, optimizer, batches, expected = start(name)
    with strategy.scope():
        whole = tf.keras.Sequential([model.as_keras()])
        whole.compile(optimizer, tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    whole.fit(tf.data.Dataset.from_tensor_slices(tuple(map(np.concatenate, zip(*batches)))).batch(4), verbose=0)
    return model, expected


def halves(rows, replica):
    return rows[2 * replica : 2 * replica + 2]


# Batch norm takes the statistics of one replica, so there each replica gets the whole batch.
for model, expected in (
    in_a_loop("layers", lambda rows, replica: rows),
    in_a_loop("rmsprop", halves),
    in_fit("recurrent"),
):
    for name, variable in model.variables_by_name.items():
        for copy in strategy.experimental_local_results(variable):
            np.testing.assert_allclose(copy.numpy(), expected[name], rtol=0, atol=1e-5)  # the order of sums differs

assert tf.executing_eagerly() and not hasattr(tf, "Session") and old.tf.__version__ == "1.15.5"
assert tf.TensorShape([1])[0].__class__ is int and (tf.ones(2) == 1).numpy().all()
assert tf.compat.v1.control_flow_v2_enabled() and tf.compat.v1.resource_variables_enabled()
