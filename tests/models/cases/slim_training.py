"""Training and evaluating with slim, contrib.training and optimize_loss."""

import glob
import os
import tempfile

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._slim import and_slim, pictures, summaries

slim = tf.contrib.slim
training = tf.contrib.training


def model():
    """The loss of a small net with batch norm, whose first weights are the same on each run."""
    weights = tf.constant_initializer(numbers(4, 2))
    options = {"normalizer_fn": slim.batch_norm, "normalizer_params": {"decay": 0.5}, "weights_initializer": weights}
    output = slim.fully_connected(tf.constant(numbers(5, 4, seed=1)), 2, tf.tanh, **options)
    return tf.reduce_mean((output - numbers(5, 2, seed=2)) ** 2)


def optimizer():
    return tf.train.MomentumOptimizer(0.1, 0.9)


def steps(train_op):
    return lambda session: ([session.run(train_op) for _ in range(3)], session.run(tf.global_variables()))


def gradients():
    return optimizer().compute_gradients(model())


@calls("contrib.slim.learning.create_train_op")
def _(create):
    multipliers = {"fully_connected/weights": 2.0}
    return steps(create(model(), optimizer(), clip_gradient_norm=0.1, gradient_multipliers=multipliers))


@calls("contrib.training.create_train_op")
def _(create):
    return steps(create(model(), optimizer(), transform_grads_fn=training.clip_gradient_norms_fn(0.1)))


@calls("contrib.{slim.learning,training}.clip_gradient_norms")
def _(clip):
    sparse = tf.IndexedSlices(pictures(0), tf.constant([0, 2]), tf.constant([3, 4]))
    return [tf.convert_to_tensor(each) for each, _ in clip([*gradients(), (sparse, None)], 0.05)]


@calls("contrib.training.clip_gradient_norms_fn")
def _(clipper):
    return [each for each, _ in clipper(0.05)(gradients())]


@calls("contrib.{slim.learning,training}.multiply_gradients")
def _(multiply):
    return [each for each, _ in multiply(gradients(), {"fully_connected/weights": 3.0})]


@calls("contrib.{slim.learning,training}.add_gradients_summaries")
def _(add):
    add(gradients())
    return summaries


@calls("contrib.slim.learning.train_step")
def _(step):
    train_op = slim.learning.create_train_op(model(), optimizer())
    options = {"should_stop": tf.constant(True), "should_log": tf.constant(True)}
    return lambda session: step(session, train_op, tf.train.get_global_step(), options)


@calls(and_slim("layers", "optimize_loss"))
def _(optimize):
    def decay(rate, step):
        return rate / tf.cast(step + 1, tf.float32)

    step = tf.train.get_or_create_global_step()
    train_op = optimize(model(), step, 0.1, "Adam", clip_gradients=0.1, learning_rate_decay_fn=decay)
    return lambda session: (summaries(session), steps(train_op)(session))


@calls(and_slim("layers", "OPTIMIZER_CLS_NAMES"))
def _(known):
    loss = model()
    made = {name: slim.optimize_loss(loss, None, 0.1, name, name=name, summaries=[]) for name in known}
    return lambda session: [[name, session.run(made[name])] for name in sorted(known) * 2]


@calls(and_slim("layers", "OPTIMIZER_SUMMARIES"))
def _(known):
    slim.optimize_loss(model(), None, 0.1, "SGD", summaries=known)
    return summaries


@calls("contrib.slim.adaptive_clipping_fn")
def _(clipper):
    train_op = slim.optimize_loss(model(), None, 0.1, "SGD", clip_gradients=clipper(std_factor=0.5, decay=0.5))
    return steps(train_op)


def saved(folder):
    reader = tf.train.load_checkpoint(folder)
    return {name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}


@calls("contrib.slim.learning.train")
def _(train):
    """The second call goes on from the first one's checkpoint."""
    with tempfile.TemporaryDirectory() as folder:
        losses = []
        for last in (2, 4):
            with tf.Graph().as_default():
                train_op = slim.learning.create_train_op(model(), optimizer())
                losses.append(
                    train(train_op, folder, number_of_steps=last, save_summaries_secs=0, trace_every_n_steps=2)
                )
        return losses, saved(folder)


