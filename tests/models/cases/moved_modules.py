"""The smaller modules that moved from contrib into TensorFlow."""

import json
import os
import sys
from unittest import mock

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import X, Y, folder, once

OPERATORS = ("Composition", "Diag", "FullMatrix", "Identity", "LowerTriangular", "ScaledIdentity")
IN_115 = {
    "contrib." + name: name
    for name in ["lite.TFLiteConverter", "lite.TocoConverter", "lite.Interpreter"]
    + ["linalg.LinearOperator" + kind for kind in OPERATORS]
}
#: Only ever described. Nothing connects to them.
JOBS = {"chief": ["localhost:1"], "worker": ["localhost:2"]}


@calls("contrib.keras.models.Sequential")
def _(kind):
    keras = tf.contrib.keras
    with tf.Graph().as_default(), tf.Session():
        model = kind([keras.layers.Dense(3, "relu", input_shape=[2]), keras.layers.Dense(1)])
        model.compile(keras.optimizers.SGD(0.1), keras.losses.mean_squared_error)
        model.set_weights([numbers(*each.shape) for each in model.get_weights()])
        history = model.fit(X, Y, batch_size=2, epochs=2, shuffle=False, verbose=0).history
        return history["loss"], model.get_weights(), model.predict(X)


def strategy():
    return tf.contrib.distribute.MirroredStrategy(num_gpus=0)


@calls("contrib.distribute.{get_strategy,get_distribution_strategy}")
def _(get):
    mirrored = strategy()
    with mirrored.scope():
        inside = get()
    return inside is mirrored, get() is mirrored


@calls("contrib.distribute.{has_strategy,has_distribution_strategy,in_cross_replica_context}")
def _(ask):
    with strategy().scope():
        inside = ask()
    return inside, ask()


@calls("contrib.distribute.get_replica_context")
def _(get):
    mirrored = strategy()
    with mirrored.scope():
        return get(), mirrored.extended.call_for_each_replica(lambda: get().num_replicas_in_sync)


@calls("contrib.distribute.get_loss_reduction")
def _(get):
    return get().name


@calls("contrib.distribute.{DistributionStrategy,ReplicaContext,CrossDeviceOps}")
def _(kind):
    things = [strategy(), tf.contrib.distribute.AllReduceCrossDeviceOps()]
    with things[0].scope():
        things[0].extended.call_for_each_replica(lambda: things.append(tf.distribute.get_replica_context()))
    return [isinstance(thing, kind) for thing in things]


@calls("contrib.distribute.AllReduceCrossDeviceOps")
def _(kind):
    mirrored = tf.contrib.distribute.MirroredStrategy(
        num_gpus=0, cross_device_ops=kind("hierarchical_copy", num_packs=2)
    )
    with mirrored.scope():
        each = mirrored.extended.call_for_each_replica(lambda: tf.constant(X))
        return mirrored.experimental_local_results(
            mirrored.extended.reduce_to(tf.distribute.ReduceOp.SUM, each, "/cpu:0")
        )


def simple(jobs):
    return tf.contrib.cluster_resolver.SimpleClusterResolver(tf.train.ClusterSpec(jobs))


@calls("contrib.cluster_resolver.SimpleClusterResolver")
def _(kind):
    resolver = kind(tf.train.ClusterSpec(JOBS), rpc_layer="grpc")
    return resolver.cluster_spec().as_dict(), resolver.master("worker", 0)


@calls("contrib.cluster_resolver.UnionClusterResolver")
def _(kind):
    return kind(*(simple({job: JOBS[job]}) for job in JOBS)).cluster_spec().as_dict()


@calls("contrib.cluster_resolver.TFConfigClusterResolver")
def _(kind):
    with mock.patch.dict(os.environ, TF_CONFIG=json.dumps({"cluster": JOBS, "task": {"type": "worker", "index": 0}})):
        return kind().cluster_spec().as_dict(), kind().task_type, kind().master()


@calls("contrib.cluster_resolver.ClusterResolver")
def _(base):
    class Mine(base):
        def cluster_spec(self):
            return tf.train.ClusterSpec(JOBS)

        def master(self, task_type=None, task_id=None, rpc_layer=None):
            return ""

    return Mine().environment, isinstance(simple(JOBS), base)


def halve_until_small(x):
    while x > 1:
        x = x / 2
    return x


@calls("contrib.autograph.to_graph")
def _(convert):
    return convert(halve_until_small)(tf.constant(12.0))


@calls("contrib.autograph.convert")
def _(decorator):
    return decorator()(halve_until_small)(tf.constant(12.0))


