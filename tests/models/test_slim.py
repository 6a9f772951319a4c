"""slim and contrib's layers by each import spelling, and what the cases in ``cases/slim_*.py`` cannot show."""

import functools

import numpy as np
import pytest

from compat_io import legacy_names

pytestmark = pytest.mark.releases("1.15", "2.8", "2.15", "newest")

#: A module under tensorflow.contrib, a dotted name to import from it, and that name's short spelling.
SPELLINGS = """
layers.python.layers                     initializers.xavier_initializer   layers.xavier_initializer
layers.python.layers                     regularizers.l2_regularizer       slim.l2_regularizer
layers.python.layers                     utils.collect_named_outputs       slim.utils.collect_named_outputs
layers.python.layers                     layers.conv2d                     slim.conv2d
layers.python.layers                     layers.pool                       slim.pool
layers.python.layers                     batch_norm                        layers.batch_norm
layers.python.layers.layers              gdn                               slim.gdn
layers.python.layers.utils               smart_cond                        slim.utils.smart_cond
layers.python.layers.optimizers          adaptive_clipping_fn              slim.adaptive_clipping_fn
layers.python.layers.encoders            embed_sequence                    layers.embed_sequence
layers.python.ops.bucketization_op       bucketize                         slim.bucketize
layers                                   summaries.summarize_weights       slim.summarize_weights
framework.python.ops.arg_scope           arg_scope                         slim.arg_scope
framework.python.ops.arg_scope           arg_scope_func_key                slim.arg_scope_func_key
framework.python.ops                     arg_scope                         framework.arg_scope
framework.python.ops                     add_arg_scope                     slim.add_arg_scope
framework.python.ops                     variables.model_variable          slim.model_variable
framework.python.framework               checkpoint_utils.list_variables   framework.list_variables
losses.python.losses                     loss_ops.log_loss                 losses.log_loss
losses.python.metric_learning            metric_loss_ops.npairs_loss       losses.metric_learning.npairs_loss
metrics.python.ops                       metric_ops.streaming_mean         metrics.streaming_mean
training.python.training                 training.create_train_op          training.create_train_op
training.python.training                 evaluation.evaluate_repeatedly    training.evaluate_repeatedly
slim                                     losses.get_total_loss             losses.get_total_loss
slim                                     metrics.confusion_matrix          metrics.confusion_matrix
slim                                     layers.conv2d                     layers.conv2d
slim                                     initializers.xavier_initializer   layers.xavier_initializer
slim.nets                                vgg.vgg_16                        slim.nets.vgg.vgg_16
slim.python.slim                         learning.train                    slim.learning.train
slim.python.slim.learning                train_step                        slim.learning.train_step
slim.python.slim.nets                    resnet_v1.resnet_v1_50            slim.nets.resnet_v1.resnet_v1_50
slim.python.slim.nets                    inception_v3.inception_v3         slim.nets.inception.inception_v3
slim.python.slim.nets.inception_v1       inception_v1_base                 slim.nets.inception.inception_v1_base
slim.python.slim.data                    dataset.Dataset                   slim.dataset.Dataset
"""


def reach(root, name):
    return functools.reduce(getattr, name.split("."), root)


def executed(statement):
    names = {}
    exec(statement, names)
    del names["__builtins__"]
    return names


@pytest.mark.once
def test_each_spelling_gives_the_same_thing_and_scan_calls_it_working(tf):
    for module, name, short in map(str.split, SPELLINGS.strip().splitlines()):
        first, *rest = name.split(".")
        found = functools.reduce(getattr, rest, executed(f"from compat_io.v1.contrib.{module} import {first}")[first])
        assert found is reach(tf.contrib, short), (module, name)
        for used in (f"{module}.{first}", f"{module}.{name}"):
            assert legacy_names.lookup("tf.contrib." + used).status == "works", used


@pytest.mark.once
def test_importing_the_nets_makes_them_an_attribute(tf):
    package = executed("import compat_io.v1.contrib.slim.nets")["compat_io"]
    assert package.v1.contrib.slim.nets.vgg.vgg_16.default_image_size == 224
    assert tf.contrib.slim.nets.inception.inception_v3.default_image_size == 299


@pytest.mark.once
@pytest.mark.parametrize(
    ("module", "name"),
    [("layers", "conv2d"), ("framework", "arg_scope"), ("metrics", "streaming_mean"), ("training", "create_train_op")],
)
def test_a_star_import_leaves_the_programs_own_names_alone(tf, module, name):
    starred = executed(f"from compat_io.v1.contrib.{module} import *")
    assert starred[name] is reach(tf.contrib, f"{module}.{name}")
    assert not {"tf", "ops", "utils", "layers", "variables", "nn", "math", "time", "logging"} & set(starred)


@pytest.mark.since("2.0")
@pytest.mark.also_on("2.8")
@pytest.mark.once
def test_raw_pixels_decode(tf):
    pixels = np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    parsed = {"image/encoded": tf.constant(pixels.tobytes()), "image/format": tf.constant("raw")}
    image = tf.contrib.slim.tfexample_decoder.Image(shape=[2, 2, 3]).tensors_to_item(parsed)
    assert np.array_equal(tf.Session().run(image), pixels)
