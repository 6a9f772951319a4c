"""train_and_evaluate, and exporting."""

import os

import tensorflow as tf

from tests.models.calls import calls
from tests.models.cases._estimators import (
    X,
    Y,
    batch,
    batches,
    files,
    folder,
    line,
    model_fn,
    once,
    receiver,
    served,
    trained,
)


@once
def experiment(train_and_evaluate):
    class Mine(tf.estimator.Exporter):
        name = "mine"

        def export(self, estimator, export_path, checkpoint_path, eval_result, is_the_final_export):
            return os.path.basename(checkpoint_path), is_the_final_export

    best = tf.estimator.BestExporter("best", receiver, event_file_pattern=None)
    exporters = [
        best,
        tf.estimator.FinalExporter("final", receiver),
        tf.estimator.LatestExporter("latest", receiver),
        Mine(),
    ]
    specs = tf.estimator.TrainSpec(batches, 2), tf.estimator.EvalSpec(batch, exporters=exporters, throttle_secs=0)
    estimator = tf.estimator.Estimator(model_fn, folder())
    metrics, exports = train_and_evaluate(estimator, *specs)
    return estimator, specs, metrics, dict(zip(exporters, [*map(served, exports[:3]), exports[3]]))


@calls("estimator.train_and_evaluate")
def _(run):
    estimator, _, metrics, _ = experiment(run)
    return metrics, files(os.path.join(estimator.model_dir, "export"))


@calls("estimator.{TrainSpec,EvalSpec}")
def _(kind):
    _, specs, metrics, _ = experiment(tf.estimator.train_and_evaluate)
    return [isinstance(spec, kind) for spec in specs], metrics


@calls("estimator.{Exporter,BestExporter,FinalExporter,LatestExporter}")
def _(kind):
    exports = experiment(tf.estimator.train_and_evaluate)[3]
    return {exporter.name: result for exporter, result in exports.items() if isinstance(exporter, kind)}


def examples():
    features = [{"x": tf.train.Feature(float_list=tf.train.FloatList(value=row))} for row in X]
    return [tf.train.Example(features=tf.train.Features(feature=each)).SerializeToString() for each in features]


def parsing_receiver():
    return tf.estimator.export.build_parsing_serving_input_receiver_fn({"x": tf.FixedLenFeature([2], tf.float32)})


@calls("estimator.export.ServingInputReceiver")
def _(kind):
    def doubled():
        x = tf.placeholder(tf.float32, [None, 2])
        return kind({"x": 2 * x}, x)

    return served(trained().export_savedmodel(folder(), doubled))


@calls("estimator.export.TensorServingInputReceiver")
def _(kind):
    def bare():
        x = tf.placeholder(tf.float32, [None, 2])
        return kind(x, x)

    estimator = tf.estimator.Estimator(
        lambda features, mode: model_fn({"x": features}, None, mode), trained().model_dir
    )
    return served(estimator.export_saved_model(folder(), bare))


@calls("estimator.export.build_raw_serving_input_receiver_fn")
def _(build):
    return served(trained().export_saved_model(folder(), build({"x": tf.placeholder(tf.float32, [1, 2])})))


@calls("estimator.export.build_parsing_serving_input_receiver_fn")
def _(build):
    return served(trained().export_saved_model(folder(), build({"x": tf.FixedLenFeature([2], tf.float32)})), examples())


@once
def signatures():
    export = tf.estimator.export
    outputs = {}

    def model(features, mode):
        y = line(features)
        outputs["serving_default"] = export.PredictOutput({"y": y})
        outputs["classes"] = export.ClassificationOutput(tf.sigmoid(y), tf.as_string(y > 0))
        outputs["value"] = export.RegressionOutput(y)
        return tf.estimator.EstimatorSpec(mode, y, export_outputs=outputs)

    path = tf.estimator.Estimator(model, trained().model_dir).export_saved_model(folder(), parsing_receiver())
    return [(outputs[name], served(path, examples(), name)) for name in sorted(outputs)]


@calls("estimator.export.{ExportOutput,ClassificationOutput,PredictOutput,RegressionOutput}")
def _(kind):
    return [result for output, result in signatures() if isinstance(output, kind)]


def supervised(receiver_fn):
    made = receiver_fn()
    feed = dict(zip(tf.nest.flatten([made.features, made.labels]), (X, Y)))
    return lambda session: [sorted(made.receiver_tensors), session.run([made.features, made.labels], feed)]


@calls("estimator.experimental.build_raw_supervised_input_receiver_fn")
@calls("contrib.estimator.build_raw_supervised_input_receiver_fn")
def _(build):
    return supervised(build({"x": tf.constant(X)}, tf.constant(Y)))


@calls("contrib.estimator.build_supervised_input_receiver_fn_from_input_fn")
def _(build):
    return supervised(build(batch))


def labelled():
    return tf.contrib.estimator.build_supervised_input_receiver_fn_from_input_fn(batch)


@calls("contrib.estimator.export_saved_model_for_mode")
def _(export):
    for_evaluation = tf.contrib.estimator.SavedModelEstimator(
        export(trained(), folder(), labelled(), mode="eval"), folder()
    )
    return served(export(trained(), folder(), receiver)), for_evaluation.evaluate(batch)


@once
def every_mode(export):
    return export(trained(), folder(), {"train": labelled(), "eval": labelled(), "infer": receiver})


@calls("contrib.estimator.export_all_saved_models")
def _(export):
    return served(every_mode(export))


@calls("contrib.estimator.SavedModelEstimator")
def _(kind):
    estimator = kind(every_mode(tf.contrib.estimator.export_all_saved_models), folder())
    return estimator.train(batches, steps=1).get_variable_value("w")
