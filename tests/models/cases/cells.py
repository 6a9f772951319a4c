"""The recurrent cells and wrappers that only contrib had, and the loops of tf.nn around them."""

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._gradients import with_gradients

LENGTHS = [3, 2]
rnn = tf.contrib.rnn


def steps(*shape):
    return tf.constant(numbers(2, 3, *(shape or [4])))


def stepped(cell, *shape):
    """Two steps, without the cost of a loop."""
    inputs = steps(*shape)
    return with_gradients(tf.nn.static_rnn(cell, tf.unstack(inputs[:, :2], axis=1), dtype=tf.float32), inputs)


@calls("contrib.rnn.{NAS,LayerNormBasicLSTM,CoupledInputForgetGateLSTM,UGRNN,IntersectionRNN,GLSTM,SRU}Cell")
@calls("contrib.rnn.{IndRNNCell,IndyGRUCell,IndyLSTMCell,GRUBlockCell,GRUBlockCellV2}")
@calls("contrib.cudnn_rnn.CudnnCompatible{LSTM,GRU}Cell contrib.grid_rnn.Grid{1LSTM,2LSTM,2GRU,2BasicRNN}Cell")
def _(cell):
    return stepped(cell(4))


@calls("contrib.rnn.LSTMBlockCell")
def _(cell):
    return stepped(cell(3)), stepped(cell(3, forget_bias=0.5, cell_clip=0.2, use_peephole=True, name="peeping"))


@calls("contrib.rnn.LSTMBlockFusedCell")
def _(cell):
    inputs, start = tf.transpose(steps(), [1, 0, 2]), tf.constant(numbers(2, 3))
    plain = cell(3)(inputs, dtype=tf.float32)
    peeping = cell(3, 0.5, 0.2, True, name="peeping")(inputs, (start, -start), sequence_length=LENGTHS)
    backward = rnn.TimeReversedFusedRNN(cell(2, name="back"))(inputs, dtype=tf.float32, sequence_length=LENGTHS)
    return with_gradients([plain, peeping, backward], inputs, start)


@calls("contrib.rnn.{AttentionCell,OutputProjection,InputProjection}Wrapper")
def _(wrapper):
    return stepped(wrapper(rnn.BasicLSTMCell(3), 2))


@calls("contrib.rnn.HighwayWrapper")
def _(wrapper):
    return stepped(wrapper(rnn.GRUCell(4)))


@calls("contrib.rnn.EmbeddingWrapper")
def _(wrapper):
    return with_gradients(wrapper(rnn.GRUCell(3), 5, 2)(tf.constant([[1], [4]]), tf.ones([2, 3])))


@calls("contrib.rnn.ConvLSTMCell")
def _(cell):
    return stepped(cell(2, [3, 3, 1], 2, [2, 2], skip_connection=False), 3, 3, 1)


@calls("contrib.rnn.Conv{1,2,3}DLSTMCell")
def _(cell):
    sides = [2] * int(cell.__name__[4])
    return stepped(cell(input_shape=[*sides, 1], output_channels=1, kernel_shape=sides), *sides, 1)


@calls("contrib.rnn.PhasedLSTMCell")
def _(cell):
    made = cell(3, ratio_on=0.5, period_init_min=1.0)
    return with_gradients(made((steps(1)[:, 0], steps()[:, 0]), made.zero_state(2, tf.float32)))


@calls("contrib.rnn.GridLSTMCell")
def _(cell):
    return stepped(cell(2, feature_size=2, frequency_skip=2, num_frequency_blocks=[2]))


@calls("nn.dynamic_rnn")
def _(run):
    inputs = tf.placeholder_with_default(steps(), [None, None, 4])
    cell = rnn.MultiRNNCell([rnn.LSTMBlockCell(3), rnn.GRUBlockCell(2), tf.nn.rnn_cell.GRUCell(2)])
    return with_gradients(run(cell, inputs, LENGTHS, dtype=tf.float32), inputs)


@calls("nn.bidirectional_dynamic_rnn")
def _(run):
    return with_gradients(run(rnn.LayerNormBasicLSTMCell(4), rnn.LSTMCell(2), steps(), LENGTHS, dtype=tf.float32))


@calls("nn.static_rnn")
def _(run):
    cell = rnn.OutputProjectionWrapper(tf.nn.rnn_cell.ResidualWrapper(rnn.LSTMBlockCell(4)), 2)
    return with_gradients(run(cell, tf.unstack(steps(), axis=1), dtype=tf.float32, sequence_length=LENGTHS))


@calls("nn.raw_rnn")
def _(run):
    cell = rnn.LSTMCell(4)

    def feed_back(time, output, state, _):
        if output is None:
            return time >= LENGTHS, steps()[:, 0], cell.zero_state(2, tf.float32), None, None
        return time >= LENGTHS, output, state, output, None

    outputs, state, _ = run(cell, feed_back)
    return with_gradients([outputs.stack(), state])
