"""contrib's distributions, its graph editor, and its smaller modules."""

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._gradients import with_gradients

ds, editor = tf.contrib.distributions, tf.contrib.graph_editor
POINT = [0.2, 0.3, 0.5]


def positive(name):
    return 1 + tf.get_variable(name, [3])


@calls("contrib.distributions.{Normal,Laplace,Gamma,Beta,Logistic,Cauchy,InverseGamma,MultivariateNormalDiag}")
def _(kind):
    made = kind(positive("a"), positive("b"))
    return with_gradients([made.log_prob(POINT), made.entropy(), made.batch_shape_tensor()])


@calls("contrib.distributions.{Bernoulli,Categorical,OneHotCategorical,Poisson,Exponential,Dirichlet}")
def _(kind):
    made = kind(positive("a"))
    return with_gradients(made.log_prob(POINT if kind is ds.Dirichlet else [0.0, 1.0, 0.0]))


@calls("contrib.distributions.kl_divergence")
def _(divergence):
    a, b = positive("a"), positive("b")
    pairs = [(kind(a, b), kind(b, a)) for kind in (ds.Normal, ds.Beta, ds.MultivariateNormalDiag)]
    return with_gradients([divergence(*pair) for pair in [*pairs, (ds.Categorical(a), ds.Categorical(b))]])


@calls("contrib.distributions.Mixture")
def _(kind):
    a = positive("a")
    return with_gradients(kind(ds.Categorical(a), [ds.Normal(each, 1.0) for each in tf.unstack(a)]).log_prob(0.3))


@calls("contrib.distributions.bijectors.{Exp,Softplus,Sigmoid,SoftmaxCentered}")
def _(kind):
    made, x = kind(), positive("x")
    return with_gradients([made.forward(x), made.inverse(POINT), made.forward_log_det_jacobian(x, 1)])


@calls("contrib.distributions.TransformedDistribution")
def _(kind):
    chain = ds.bijectors.Chain([ds.bijectors.Exp(), ds.bijectors.Affine(positive("a"), scale_diag=positive("b"))])
    made = kind(ds.Normal(0.0, 1.0), chain, event_shape=[3])
    return with_gradients([made.log_prob(POINT), made.sample(2, seed=1)])


@calls("contrib.bayesflow.monte_carlo.expectation")
def _(expectation):
    normal = ds.Normal(positive("a"), 1.0)
    return with_gradients(expectation(tf.square, numbers(4, 3), normal.log_prob, use_reparametrization=False))


def chain():
    x = tf.constant(POINT, name="x")
    hidden = tf.tanh(tf.multiply(x, tf.get_variable("w", [3]), "product"), "hidden")
    return x, hidden, tf.square(hidden, "y")


def names(things):
    return sorted(each.name for each in things)


@calls("contrib.graph_editor.sgv")
def _(view):
    made = view([each.op for each in chain()[1:]])
    return names(made.ops), names(made.inputs), names(made.outputs)


@calls("contrib.graph_editor.select_{ops,ts}")
def _(select):
    return names(select("^(hid|prod)", graph=chain()[0].graph))


@calls("contrib.graph_editor.get_{forward,backward}_walk_ops")
def _(walk):
    hidden = chain()[1]
    return names(walk([hidden.op])), names(walk([hidden.op], inclusive=False))


@calls("contrib.graph_editor.copy_with_input_replacements")
def _(copy):
    x, hidden, y = chain()
    view, info = copy(editor.sgv(editor.get_walks_intersection_ops(x.consumers(), [y.op])), {x: 2 * x})
    return names(view.ops), with_gradients([y, info.transformed(y), info.transformed(hidden)], x)


@calls("contrib.graph_editor.graph_replace")
def _(replace):
    x, _, y = chain()
    return with_gradients(replace(y, {x: y}), x)


@calls("contrib.graph_editor.{reroute_ts,swap_ts}")
def _(reroute):
    x, hidden, y = chain()
    return reroute([-x], [hidden], can_modify=[y.op]), with_gradients(y, x)


