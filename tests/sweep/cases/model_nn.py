"""tf.nn and tf.losses."""

from tests.sweep.arithmetic import NOT_ON_20, NOW_REFUSED, WAS_INFINITE, close, computes, ids, rows, weights
from tests.sweep.table import call, constant, different, excuse, fed, sparse

VECTOR, MATRIX, CLASSES = rows(11), rows(4, 6), ids(4, below=6)
LINES, MAPS, VOLUMES = rows(2, 5, 2), rows(2, 4, 3, 2), rows(2, 3, 2, 2, 2)
KERNEL = weights(2, 2, 2, 2)
ONES, TWOS = [1, 1, 1, 1], [1, 2, 2, 1]
EDGES = ("signed", "ties", "nan")

computes("nn.{relu,relu6,crelu,leaky_relu,l2_loss}", call(VECTOR), call(fed([-6.0, 0, 6])))
computes("nn.swish", call(VECTOR), call(fed([-6.0, 0, 6])), expect={"": NOT_ON_20})
computes("nn.{elu,selu}", call(VECTOR), quick=EDGES)
computes("nn.bias_add", call(MATRIX, weights(6)), call(MAPS, weights(4), "NCHW"))
computes("nn.{xw_plus_b,relu_layer}", call(MATRIX, weights(6, 2), weights(2)))
computes(
    "nn.dropout",
    call(rows(25), 0.6, seed=1),
    call(MATRIX, rate=0.3, noise_shape=[4, 1], seed=1),
    *(call(VECTOR, keep, seed=1) for keep in (1.0, fed(0.5))),
    call(VECTOR, fed(1.0)).only("static"),
    quick=EDGES,
)

# Convolutions and pools
computes("nn.conv1d", call(LINES, weights(2, 2, 3), 2, "SAME"))
computes("nn.conv2d", call(MAPS, KERNEL, TWOS, "SAME"), call(MAPS, KERNEL, 2, [[0, 0], [1, 0], [0, 2], [0, 0]]))
computes("nn.conv3d", call(VOLUMES, weights(2, 2, 2, 2, 1), [1] * 5, "SAME"))
computes("nn.convolution", call(MAPS, KERNEL, "SAME", [2, 1]), call(LINES, weights(2, 2, 1), "SAME", None, [2]))
computes("nn.atrous_conv2d", call(MAPS, KERNEL, 2, "SAME"))
# On every release, the gradient of a depthwise kernel for an empty batch is whatever was in memory.
computes("nn.{depthwise_conv2d,depthwise_conv2d_native}", call(MAPS, KERNEL, TWOS, "SAME"), without="empty")
computes(
    "nn.separable_conv2d",
    call(MAPS, KERNEL, weights(1, 1, 4, 1), ONES, "SAME"),
    call(MAPS, KERNEL, weights(1, 1, 4, 1), ONES, "VALID", [2, 2]),
    without="empty",
)
computes("nn.conv1d_transpose", call(LINES, weights(2, 1, 2), [2, 10, 1], 2), without="empty")
computes(
    "nn.{conv2d_transpose,conv_transpose}",
    call(MAPS, weights(3, 3, 1, 2), [2, 8, 5, 1], TWOS),
    call(MAPS, KERNEL, fed([2, 4, 3, 2]), ONES),
    without="empty",
)
computes("nn.atrous_conv2d_transpose", call(MAPS, KERNEL, [2, 4, 3, 2], 2, "SAME"), without="empty")
computes("nn.conv3d_transpose", call(VOLUMES, weights(2, 2, 2, 1, 2), [2, 3, 2, 2, 1], [1] * 5), without="empty")
computes("nn.conv2d_backprop_input", call([2, 4, 3, 2], KERNEL, MAPS, ONES, "SAME"), without="empty")
computes(
    "nn.depthwise_conv2d_backprop_input", call([2, 4, 3, 1], weights(2, 2, 1, 2), MAPS, ONES, "SAME"), without="empty"
)
computes("nn.conv2d_backprop_filter", call(MAPS, [2, 2, 2, 2], MAPS, ONES, "SAME"))
computes("nn.depthwise_conv2d_backprop_filter", call(MAPS, [2, 2, 2, 1], MAPS, ONES, "SAME"), without="empty")
computes("nn.conv3d_backprop_filter", call(VOLUMES, [1, 2, 2, 2, 2], VOLUMES, [1] * 5, "SAME"))
computes("nn.with_space_to_batch", call(MAPS), through=lambda f, tf, x: f(x, [2, 2], "VALID", lambda y, *_: y * y))
computes(
    "nn.{avg_pool,avg_pool_v2,max_pool,max_pool2d,max_pool_v2}",
    call(MAPS, TWOS, TWOS, "SAME"),
    call(MAPS, TWOS, ONES, "VALID"),
    call(MAPS, [1, 5, 5, 1], ONES, "SAME"),
)
computes("nn.max_pool_with_argmax", call(MAPS, TWOS, TWOS, "SAME"), without="empty")  # which crashes 1.15
computes("nn.{avg,max}_pool1d", call(LINES, 2, 2, "SAME"))
computes("nn.{avg,max}_pool3d", call(VOLUMES, 2, 2, "SAME"), expect={"float16 float64": NOW_REFUSED}, quick=EDGES)
computes("nn.pool", call(MAPS, [2, 2], "MAX", "SAME"), call(LINES, [2], "AVG", "VALID", [2]))
computes(
    "nn.fractional_{avg,max}_pool",
    call(MAPS, [1, 1.5, 1.2, 1], deterministic=True, seed=1, seed2=2),
    without="empty",
    expect={"nan": NOW_REFUSED},
    ways=("static", "dynamic", "eager"),
)
computes("nn.{dilation2d,erosion2d}", call(MAPS, weights(2, 2, 2), ONES, ONES, "SAME"))

