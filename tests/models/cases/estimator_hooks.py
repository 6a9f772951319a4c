"""The hooks of tf.estimator."""

import os

import numpy as np
import tensorflow as tf

from tests.models.calls import calls
from tests.models.cases._estimators import batch, batches, files, folder, model_fn, once

STOPPING = ["make_early_stopping_hook", "make_stop_at_checkpoint_step_hook", "InMemoryEvaluatorHook"] + [
    f"stop_if_{what}_hook" for what in ("higher", "lower", "no_decrease", "no_increase")
]
IN_115 = {"contrib.estimator." + name: "estimator.experimental." + name for name in STOPPING}


def both(names):
    return calls(f"estimator.experimental.{names} contrib.estimator.{names}")


def logged(path, tag):
    events = (event for name in files(path) for event in tf.train.summary_iterator(os.path.join(path, name)))
    return [(event.step, value.simple_value) for event in events for value in event.summary.value if value.tag == tag]


@once
def hooked():
    """One training run: each thing that took part, with what it did."""
    kinds = tf.estimator
    seen = {name: [] for name in ("contexts", "values", "saves", "lines")}
    saved, profiled, counted, summarised = (folder() for _ in range(4))
    arguments = kinds.SessionRunArgs("error:0")
    hooks = {}

    class Watcher(kinds.SessionRunHook):
        def before_run(self, run_context):
            seen["contexts"].append(run_context)
            return arguments

        def after_run(self, run_context, run_values):
            seen["values"].append(run_values)

    class Listener(kinds.CheckpointSaverListener):
        def after_save(self, session, global_step_value):
            seen["saves"].append(global_step_value)

    listener, watcher, stop = Listener(), Watcher(), kinds.StopAtStepHook(last_step=4)

    def model(features, labels, mode):
        shift = tf.placeholder(tf.float32, [])
        spec = model_fn({"x": features["x"] + shift}, labels, mode)
        hooks.update(
            feed=kinds.FeedFnHook(lambda: {shift: 0.5}),
            final=kinds.FinalOpsHook(tf.trainable_variables()),
            log=kinds.LoggingTensorHook({"loss": spec.loss}, 2, formatter=seen["lines"].append),
            save=kinds.CheckpointSaverHook(saved, save_steps=2, listeners=[listener], saver=tf.train.Saver()),
            profile=kinds.ProfilerHook(save_steps=2, output_dir=profiled),
            count=kinds.StepCounterHook(1, output_dir=counted),
            summary=kinds.SummarySaverHook(2, output_dir=summarised, summary_op=tf.summary.scalar("e", spec.loss)),
        )
        return spec._replace(training_hooks=list(hooks.values()))

    config = kinds.RunConfig(folder(), save_summary_steps=0)
    kinds.Estimator(model, config=config).train(batches, [watcher, stop])
    for path in (counted, summarised):
        tf.summary.FileWriterCache.get(path).flush()
    losses = [values.results for values in seen["values"]]
    return [
        (watcher, losses),
        (arguments, losses),
        (hooks["feed"], losses),
        (seen["values"][0], losses),
        (seen["contexts"][0], [context.stop_requested for context in seen["contexts"]]),
        (stop, len(losses)),
        (listener, seen["saves"]),
        (hooks["final"], hooks["final"].final_ops_values),
        (hooks["log"], seen["lines"]),
        (hooks["save"], files(saved, ".index")),
        (hooks["profile"], files(profiled, ".json")),
        (hooks["count"], [step for step, _ in logged(counted, "global_step/sec")]),
        (hooks["summary"], logged(summarised, "e")),
    ]


@calls(
    "estimator.{CheckpointSaverHook,CheckpointSaverListener,FeedFnHook,FinalOpsHook,LoggingTensorHook,ProfilerHook,"
    "SessionRunArgs,SessionRunContext,SessionRunHook,SessionRunValues,StepCounterHook,StopAtStepHook,SummarySaverHook}"
)
def _(kind):
    return next(result for thing, result in hooked() if isinstance(thing, kind))


def steps_taken(make_hook):
    """Until the hook stops the session, or 3."""
    with tf.Graph().as_default():
        step = tf.assign_add(tf.train.get_or_create_global_step(), 1)
        taken = 0
        with tf.train.SingularMonitoredSession([make_hook()]) as session:
            while taken < 3 and not session.should_stop():
                taken = int(session.run(step))
    return taken


@calls("estimator.NanTensorHook")
def _(hook):
    return steps_taken(lambda: hook(tf.constant(np.nan), False)), steps_taken(lambda: hook(tf.constant(1.0)))


@calls("estimator.NanLossDuringTrainingError")
def _(error):
    try:
        return steps_taken(lambda: tf.estimator.NanTensorHook(tf.constant(np.nan)))
    except error as caught:
        return str(caught)


@calls("estimator.GlobalStepWaiterHook")
def _(hook):
    tf.Variable(5, False, name="global_step", dtype=tf.int64)
    with tf.train.SingularMonitoredSession([hook(5)]) as session:
        step = session.run(tf.train.get_global_step())
    tf.get_default_graph()._unsafe_unfinalize()
    return step


@calls("estimator.SecondOrStepTimer")
def _(kind):
    timer = kind(every_steps=2)
    timer.update_last_triggered_step(1)
    return [timer.should_trigger_for_step(step) for step in (1, 2, 3)]


@once
def evaluated():
    """An estimator that has trained for three steps, and was evaluated before it began and after each."""
    estimator = tf.estimator.Estimator(model_fn, folder())
    hook = tf.estimator.experimental.InMemoryEvaluatorHook(estimator, batch, every_n_iter=1)
    return estimator.train(batches, [hook], steps=3), hook


@both("InMemoryEvaluatorHook")
def _(kind):
    estimator, hook = evaluated()
    return isinstance(hook, kind), logged(estimator.eval_dir(), "loss")


def stops(make, *args):
    return steps_taken(lambda: make(evaluated()[0], *args, run_every_secs=None, run_every_steps=1))


@both("make_early_stopping_hook")
def _(make):
    return stops(make, lambda: True), stops(make, lambda: False)


@both("stop_if_{higher,lower}_hook")
def _(make):
    return stops(make, "loss", 0.0), stops(make, "loss", 9.0)


@both("stop_if_no_{decrease,increase}_hook")
def _(make):
    return stops(make, "loss", 1)


@both("make_stop_at_checkpoint_step_hook")
def _(make):
    return steps_taken(lambda: make(evaluated()[0], 2))
