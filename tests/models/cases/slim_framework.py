"""contrib.framework: scopes, variables, checkpoints and small tools."""

import os
import tempfile

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._slim import and_slim, error_of, names, pictures

slim = tf.contrib.slim
FOLDER = tempfile.TemporaryDirectory()


def shared(listed):
    return calls(and_slim("framework", listed))


def framework(listed):
    return calls("contrib.framework.{" + listed + "}")


def _short(register, listed, use):
    register(listed)(lambda thing: use(thing))


@shared("arg_scope")
def _(arg_scope):
    with arg_scope([slim.conv2d, tf.contrib.layers.max_pool2d], padding="VALID", kernel_size=2) as outer:
        inner = tf.contrib.layers.conv2d(pictures(), 2, padding="SAME")
    with arg_scope(outer):
        return inner, slim.max_pool2d(slim.conv2d(pictures(), 2))


@shared("add_arg_scope")
def _(add):
    scaled = add(lambda value, factor=1: value * factor)
    with slim.arg_scope([scaled], factor=3):
        inside = scaled(2)
    return inside, scaled(2)


@shared("current_arg_scope")
@calls("contrib.slim.arg_scope_func_key")
def _(thing):
    with slim.arg_scope([slim.conv2d], stride=2):
        if thing.__name__ == "current_arg_scope":
            return list(thing().values())
        return slim.current_arg_scope()[thing(slim.conv2d)]


_short(shared, "has_arg_scope", lambda has: (has(slim.conv2d), has(tf.add)))
_short(shared, "arg_scoped_arguments", lambda arguments: arguments(slim.max_pool2d))


@shared("variable,model_variable")
def _(make):
    with slim.arg_scope([make], regularizer=slim.l2_regularizer(0.1)):
        made = make("one", [2, 3]), make("two", [2], initializer=tf.ones_initializer(), trainable=False)
    return [each * 1 for each in made], names(tf.model_variables()), tf.losses.get_regularization_losses()


@shared("local_variable,global_variable")
def _(make):
    made = make([1.0, 2.0], name="one")
    return made * 1, made.dtype.name, names(tf.local_variables()), names(tf.trainable_variables())


def _variables():
    with tf.variable_scope("net"):
        slim.batch_norm(slim.fully_connected(pictures(0), 2, scope="first"))
        slim.local_variable(0, name="count")
    slim.fully_connected(pictures(0), 3, scope="head")
    return tf.get_variable("plain", [2])


def _selecting(listed, *arguments):
    @shared(listed)
    def _(select):
        _variables()
        return [names(select(*each)) for each in arguments]


_selecting(
    "get_variables,get_model_variables,get_local_variables,get_trainable_variables", [], ["net"], [None, "biases"]
)
_selecting("get_variables_by_name,get_variables_by_suffix", ["weights"], ["biases", "head"], ["ights"])
_selecting("get_variables_to_restore", [], [["net"]], [None, ["head", "net/BatchNorm"]])
_short(shared, "add_model_variable", lambda add: (add(_variables()), names(tf.model_variables())))
_short(shared, "get_unique_variable", lambda get: (_variables().name, get("head/biases").name, error_of(get, "head")))


@shared("filter_variables")
def _(select):
    _variables()
    return names(select(tf.global_variables(), ["weights", "beta"], ["^head"]))


@shared("get_variable_full_name")
def _(full_name):
    parts = tf.get_variable("split", [4, 2], partitioner=tf.fixed_size_partitioner(2))
    return [full_name(each) for each in (*parts, _variables())]


@shared("VariableDeviceChooser")
def _(chooser):
    with tf.Graph().as_default(), slim.arg_scope([slim.variable], device=chooser(num_tasks=2)):
        return [slim.variable(name, []).device for name in "abc"]


@shared("create_global_step,get_or_create_global_step")
def _(make):
    step = make()
    return step + 1, step.dtype.name, step is tf.train.get_global_step(), error_of(make)


_short(shared, "get_global_step", lambda get: (get(), tf.train.create_global_step() is get()))
_short(shared, "assert_global_step", lambda check: [error_of(check, tf.Variable(value)) for value in (0, 0.5)])
_short(shared, "assert_or_get_global_step", lambda get: tf.train.create_global_step() is get())


def checkpoint():
    """One that holds net/weights, of shape [3, 2], and net/biases."""
    path = os.path.join(FOLDER.name, "model")
    if not os.path.exists(path + ".index"):
        with tf.Graph().as_default(), tf.Session() as session:
            tf.Variable(numbers(3, 2), name="net/weights")
            tf.Variable(numbers(2, seed=1), name="net/biases")
            session.run(tf.global_variables_initializer())
            tf.train.Saver().save(session, path)
    return path


def _assigning(listed, arguments):
    @shared(listed)
    def _(assign):
        slim.fully_connected(tf.ones([1, 3]), 2, scope="net")
        tf.get_variable("absent", [1])
        made = assign(*arguments())

        def run(session):
            made(session) if callable(made) else session.run(*made)
            return session.run(tf.global_variables())

        return run


