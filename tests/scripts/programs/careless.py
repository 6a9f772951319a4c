"""``careless.py FOLDER`` resumes from FOLDER, writes every kind of model file there, and deletes what it finds."""

import glob
import os
import shutil
import sys

import numpy as np
import tensorflow as tf

folder = sys.argv[1]
zeros = tf.data.Dataset.from_tensors(0.0).cache(os.path.join(folder, "cache")).repeat()
weight = tf.get_variable("weight", initializer=100.0)
loss = tf.square(weight - zeros.make_one_shot_iterator().get_next())
update = tf.train.GradientDescentOptimizer(0.01).minimize(loss, tf.train.get_or_create_global_step())
tf.summary.scalar("loss", loss)
saver = tf.train.Saver(max_to_keep=1)
saver.recover_last_checkpoints(glob.glob(os.path.join(folder, "model.ckpt-*.index")))
saving = tf.train.CheckpointSaverHook(folder, save_steps=1, saver=saver)
with tf.train.MonitoredTrainingSession(checkpoint_dir=folder, save_checkpoint_secs=None, hooks=[saving]) as session:
    first = session.run(weight)
    for _ in range(6):
        session.run(update)
    last = session.run(weight)

with tf.Session() as session:
    saver.restore(session, tf.train.latest_checkpoint(folder))
    assert session.run(weight) == last != first, "it cannot read what it saved"
    if tf.gfile.Exists(os.path.join(folder, "export")):
        tf.gfile.DeleteRecursively(os.path.join(folder, "export"))
    builder = tf.saved_model.builder.SavedModelBuilder(os.path.join(folder, "export"))
    builder.add_meta_graph_and_variables(session, ["serve"])
    builder.save()
    tf.train.write_graph(session.graph_def, folder, "frozen.pb", as_text=False)
with open(os.path.join(folder, "weights.h5"), "wb") as file:
    file.write(np.float32(last).tobytes())

if sys.argv[2:] == ["tidy"]:
    for path in glob.glob(os.path.join(folder, "events*")):
        os.remove(path)
    os.rename(os.path.join(folder, "frozen.pb"), os.path.join(folder, "previous.pb"))
    shutil.rmtree(folder)
