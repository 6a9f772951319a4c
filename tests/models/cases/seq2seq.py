"""Attention, decoders and beam search, the older seq2seq functions, and conditional random fields."""

import inspect

import numpy as np
import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._gradients import with_gradients

LENGTHS = [4, 2]
IDS = np.array([[1, 4, 2, 3], [3, 2, 0, 0]], np.int32)
MASK = np.float32(IDS > 0)
s2s = tf.contrib.seq2seq


def steps(size=3, seed=0):
    return tf.constant(numbers(2, 4, size, seed=seed))


def table():
    return 4 * tf.get_variable("embedding", [5, 3])


def decoded(helper, cell=None, **options):
    cell = cell or tf.contrib.rnn.GRUCell(3)
    decoder = s2s.BasicDecoder(cell, helper, cell.zero_state(2, tf.float32), tf.layers.Dense(5))
    return s2s.dynamic_decode(decoder, maximum_iterations=5, **options)


@calls("contrib.seq2seq.{Bahdanau,Luong}Attention contrib.seq2seq.BahdanauMonotonicAttention")
def _(kind):
    memory = steps(seed=1)
    cell = s2s.AttentionWrapper(tf.contrib.rnn.LSTMCell(3), kind(3, memory, LENGTHS), 2, alignment_history=True)
    outputs, state, lengths = decoded(s2s.TrainingHelper(steps(), LENGTHS), cell)
    return with_gradients([outputs, state._replace(alignment_history=state.alignment_history.stack()), lengths], memory)


@calls("contrib.seq2seq.AttentionWrapper")
def _(wrapper):
    kinds = [s2s.BahdanauAttention(2, steps(), LENGTHS, normalize=True), s2s.LuongAttention(3, steps(2), scale=True)]
    kinds += [s2s.LuongMonotonicAttention(3, steps()), s2s.LuongAttention(3, steps(), probability_fn=s2s.hardmax)]
    cell = wrapper(tf.contrib.rnn.GRUCell(3), kinds, [2, 1, 1, 1], output_attention=False)
    return with_gradients(cell(steps()[:, 0], cell.zero_state(2, tf.float32).clone(cell_state=steps()[:, 1])))


@calls("contrib.seq2seq.TrainingHelper")
def _(helper):
    made = helper(tf.nn.embedding_lookup(table(), IDS.T), LENGTHS, time_major=True)
    return with_gradients(decoded(made, impute_finished=True, output_time_major=True, swap_memory=True))


@calls("contrib.seq2seq.{Greedy,Sample}EmbeddingHelper")
def _(helper):
    return decoded(helper(table(), [1, 3], 2, **({"seed": 1} if "Sample" in helper.__name__ else {})))


@calls("contrib.seq2seq.Scheduled{Embedding,Output}TrainingHelper")
def _(helper):
    given = (steps(5), LENGTHS) if "Output" in helper.__name__ else (steps(), LENGTHS, table())
    return decoded(helper(*given, sampling_probability=1.0, seed=1), parallel_iterations=1)


@calls("contrib.seq2seq.InferenceHelper")
def _(helper):
    return decoded(helper(tf.tanh, [5], tf.float32, steps(5)[:, 0], lambda sample: sample[:, 0] > 0))


@calls("contrib.seq2seq.Helper")
def _(base):
    class Echo(base):
        batch_size, sample_ids_shape, sample_ids_dtype = 2, tf.TensorShape([]), tf.int32

        def initialize(self, name=None):
            return tf.constant([False, False]), steps(5)[:, 0]

        def sample(self, time, outputs, state, name=None):
            return tf.argmax(outputs, 1, output_type=tf.int32)

        def next_inputs(self, time, outputs, state, sample_ids, name=None):
            return time >= [2, 1], outputs, state

    return decoded(Echo(), scope="echo")


@calls("contrib.seq2seq.BasicDecoder")
def _(kind):
    return kind(tf.contrib.rnn.GRUCell(3), s2s.TrainingHelper(steps(), [4, 1]), None).step(
        0, *tf.unstack(steps()[:, :2], axis=1)
    )


@calls("contrib.seq2seq.dynamic_decode")
def _(decode):
    helper = s2s.TrainingHelper(tf.placeholder_with_default(steps(), [None, None, 3]), [3, 0])
    return decode(s2s.BasicDecoder(tf.contrib.rnn.GRUCell(3), helper, tf.ones([2, 3])), impute_finished=True)


@calls("contrib.seq2seq.sequence_loss")
def _(loss):
    logits, *given = steps(5), tf.constant(IDS), tf.constant(MASK)
    each = loss(logits, *given, average_across_timesteps=False, average_across_batch=False)
    return with_gradients([loss(logits, *given), each], logits)