_assigning("assign_from_values,assign_from_values_fn", lambda: [{"net/biases": numbers(2), "absent": numbers(1)}])
_assigning("assign_from_checkpoint,assign_from_checkpoint_fn", lambda: [checkpoint(), tf.global_variables(), True])
_short(framework, "list_variables", lambda read: (read(checkpoint()), read(checkpoint_dir=FOLDER.name)))
_short(framework, "load_checkpoint", lambda load: load(filepattern=checkpoint()).get_tensor("net/biases"))


@framework("load_variable")
def _(load):
    return load(checkpoint(), "net/weights:0"), load(checkpoint_dir=FOLDER.name, name="net/biases")


@framework("init_from_checkpoint")
def _(initialize):
    with tf.variable_scope("new"):
        weights = tf.get_variable("weights", [3, 2], trainable=False)
    other = tf.get_variable("other", [2], trainable=False)
    initialize(checkpoint(), {"net/": "new/"})
    initialize(checkpoint_dir=FOLDER.name, assignment_map={"net/biases": other})
    return weights * 1, other * 1


def _vocabularies():
    paths = [os.path.join(FOLDER.name, name) for name in ("old.txt", "new.txt")]
    for path, words in zip(paths, ("a\nb\nc\n", "c\nd\na\n")):
        with open(path, "w") as file:
            file.write(words)
    return paths


@framework("load_embedding_initializer")
def _(load):
    made = load(checkpoint(), "net/weights", 3, 2, *_vocabularies(), initializer=tf.ones_initializer())
    return tf.get_variable("table", [3, 2], initializer=made, trainable=False) * 1


@framework("load_and_remap_matrix_initializer")
def _(load):
    old, new = _vocabularies()
    made = load(checkpoint(), "net/weights", 3, 2, old_row_vocab_file=old, new_row_vocab_file=new)
    return tf.get_variable("table", [3, 2], initializer=made, trainable=False) * 1


@framework("RecordInput")
def _(reader):
    path = os.path.join(FOLDER.name, "one.tfrecord")
    with tf.python_io.TFRecordWriter(path) as writer:
        writer.write(b"only")
    return reader(path, batch_size=2).get_yield_op()


def _orthogonal(name, rank):
    @framework(name)
    def _(initializer):
        return initializer(gain=2.0, seed=1)([*[3] * rank, 2, 4])


_orthogonal("convolutional_delta_orthogonal", 2)
for rank in (1, 2, 3):
    _orthogonal(f"convolutional_orthogonal_{rank}d", rank)


def _deprecating(name, *args, **kwargs):
    @framework(name)
    def _(deprecate):
        def double(value, old=None):
            """Doubles."""
            return 2 * value

        marked = deprecate("2017-01-01", "Use another.", *args, **kwargs)(double)
        return marked(2, old=1), "Use another." in marked.__doc__


_deprecating("deprecated")
_deprecating("deprecated_args", "old")
_deprecating("deprecated_arg_values", old=1)


def _unknown(value):
    return tf.placeholder_with_default(value, None)


@framework("remove_squeezable_dimensions")
def _(squeeze):
    column, row = numbers(3, 1), numbers(3, seed=1)
    return squeeze(column, row), squeeze(labels=column, predictions=row), squeeze(_unknown(column), _unknown(row), "x")


@framework("get_name_scope")
def _(get):
    with tf.name_scope("outer"), tf.name_scope("inner"):
        return get()


@framework("convert_to_tensor_or_sparse_tensor")
def _(convert):
    return convert([1, 2], tf.float32), convert(tf.SparseTensorValue([[0]], [3], [2])).values


@framework("smart_case")
def _(case):
    branches = [(False, lambda: tf.constant(1)), (tf.constant(2) > _unknown(1), lambda: tf.constant(2))]
    return case(branches, lambda: tf.constant(3))


_short(framework, "smart_cond", lambda cond: [cond(x, pictures, lambda: -pictures()) for x in (True, _unknown(False))])
_short(framework, "smart_constant_value", lambda value: (value(1), value(tf.constant(False)), value(_unknown(True))))
_short(framework, "get_graph_from_inputs", lambda get: get([pictures()]) is tf.get_default_graph())
_short(framework, "is_tensor", lambda test: [test(x) for x in (pictures(), np.ones(1), tf.Variable(1))])
_short(framework, "sort,argsort", lambda sort: (sort(pictures(0)), sort(pictures(0), 0, "DESCENDING")))
_short(
    framework, "TensorSpec", lambda spec: [spec([None, 4], tf.float32).is_compatible_with(pictures(n)) for n in (0, 1)]
)
_short(framework, "BoundedTensorSpec", lambda spec: spec([2], tf.int32, 0, [3, 4]).maximum)
_short(framework, "assert_scalar", lambda check: (check(3), error_of(check, [3])))
_short(
    framework, "assert_same_float_dtype", lambda check: (check([pictures()]).name, error_of(check, [tf.constant(1)]))
)
_short(framework, "prepend_name_scope,strip_name_scope", lambda change: (change("a/b", "a"), change("^a/b", "a")))
