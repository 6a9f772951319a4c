"""TensorFlow 1 models, and a program that trains them. Real 1.15 runs it, to give the expected values.

old_program.py train FOLDER     three steps, a checkpoint, and what the next steps give
old_program.py resume FOLDER    restores each FOLDER/NAME/back, and takes the last steps from there
"""

import os
import sys

import numpy as np
import tensorflow as tf

FIRST, BACK, LAST = 3, 5, 7
PICTURES, TOKENS = ((None, 6, 6, 2), "float32"), ((None, 5), "int32")


def layers(images, training):
    decay = tf.contrib.layers.l2_regularizer(0.01)
    maps = tf.layers.conv2d(images, 4, 3, use_bias=False, kernel_regularizer=decay)
    maps = tf.nn.relu(tf.layers.batch_normalization(maps, momentum=0.5, training=training))
    rows = tf.layers.flatten(maps)
    for reuse in (False, True):
        rows = tf.layers.dense(
            rows, rows.shape[1].value, tf.nn.selu, name="twice", reuse=reuse, kernel_regularizer=decay
        )
    rows = tf.layers.dense(
        rows, 5, activity_regularizer=decay, kernel_constraint=lambda w: tf.clip_by_value(w, -0.2, 0.2)
    )
    with tf.name_scope("head"):
        return tf.matmul(rows, tf.Variable(tf.truncated_normal([5, 3]))) + tf.Variable(tf.zeros([3]))


def slim_net(images, training):
    slim = tf.contrib.slim
    norm = {"is_training": training, "updates_collections": None, "decay": 0.5}
    options = {
        "normalizer_fn": slim.batch_norm,
        "normalizer_params": norm,
        "weights_regularizer": slim.l2_regularizer(0.1),
    }
    with slim.arg_scope([slim.conv2d], **options):
        rows = slim.flatten(slim.repeat(images, 2, slim.conv2d, 3, 3))
    logits = slim.fully_connected(rows, 3, None, scope="logits")
    slim.fully_connected(rows, 2, scope="unused")
    if training:
        logits += slim.fully_connected(rows, 3, None, scope="only_in_training")
    return logits * tf.train.exponential_decay(1.0, tf.train.get_or_create_global_step(), 1, 0.9)


def recurrent(tokens):
    words = tf.nn.embedding_lookup(tf.get_variable("embedding", [20, 4]), tokens)
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(4), tf.nn.rnn_cell.GRUCell(4)])
    outputs, state = tf.nn.dynamic_rnn(cell, words, tokens[:, 0] % 4 + 2, dtype=tf.float32)
    return tf.layers.dense(tf.reduce_max(outputs, 1) + state[0].c, 3)


def bag(tokens):
    table = tf.get_variable("embedding", [20, 4], partitioner=tf.fixed_size_partitioner(2))
    return tf.layers.dense(tf.reduce_mean(tf.nn.embedding_lookup(table, tokens), 1), 3)


def only_sparse(tokens):
    return tf.reduce_mean(tf.gather(tf.get_variable("embedding", [20, 3]), tokens), 1)


def falling(step):
    return tf.train.exponential_decay(0.1, step, 2, 0.5)


