"""The canned estimators, and heads."""

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import X, Y, batch, batches, columns, folder, once, start_from_names, weights

KINDS = ("Baseline", "DNN", "DNNLinearCombined", "Linear")
IN_115 = {f"contrib.estimator.{kind}Estimator": f"estimator.{kind}Estimator" for kind in KINDS}


@once
def canned(kind):
    name = kind.__name__
    options = {"head": tf.contrib.estimator.regression_head()} if name.endswith("Estimator") else {}
    if "Combined" in name:
        options.update(linear_feature_columns=columns(), dnn_feature_columns=columns(), dnn_hidden_units=[3])
    elif "DNN" in name:
        options.update(feature_columns=columns(), hidden_units=[3])
    elif "Linear" in name:
        options.update(feature_columns=columns())
    estimator = kind(model_dir=folder(), **options).train(batches, [start_from_names()], steps=2)
    return weights(estimator), estimator.evaluate(batch) if "Regressor" in name else next(estimator.predict(batch))


@calls(" ".join(f"estimator.{kind}{{Classifier,Regressor,Estimator}}" for kind in KINDS))
@calls(" ".join(IN_115))
def _(kind):
    return canned(kind)


@calls("estimator.experimental.KMeans")
def _(kind):
    def points():
        return tf.data.Dataset.from_tensors(X)

    estimator = kind(2, folder(), X[:2], use_mini_batch=False).train(points)
    return estimator.cluster_centers(), list(estimator.predict_cluster_index(points))


@calls("estimator.experimental.LinearSDCA")
def _(optimizer):
    def row():  # one, because the kernel takes rows in an order of its own
        return tf.data.Dataset.from_tensors(({"x": X[:1], "id": ["a"]}, Y[1:2]))

    estimator = tf.estimator.LinearRegressor(columns(), folder(), optimizer=optimizer("id"))
    return estimator.train(row).get_variable_value("linear/linear_model/x/weights")


def through(head, labels, logits=None):
    """The predictions, loss and metrics of a head. Its metrics' variables are named anew by each Keras."""
    with tf.Graph().as_default(), tf.Session() as session:
        logits = tf.constant(numbers(4, head.logits_dimension)) if logits is None else logits
        spec = head.create_estimator_spec({"weight": 1 + Y}, "eval", logits, labels)
        session.run([tf.local_variables_initializer(), tf.tables_initializer()])
        session.run([update for _, update in spec.eval_metric_ops.values()])
        metrics = {name: value for name, (value, _) in spec.eval_metric_ops.items()}
        return head.name, session.run([spec.predictions, spec.loss, metrics])


@calls("estimator.MultiClassHead contrib.estimator.multi_class_head")
def _(head):
    return through(head(3, "weight", ["a", "b", "c"], name="one"), [["a"], ["c"], ["b"], ["a"]])


@calls("estimator.BinaryClassHead contrib.estimator.binary_classification_head")
def _(head):
    return through(head("weight", [0.6], ["no", "yes"], name="one"), [["no"], ["yes"], ["no"], ["no"]])


@calls("estimator.{Regression,PoissonRegression}Head contrib.estimator.{regression,poisson_regression}_head")
def _(head):
    return through(head(weight_column="weight", label_dimension=2, name="one"), np.abs(X) * 3)


@calls("estimator.LogisticRegressionHead contrib.estimator.logistic_regression_head")
def _(head):
    try:
        refused = through(head(), Y + 1)
    except (tf.errors.InvalidArgumentError, ValueError):
        refused = "refused"
    return through(head("weight", name="one"), Y / 2), refused


@calls("estimator.MultiLabelHead")
def _(head):
    _, (predictions, loss, metrics) = through(head(2, "weight"), (X > 0).astype(np.int64))
    return predictions["logits"], predictions["probabilities"], loss, metrics  # later releases predict "classes" too


@calls("estimator.MultiHead")
def _(head):
    both = head([tf.estimator.RegressionHead(name="a"), tf.estimator.PoissonRegressionHead(name="b")], [1.0, 2.0])
    _, (predictions, loss, metrics) = through(both, {"a": Y, "b": Y})
    return {"/".join(key): value for key, value in predictions.items()}, loss, metrics


@calls("estimator.Head")
def _(base):
    class Mine(base):
        name, logits_dimension, loss_reduction = "mine", 1, "sum"
        loss = predictions = metrics = update_metrics = None

        def create_estimator_spec(self, features, mode, logits, labels):
            return tf.estimator.EstimatorSpec(mode, {"y": logits}, tf.reduce_sum(logits - labels))

    return through(Mine(), Y), isinstance(tf.estimator.RegressionHead(), base)
