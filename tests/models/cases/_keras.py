"""What the cases of tf.keras and of standalone Keras share."""

import csv
import os

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import files, folder

X = numbers(4, 3)
Y = np.eye(2, dtype=np.float32)[[0, 1, 1, 0]]
IDS = np.array([[1, 4, 2], [3, 0, 0], [2, 2, 0], [4, 1, 3]], np.int32)
QUIET = {"shuffle": False, "verbose": 0}


def in_session(names):
    """As ``calls``, but the whole case runs in the session. Keras takes that one, so it keeps none between cases."""

    def register(case):
        def later(thing):
            return lambda session: [
                case(thing),
                [f"{each.op.name} {each.shape.as_list()}" for each in tf.global_variables()],
            ]

        later.__module__ = case.__module__
        calls(names)(later)
        return case

    return register


def ready(model, optimizer="sgd", loss="mse", **options):
    """Compiled, and with trainable weights that were not drawn."""
    model.compile(optimizer, loss, **options)
    if not isinstance(model, tf.keras.Model):
        # Standalone Keras may update a weight while another gradient still reads it. A norm waits for them all.
        model.optimizer.clipnorm = getattr(model.optimizer, "clipnorm", 1000.0)
    drawn = {each.name for each in model.trainable_weights}
    pairs = enumerate(zip([each for layer in model.layers for each in layer.weights], model.get_weights()))
    model.set_weights([numbers(*old.shape, seed=n) / 2 if each.name in drawn else old for n, (each, old) in pairs])
    return model


def small(keras, optimizer="sgd", loss="mse", last="softmax", **options):
    layers = [keras.layers.Dense(3, activation="tanh", input_shape=(3,)), keras.layers.Dense(2, activation=last)]
    return ready(keras.models.Sequential(layers), optimizer, loss, **options)


def trained(model, x=X, y=Y):
    """Two steps. With plain gradient descent, the weights give the gradients."""
    return [model.train_on_batch(x, y) for _ in range(2)], model.get_weights(), model.predict(x)


def fitted(model):
    options = {"validation_split": 0.25, "class_weight": {0: 1.0, 1: 3.0}, **QUIET}
    history = model.fit(X, Y, batch_size=2, epochs=2, **options).history
    return history, model.evaluate(X, Y, 3, 0, 1 + Y[:, 0]), model.predict_classes(X), model.metrics_names


def tagger(keras, layer):
    """Its loss is masked."""
    layers = [keras.layers.Embedding(5, 2, mask_zero=True, input_length=3), layer]
    layers.append(keras.layers.TimeDistributed(keras.layers.Dense(5, activation="softmax")))
    model = ready(
        keras.models.Sequential(layers), keras.optimizers.SGD(0.5), "categorical_crossentropy", metrics=["acc"]
    )
    return trained(model, IDS, np.eye(5)[IDS[::-1]])


def convolved(keras, normalization):
    image = keras.layers.Input((4, 4, 1))
    maps = keras.layers.LeakyReLU()(normalization(momentum=0.5)(keras.layers.Conv2D(2, 3, padding="same")(image)))
    maps = keras.layers.concatenate([keras.layers.UpSampling2D()(keras.layers.MaxPooling2D()(maps)), image])
    model = ready(keras.models.Model(image, keras.layers.Dense(2)(keras.layers.Flatten()(maps))))
    return trained(model, numbers(4, 4, 4, 1))


def generated(keras, base):
    class Halves(base):
        def __len__(self):
            return 2

        def __getitem__(self, n):
            return X[n::2], Y[n::2]

    model = small(keras)
    first = model.fit_generator(Halves(), epochs=2, validation_data=Halves(), workers=0, **QUIET).history
    second = model.fit_generator((Halves()[n % 2] for n in range(99)), 2, verbose=0).history
    return first, second, model.predict_generator(Halves(), workers=0)


def called_back(keras, kind):
    path = folder()
    given = {
        "ModelCheckpoint": lambda: kind(os.path.join(path, "{epoch}-{loss:.2f}.h5"), save_best_only=True),
        "EarlyStopping": lambda: kind(min_delta=1, patience=1, restore_best_weights=True),
        "LearningRateScheduler": lambda: kind(lambda epoch: 0.5 / (1 + epoch)),
        "ReduceLROnPlateau": lambda: kind(min_delta=1, patience=1, factor=0.5),
        "CSVLogger": lambda: kind(os.path.join(path, "log.csv")),
        "TensorBoard": lambda: kind(path, **({"profile_batch": 0} if keras.__version__.endswith("tf") else {})),
    }
    model = small(keras)
    history = model.fit(X, Y, epochs=3, validation_data=(X, Y), callbacks=[given[kind.__name__]()], **QUIET).history
    written = files(path, ".h5")
    for name in files(path, ".csv"):
        with open(os.path.join(path, name)) as file:
            written += [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]
    for name in (name for name in files(path) if "tfevents" in name):
        events = tf.train.summary_iterator(os.path.join(path, name))
        written += sorted((event.step, each.tag, each.simple_value) for event in events for each in event.summary.value)
    return history, model.get_weights(), written


def reloaded(keras, load, optimizer):
    """Training goes on from the optimiser's saved state."""
    model, path = small(keras, optimizer), os.path.join(folder(), "model.h5")
    model.train_on_batch(X, Y)
    model.save(path)
    return trained(load(path))


def rebuilt(keras, from_json):
    model, path = small(keras), os.path.join(folder(), "weights.h5")
    model.save_weights(path)
    again = from_json(model.to_json())
    again.load_weights(path, by_name=True)
    return [layer.name for layer in again.layers], again.predict(X)


def own_layer(keras, base):
    class Scale(base):
        def build(self, shape):
            self.scale = self.add_weight(
                name="scale", shape=(3,), initializer="ones", regularizer=keras.regularizers.l2(0.1)
            )
            super().build(shape)

        def call(self, inputs):
            self.add_loss(keras.backend.mean(keras.backend.square(inputs * self.scale)), inputs)
            return inputs * self.scale

    given = keras.layers.Input((3,))
    hidden = keras.layers.Lambda(lambda x: tf.nn.elu(x[:, :2]))(Scale()(given))
    model = keras.models.Model(given, hidden)
    model.add_loss(keras.backend.mean(keras.backend.abs(hidden)))
    # Not the losses of the steps: in standalone Keras, the regulariser's value races with the update.
    return ready(model).evaluate(X, Y, verbose=0), trained(model)[1:]