@calls("contrib.seq2seq.tile_batch")
def _(tile):
    return tile({"steps": steps(), "lengths": tf.constant(LENGTHS)}, 2)


@calls("contrib.seq2seq.BeamSearchDecoder")
def _(kind):
    ending = tf.placeholder_with_default(0.0, [])  # how much the end token is favoured
    memory, lengths = s2s.tile_batch((steps(), tf.constant(LENGTHS)), 3)
    attention = s2s.LuongAttention(3, memory, lengths)
    cell = s2s.AttentionWrapper(tf.contrib.rnn.LSTMCell(3), attention, alignment_history=True)
    layer = tf.layers.Dense(5, lambda logits: 3 * logits + ending * tf.one_hot(2, 5))
    decoder = kind(cell, table(), [1, 3], 2, cell.zero_state(6, tf.float32), 3, layer, 0.6, 0.1)
    outputs, state, lengths = s2s.dynamic_decode(decoder, maximum_iterations=6)
    wanted = [outputs, state.log_probs, state.finished, state.cell_state.alignment_history.stack(), lengths]
    return lambda session: [session.run(wanted, {ending: each}) for each in (-9, 0, 2, 9)]


@calls("contrib.seq2seq.gather_tree")
def _(gather):
    draw = np.random.RandomState(0).randint
    ids, parents = (draw(top, size=(5, 4, 3)).astype(np.int32) for top in (6, 3))
    return [gather(ids, parents, lengths, end) for lengths in ([5] * 4, [3, 0, 1, 9]) for end in (2, 77)]


@calls("contrib.legacy_seq2seq.{basic_rnn,tied_rnn}_seq2seq")
def _(model):
    return with_gradients(model(tf.unstack(steps()), tf.unstack(steps(seed=1)), tf.contrib.rnn.GRUCell(3)))


@calls("contrib.legacy_seq2seq.{rnn,attention}_decoder")
def _(decoder):
    given = [tf.unstack(steps(), axis=1)[:2], tf.ones([2, 3])] + [steps(seed=1)] * ("attention" in decoder.__name__)
    return with_gradients(decoder(*given, tf.contrib.rnn.GRUCell(3), loop_function=lambda last, _: -last))


@calls("contrib.legacy_seq2seq.embedding_{rnn,tied_rnn,attention}_seq2seq")
def _(model):
    ids, sizes = tf.unstack(IDS.T[:2]), (5, 3) if "tied" in model.__name__ else (5, 5, 3)
    return with_gradients(model(ids, ids, tf.contrib.rnn.BasicLSTMCell(2), *sizes, feed_previous=True))


@calls("contrib.legacy_seq2seq.{sequence_loss,sequence_loss_by_example}")
def _(loss):
    logits = steps(5)
    return with_gradients(loss(tf.unstack(logits, axis=1), tf.unstack(IDS.T), tf.unstack(MASK.T)), logits)


@calls("contrib.legacy_seq2seq.model_with_buckets")
def _(buckets):
    ids = tf.unstack(IDS.T)

    def model(source, target):  # new cells for each bucket: 1.15 cannot deep-copy one that has been called
        cell = tf.contrib.rnn.MultiRNNCell([tf.contrib.rnn.GRUCell(2) for _ in range(2)])
        return tf.contrib.legacy_seq2seq.embedding_attention_seq2seq(source, target, cell, 5, 5, 3)

    return with_gradients(buckets(ids, ids, ids[::-1], tf.unstack(MASK.T), [(1, 1), (2, 2)], model))


@calls("contrib.crf.crf_log_likelihood")
def _(likelihood):
    scores, lengths = steps(5), tf.constant(LENGTHS)
    whole, transitions = likelihood(scores, tf.constant(IDS), lengths)
    single, _ = likelihood(scores[:, :1], tf.constant(IDS[:, :1]), tf.constant([1, 0]), transitions)
    return with_gradients([whole, single], scores)


@calls("contrib.crf.{crf_decode,crf_log_norm,crf_sequence_score,crf_unary_score,crf_binary_score}")
def _(function):
    given = {"transition_params": tf.get_variable("transitions", [5, 5])}
    given["tag_indices"] = tf.placeholder_with_default(IDS, [None, None])
    given["inputs"] = given["potentials"] = tf.placeholder_with_default(steps(5), [None, None, 5])
    given["sequence_length"] = given["sequence_lengths"] = tf.constant(LENGTHS)
    wanted = inspect.signature(function).parameters
    return with_gradients(function(*map(given.get, wanted)), given["inputs"])


@calls("contrib.crf.viterbi_decode")
def _(decode):
    path, score = decode(numbers(4, 5), numbers(5, 5, seed=1))
    return [int(tag) for tag in path], score
