"""contrib.losses and contrib.metrics."""

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._slim import names, with_gradients

CLASSES = np.array([0, 2, 1, 2, 0, 1], np.int64)
GUESSES = np.array([0, 1, 1, 2, 2, 1], np.int64)
ONE_HOT = np.eye(3, dtype=np.float32)[CLASSES]
LOGITS = numbers(6, 3)
TOP_TWO = np.argsort(-LOGITS)[:, :2]
SCORES = numbers(6, seed=1) / 2 + 0.5
TARGETS = numbers(6, seed=2)
TRUTH = np.array([True, True, False, False, False, True])
WEIGHTS = np.array([1, 2, 0, 1, 0.5, 3], np.float32)


def tensors(values):
    return [tf.constant(value) if isinstance(value, np.ndarray) else value for value in values]


def _loss(listed, first, *args, **kwargs):
    @calls("contrib.losses.{" + listed + "}")
    def _(loss):
        inputs = tf.constant(first)
        value = loss(inputs, *tensors(args), **kwargs)
        return with_gradients(value, inputs), tf.losses.get_losses()


_loss("absolute_difference,mean_squared_error,mean_pairwise_squared_error", LOGITS, ONE_HOT, WEIGHTS)
_loss("sigmoid_cross_entropy,softmax_cross_entropy", LOGITS, ONE_HOT, WEIGHTS, label_smoothing=0.1)
_loss("sparse_softmax_cross_entropy", LOGITS, CLASSES, WEIGHTS)
_loss("log_loss", LOGITS / 2 + 0.5, ONE_HOT, 2.0)
_loss("hinge_loss", LOGITS, ONE_HOT)
_loss("cosine_distance", LOGITS, ONE_HOT, 1)
_loss("compute_weighted_loss", LOGITS, WEIGHTS)


@calls("contrib.losses.add_loss")
def _(add):
    add(tf.constant(2.0))
    return tf.losses.get_losses()


@calls("contrib.losses.get_{losses,regularization_losses,total_loss}")
def _(get):
    slim = tf.contrib.slim
    logits = slim.fully_connected(tf.constant(LOGITS), 3, weights_regularizer=slim.l2_regularizer(0.1))
    slim.losses.softmax_cross_entropy(logits, tf.constant(ONE_HOT))
    return get()


def _embedding_loss(listed, labels, *others):
    @calls("contrib.losses.metric_learning.{" + listed + "}")
    def _(loss):
        embeddings = tf.constant(LOGITS)
        return with_gradients(loss(labels(), embeddings, *tensors(others)), embeddings)


_embedding_loss("triplet_semihard_loss,lifted_struct_loss", lambda: tf.constant(CLASSES))
_embedding_loss("contrastive_loss,npairs_loss", lambda: tf.constant(CLASSES % 2), numbers(6, 3, seed=3))
_embedding_loss("npairs_loss_multilabel", lambda: [tf.SparseTensor([[0, n]], [1], [1, 3]) for n in CLASSES], ONE_HOT)


def _two_updates(session, value, update):
    return [(session.run(update), session.run(value))[1] for _ in range(2)]


def _metric(listed, *args, weighted=True, **kwargs):
    """In a graph of its own, because some keep a variable of no fixed shape."""

    @calls("contrib.metrics." + listed)
    def _(metric):
        with tf.Graph().as_default(), tf.Session() as session:
            weights = {"weights": tf.constant(WEIGHTS)} if weighted else {}
            made = metric(*tensors(args), **weights, **kwargs)
            session.run(tf.local_variables_initializer())
            return names(tf.local_variables()), _two_updates(session, *made)


RATES = "true_positives,true_negatives,false_positives,false_negatives,false_positive_rate,false_negative_rate"
_metric(f"streaming_{{{RATES},precision,recall,accuracy}}", SCORES > 0.2, TRUTH)
_metric(f"streaming_{{{RATES},precision,recall}}_at_thresholds", SCORES, TRUTH, [0.1, 0.35, 0.8])
_metric("streaming_auc", SCORES, TRUTH, num_thresholds=9)
_metric("streaming_{sensitivity_at_specificity,specificity_at_sensitivity}", SCORES, TRUTH, 0.6, num_thresholds=9)
_metric("{streaming_curve_points,f1_score,precision_recall_at_equal_thresholds}", TRUTH, SCORES, num_thresholds=9)
_metric("{precision_at_recall,recall_at_precision}", TRUTH, SCORES, 0.6, num_thresholds=9)
_metric("{streaming_dynamic_auc,auc_with_confidence_intervals}", TRUTH.astype(np.int64), SCORES)
_metric("auc_using_histogram", TRUTH, SCORES, [0.0, 1.0], weighted=False, nbins=8)
_metric("{streaming_mean,streaming_mean_tensor,count}", SCORES)
_metric("streaming_{mean_absolute_error,mean_squared_error,root_mean_squared_error}", SCORES, TARGETS)
_metric("streaming_{covariance,pearson_correlation}", SCORES, TARGETS)
_metric("streaming_mean_relative_error", SCORES, TARGETS, SCORES + 1)
_metric("streaming_mean_cosine_distance", LOGITS, ONE_HOT, 1, weighted=False)
_metric("streaming_percentage_less", SCORES, 0.4)
_metric("{streaming_mean_iou,cohen_kappa}", GUESSES, CLASSES, 3)
_metric("streaming_concat", LOGITS, weighted=False, max_size=10)
_metric("streaming_{recall_at_k,sparse_recall_at_k,sparse_precision_at_k}", LOGITS, CLASSES, 2)
_metric("streaming_sparse_average_precision_at_k", LOGITS, CLASSES, 2)
_metric("streaming_sparse_{precision,average_precision}_at_top_k", TOP_TWO, CLASSES)
_metric("sparse_recall_at_top_k", CLASSES, TOP_TWO)


@calls("contrib.metrics.aggregate_metrics")
def _(aggregate):
    made = aggregate(tf.metrics.mean(SCORES), tf.contrib.slim.metrics.count(tf.constant(SCORES)))
    return lambda session: _two_updates(session, *made)


@calls("contrib.metrics.aggregate_metric_map")
def _(aggregate):
    made = aggregate({"mean": tf.metrics.mean(SCORES), "right": tf.metrics.accuracy(CLASSES, GUESSES)})
    return lambda session: _two_updates(session, *made)


@calls("contrib.metrics.accuracy")
def _(accuracy):
    return accuracy(*tensors([GUESSES, CLASSES])), accuracy(*tensors([GUESSES, CLASSES, WEIGHTS]))


@calls("contrib.metrics.confusion_matrix")
def _(matrix):
    return matrix(CLASSES, GUESSES), matrix(CLASSES, GUESSES, 4, tf.float32, "named", WEIGHTS)


@calls("contrib.metrics.set_{difference,intersection,union}")
def _(combine):
    result = combine(tf.constant([[1, 2, 3], [4, 5, 5]]), tf.constant([[2, 9], [5, 4]]))
    return result.indices, result.values, result.dense_shape


@calls("contrib.metrics.set_size")
def _(size):
    return size(tf.SparseTensor([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 2, 3], [2, 2]))
