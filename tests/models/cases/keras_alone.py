"""Standalone Keras. The expected values need Keras 2.2.4 beside TensorFlow 1.15."""

import keras
import tensorflow as tf

from tests.models.cases import _keras
from tests.models.cases._keras import X, in_session, small, trained


@in_session("keras_alone.models.Sequential")
def _(kind):
    model = small(keras, loss="categorical_crossentropy", metrics=["accuracy"])
    return keras.__version__, isinstance(model, kind), _keras.fitted(model)


@in_session("keras_alone.optimizers.{SGD,RMSprop,Adagrad,Adadelta,Adam,Adamax,Nadam}")
def _(kind):
    optimizer = kind(clipnorm=0.1)
    # The Adams read the count of steps while it is being raised. This late, one more changes nothing.
    keras.backend.set_value(optimizer.iterations, 10**6)
    return trained(small(keras, optimizer))


@in_session("keras_alone.losses.{binary_crossentropy,categorical_crossentropy,cosine_proximity}")
def _(loss):
    return [trained(small(keras, loss=loss, last=last)) for last in ("softmax", "sigmoid")]


@in_session("keras_alone.layers.GRU")
def _(kind):
    return _keras.tagger(keras, kind(2, return_sequences=True))


@in_session("keras_alone.layers.Bidirectional")
def _(kind):
    return _keras.tagger(keras, kind(keras.layers.LSTM(2, return_sequences=True)))


@in_session("keras_alone.layers.BatchNormalization")
def _(kind):
    return _keras.convolved(keras, kind)


@in_session("keras_alone.layers.Layer")
def _(base):
    return _keras.own_layer(keras, base)


@in_session("keras_alone.utils.Sequence")
def _(base):
    return _keras.generated(keras, base)


@in_session("keras_alone.callbacks.{ModelCheckpoint,EarlyStopping,ReduceLROnPlateau,CSVLogger,TensorBoard}")
def _(kind):
    return _keras.called_back(keras, kind)


@in_session("keras_alone.models.load_model")
def _(load):
    return _keras.reloaded(keras, load, "rmsprop")


@in_session("keras_alone.models.model_from_json")
def _(from_json):
    return _keras.rebuilt(keras, from_json)


@in_session("keras_alone.backend.function")
def _(function):
    model = small(keras)
    slopes = keras.backend.gradients(tf.log(model.output[:, 0]), model.input)
    return function([model.input, keras.backend.learning_phase()], slopes)([X, 0])