# Normalisation
CHANNELS = weights(2), weights(2)
computes("nn.local_response_normalization", call(MAPS), call(MAPS, 4, 1.0, 0.001 / 9, 0.75))
computes(
    "nn.moments",
    call(MATRIX, [0]),
    call(MAPS, [0, 1, 2], keep_dims=True),
    call(fed([[0.1] * 7]), [1]),
    call(fed([1e4, 1e4 + 1e-3, 1e4 + 2e-3]), [0]),
    quick=EDGES,
)
computes("nn.weighted_moments", call(MATRIX, [0], weights(4, 1)), call(MATRIX, [1], fed([0.0] * 6)))
computes("nn.sufficient_statistics", call(MATRIX, [0]), call(MATRIX, [0], weights(6)))
computes("nn.normalize_moments", call(weights(), VECTOR, VECTOR, None))
computes(
    "nn.batch_normalization",
    *(call(MAPS, weights(2), fed([0.0, 2]), *CHANNELS, each) for each in (1e-3, 1e-12)),
    without="float16 float64",
)
computes(
    "nn.batch_norm_with_global_normalization",
    call(MAPS, weights(2), fed([0.0, 2]), *CHANNELS, 1e-3, True),
    without="float16 float64",
)
computes(
    "nn.fused_batch_norm",
    call(MAPS, fed([1.0, 2]), fed([0.5, 0]), epsilon=1e-8),
    call(MAPS, *CHANNELS),
    call(rows(1, 1, 1, 2), *CHANNELS),
    call(MAPS, *CHANNELS, weights(2), fed([0.0, 2]), 0.0, is_training=False),
    through=lambda f, tf, *args, **kwargs: f(*args, **kwargs)[: 3 if kwargs.get("is_training", True) else 1],
    quick=("signed", "tiny"),
)

# Embeddings
TABLE, WORDS = weights(5, 3), sparse([[1, 4, 1], [0, 0, 0], [2, 3, 0]], "int64")
computes(
    "nn.embedding_lookup",
    call(TABLE, ids(4, 2, below=5)),
    call(rows(5, 3), [0, 0, 3], max_norm=1.0),
    *(call([TABLE, TABLE], ids(6, below=10), each) for each in ("mod", "div")),
)
computes(
    "nn.{embedding_lookup_sparse,safe_embedding_lookup_sparse}",
    call(rows(5, 3), WORDS, None, combiner="mean"),
    *(
        call(TABLE, WORDS, sparse([[1, 2, 0.5], [0, 0, 0], [1, -1, 0]]), combiner=each)
        for each in ("sum", "mean", "sqrtn")
    ),
    expect={"signed": WAS_INFINITE},
    without="empty",
)

