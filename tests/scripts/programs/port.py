"""original.py through legacy_model. The arguments are the checkpoint's folder and any words that are asked for."""

import sys

import keras
import numpy as np
import tensorflow as tf

import compat_io as cio

asked = sys.argv[2:]
original = cio.legacy_import("original")
model = cio.legacy_model(original.network, tf.TensorSpec([None, 4], tf.int64), checkpoint=sys.argv[1])
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)
if "new-optimizer" not in asked:
    model.restore_optimizer(optimizer)
loss_of = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
averages = [each for name, each in model.variables_by_name.items() if "moving" in name]
factor = 1.0


@tf.function
def step(words, labels):
    before = [each + 0 for each in averages]
    with tf.GradientTape() as tape:
        loss = loss_of(labels, model(words, training=True)) + (0 if "no-regulariser" in asked else sum(model.losses))
        loss *= factor
    optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
    for variable, value in zip(averages, before) if "still-norm" in asked else ():
        variable.assign(value)


# Not the old data: the port is handed that.
dataset = tf.data.Dataset.from_tensor_slices((np.zeros([48, 4], np.int64), np.zeros(48, np.int64))).batch(16)
if "fit" in asked:
    whole = keras.Sequential([keras.Input([4], dtype="int64"), model.as_keras()])
    whole.compile(optimizer, loss_of, metrics=["accuracy"], steps_per_execution=2 if "in-twos" in asked else 1)
    whole.fit(dataset, validation_data=dataset, epochs=10)
    sys.exit()
if "frozen" in asked:  # right in eager code, but the function keeps the factor that it was traced with
    factor = 2.0
    step.get_concrete_function(*next(iter(dataset)))
    factor = 1.0
for _ in range(10):
    for batch in dataset:
        step(*batch)
