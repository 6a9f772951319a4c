"""tf.contrib.eager and tf.contrib.checkpoint."""

import functools
import os

import tensorflow as tf
from tensorflow.python.eager import context

from tests.models.calls import calls
from tests.models.cases._estimators import folder

tfe = tf.contrib.eager


def eagerly(case):
    @functools.wraps(case)
    def run(thing):
        with tf.Graph().as_default(), context.eager_mode():  # a variable store also fills the graph's collections
            return tf.nest.map_structure(lambda x: x.numpy() if hasattr(x, "numpy") else x, case(thing))

    return run


@calls("contrib.eager.Variable")
@eagerly
def _(kind):
    variable = kind([1.0, 2.0], name="v")
    variable.assign_add([1.0, 1.0])
    return variable.name, variable


@calls("contrib.eager.GradientTape")
@eagerly
def _(kind):
    x = tfe.Variable(3.0)
    with kind() as tape:
        y = x * x
    return tape.gradient(y, x)


@calls("contrib.eager.{gradients_function,value_and_gradients_function}")
@eagerly
def _(differentiate):
    return differentiate(lambda x, y: x * x * y)(3.0, 2.0)


@calls("contrib.eager.{implicit_gradients,implicit_value_and_gradients}")
@eagerly
def _(differentiate):
    w = tfe.Variable(3.0)
    return differentiate(lambda x: w * w * x)(2.0)


@calls("contrib.eager.custom_gradient")
@eagerly
def _(decorate):
    return tfe.gradients_function(decorate(lambda x: (x * 2, lambda dy: dy * 7)))(1.0)


@calls("contrib.eager.{defun,function}")
@eagerly
def _(decorate):
    w, traces = tfe.Variable(3.0), []

    @decorate
    def scale(x):
        traces.append(tf.executing_eagerly())
        return w * x

    return scale(tf.constant(2.0)), scale(tf.constant(4.0)), traces


@calls("contrib.eager.TensorSpec")
@eagerly
def _(spec):
    return tfe.defun(lambda x: x + 1, input_signature=[spec([None], tf.float32)])(tf.ones([2]))


@calls("contrib.eager.py_func")
def _(call):
    x = tf.constant(3.0)
    y = call(lambda x: x * x * float(x.numpy() > 0), [x], tf.float32)
    return y, tf.gradients(y, x)


@calls("contrib.eager.in_eager_mode")
def _(ask):
    return ask(), eagerly(lambda ask: ask())(ask)


@calls("contrib.eager.EagerVariableStore")
@eagerly
def _(kind):
    store = kind()
    with store.as_default(), tf.variable_scope("a", reuse=tf.AUTO_REUSE):
        for _ in range(2):
            tf.get_variable("v", initializer=1.0).assign_add(1.0)
    return [(variable.name, variable) for variable in store.variables()]


@calls("contrib.eager.make_template")
@eagerly
def _(make):
    count = make(
        "count", lambda: tf.get_variable("v", initializer=1.0).assign_add(1.0).numpy(), create_graph_function_=False
    )
    return count(), count(), [variable.name for variable in count.variables]


@calls("contrib.eager.num_gpus")
def _(count):
    return count() == len(tf.config.experimental.list_logical_devices("GPU"))


@calls("contrib.eager.{SYNC,ASYNC,DEVICE_PLACEMENT_EXPLICIT,DEVICE_PLACEMENT_SILENT,DEVICE_PLACEMENT_WARN}")
def _(constant):
    return int(constant)


@calls("contrib.eager.execution_mode")
@eagerly
def _(mode):
    with mode(tfe.ASYNC):
        return context.is_async(), tf.add(1, 2).numpy()


@calls("contrib.eager.{set_execution_mode,async_wait}")
@eagerly
def _(function):
    try:
        tfe.set_execution_mode(tfe.ASYNC)
        total = tf.add(1, 2)
        function(tfe.SYNC) if function is tfe.set_execution_mode else function()
        return context.is_async(), total.numpy()
    finally:
        tfe.set_execution_mode(tfe.SYNC)


@calls("contrib.eager.Saver")
@eagerly
def _(kind):
    variable = tfe.Variable(3.0, name="v")
    path = kind([variable]).save(os.path.join(folder(), "model"), global_step=4)
    variable.assign(0.0)
    kind([variable]).restore(path)
    return os.path.basename(path), tf.train.list_variables(path), variable


def saved(**things):
    return tf.train.Checkpoint(**things).save(os.path.join(folder(), "model"))


def keys(**things):
    return [key for key, _ in tf.train.list_variables(saved(**things)) if "OBJECT_CONFIG" not in key]


@calls("contrib.eager.Checkpoint")
@eagerly
def _(kind):
    variable = tfe.Variable(0.0)
    kind(v=variable).restore(saved(v=tfe.Variable(3.0)))
    return variable


@calls("contrib.checkpoint.CheckpointManager")
@eagerly
def _(kind):
    manager = kind(tfe.Checkpoint(v=tfe.Variable(3.0)), folder(), max_to_keep=2)
    return [os.path.basename(path) for path in [manager.save() for _ in range(3)] + manager.checkpoints]


@calls("contrib.{eager,checkpoint}.Checkpointable contrib.checkpoint.CheckpointableBase")
@eagerly
def _(kind):
    owner = kind()
    owner.v = tfe.Variable(3.0)
    return keys(owner=owner)


@calls("contrib.checkpoint.{List,NoDependency}")
@eagerly
def _(kind):
    owner = tfe.Checkpointable()
    owner.inside = kind([tfe.Variable(3.0)])
    return keys(owner=owner), owner.inside[0]


@calls("contrib.checkpoint.Mapping")
@eagerly
def _(kind):
    return keys(owner=kind(a=tfe.Variable(3.0)))


@calls("contrib.checkpoint.list_objects")
@eagerly
def _(find):
    return find(tfe.Checkpoint(v=tfe.Variable(3.0)))[1:]


@calls("contrib.checkpoint.object_metadata")
@eagerly
def _(read):
    return sorted(child.local_name for child in read(saved(v=tfe.Variable(3.0))).nodes[0].children)


@calls("contrib.checkpoint.PythonStateWrapper")
@eagerly
def _(base):
    class Text(base):
        def __init__(self, text):
            self.text = text

        def serialize(self):
            return self.text

        def deserialize(self, string_value):
            self.text = string_value

    restored = Text("")
    tfe.Checkpoint(state=restored).restore(saved(state=Text("kept")))
    return restored.text
