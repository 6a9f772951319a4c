"""Recurrent cells, and the functions that run them."""

import tensorflow as tf

from tests.models.calls import calls, numbers

LENGTHS = [4, 2]


def both(names):
    return calls(f"contrib.rnn.{names} nn.rnn_cell.{names}")


def steps():
    return tf.constant(numbers(2, 4, 3))


def gru(size=3):
    return tf.contrib.rnn.GRUCell(size)


def unrolled(cell):
    outputs, state = tf.nn.dynamic_rnn(cell, steps(), LENGTHS, dtype=tf.float32)
    return outputs, state, tf.gradients(outputs, tf.trainable_variables())


@both("{BasicRNNCell,BasicLSTMCell,GRUCell}")
def _(cell):
    return unrolled(cell(5))


@both("LSTMCell")
def _(cell):
    return unrolled(cell(5, use_peepholes=True, num_proj=2, cell_clip=0.5))


@both("LSTMStateTuple")
def _(state):
    start = state(tf.ones([2, 5]), tf.zeros([2, 5]))
    _, final = tf.nn.dynamic_rnn(tf.contrib.rnn.BasicLSTMCell(5), steps(), initial_state=start)
    return final.c, final.h, isinstance(final, state)


@both("MultiRNNCell")
def _(stack):
    return unrolled(stack([gru(), tf.contrib.rnn.LSTMCell(2)]))


@both("DropoutWrapper")
def _(wrapper):
    cell = wrapper(gru(), output_keep_prob=0.5, seed=1)
    return cell(steps()[:, 0], cell.zero_state(2, tf.float32))


@both("ResidualWrapper")
def _(wrapper):
    return unrolled(wrapper(gru()))


@both("DeviceWrapper")
def _(wrapper):
    return unrolled(wrapper(gru(), "/cpu:0"))


@calls("contrib.rnn.{RNNCell,LayerRNNCell} nn.rnn_cell.RNNCell")
def _(base):
    class Sum(base):
        state_size = output_size = 3

        def call(self, inputs, state):
            return inputs + state, inputs * tf.get_variable("weight", [3])

    return tf.nn.dynamic_rnn(Sum(), steps(), dtype=tf.float32)


@calls("contrib.rnn.static_rnn")
def _(run):
    return run(gru(), tf.unstack(steps(), axis=1), dtype=tf.float32, sequence_length=LENGTHS)


@calls("contrib.rnn.static_bidirectional_rnn")
def _(run):
    return run(gru(), gru(2), tf.unstack(steps(), axis=1), dtype=tf.float32, sequence_length=LENGTHS)


@calls("contrib.rnn.static_state_saving_rnn")
def _(run):
    class Saver:
        batch_size = 2

        def state(self, name):
            return tf.ones([2, 3])

        def save_state(self, name, value):
            return tf.identity(value)

    return run(gru(), tf.unstack(steps(), axis=1), Saver(), "state")


@calls("contrib.rnn.stack_bidirectional_rnn")
def _(run):
    inputs = tf.unstack(steps(), axis=1)
    starts = [tf.ones([2, 3])]
    return [
        run([gru(), gru(2)], [gru(), gru(4)], inputs, dtype=tf.float32, sequence_length=LENGTHS),
        run([gru()], [gru()], inputs, starts, [-starts[0]], scope="given"),
    ]


@calls("contrib.rnn.stack_bidirectional_dynamic_rnn")
def _(run):
    starts = [tf.ones([4, 3])]
    return [
        run([gru(), tf.contrib.rnn.LSTMCell(2)], [gru(), gru(4)], steps(), dtype=tf.float32, sequence_length=LENGTHS),
        run([gru()], [gru()], steps(), starts, [-starts[0]], time_major=True, scope="given"),
    ]


def fused_in_each_form(make):
    whole = tf.transpose(steps(), [1, 0, 2])
    forms = [(dynamic, inputs) for dynamic in (False, True) for inputs in (whole, tf.unstack(whole))]
    return [
        make(gru(), dynamic)(inputs, dtype=tf.float32, sequence_length=lengths, scope=f"form{number}_{bool(lengths)}")
        for number, (dynamic, inputs) in enumerate(forms)
        for lengths in (None, LENGTHS)
    ]


@calls("contrib.rnn.FusedRNNCellAdaptor")
def _(adaptor):
    return fused_in_each_form(adaptor)


@calls("contrib.rnn.TimeReversedFusedRNN")
def _(reverse):
    return fused_in_each_form(lambda *options: reverse(tf.contrib.rnn.FusedRNNCellAdaptor(*options)))


@calls("contrib.rnn.FusedRNNCell")
def _(base):
    class Running(base):
        def __call__(self, inputs, **options):
            return tf.cumsum(inputs), inputs[-1]

    return tf.contrib.rnn.TimeReversedFusedRNN(Running())(steps())


@calls("contrib.rnn.transpose_batch_time")
def _(transpose):
    return transpose(steps())
