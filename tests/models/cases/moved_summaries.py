"""tf.contrib.summary, and tf.contrib.deprecated."""

import os

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._estimators import files, folder

summary = tf.contrib.summary


def described(values):
    return [
        (value.tag, value.simple_value, value.histo.sum, value.image.width, value.audio.length_frames)
        + (tuple(tf.make_ndarray(value.tensor).ravel()) if value.HasField("tensor") else ())
        for value in values
    ]


def written(write=None, **parts):
    """The events of three steps. ``parts`` take the place of the usual functions of ``tf.contrib.summary``."""
    path = folder()
    step = tf.train.get_or_create_global_step()
    writer = parts.get("create", summary.create_file_writer)(path)
    with writer.as_default(), parts.get("when", summary.always_record_summaries)():
        op = write() if write else summary.scalar("loss", 0.5 * tf.cast(step, tf.float32))
        ops = parts.get("ops", lambda: op)()
        flush = parts.get("flush", summary.flush)()
    advance = tf.assign_add(step, 1)

    def run(session):
        with writer.as_default():
            parts.get("start", summary.initialize)(session=session)
        for _ in range(3):
            for each in (ops, advance, flush):
                session.run(each)
        events = [event for name in files(path) for event in tf.train.summary_iterator(os.path.join(path, name))]
        return [(event.step, event.WhichOneof("what"), described(event.summary.value)) for event in events]

    return run


@calls("contrib.summary.{create_file_writer,create_summary_file_writer}")
def _(create):
    return written(create=create)


@calls("contrib.summary.SummaryWriter")
def _(kind):
    return isinstance(summary.create_file_writer(folder()), kind), isinstance(summary.create_file_writer(None), kind)


@calls("contrib.summary.{always,never}_record_summaries")
def _(when):
    return written(when=when)


@calls("contrib.summary.record_summaries_every_n_global_steps")
def _(every):
    return written(when=lambda: every(2))


@calls("contrib.summary.should_record_summaries")
def _(should):
    with summary.create_file_writer(folder()).as_default():
        unasked = should()
        with summary.always_record_summaries():
            return unasked, should()


@calls("contrib.summary.scalar")
def _(scalar):
    return written(lambda: scalar("loss", 2.0, family="train", step=7))


@calls("contrib.summary.{histogram,generic}")
def _(write):
    return written(lambda: write("values", tf.constant(numbers(3))))


@calls("contrib.summary.image")
def _(image):
    return written(lambda: image("pictures", tf.constant(numbers(3, 2, 4, 3)), max_images=2))


@calls("contrib.summary.audio")
def _(audio):
    return written(lambda: audio("sounds", tf.constant(numbers(2, 8)), 8000.0, 1))


@calls("contrib.summary.graph")
def _(graph):
    return written(lambda: graph(tf.constant(tf.GraphDef(node=[{"name": "a"}]).SerializeToString())))


@calls("contrib.summary.import_event")
def _(write):
    event = tf.Event(step=9, summary=tf.Summary(value=[{"tag": "a", "simple_value": 2}]))
    return written(lambda: write(tf.constant(event.SerializeToString())))


@calls("contrib.summary.flush")
def _(flush):
    return written(flush=flush)


@calls("contrib.summary.all_summary_ops")
def _(ops):
    return written(ops=ops)


@calls("contrib.summary.initialize")
def _(initialize):
    return written(start=lambda session: initialize(session.graph, session))


@calls("contrib.summary.summary_writer_initializer_op")
def _(initializer):
    return written(start=lambda session: session.run(initializer()))


@calls("contrib.summary.eval_dir")
def _(where):
    return where("model"), where("model", "test")


def parsed(tensor):
    return lambda session: described(tf.Summary.FromString(session.run(tensor)).value)


@calls("contrib.deprecated.{scalar,histogram}_summary")
def _(make):
    return parsed(make("a tag", 2.0))


@calls("contrib.deprecated.image_summary")
def _(make):
    return parsed(make("pictures", numbers(3, 2, 4, 3), max_images=2))


@calls("contrib.deprecated.audio_summary")
def _(make):
    return parsed(make("sounds", numbers(2, 8), 8000.0))


@calls("contrib.deprecated.merge_summary")
def _(merge):
    return parsed(merge([tf.summary.scalar("a", 1.0), tf.contrib.deprecated.scalar_summary("b", 2.0)]))


@calls("contrib.deprecated.merge_all_summaries")
def _(merge):
    tf.contrib.deprecated.scalar_summary(["a", "b"], [1.0, 2.0])
    return parsed(merge())
