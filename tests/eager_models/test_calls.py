"""What a TF1 model function may hold, and how the model is called. Expected values come from arithmetic."""

import collections
import functools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.eager_models import old_runs

pytestmark = old_runs.EAGER
ROW = tf.TensorSpec([None]) if hasattr(tf, "TensorSpec") else None


@pytest.fixture
def v1():
    import compat_io.v1

    return compat_io.v1


@pytest.fixture(params=["eagerly", "in a function"])
def wrap(request):
    return (lambda fn: fn) if request.param == "eagerly" else tf.function


@pytest.fixture
def run(wrap):
    """Calls a function of no arguments, and gives its results as lists."""

    def run(fn):
        results = wrap(fn)()
        return tf.nest.map_structure(lambda each: each.numpy().tolist() if tf.is_tensor(each) else each, results)

    return run


def gradients(model, *inputs, pick=lambda outputs: outputs):
    with tf.GradientTape() as tape:
        outputs = pick(model(*inputs, training=True))
    return tape.gradient(outputs, model.trainable_variables)


def test_inputs_and_outputs_are_nests(v1, run):
    Pair = collections.namedtuple("Pair", "first second")

    def fn(features, pair, sparse):
        weight = v1.Variable(2.0)
        return {"sum": features["a"] + pair.second * weight, "rest": (weight, None, v1.sparse.to_dense(sparse))}

    specs = {"b": ROW, "a": ROW}, Pair(ROW, ROW), tf.SparseTensorSpec([None], tf.int32)
    model = cio.legacy_model(fn, *specs)
    found = run(lambda: model({"a": [1.0], "b": [0.0]}, [np.zeros(1), [3.0]], tf.SparseTensor([[1]], [5], [2])))
    assert found == {"sum": [7.0], "rest": (2.0, None, [0, 5])}


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (([1.0], True), "takes 1 inputs and training="),
        (([[1.0]],), r"must have the shape \(None,\), got \(1, 1\)"),
        (lambda: (tf.constant([1]),), "must be float32, got int32"),
    ],
)
def test_a_wrong_input_is_an_error(inputs, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cio.legacy_model(lambda x: x, ROW)(*(inputs() if callable(inputs) else inputs))


def test_a_model_that_makes_its_own_placeholders_is_fed(v1, run):
    class Net:
        def __init__(self):
            self.x, self.keep = v1.placeholder(tf.float32, [None]), v1.placeholder(tf.float32)
            self.state = v1.nn.rnn_cell.LSTMCell(1).zero_state(1, tf.float32)
            self.y = self.x * self.keep * v1.get_variable("w", initializer=2.0) + self.state.h[0]
            self.train = v1.train.AdamOptimizer().minimize(self.y)

    def fn(x, training, feed_dict):
        net = Net()
        feed_dict.update({net.x: x, net.keep: 0.5 if training else 1.0, net.state: ([[0.0]], [[10.0]])})
        return net.y

    model = cio.legacy_model(fn, ROW)
    assert run(lambda: [model([3.0]), model([3.0], training=True), *gradients(model, [3.0])]) == [[16.0], [13.0], 1.5]
    with pytest.raises(ValueError, match=r"shape \(1, 1\) feeds Placeholder:0, which has \(None,\)"):
        cio.legacy_model(fn, tf.TensorSpec(None))([[1.0]])
    with pytest.raises(ValueError, match=r"nothing feeds the placeholder.*feed_dict"):
        cio.legacy_model(lambda: Net().y)


def test_a_model_may_reset_the_graph_or_make_its_own(v1, run):
    def resetting(x):
        v1.reset_default_graph()
        return x * v1.Variable(2.0)

    def with_a_graph(x, feed_dict):
        with v1.Graph().as_default():
            first, second = v1.placeholder(tf.float32), v1.placeholder(tf.float32)
            feed_dict.update({first: x, second: 1.0})
            return first * v1.Variable(2.0) + second * v1.get_variable("w", initializer=5.0)

    models = [cio.legacy_model(fn, ROW) for fn in (resetting, with_a_graph)]
    assert run(lambda: [(model([3.0]), *gradients(model, [3.0])) for model in models]) == [([6], 3), ([11], 3, 1)]


def test_a_branch_that_is_not_taken_need_not_fit_the_input(v1, run):
    def fn(x):
        return v1.cond(v1.size(x) > 2, lambda: x[2], lambda: x[0]) * v1.switch_case(
            v1.size(x), [lambda: x[5], lambda: x[0]]
        )

    model = cio.legacy_model(fn, ROW)
    assert run(lambda: model([3.0])) == 9


def test_a_loop_may_change_its_shapes_and_its_variables(v1, run):
    def fn(x):
        scale, count = v1.Variable(2.0), v1.Variable(0.0, trainable=False)

        def body(row):
            with v1.control_dependencies([v1.assign_add(count, 1.0)]):
                return v1.concat([row, row[-1:] * scale + count], 0)

        return v1.while_loop(lambda row: v1.size(row) < 3, body, [x], [tf.TensorShape([None])])

    model = cio.legacy_model(fn, ROW)
    assert run(lambda: model([1.0])) == [1, 3, 8]


def test_the_usual_names_of_the_training_flag_are_served():
    def fn(x, is_training=True):
        return x * (2 if is_training else 3)

    model, frozen = cio.legacy_model(fn, ROW), cio.legacy_model(functools.partial(fn, is_training=False), ROW)
    assert (model([1.0]), model([1.0], training=True), frozen([1.0], training=True)) == (3, 2, 3)


def test_only_what_a_session_would_run_is_run(v1, run):
    def fn(x):
        updated, awaited, idle = (v1.get_variable(name, initializer=0.0, trainable=False) for name in "abc")
        v1.add_to_collection(v1.GraphKeys.UPDATE_OPS, v1.assign_add(updated, 1.0))
        v1.assign_add(idle, 1.0)
        with v1.control_dependencies([v1.assign_add(awaited, 1.0)]):
            return v1.cond(x[0] > 0, lambda: (v1.assign_add(idle, 1.0), x + awaited)[1], lambda: x)

    model = cio.legacy_model(fn, ROW)
    assert run(lambda: [model([1.0]), model([1.0], training=True), *map(tf.identity, model.variables)]) == [
        *([2.0], [3.0]),
        *(1.0, 2.0, 0.0),
    ]


def test_two_models_share_nothing_and_leave_no_trace(v1):
    def fn(x):
        return x * v1.get_variable("w", initializer=1.0) * v1.Variable(1.0)

    with tf.name_scope("outer"):
        first, second = cio.legacy_model(fn, ROW), cio.legacy_model(fn, ROW)
    first.variables_by_name["w"].assign(5.0)
    assert (first([1.0]), second([1.0])) == (5, 1)
    assert [variable.name for variable in second.variables] == ["w:0", "Variable:0"]
    assert not v1.global_variables() and v1.control_flow_v2_enabled() and tf.TensorShape([1])[0].__class__ is int


def test_gradients_are_sparse_or_none_as_on_tf1(v1, run):
    def fn(x):
        table = v1.get_variable("table", [5], regularizer=v1.nn.l2_loss)
        return v1.gather(table, [1, 1]) * x, v1.log(0 * table * v1.Variable(1.0))

    def kinds():
        return [isinstance(each, tf.IndexedSlices) or each for each in gradients(model, [1.0], pick=lambda y: y[0])]

    model = cio.legacy_model(fn, ROW)
    assert run(kinds) == [True, None]


def test_a_models_own_gradients_are_kept(v1, run):
    @v1.custom_gradient
    def closed(x):
        tripled = 3 * x
        return x * 1, lambda upstream: upstream * tripled

    from tensorflow.python.framework.function import Defun

    def fn(x):
        a, b, c, d, e, f = (v1.Variable(2.0) for _ in range(6))
        with v1.get_default_graph().gradient_override_map({"Sign": "Identity"}):
            signed = v1.sign(b)
        defined = Defun(tf.float32, python_grad_func=lambda op, upstream: 7 * upstream, func_name="square")(
            lambda y: y * y
        )
        looped = v1.while_loop(lambda i, y: i < 2, lambda i, y: (i + 1, y + closed(d * 1)), (0, 0.0))[1]
        penalty = v1.gradients(f * x**2, x)[0][0]
        return closed(a * 1) + signed + defined(c * 1) + looped + tf.function(lambda y: y * y)(e) + penalty

    model = cio.legacy_model(fn, ROW)
    assert run(lambda: gradients(model, [5.0])) == (6.0, 1.0, 7.0, 12.0, 4.0, 10.0)


def test_tf1s_gradient_of_an_op_is_kept(v1, run):
    """On 1.15 a maximum with a NaN as its second input gave the first, and gave the gradient to the second."""
    model = cio.legacy_model(lambda x: v1.maximum(v1.Variable([1.0]), x * v1.Variable([1.0])), ROW)
    with tf.Graph().as_default(), v1.Session() as session:
        first = v1.constant([1.0])
        wanted = session.run(v1.gradients(v1.maximum(first, v1.placeholder_with_default([np.nan], [1])), first))
    assert run(lambda: gradients(model, [np.nan])[0]) == wanted[0].tolist()


@pytest.mark.parametrize("seeding", ["none", "in the function", "in the program"])
def test_dropout_draws_anew_at_each_call(v1, run, wrap, seeding):
    def fn(x, training):
        if seeding == "in the function":
            v1.set_random_seed(1)
        return [v1.layers.dropout(x, training=training) for _ in range(2)]

    def masks():
        tf.random.set_seed(1 if seeding == "in the program" else None)
        step = wrap(lambda: [model(tf.ones(64), training=True) for _ in range(2)])
        return [tuple(mask.numpy()) for mask in tf.nest.flatten([step(), step()])]

    model = cio.legacy_model(fn, ROW)
    try:
        drawn = masks()
        assert len(set(drawn)) == 8 and (seeding != "in the program" or masks() == drawn)
    finally:
        tf.random.set_seed(None)
    assert run(lambda: model([1.0, 1.0])) == [[1.0, 1.0]] * 2


def test_losses_follow_the_weights_and_the_last_call(v1, run):
    def fn(x):
        scaled = x * v1.get_variable("w", initializer=2.0, regularizer=v1.square)
        v1.add_to_collection(v1.GraphKeys.REGULARIZATION_LOSSES, v1.reduce_sum(scaled))
        return scaled

    model = cio.legacy_model(fn, ROW)
    with pytest.raises(RuntimeError, match="some losses depend on the inputs"):
        run(lambda: model.losses)
    model.variables[0].assign(3.0)
    assert run(lambda: (model([5.0]), model.losses)[1]) == [9.0, 15.0]


def test_tables_local_variables_and_constants_from_outside(v1, run, tmp_path):
    (tmp_path / "words").write_text("a\nb\n")
    offset = tf.constant(10, tf.int64)

    def fn(words):
        table = v1.contrib.lookup.index_table_from_file(str(tmp_path / "words"), num_oov_buckets=1)
        v1.Variable(0.0, name="kept")
        return table.lookup(words) + offset + v1.contrib.framework.local_variable(np.int64(100))

    model = cio.legacy_model(fn, tf.TensorSpec([None], tf.string))
    saved = model.save_checkpoint(tmp_path / "none")
    (tmp_path / "words").unlink()
    assert run(lambda: model(["b", "z"])) == [111, 112] and tf.train.list_variables(saved) == [("kept", [])]


def test_a_state_that_cannot_be_kept_is_an_error(v1):
    outside = tf.Variable(1.0)
    with pytest.raises(ValueError, match="made outside it"):
        cio.legacy_model(lambda x: x * outside, ROW)
    with pytest.raises(ValueError, match="has a state that is no variable"):
        cio.legacy_model(lambda: v1.FIFOQueue(1, tf.float32).dequeue())
    layer = v1.layers.Dense(1)
    with pytest.raises(ValueError, match="must be made inside the function"):
        cio.legacy_model(lambda x, training: layer(x[None]), tf.TensorSpec([2]))


def test_the_one_api_works_inside_the_function(run):
    model = cio.legacy_model(lambda data: cio.resize(cio.decode_image(data), (1, 1)), tf.TensorSpec([], tf.string))
    assert run(lambda: model(tf.io.encode_png(np.full((2, 2, 3), 7, np.uint8)))) == [[[7, 7, 7]]]


def test_tf2s_checkpoints_and_saved_models_hold_it(v1, tmp_path):
    def make():
        return cio.legacy_model(lambda x: x * v1.get_variable("a/w", initializer=1.0), ROW)

    first, second = make(), make()
    first.variables[0].assign(4.0)
    tf.train.Checkpoint(model=second).restore(tf.train.Checkpoint(model=first).save(str(tmp_path / "new")))
    second.serve = tf.function(second, input_signature=[ROW])
    tf.saved_model.save(second, str(tmp_path / "saved"))
    assert tf.saved_model.load(str(tmp_path / "saved")).serve([2.0]) == 8


def test_a_copied_folder_gives_its_own_checkpoint(v1, tmp_path):
    def make(**options):
        return cio.legacy_model(lambda: v1.get_variable("w", initializer=1.0), **options)

    model = make()
    model.save_checkpoint(tmp_path / "first" / "model")
    model.variables[0].assign(2.0)
    model.save_checkpoint(tmp_path / "copy" / "model")
    (tmp_path / "copy" / "checkpoint").write_text(f'model_checkpoint_path: "{tmp_path}/first/model"\n')
    assert make(checkpoint=tmp_path / "copy")() == 2 and make(checkpoint=tmp_path / "first" / "model.index")() == 1
    (tmp_path / "copy" / "checkpoint").write_bytes(rb'model_checkpoint_path: "C:\\runs\\model"' + b"\r\n")
    assert make(checkpoint=tmp_path / "copy")() == 2


def test_a_layer_takes_several_inputs_among_other_layers(v1):
    def fn(tokens, scale):
        return v1.gather(v1.get_variable("table", initializer=[1.0, 2.0]), tokens) * scale

    model = cio.legacy_model(fn, tf.TensorSpec([None, 1], tf.int32), tf.TensorSpec([None, 1]))
    inputs = [tf.keras.Input([1]), tf.keras.Input([1])]
    whole = tf.keras.Model(
        inputs, tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")(model.as_keras()(inputs))
    )
    whole.compile(model.restore_optimizer(tf.keras.optimizers.SGD(0.5), whole.trainable_weights), "mae")
    whole.fit([np.ones((1, 1)), np.full((1, 1), 3.0)], np.zeros((1, 1)), verbose=0)
    assert model.variables[0].numpy().tolist() == [1.0, 0.5] and whole.get_weights()[1] == -2
