"""Arrays fed through placeholders, two iterators behind a string handle, and a model trained in a Session."""

import numpy as np
import tensorflow as tf

# Small whole numbers and a rate that is a power of two: training is exact in whatever order a kernel adds.
FEATURES = np.random.RandomState(0).randint(-2, 3, (12, 3)).astype(np.float32)
TARGETS = FEATURES.dot(np.float32([[1], [-2], [3]]))
RATE = 0.125


def _fed(rows):
    features, targets = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [None, 1])
    dataset = tf.data.Dataset.from_tensor_slices((features, targets)).batch(4)
    return dataset.make_initializable_iterator(), {features: FEATURES[rows], targets: TARGETS[rows]}


def _behind(handle, iterator):
    return tf.data.Iterator.from_string_handle(handle, iterator.output_types, iterator.output_shapes).get_next()


def handle_pipeline(folder):
    train, feed_dict = _fed(slice(0, 8))
    return _behind(tf.placeholder_with_default(train.string_handle(), []), train), [train.initializer], feed_dict


def train():
    """The weights after two epochs, and the validation loss after each."""
    with tf.Graph().as_default(), tf.Session() as session:
        (training, training_feed), (validation, validation_feed) = _fed(slice(0, 8)), _fed(slice(8, 12))
        handle = tf.placeholder(tf.string, [])
        features, targets = _behind(handle, training)
        weights = tf.get_variable("weights", [features.get_shape()[1].value, 1], initializer=tf.zeros_initializer())
        error = tf.matmul(features, weights) - targets
        step = tf.train.GradientDescentOptimizer(RATE).minimize(tf.reduce_mean(tf.square(error)))
        handles = session.run([training.string_handle(), validation.string_handle()])
        session.run(tf.global_variables_initializer())
        losses = []
        for _ in range(2):
            session.run([training.initializer, validation.initializer], {**training_feed, **validation_feed})
            for _ in range(2):
                session.run(step, {handle: handles[0]})
            losses.append(session.run(tf.reduce_mean(tf.abs(error)), {handle: handles[1]}))
        return session.run(weights), np.array(losses)
