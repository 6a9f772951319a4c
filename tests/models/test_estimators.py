"""Estimators by each import spelling, and what they refuse. test_calls.py has their numbers."""

import subprocess
import sys

import pytest

from compat_io import legacy_names

pytestmark = [pytest.mark.once, pytest.mark.releases("1.15", "2.8", "2.15", "newest"), pytest.mark.slow]
on_tf2 = pytest.mark.since("2.8")

#: A module as legacy code imports it, a name in it, and the public name of the same thing.
SPELLINGS = """
python.estimator.estimator Estimator estimator.Estimator
python.estimator.estimator_lib Estimator estimator.Estimator
python.estimator.model_fn EstimatorSpec estimator.EstimatorSpec
python.estimator.run_config RunConfig estimator.RunConfig
python.estimator.training TrainSpec estimator.TrainSpec
python.estimator.exporter BestExporter estimator.BestExporter
python.estimator.export.export ServingInputReceiver estimator.export.ServingInputReceiver
python.estimator.export.export_lib PredictOutput estimator.export.PredictOutput
python.estimator.export.export_output PredictOutput estimator.export.PredictOutput
python.estimator.inputs.numpy_io numpy_input_fn estimator.inputs.numpy_input_fn
python.estimator.canned.dnn DNNClassifier estimator.DNNClassifier
python.estimator.canned.linear LinearRegressor estimator.LinearRegressor
estimator.export PredictOutput estimator.export.PredictOutput
contrib.tpu TPUEstimator estimator.tpu.TPUEstimator
contrib.tpu.python.tpu.tpu_config TPUConfig estimator.tpu.TPUConfig
contrib.tpu.python.tpu.tpu_estimator TPUEstimatorSpec estimator.tpu.TPUEstimatorSpec
contrib.tpu.python.tpu.bfloat16 bfloat16_scope tpu.bfloat16_scope
contrib.estimator.python.estimator.head multi_class_head contrib.estimator.multi_class_head
contrib.estimator.python.estimator.extenders forward_features contrib.estimator.forward_features
contrib.summary.summary scalar contrib.summary.scalar
contrib.distribute.python.mirrored_strategy MirroredStrategy contrib.distribute.MirroredStrategy
contrib.cluster_resolver.python.training.cluster_resolver ClusterResolver contrib.cluster_resolver.ClusterResolver
contrib.compiler.jit experimental_jit_scope xla.experimental.jit_scope
contrib.eager.python.tfe Variable contrib.eager.Variable
"""
REFUSED = {
    "contrib.cluster_resolver.TPUClusterResolver": "use_tpu=False",
    "contrib.distribute.CollectiveAllReduceStrategy": "one machine",
    "contrib.distribute.TPUStrategy": "one machine",
    "contrib.tpu.keras_to_tpu_model": "real TPU",
    "contrib.eager.errstate": "keras.Model",
}


def reach(tf, name):
    for part in name.split("."):
        tf = getattr(tf, part)
    return tf


def from_import(module, name):
    scope = {}
    exec(f"from compat_io.v1.{module} import {name} as found", scope)
    return scope["found"]


@pytest.mark.parametrize("line", SPELLINGS.strip().splitlines())
def test_each_spelling_gives_the_same_thing(tf, line):
    module, name, public = line.split()
    assert from_import(module, name) is reach(tf, public)
    if "." in module:
        assert getattr(from_import(*module.rsplit(".", 1)), name) is reach(tf, public)
    assert legacy_names.lookup(f"tf.{module}.{name}").status == "works"


def test_private_names_of_the_estimator_modules_are_the_packages_own(tf):
    head = from_import("python.estimator.canned", "head")._regression_head(label_dimension=2)
    assert head.logits_dimension == 2
    assert from_import("python.estimator.canned.metric_keys", "MetricKeys").LOSS_MEAN == "average_loss"
    assert from_import("python.estimator", "model_fn").LOSS_METRIC_KEY == "loss"
    assert from_import("contrib.tpu.python.tpu", "tpu_function").get_tpu_context().number_of_shards is None


@pytest.mark.releases("newest")
def test_mode_keys_and_what_moved_load_nothing_from_the_store():
    program = """
import sys
import compat_io.v1 as tf
from compat_io.v1.python.estimator import model_fn
from compat_io.v1.python.estimator.model_fn import ModeKeys
from compat_io.v1.contrib import estimator, summary, tpu
tf.contrib.summary.scalar, tf.contrib.distribute.MirroredStrategy, tf.contrib.eager.Variable
print(tf.estimator.ModeKeys.TRAIN, model_fn.ModeKeys.EVAL, ModeKeys.PREDICT)
print([name for name in sys.modules if "._tf1" in name])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], timeout=200)
    assert printed.decode().splitlines() == ["train eval infer", "[]"]


@on_tf2
@pytest.mark.parametrize("name", sorted(REFUSED))
def test_what_cannot_work_says_what_to_use(tf, name):
    with pytest.raises(AttributeError, match=REFUSED[name]):
        reach(tf, name)
    assert legacy_names.lookup("tf." + name).status == "not-covered"


@pytest.mark.since("2.15")
def test_boosted_trees_say_where_they_went(tf):
    with pytest.raises(AttributeError, match="Decision Forests"):
        reach(tf, "estimator.BoostedTreesClassifier")


def test_training_for_a_tpu_without_one_is_an_error(tf, tmp_path):
    config = tf.contrib.tpu.RunConfig(master="", model_dir=str(tmp_path))  # this process, and no other
    estimator = tf.contrib.tpu.TPUEstimator(lambda features, params: None, config=config, train_batch_size=8)
    with pytest.raises(RuntimeError, match="TPU cores"):
        estimator.train(lambda params: tf.data.Dataset.range(8), steps=1)


def test_an_op_for_a_tpu_is_an_error_when_it_runs(tf):
    optimizer = tf.contrib.tpu.CrossShardOptimizer(tf.train.GradientDescentOptimizer(0.1))
    step = optimizer.minimize(tf.get_variable("w", []) ** 2)
    with tf.Session() as session, pytest.raises(tf.errors.InvalidArgumentError, match="CrossReplicaSum"):
        session.run(tf.global_variables_initializer())
        session.run(step)