@calls("contrib.training.train")
def _(train):
    with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default():
        loss = train(training.create_train_op(model(), optimizer()), folder, hooks=[tf.train.StopAtStepHook(3)])
        return loss, saved(folder)


def _evaluating(listed):
    """For a case that is given a folder with a checkpoint in it, and a metric over the variable in that."""

    def register(case):
        @calls(listed)
        def _(thing):
            with tempfile.TemporaryDirectory() as folder:
                with tf.Graph().as_default(), tf.Session() as session:
                    tf.Variable(7, name="global_step", dtype=tf.int64)
                    tf.Variable(2.5, name="level")
                    session.run(tf.global_variables_initializer())
                    tf.train.Saver().save(session, os.path.join(folder, "model"), 7)
                with tf.Graph().as_default():
                    tf.train.get_or_create_global_step()
                    total = slim.local_variable(0.0)
                    tf.summary.scalar("total", total)
                    result = case(
                        thing, folder, tf.identity(total), tf.assign_add(total, tf.Variable(0.0, name="level"))
                    )
                events = [event for path in glob.glob(folder + "/events*") for event in tf.train.summary_iterator(path)]
                return result, [[e.step, each.tag, each.simple_value] for e in events for each in e.summary.value]

    return register


@_evaluating("contrib.slim.evaluation.evaluate_once")
def _(evaluate, folder, total, update):
    return evaluate("", tf.train.latest_checkpoint(folder), folder, num_evals=3, eval_op=update, final_op=total)


@_evaluating("contrib.slim.evaluation.evaluation_loop")
def _(evaluate, folder, total, update):
    return evaluate("", folder, folder, num_evals=2, eval_op=update, final_op=total, max_number_of_evaluations=1)


@_evaluating("contrib.training.evaluate_once")
def _(evaluate, folder, total, update):
    hooks = [training.StopAfterNEvalsHook(3)]
    return evaluate(tf.train.latest_checkpoint(folder), eval_ops=update, final_ops=total, hooks=hooks)


@_evaluating("contrib.training.evaluate_repeatedly")
def _(evaluate, folder, total, update):
    hooks = [training.StopAfterNEvalsHook(2)]
    return evaluate(folder, eval_ops=update, final_ops=total, hooks=hooks, max_number_of_evaluations=1)


@_evaluating("contrib.training.StopAfterNEvalsHook")
def _(hook, folder, total, update):
    return training.evaluate_once(tf.train.latest_checkpoint(folder), eval_ops=update, final_ops=total, hooks=[hook(4)])


@_evaluating("contrib.training.SummaryAtEndHook")
def _(hook, folder, total, update):
    hooks = [training.StopAfterNEvalsHook(2), hook(folder)]
    return training.evaluate_once(tf.train.latest_checkpoint(folder), eval_ops=update, final_ops=total, hooks=hooks)


@_evaluating("contrib.{slim.evaluation,training}.checkpoints_iterator")
def _(iterate, folder, total, update):
    return [os.path.basename(path) for path in iterate(folder, min_interval_secs=0, timeout=0)]


@_evaluating("contrib.{slim.evaluation,training}.wait_for_new_checkpoint")
def _(wait, folder, total, update):
    return os.path.basename(wait(folder)), wait(folder, wait(folder), timeout=0)


@calls("contrib.training.get_or_create_eval_step")
def _(get):
    return get() + 1, get() is get()


def _summary(kind, value):
    @calls(f"contrib.slim.summaries.add_{kind}_summary")
    def _(add):
        add(tf.constant(value), "name", "prefix")
        return summaries

    @calls(f"contrib.slim.summaries.add_{kind}_summaries")
    def _(add):
        add([tf.constant(value, name="one"), tf.constant(value * 0, name="two")], "prefix")
        return summaries


for kind in ("histogram", "image", "zero_fraction"):
    _summary(kind, numbers(1, 2, 3, 1))
_summary("scalar", 0.5)


@calls("contrib.slim.model_analyzer.analyze_vars")
def _(analyze):
    model()
    return analyze(tf.global_variables())


@calls("contrib.slim.model_analyzer.analyze_ops")
def _(analyze):
    tf.nn.relu(pictures())
    return analyze(tf.get_default_graph())


@calls("contrib.slim.model_analyzer.tensor_description")
def _(describe):
    return describe(pictures()), describe(tf.get_variable("one", [2, 3]))
