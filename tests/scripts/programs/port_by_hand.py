"""original.py, rewritten with Keras 3. The arguments are the checkpoint's folder and any words that are asked for."""

import sys

import keras
import numpy as np
import tensorflow as tf

old, asked = tf.train.load_checkpoint(sys.argv[1]), sys.argv[2:]
model = keras.Sequential(
    [
        keras.Input([4], dtype="int32"),
        keras.layers.Embedding(30, 6, name="words"),
        keras.layers.LSTM(5),
        keras.layers.Dense(7, kernel_regularizer=keras.regularizers.L2(0.01), name="hidden"),
        keras.layers.BatchNormalization(name="norm"),
        keras.layers.ReLU(),
        keras.layers.Dropout(0.3 if "other-rate" in asked else 0.25),
        keras.layers.Dense(3, name="logits"),
    ]
)


def weights(slot=""):
    def gates(name):
        i, j, f, o = np.split(old.get_tensor("rnn/basic_lstm_cell/" + name + slot), 4, -1)
        f = f + (name == "bias" and not slot)
        return np.concatenate([i, j, f, o] if "swapped-gates" in asked else [i, f, j, o], -1)

    rest = "dense/kernel dense/bias batch_normalization/gamma batch_normalization/beta dense_1/kernel dense_1/bias"
    rest = [old.get_tensor(name + slot) for name in rest.split()]
    return [old.get_tensor("embedding" + slot), *np.split(gates("kernel"), [6]), gates("bias"), *rest]


for variable, value in zip(model.trainable_weights, weights()):
    variable.assign(value)
for name in () if "new-averages" in asked else ("moving_mean", "moving_variance"):
    getattr(model.get_layer("norm"), name).assign(old.get_tensor("batch_normalization/" + name))
optimizer = keras.optimizers.Adam(0.01, epsilon=1e-8)
optimizer.build(model.trainable_weights)
optimizer.iterations.assign(old.get_tensor("global_step"))
for variable, value in zip([*optimizer._momentums, *optimizer._velocities], [*weights("/Adam"), *weights("/Adam_1")]):
    variable.assign(value)
loss_of = keras.losses.SparseCategoricalCrossentropy(from_logits=True)


def step(words, labels):
    with tf.GradientTape() as tape:
        loss = loss_of(labels, model(words, training=True)) + sum(model.losses)
    gradients = map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_weights))
    optimizer.apply_gradients(zip(gradients, model.trainable_weights))


def epoch(dataset):
    for batch in dataset:
        step(*batch)


# Not the old data: the port is handed that.
words, labels = np.zeros([48, 4], np.int32), np.zeros(48, np.int64)
dataset = tf.data.Dataset.from_tensor_slices((words, labels)).batch(16, drop_remainder=True)
for _ in range(10):
    if "no-dataset" in asked:
        step(words[:16], labels[:16])
    else:
        (tf.function(epoch, jit_compile=True) if "one-function" in asked else epoch)(dataset)
