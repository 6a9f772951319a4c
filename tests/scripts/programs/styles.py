"""``styles.py FOLDER [FAULT ...]`` trains for four steps in each of TF1's ways to read data, with nothing seeded.

It saves what its own fetches returned as FOLDER/seen.npz. Each FAULT plants one mistake.
"""

import os
import random
import sys

import numpy as np
import tensorflow as tf

FOLDER, FAULTS = sys.argv[1], sys.argv[2:]
STEPS = 4
PICTURES = np.random.RandomState(0).randint(0, 256, (40, 6, 6, 3)).astype(np.uint8)
LABELS = np.arange(40) % 2
seen = {}


def keep(**values):
    for name, value in values.items():
        seen.setdefault(name, []).append(value)


def augment(picture, strength=0.1):
    picture = tf.random_crop(tf.cast(picture, tf.float32) * (1 / 255), [4, 4, 3])
    return tf.image.random_brightness(tf.image.random_flip_left_right(picture), strength)


def model(pictures, labels):
    if "after-the-batch" in FAULTS:
        pictures = pictures * 1.01
    weights = tf.Variable(tf.truncated_normal([48, 2], stddev=0.3))
    logits = tf.matmul(tf.nn.dropout(tf.reshape(pictures, [-1, 48]), 0.9), weights)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    return loss, tf.train.AdamOptimizer(0.01).minimize(loss, tf.train.get_or_create_global_step())


def with_a_dataset():
    def shard(first):
        return tf.data.Dataset.from_tensor_slices((PICTURES, LABELS)).skip(first).take(10)

    def example(picture, label):
        return {"picture": augment(picture, 25.5 if "brightness" in FAULTS else 0.1), "label": label}

    dataset = tf.data.Dataset.range(0, 40, 10).apply(tf.contrib.data.sloppy_interleave(shard, 4))
    if "unshuffled" not in FAULTS:
        dataset = dataset.shuffle(8, reshuffle_each_iteration=False).shuffle(40)
    dataset = dataset.repeat().map(example, num_parallel_calls=4).batch(16).prefetch(2)
    batch = dataset.make_one_shot_iterator().get_next()  # the iterator
    loss, update = model(batch["picture"], batch["label"])
    with tf.train.MonitoredTrainingSession(hooks=[tf.train.StopAtStepHook(STEPS)]) as session:
        while not session.should_stop():
            pictures, value, _ = session.run([batch["picture"], loss, update])
            keep(iterator=pictures, loss=value)


def with_queues():
    picture, label = tf.train.slice_input_producer([PICTURES, LABELS])
    example = [augment(picture), 1 - label if "labels" in FAULTS else label]
    capacity = 50 if "capacity" in FAULTS else 100
    pictures, labels = tf.train.shuffle_batch(example, 8, capacity, 16, num_threads=3)  # the queue
    _, update = model(pictures, labels)
    with tf.train.Supervisor(logdir=os.path.join(FOLDER, "queues")).managed_session() as session:
        for _ in range(STEPS):
            keep(queue=session.run([pictures, update])[0])


def with_feeds():
    pictures = tf.placeholder(tf.float32, [None, 4, 4, 3])  # the feeds
    labels = tf.placeholder(tf.int64, [None])
    _, update = model(pictures, labels)
    noise = np.random.RandomState()
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        for _ in range(STEPS):
            chosen, top = np.random.permutation(40)[:8], int(random.random() * 3)
            batch = PICTURES[chosen, top : top + 4, 1:5] / 255 + noise.normal(0, 0.01, 3)
            session.run(update, {pictures: batch[..., ::-1] if "channels" in FAULTS else batch, labels: LABELS[chosen]})
            keep(feed=batch.astype(np.float32))


for style in (with_a_dataset, with_queues, with_feeds):
    with tf.Graph().as_default():
        style()
np.savez(os.path.join(FOLDER, "seen.npz"), **seen)
