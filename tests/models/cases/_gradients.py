"""Gradients, for the cases that compare them."""

import tensorflow as tf


def with_gradients(values, *inputs):
    """The tensors in ``values``, then the gradients of a sum over them, for each input and each trainable variable."""
    values = tf.contrib.framework.nest.flatten(values)
    loss = tf.add_n([tf.reduce_sum(tf.sin(each)) for each in values if each.dtype.is_floating])
    found = tf.gradients(loss, [*inputs, *tf.trainable_variables()])
    return values, [each if each is None else tf.convert_to_tensor(each) for each in found]
