"""tf.keras: training, callbacks, saving and preprocessing."""

import os

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases import _keras
from tests.models.cases._estimators import folder, served, weights
from tests.models.cases._keras import IDS, QUIET, X, Y, in_session, ready, small, trained

keras = tf.keras


@in_session("keras.Sequential python.keras.models.Sequential")
def _(kind):
    return kind is keras.Sequential, _keras.fitted(small(keras, loss="categorical_crossentropy", metrics=["accuracy"]))


@in_session("keras.optimizers.{SGD,RMSprop,Adagrad,Adadelta,Adam,Adamax,Nadam,Ftrl}")
def _(kind):
    return trained(small(keras, kind()))


@in_session("keras.losses.{binary_crossentropy,categorical_crossentropy,cosine,cosine_proximity,CosineSimilarity}")
def _(loss):
    loss = loss() if isinstance(loss, type) else loss
    return [trained(small(keras, loss=loss, last=last)) for last in ("softmax", "sigmoid")]


@in_session("keras.losses.sparse_categorical_crossentropy")
def _(loss):
    return trained(small(keras, loss=loss, metrics=["acc"]), X, Y.argmax(1))


@in_session("keras.layers.{LSTM,GRU,SimpleRNN}")
def _(kind):
    return _keras.tagger(keras, kind(2, return_sequences=True))


@in_session("keras.layers.Bidirectional")
def _(kind):
    return _keras.tagger(keras, kind(keras.layers.LSTM(2, return_sequences=True)))


@in_session("keras.layers.BatchNormalization")
def _(kind):
    return _keras.convolved(keras, kind)


@in_session("keras.layers.Layer")
def _(base):
    return _keras.own_layer(keras, base)


@in_session("keras.Input")
def _(given):
    """Plain ops between layers are made again when the model is called on another tensor."""
    inputs = given([3])
    first, rest = tf.split(inputs, [1, 2], -1)
    joined = tf.concat([rest, first * 2], -1)
    return keras.backend.eval(keras.Model(inputs, tf.add_n([joined, inputs]))(tf.constant(X)))


@in_session("keras.Model")
def _(base):
    class Two(base):
        def __init__(self):
            super().__init__()
            self.stack = [
                keras.layers.Dense(2, kernel_initializer=tf.constant_initializer(numbers(n, 2))) for n in (3, 2)
            ]

        def call(self, inputs):
            return self.stack[1](tf.tanh(self.stack[0](inputs)))

    model, rows = Two(), tf.data.Dataset.from_tensor_slices((X, Y)).batch(2)
    model.compile(tf.train.MomentumOptimizer(0.1, 0.9), "mse", ["mae", keras.metrics.CategoricalAccuracy()])
    history = model.fit(rows.repeat(), epochs=2, steps_per_epoch=2, **QUIET).history
    return history, model.evaluate(rows, verbose=0), model.predict(rows, steps=2), model.get_weights()


@in_session("keras.utils.Sequence")
def _(base):
    return _keras.generated(keras, base)


@in_session("keras.callbacks.{ModelCheckpoint,EarlyStopping,LearningRateScheduler,ReduceLROnPlateau}")
@in_session("keras.callbacks.{CSVLogger,TensorBoard}")
def _(kind):
    return _keras.called_back(keras, kind)


@in_session("keras.models.load_model")
def _(load):
    return _keras.reloaded(keras, load, "adam")


@in_session("keras.models.model_from_json")
def _(from_json):
    return _keras.rebuilt(keras, from_json)


@in_session("keras.Model.save_weights")
def _(save):
    model, path = ready(keras.Sequential([keras.layers.LSTM(2, input_shape=(3, 1))])), os.path.join(folder(), "weights")
    save(model, path)
    again = keras.models.clone_model(model)
    again.load_weights(path).expect_partial().assert_existing_objects_matched()
    return tf.train.list_variables(path), again.predict(X[..., None])


@in_session("train.Checkpoint")
def _(kind):
    model = small(keras, "adam")
    model.train_on_batch(X, Y)
    checkpoint = kind(model=model, optimizer=model.optimizer)
    path = checkpoint.save(os.path.join(folder(), "model"))
    first = trained(model)
    checkpoint.restore(path).assert_consumed().run_restore_ops()
    return tf.train.list_variables(path), first, trained(model)


@in_session("keras.experimental.export_saved_model contrib.saved_model.save_keras_model")
def _(export):
    path = os.path.join(folder(), "exported")
    export(small(keras), path)
    return served(path, X), keras.experimental.load_from_saved_model(path).predict(X)


@calls("keras.layers.DenseFeatures")
def _(kind):
    column = tf.feature_column
    ids = column.embedding_column(column.categorical_column_with_identity("ids", 5), 2)
    output = kind([ids, column.numeric_column("x", [3])])({"ids": tf.constant(IDS), "x": tf.constant(X)})
    return output, tf.convert_to_tensor(tf.gradients(output, tf.trainable_variables())[0])


@calls("keras.preprocessing.text.Tokenizer")
def _(kind):
    words = kind(4, oov_token="?")
    words.fit_on_texts(["One fish, two fish.", "Red fish; one!"])
    return words.word_index, words.texts_to_sequences(["one blue fish"]), words.texts_to_matrix(["fish fish"], "tfidf")


@calls("keras.preprocessing.sequence.pad_sequences")
def _(pad):
    return pad([[1], [2, 3, 4]]), pad([[1], [2, 3, 4]], 2, padding="post", value=9)


@calls("keras.preprocessing.image.ImageDataGenerator")
def _(kind):
    images, state = kind(featurewise_center=True, horizontal_flip=True, rescale=0.5), np.random.get_state()
    # The real one needs SciPy, even to flip.
    images.apply_transform = lambda image, drawn: image[:, ::-1] if drawn["flip_horizontal"] else image
    images.fit(numbers(4, 2, 2, 1))
    batch = next(images.flow(numbers(4, 2, 2, 1), Y, 3, seed=1))
    np.random.set_state(state)  # flow seeds NumPy's own generator
    return batch


@calls("keras.applications.MobileNet")
def _(kind):
    model = kind((32, 32, 3), alpha=0.125, weights=None, classes=3)
    return lambda session: ([layer.name for layer in model.layers], model.predict(numbers(1, 32, 32, 3)))


@in_session("keras.estimator.model_to_estimator")
def _(convert):
    def rows():
        return tf.data.Dataset.from_tensors((X, Y))

    estimator = convert(small(keras, "adagrad", metrics=["acc"]), model_dir=folder()).train(rows)
    return weights(estimator), estimator.evaluate(rows)


@in_session("keras.layers.Input")
def _(given):
    sparse = given((3,), sparse=True, batch_size=2)
    model = keras.Model(sparse, keras.layers.Lambda(tf.sparse.to_dense)(sparse) * 2)
    return model(tf.SparseTensor([[0, 1], [1, 2]], [1.0, 3.0], [2, 3]))


@in_session("keras.experimental.SequenceFeatures")
def _(kind):
    columns = tf.feature_column
    words = columns.indicator_column(columns.sequence_categorical_column_with_vocabulary_list("words", ["a", "b"]))
    kinds = columns.indicator_column(columns.categorical_column_with_vocabulary_list("kind", ["a", "b"]))
    found = [
        kind([words])({"words": tf.SparseTensor([[0, 0], [0, 1], [1, 0]], ["b", "a", "b"], [2, 2])}),
        keras.layers.DenseFeatures([kinds])({"kind": tf.constant(["b", "c"])}),
    ]
    tf.tables_initializer().run()
    return found
