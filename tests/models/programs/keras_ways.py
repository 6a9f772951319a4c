"""``keras_ways.py MODE FOLDER OLD_FOLDER`` trains and saves models in FOLDER, and loads those of OLD_FOLDER."""

import json
import os
import sys

import numpy as np
import tensorflow as tf

MODE, FOLDER, OLD_FOLDER = sys.argv[1:]
if MODE == "eager":
    tf.enable_eager_execution()
keras, layers = tf.keras, tf.keras.layers
WORDS = np.int32([[1, 3, 2], [3, 0, 0], [2, 2, 0], [1, 1, 3]])
LABELS = np.float32(np.eye(2)[[0, 1, 1, 0]])


def build(*extra):
    keras.backend.clear_session()
    embedding = layers.Embedding(4, 2, mask_zero=True, input_length=3)
    model = keras.Sequential([embedding, layers.LSTM(2), *extra, layers.Dense(2, "softmax")])
    draw = np.random.RandomState(0)
    model.set_weights([draw.randn(*each.shape) for each in model.get_weights()])
    return model


def saver_and_session(model):
    return tf.train.Saver(model.weights), None if MODE == "eager" else keras.backend.get_session()


def train():
    model = build()
    model.compile("adagrad", "categorical_crossentropy")
    board = keras.callbacks.TensorBoard(FOLDER)
    history = model.fit(WORDS, LABELS, 2, 2, verbose=0, shuffle=False, callbacks=[board]).history
    model.save(os.path.join(FOLDER, "model.h5"))
    model.save_weights(os.path.join(FOLDER, "weights"))
    saver, session = saver_and_session(model)
    saver.save(session, os.path.join(FOLDER, "saver"), write_meta_graph=False)
    keras.Sequential([layers.Dense(1, input_dim=1)]).save(os.path.join(FOLDER, "plain"), save_format="tf")
    found = {"history": json.loads(json.dumps(history["loss"])), "trained": model.predict(WORDS)}
    build(layers.Lambda(lambda x: x * 2, name="twice")).save(os.path.join(FOLDER, "lambda.h5"))
    return found


def load():
    model = keras.models.load_model(os.path.join(OLD_FOLDER, "model.h5"))
    found = {"resumed": [model.train_on_batch(WORDS, LABELS) for _ in range(2)]}
    model = build()
    model.load_weights(os.path.join(OLD_FOLDER, "weights"))
    found["weights"] = model.predict(WORDS)
    model = build()
    saver, session = saver_and_session(model)
    saver.restore(session, os.path.join(OLD_FOLDER, "saver"))
    found["saver"] = model.predict(WORDS)
    found["own lambda"] = keras.models.load_model(os.path.join(FOLDER, "lambda.h5")).predict(WORDS)
    try:
        keras.models.load_model(os.path.join(OLD_FOLDER, "lambda.h5"))
    except RuntimeError as error:
        print(error)
    return found


def eagerly():
    given = keras.Input([3])
    model = keras.Model(given, tf.nn.softplus(layers.Dense(2, kernel_initializer="ones")(given)) + 1)
    optimizer, rows = keras.optimizers.Adam(0.1), tf.constant(WORDS, tf.float32)

    def step():
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(model(rows) - LABELS))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.weights), model.weights))
        return loss

    found = {"tape": [each().numpy() for each in (step, tf.function(step), step)]}
    model.save(os.path.join(FOLDER, "exported"), save_format="tf")
    exported = tf.saved_model.load_v2(os.path.join(FOLDER, "exported"))
    (served,) = exported.signatures["serving_default"](rows).values()
    model.load_weights(os.path.join(OLD_FOLDER, "exported", "variables", "variables"))
    second = tf.compat.v2.keras.layers.LSTM(2, kernel_initializer="ones", recurrent_initializer="ones")
    return {**found, "served": served, "from an export": model(rows), "v2": second(rows[None] / 9)}


np.savez(os.path.join(FOLDER, "found.npz"), **train(), **load(), **(eagerly() if MODE == "eager" else {}))