@calls("contrib.autograph.to_code")
def _(show):
    return "while_stmt" in show(halve_until_small)


@calls("contrib.autograph.do_not_convert")
def _(decorator):
    try:
        return tf.function(decorator()(halve_until_small))(tf.constant(12.0))
    except TypeError:
        return "a tensor was used as a Python bool", decorator()(halve_until_small)(12.0)


@calls("contrib.compiler.jit.experimental_jit_scope")
def _(scope):
    with scope():
        y = tf.constant(X) * 2
    return y, y.op.get_attr("_XlaCompile")


@calls("contrib.compiler.xla.compile")
def _(run):
    return run(lambda x: x * 2 + 1, [tf.constant(X)])


def steps(column, values):
    """The dense steps and their lengths. contrib's columns go with contrib's layer, and their successors with its."""
    features = {"steps": tf.SparseTensor([[0, 0], [0, 1], [1, 0]], values, [2, 2])}
    if tf.__version__.startswith("1."):
        return tf.contrib.feature_column.sequence_input_layer(features, [column])
    return tf.keras.experimental.SequenceFeatures([column])(features)


@calls("contrib.feature_column.sequence_numeric_column")
def _(column):
    return steps(column("steps", default_value=-1.0), [1.0, 2.0, 3.0])


@calls("contrib.feature_column.sequence_categorical_column_with_identity")
def _(column):
    return steps(tf.feature_column.indicator_column(column("steps", 3)), [2, 0, 1])


@calls("contrib.feature_column.sequence_categorical_column_with_{hash_bucket,vocabulary_file,vocabulary_list}")
def _(column):
    path = os.path.join(folder(), "words")
    with open(path, "w") as file:
        file.write("b\na\n")
    argument = {"bucket": 5, "file": path, "list": ["b", "a"]}[column.__name__.rpartition("_")[2]]
    return steps(tf.feature_column.indicator_column(column("steps", argument)), ["a", "b", "c"])


@calls("contrib.nn.conv1d_transpose")
def _(convolve):
    return convolve(tf.constant(numbers(1, 3, 2)), tf.constant(numbers(2, 4, 2)), [1, 6, 4], 2)


@calls("contrib.nn.nth_element")
def _(nth):
    return nth(numbers(2, 5), 1, reverse=True)


@calls(" ".join("contrib.linalg.LinearOperator" + kind for kind in OPERATORS))
def _(kind):
    arguments = {
        "Composition": [[tf.linalg.LinearOperatorDiag(X[0]), tf.linalg.LinearOperatorFullMatrix(X[:2])]],
        "Diag": [X[0]],
        "Identity": [2],
        "ScaledIdentity": [2, 3.0],
    }
    operator = kind(*arguments.get(kind.__name__[len("LinearOperator") :], [X[:2]]))
    return operator.matmul(X[2:]), operator.determinant()


@once
def converted(converter):
    """The old converter is a program that is installed beside Python."""
    programs = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    with mock.patch.dict(os.environ, PATH=programs), tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, X.shape)
        return converter.from_session(session, [x], [tf.nn.relu(tf.matmul(x, numbers(2, 3)))]).convert()


def interpreted(kind, model):
    interpreter = kind(model_content=model)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], X)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


@calls("contrib.lite.{TFLiteConverter,TocoConverter}")
def _(converter):
    return interpreted(tf.lite.Interpreter, converted(converter))


@calls("contrib.lite.Interpreter")
def _(kind):
    return interpreted(kind, converted(tf.lite.TFLiteConverter))


@calls("contrib.proto.decode_proto")
def _(decode):
    message = tf.TensorShape([2, 3]).as_proto().dim[1].SerializeToString()
    return decode([message], "tensorflow.TensorShapeProto.Dim", ["size"], [tf.int64])


@calls("contrib.proto.encode_proto")
def _(encode):
    return encode([[1]], [np.array([[3]], np.int64)], ["size"], "tensorflow.TensorShapeProto.Dim")


@calls("contrib.quantization.quantize_v2")
def _(quantize):
    return tf.bitcast(quantize(X, -1.0, 1.0, tf.quint8)[0], tf.uint8)


@calls("contrib.quantization.dequantize")
def _(dequantize):
    return dequantize(*tf.quantize(X, -1.0, 1.0, tf.quint8))


@calls("contrib.util.ops_used_by_graph_def")
def _(used):
    return sorted(used(tf.tanh(X).graph.as_graph_def()))


@calls("contrib.util.stripped_op_list_for_graph")
def _(used):
    return [op.name for op in used(tf.tanh(X).graph.as_graph_def()).op]
