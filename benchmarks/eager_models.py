"""A training step of a legacy_model in tf.function, against the same model's Session loop."""

import functools
from typing import Any, Callable, Iterator

import tensorflow as tf

import compat_io as cio
from benchmarks.models import LABELS, PICTURES, STEPS, WORDS
from benchmarks.timing import Contest, Work, repeated
from compat_io._tf import behavior


def convnet(tf1: Any, pictures: Any, training: bool) -> Any:
    maps = pictures
    for filters in (16, 32):
        maps = tf1.layers.conv2d(maps, filters, 3, 2, kernel_regularizer=tf1.contrib.layers.l2_regularizer(1e-4))
        maps = tf1.nn.relu(tf1.layers.batch_normalization(maps, training=training))
    return tf1.layers.dense(tf1.layers.dropout(tf1.layers.flatten(maps), training=training), 10)


def recurrent(tf1: Any, words: Any, training: bool) -> Any:
    vectors = tf1.nn.embedding_lookup(tf1.get_variable("embedding", [500, 32]), words)
    _, state = tf1.nn.dynamic_rnn(tf1.nn.rnn_cell.LSTMCell(64), vectors, dtype=tf.float32)
    return tf1.layers.dense(state.h, 10)


def batches(batch: Any) -> Any:
    return tf.data.Dataset.from_tensors((batch, LABELS)).repeat()


def in_a_session(tf1: Any, fn: Callable[..., Any], batch: Any, fed: bool) -> Work:
    """With TF1's variables and loops, as under ``compat-io run``."""
    with tf.Graph().as_default(), behavior.tf1(own_graph=True):
        if fed:
            inputs, labels = tf1.placeholder(batch.dtype, [None, *batch.shape[1:]]), tf1.placeholder(tf.int64, [None])
        else:
            inputs, labels = tf1.data.make_one_shot_iterator(batches(batch)).get_next()
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, fn(inputs, True)))
        loss += tf1.losses.get_regularization_loss()
        step = tf.group(tf1.train.AdamOptimizer().minimize(loss), tf1.get_collection(tf1.GraphKeys.UPDATE_OPS))
        session = tf1.Session()
        session.run(tf1.global_variables_initializer())
    return repeated(STEPS, lambda: session.run([loss, step], {inputs: batch, labels: LABELS} if fed else None))


def in_a_function(fn: Callable[..., Any], batch: Any, fed: bool, xla: bool = False) -> Work:
    model = cio.legacy_model(fn, tf.TensorSpec([None, *batch.shape[1:]], batch.dtype))
    optimizer = model.restore_optimizer(tf.keras.optimizers.Adam())

    def step(inputs: Any, labels: Any) -> Any:
        with tf.GradientTape() as tape:
            logits = model(inputs, training=True)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)) + sum(model.losses)
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))
        return loss

    traced = tf.function(step, jit_compile=xla)
    if fed:
        return repeated(STEPS, lambda: traced(batch, LABELS).numpy())
    iterator = iter(batches(batch))
    reading = tf.function(lambda: (traced if xla else step)(*next(iterator)))
    return repeated(STEPS, lambda: reading().numpy())


def contests() -> Iterator[Contest]:
    cio.set_mode("eager")
    import compat_io.v1 as tf1

    for name, build, batch in (("a convnet", convnet, PICTURES), ("an LSTM", recurrent, WORDS)):
        fn = functools.partial(build, tf1)
        work, peer, loop = (
            f"legacy_model, a training step of {name}",
            "its Session loop",
            in_a_session(tf1, fn, batch, False),
        )
        yield Contest(work, peer, in_a_function(fn, batch, False), loop, 0.95)
        yield Contest(work + ", with XLA", peer, in_a_function(fn, batch, False, xla=True), loop)
        yield Contest(work + ", from arrays", peer, in_a_function(fn, batch, True), in_a_session(tf1, fn, batch, True))