@calls("contrib.graph_editor.add_control_inputs")
def _(add):
    y, count = chain()[2], tf.Variable(0, name="count")
    add(y.op, [count.assign_add(1).op])
    return lambda session: [names(y.op.control_inputs), session.run(y), session.run(count)]


@calls("contrib.graph_editor.copy")
def _(copy):
    with tf.Graph().as_default() as source:
        w = tf.Variable(POINT, name="w")
        y = tf.while_loop(lambda n, _: n < 3, lambda n, x: (n + 1, tf.tanh(x + w)), (0, tf.zeros([3])))[1]
    _, info = copy(editor.sgv(source), tf.get_default_graph(), "copied")
    return lambda session: [session.run(info.transformed(each)) for each in (w.initializer, y)]


@calls("contrib.copy_graph.copy_op_to_graph")
def _(copy):
    with tf.Graph().as_default():
        w = tf.Variable(POINT, name="w")
        y = tf.tanh(2 * w)
    with tf.Graph().as_default() as target, tf.Session() as session:
        copied = tf.contrib.copy_graph.copy_variable_to_graph(w, target)
        session.run(copied.initializer)
        return copied.name, session.run(copy(y, target, [copied]))


@calls("contrib.image.dense_image_warp")
def _(warp):
    return with_gradients(warp(tf.get_variable("image", [1, 3, 4, 2]), tf.get_variable("flow", [1, 3, 4, 2])))


@calls("contrib.image.sparse_image_warp")
def _(warp):
    points = tf.constant([[[1.0, 1.0], [2.0, 3.0]]])
    return with_gradients(warp(tf.get_variable("image", [1, 4, 5, 1]), points, points + 0.3, num_boundary_points=1))


@calls("contrib.image.interpolate_spline")
def _(spline):
    known, asked = (tf.constant(numbers(1, n, 2, seed=n), tf.float64) for n in (5, 3))
    return with_gradients(spline(known, tf.sin(3 * known), asked, 2, 0.01), known, asked)


@calls("contrib.nn.scaled_softplus")
def _(function):
    return with_gradients(function(tf.get_variable("x", [3]), positive("alpha"), 1.0))


@calls("contrib.nn.alpha_dropout")
def _(dropout):
    return with_gradients(dropout(tf.get_variable("x", [2, 4]), 0.5, seed=1))


@calls("contrib.sparsemax.sparsemax")
def _(sparsemax):
    logits = 3 * tf.get_variable("logits", [2, 4])
    return with_gradients(
        [sparsemax(logits), tf.contrib.sparsemax.sparsemax_loss(logits, sparsemax(logits), tf.eye(2, 4))]
    )


@calls("contrib.integrate.{odeint,odeint_fixed}")
def _(solve):
    return solve(lambda y, _: -y * y, tf.constant(POINT, tf.float64), tf.constant([0.0, 0.5, 1.0], tf.float64))


@calls("contrib.kernel_methods.sparse_multiclass_hinge_loss")
def _(loss):
    return with_gradients(loss(tf.constant([2, 0]), tf.get_variable("logits", [2, 3])))


@calls("contrib.framework.with_shape")
def _(shaped):
    made = shaped([3], tf.placeholder_with_default(POINT, None))
    return made, made.shape.as_list()


@calls("contrib.framework.py_func")
def _(wrap):
    return wrap(lambda x, by: {"sum": x + by}, [tf.constant(POINT)], {"by": tf.ones([])}, {"sum": tf.float32})


@calls("contrib.framework.reduce_sum_n")
def _(total):
    return with_gradients(total([positive("a"), tf.eye(2)]))


@calls("contrib.eager.Network")
def _(base):
    class Net(base):
        def __init__(self):
            super().__init__()
            self.layer = self.track_layer(tf.layers.Dense(2))

        def call(self, inputs):
            return self.layer(inputs)

    return with_gradients([Net()(tf.constant([POINT])) for _ in range(2)])


@calls("contrib.eager.metrics.{Mean,Accuracy}")
def _(kind):
    metric = kind()
    update, result = metric(tf.constant([1.0, 2.0]), tf.constant([1.0, 3.0])), metric.result()
    return lambda session: [session.run(update), session.run(result)]
