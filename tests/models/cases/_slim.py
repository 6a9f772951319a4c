"""What the cases for slim and contrib's layers share."""

import tensorflow as tf

from tests.models.calls import numbers


def and_slim(module, names):
    """The same names under ``contrib.<module>`` and under slim."""
    return f"contrib.{module}.{{{names}}} contrib.slim.{{{names}}}"


def pictures(rank=2, channels=4):
    return tf.constant(numbers(2, *[4] * rank, channels))


def names(things):
    return " ".join(each.op.name for each in things)


def with_gradients(output, *inputs):
    """An output, its static shape, the collections that a layer fills, and its gradients."""
    wanted = [*inputs, *tf.trainable_variables()]
    weighted = output * numbers(*output.shape.as_list(), seed=1)
    gradients = [each if each is None else tf.convert_to_tensor(each) for each in tf.gradients(weighted, wanted)]
    listed = [names(tf.trainable_variables()), names(tf.model_variables())]
    return output, str(output.shape.as_list()), listed, tf.losses.get_regularization_losses(), gradients


def summaries(session):
    """Each summary in the graph: its tag, and its number or the size of its histogram or image."""
    values = tf.Summary.FromString(session.run(tf.summary.merge_all())).value
    return [[each.tag, each.simple_value, each.histo.num, each.histo.sum, each.image.width] for each in values]


def error_of(call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except Exception as error:
        return type(error).__name__
    return "no error"
