"""A training step of models from 1.15's own Python, against the same models from tf-keras and tf-slim."""

import importlib
from typing import Any, Callable, Iterator

import numpy as np
import tensorflow as tf

import compat_io as cio
from benchmarks.timing import Contest, Work, repeated

STEPS = 100
_DRAW = np.random.RandomState(0)
PICTURES, WORDS = _DRAW.rand(32, 28, 28, 3).astype("float32"), _DRAW.randint(1, 500, (32, 20))
LABELS = _DRAW.randint(0, 10, 32)


def convnet(keras: Any) -> Callable[[], Any]:
    layers = keras.layers
    convolutions = [layers.Conv2D(16, 3, 2, input_shape=PICTURES.shape[1:]), layers.BatchNormalization(), layers.ReLU()]
    return _step(keras, [*convolutions, layers.Conv2D(32, 3, 2, activation="relu"), layers.Flatten()], PICTURES)


def recurrent(keras: Any) -> Callable[[], Any]:
    return _step(keras, [keras.layers.Embedding(500, 32, input_length=WORDS.shape[1]), keras.layers.LSTM(64)], WORDS)


def _step(keras: Any, layers: Any, inputs: Any) -> Callable[[], Any]:
    model = keras.Sequential([*layers, keras.layers.Dense(10, "softmax")])
    model.compile("adam", "sparse_categorical_crossentropy")
    return lambda: model.train_on_batch(inputs, LABELS)


def slim_convnet(slim: Any) -> Callable[[], Any]:
    pictures = tf.compat.v1.placeholder(tf.float32, PICTURES.shape)
    maps = slim.stack(pictures, slim.conv2d, [16, 32], kernel_size=3, stride=2)
    loss = tf.compat.v1.losses.sparse_softmax_cross_entropy(LABELS, slim.fully_connected(slim.flatten(maps), 10, None))
    step, session = tf.compat.v1.train.AdamOptimizer().minimize(loss), tf.compat.v1.get_default_session()
    session.run(tf.compat.v1.global_variables_initializer())
    return lambda: session.run(step, {pictures: PICTURES})


def in_a_graph(build: Callable[[Any], Callable[[], Any]], library: Any) -> Work:
    graph = tf.Graph()
    session = tf.compat.v1.Session(graph=graph)
    with graph.as_default(), session.as_default():
        steps = repeated(STEPS, build(library))

    def run() -> Any:
        with graph.as_default(), session.as_default():
            return steps()

    return run


def contests() -> Iterator[Contest]:
    cio.set_mode("eager")
    import compat_io.v1 as shim

    keras = shim.keras, importlib.import_module("tf_keras.api._v1.keras")
    slim = shim.contrib.slim, importlib.import_module("tf_slim")
    for work, peer, build, (ours, theirs) in (
        ("a tf.keras convnet", "tf-keras", convnet, keras),
        ("a tf.keras LSTM", "tf-keras", recurrent, keras),
        ("a slim convnet", "tf-slim", slim_convnet, slim),
    ):
        yield Contest(f"a training step of {work}", peer, in_a_graph(build, ours), in_a_graph(build, theirs), 0.95)