T = tf.train
#: The model, its input, and for each optimiser a function of the step with the start of its variables' names.
RUNS = {
    "layers": (layers, PICTURES, [(lambda step: T.AdamOptimizer(0.01), "")]),
    "slim": (slim_net, PICTURES, [(lambda step: T.RMSPropOptimizer(falling(step), 0.8, 0.7, 1.0), "")]),
    "recurrent": (recurrent, TOKENS, [(lambda step: T.AdamOptimizer(0.01, 0.5, epsilon=1e-3, name="own"), "")]),
    "adam": (only_sparse, TOKENS, [(lambda step: T.AdamOptimizer(0.1, 0.5), "")]),
    "momentum": (bag, TOKENS, [(lambda step: T.MomentumOptimizer(falling(step), 0.9), "")]),
    "nesterov": (bag, TOKENS, [(lambda step: T.MomentumOptimizer(falling(step), 0.8, use_nesterov=True), "")]),
    "rmsprop": (bag, TOKENS, [(lambda step: T.RMSPropOptimizer(0.1), "")]),
    "centered": (bag, TOKENS, [(lambda step: T.RMSPropOptimizer(0.1, momentum=0.5, centered=True), "")]),
    "adagrad": (bag, TOKENS, [(lambda step: T.AdagradOptimizer(0.1, 1e-6), "")]),
    "descent": (bag, TOKENS, [(lambda step: T.GradientDescentOptimizer(falling(step)), "")]),
    "frozen": (bag, TOKENS, [(lambda step: T.AdamOptimizer(0.1), "dense")]),
    "adadelta": (bag, TOKENS, [(lambda step: T.AdadeltaOptimizer(0.1), "")]),
    "decayed": (bag, TOKENS, [(lambda step: tf.contrib.opt.AdamWOptimizer(0.01), "")]),
    "two": (
        bag,
        TOKENS,
        [(lambda step: T.AdamOptimizer(0.1, 0.5), "dense"), (lambda step: T.AdamOptimizer(0.01), "embedding")],
    ),
}


def batch(kind, step):
    draw = np.random.RandomState(step)
    shape = (4, *kind[0][1:])
    return (draw.randn(*shape) if kind is PICTURES else draw.randint(0, 20, shape)).astype(kind[1]), draw.randint(
        0, 3, 4
    )


def build(fn, kind, training):
    inputs = tf.placeholder(kind[1], kind[0])
    return inputs, fn(inputs, training) if kind is PICTURES else fn(inputs)


def train(name, folder, resume):
    fn, kind, optimizers = RUNS[name]
    tf.set_random_seed(0)
    inputs, logits = build(fn, kind, True)
    labels, step = tf.placeholder(tf.int64, [None]), tf.train.get_or_create_global_step()
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits) + tf.losses.get_regularization_loss()
    weights, steps = tf.global_variables(), []
    for make, start in optimizers:
        with tf.variable_scope("train"), tf.control_dependencies([loss, *tf.get_collection(tf.GraphKeys.UPDATE_OPS)]):
            # Reading the step first keeps the rate from racing with the step's increase.
            steps.append(make(step + 0).minimize(loss, step, var_list=tf.trainable_variables(start)))
    saver, losses = tf.train.Saver(), []
    with tf.Session(config=tf.ConfigProto(inter_op_parallelism_threads=1)) as session:
        session.run(tf.global_variables_initializer())
        if resume:
            saver.restore(session, tf.train.latest_checkpoint(os.path.join(folder, "back")))
        for number in range(BACK if resume else 0, LAST):
            if number == FIRST:
                saver.save(session, os.path.join(folder, "model.ckpt"), step)
            losses += [session.run([loss, each], dict(zip((inputs, labels), batch(kind, number))))[0] for each in steps]
        found = {each.op.name: session.run(each) for each in weights}
    found.update(
        losses=losses[0 if resume else FIRST * len(steps) :], trainable=[v.op.name for v in tf.trainable_variables()]
    )
    return found


def predict(name, folder):
    fn, kind, _ = RUNS[name]
    inputs, logits = build(fn, kind, False)
    with tf.Session() as session:
        tf.train.Saver().restore(session, tf.train.latest_checkpoint(folder))
        return session.run(logits, {inputs: batch(kind, 0)[0]})


def main(command, root):
    for name in RUNS:
        folder = os.path.join(root, name)
        if command == "train" or os.path.isdir(os.path.join(folder, "back")):
            with tf.Graph().as_default():
                found = train(name, folder, command == "resume")
            with tf.Graph().as_default():
                np.savez(os.path.join(folder, command), predicted=predict(name, folder), **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