# Losses
computes(
    "nn.{sigmoid,softmax}_cross_entropy_with_logits nn.softmax_cross_entropy_with_logits_v2",
    call(labels=MATRIX, logits=MATRIX),
    call(labels=rows(2, 3, 4), logits=rows(2, 3, 4)),
    call(None, MATRIX, MATRIX).quick(),
)
computes(
    "nn.sparse_softmax_cross_entropy_with_logits",
    call(labels=CLASSES, logits=MATRIX),
    call(labels=fed([0, 6, -1, 2]), logits=MATRIX),
    call(None, CLASSES, MATRIX),
)
computes("nn.weighted_cross_entropy_with_logits", call(rows(25), rows(25), 3.0))
computes("nn.log_poisson_loss", call(rows(25), rows(25)), call(rows(25), rows(25), True))
computes("nn.compute_average_loss", call(VECTOR), call(VECTOR, VECTOR, 4))
computes("nn.scale_regularization_loss", call(VECTOR))
SAMPLED = constant([1, 3], "int64"), constant([[0.5]] * 3), constant([0.2, 0.4])
computes(
    "nn.{nce_loss,sampled_softmax_loss}",
    call(TABLE, weights(5), fed([[1], [0], [4]], "int64"), rows(3, 3), 2, 5, 1, SAMPLED),
    without="empty float16 float64",
)
computes("nn.compute_accidental_hits", call(fed([[1], [0], [3]], "int64"), SAMPLED[0], 1))
FRAMES, LENGTHS = rows(4, 2, 3), fed([4, 3])
computes("nn.ctc_loss", call(sparse([[1, 1], [1, 0]]), FRAMES, LENGTHS), without="empty")
PADDING = different("padding gets no gradient", "`ctc_loss_v2`", when=lambda place, *_: "gradients" in place)
computes(
    "nn.ctc_loss_v2",
    call(fed([[1, 2], [2, 0]]), FRAMES, fed([2, 1]), fed([4, 4])),
    call(fed([[1, 2], [2, 0]]), FRAMES, fed([2, 1]), LENGTHS).expect(PADDING),
    without="empty",
    quick=(),
    ways=("static", "eager"),
)
computes("nn.ctc_{greedy_decoder,beam_search_decoder,beam_search_decoder_v2}", call(FRAMES, LENGTHS), without="empty")
computes("nn.ctc_unique_labels", call(fed([[1, 2, 1], [2, 0, 0]])), quick=())
computes("nn.collapse_repeated", call(fed([[1, 1, 2, 1], [2, 2, 2, 0]]), LENGTHS))
excuse(
    "nn.{dynamic_rnn,bidirectional_dynamic_rnn,raw_rnn,static_rnn,static_bidirectional_rnn,static_state_saving_rnn}",
    "it is 1.15's own Python, and tests/models compares its values and gradients",
)


def _weighted(*args, **kwargs):
    yield call(*args, **kwargs)
    for reduction in ("none", "weighted_mean", "weighted_sum_over_batch_size"):
        yield call(*args, **kwargs, weights=0.5, reduction=reduction).only("static")
    yield call(*args, **kwargs, weights=fed(0.0)).only("static")


IN_FLOAT32 = {"float64": close("float32")}  # to which these cast
REGROUPED = different("1 - p + epsilon is regrouped otherwise in the gradient", "`log_loss`", ways=("dynamic",))
PAIRED = [*_weighted(MATRIX, MATRIX), call(MATRIX, MATRIX, rows(4, 1))]
computes("losses.{absolute_difference,hinge_loss,huber_loss,mean_squared_error}", *PAIRED, expect=IN_FLOAT32)
computes("losses.log_loss", *PAIRED, expect={**IN_FLOAT32, "nan": REGROUPED})
computes(
    "losses.{sigmoid,softmax}_cross_entropy", *_weighted(MATRIX, MATRIX), call(MATRIX, MATRIX, label_smoothing=0.1)
)
computes("losses.sparse_softmax_cross_entropy", *_weighted(CLASSES, MATRIX), call(CLASSES, MATRIX, rows(4)))
computes("losses.cosine_distance", *_weighted(MATRIX, MATRIX, 1))
computes("losses.compute_weighted_loss", *_weighted(MATRIX), call(MATRIX, MATRIX))
computes("losses.mean_pairwise_squared_error", call(MATRIX, MATRIX), call(rows(4, 1), rows(4, 1)))
