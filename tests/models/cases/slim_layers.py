"""The layers, initialisers and regularisers of contrib.layers and slim."""

import tensorflow as tf

from tests.models.calls import calls, numbers
from tests.models.cases._slim import and_slim, error_of, names, pictures, summaries, with_gradients

slim = tf.contrib.slim
IDS = [[1, 4, 1, 0], [0, 0, 0, 0], [2, 0, 3, 0]]


def layers(listed):
    return calls(and_slim("layers", listed))


def _register(listed, rank, *args, **kwargs):
    @layers(listed)
    def _(layer):
        inputs = pictures(rank)
        return with_gradients(layer(inputs, *args, **kwargs), inputs)


for rank in (1, 2, 3):
    _register(f"conv{rank}d,convolution{rank}d", rank, 2, 3, stride=2)
for rank in (2, 3):
    _register(f"conv{rank}d_transpose,convolution{rank}d_transpose", rank, 2, 3, stride=2)
    _register(f"avg_pool{rank}d,max_pool{rank}d", rank, 3, padding="SAME")
_register("convolution", 2, 2, 2, rate=2, padding="VALID", biases_initializer=None)
_register("conv2d_in_plane,convolution2d_in_plane", 2, 3)
_register("separable_conv2d", 2, 3, 3, depth_multiplier=2)
_register("separable_convolution2d", 2, None, 3, 2, stride=2)
_register("fully_connected,linear,relu,relu6,elu,legacy_fully_connected,legacy_linear,legacy_relu", 1, 3)
_register("bias_add,flatten,softmax,spatial_softmax,images_to_sequence,layer_norm,instance_norm,gdn", 2)
_register("maxout,group_norm,unit_norm", 2, 2)
_register("sequence_to_images", 1, 2)
_register("scale_gradient", 1, 0.25)


@layers("conv2d,separable_conv2d,conv2d_transpose,fully_connected")
def _(layer):
    """As a net uses it: in an arg_scope, normalised, regularised, named by default, and reused."""
    size = [3] if layer is slim.fully_connected else [3, 3]
    inputs = pictures()
    options = {"weights_regularizer": slim.l2_regularizer(0.1), "outputs_collections": "ends"}
    with slim.arg_scope([layer], variables_collections={"weights": ["mine"]}, **options):
        with tf.variable_scope("net"):
            first = layer(layer(inputs, *size), *size, normalizer_fn=slim.batch_norm, activation_fn=tf.tanh)
        second = layer(first, *size, scope="last", biases_regularizer=slim.l1_regularizer(0.2))
        third = layer(first * 2, *size, scope="last", reuse=True)
        frozen = layer(third, *size, trainable=False, weights_initializer=tf.constant_initializer(0.1))
    ends = " ".join(slim.utils.convert_collection_to_dict("ends"))
    return with_gradients(second + frozen, inputs), ends, names(tf.get_collection("mine")), second.name


@layers("GDN")
def _(layer):
    inputs = pictures()
    return with_gradients(layer(inverse=True)(inputs), inputs)


@calls("contrib.slim.pool")
def _(pool):
    return pool(pictures(), 2, "AVG"), pool(pictures(), 2, "MAX", dilation_rate=2)


@layers("dropout")
def _(dropout):
    training = tf.placeholder_with_default(True, [])
    return [dropout(pictures(), 0.6, is_training=each, seed=3) for each in (True, False, training, ~training)]


def _batch_norm(batch_norm, variants):
    """Two steps of each variant. The outputs are read before the updates run, so that their order cannot matter."""
    training = tf.placeholder_with_default(True, [])
    outputs = [batch_norm(pictures(rank), **{"decay": 0.5, **options}) for rank, options in variants(training)]
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    gradients = tf.gradients([output**3 for output in outputs], tf.trainable_variables())

    def run(session):
        steps = [(session.run([outputs, gradients]), session.run(updates))[0] for _ in range(2)]
        moving = sorted((each for each in tf.global_variables() if not each.trainable), key=lambda each: each.name)
        losses = tf.losses.get_regularization_losses()
        return (
            steps,
            len(updates),
            names(tf.model_variables()),
            session.run([outputs, moving, losses], {training: False}),
        )

    return run


@calls("contrib.layers.batch_norm")
def _(batch_norm):
    def variants(training):
        for fused in (True, False):
            for options in (
                {"is_training": training, "scale": True},
                {"is_training": training, "updates_collections": None},
                {"is_training": False, "center": False},
                {"zero_debias_moving_mean": True},
                {"param_regularizers": {"beta": slim.l2_regularizer(0.5)}, "activation_fn": tf.nn.relu},
            ):
                yield 2, dict(options, fused=fused)
        yield 0, {"scale": True}
        yield 0, {"updates_collections": None, "scale": True, "epsilon": 1e-5}
        yield 1, {"trainable": False}
        yield 2, {"data_format": "NCHW", "fused": False}
        yield 2, {"batch_weights": tf.constant([1.0, 2.0])}

    return _batch_norm(batch_norm, variants)


@calls("contrib.slim.batch_norm")
def _(batch_norm):
    def variants(training):
        yield 2, {"is_training": training, "scope": "shared"}
        yield 2, {"is_training": False, "scope": "shared", "reuse": True}
        yield 2, {"renorm": True, "renorm_decay": 0.5}

    return _batch_norm(batch_norm, variants)


@layers("repeat")
def _(repeat):
    return with_gradients(repeat(pictures(), 2, slim.conv2d, 2, 3)), repeat(pictures(), 2, slim.bias_add, scope="add")


@layers("stack")
def _(stack):
    return with_gradients(stack(pictures(0), slim.fully_connected, [3, 2]))


@layers("one_hot_encoding")
def _(encode):
    return encode([0, 2], 3), encode(tf.constant([[1]], tf.int64), 2, on_value=5, off_value=-1)


@layers("dense_to_sparse")
def _(convert):
    sparse = convert(tf.constant(IDS), eos_token=1)
    return sparse.indices, sparse.values, sparse.dense_shape


@calls("contrib.slim.bucketize")
def _(bucketize):
    return bucketize(pictures(0), [-0.1, 0.2])


def _dense(inputs):
    return slim.fully_connected(inputs, 4, activation_fn=tf.tanh)


@layers("recompute_grad")
def _(recompute):
    inputs = pictures(0)
    with tf.variable_scope("again", use_resource=True):
        return with_gradients(recompute(lambda x: slim.fully_connected(x, 3, tf.tanh, scope="dense"))(inputs), inputs)


@layers("rev_block,RevBlock")
def _(block):
    left, right = pictures(0), pictures(0) ** 2
    with tf.variable_scope("reversible", use_resource=True):
        halves = (
            block(_dense, _dense).forward(left, right) if isinstance(block, type) else block(left, right, *[_dense] * 2)
        )
    return with_gradients(tf.concat(halves, 1), left, right)


@layers("embed_sequence")
def _(embed):
    first = embed(IDS, 5, 3, regularizer=slim.l2_regularizer(0.1))
    second = embed(tf.constant(IDS), 5, 3, unique=True, scope="words")
    return with_gradients(first + second * embed(IDS, scope="words", reuse=True)), error_of(embed, IDS, 5)


@layers("bow_encoder")
def _(encode):
    ids = tf.constant(IDS, tf.int64)
    sparse = tf.SparseTensor([[0, 0], [0, 1], [2, 0]], tf.constant([0, 3, 2], tf.int64), [3, 2])
    outputs = [encode(ids, 5, 3), encode(ids, 5, 3, False), encode(sparse, 5, 3, scope="words"), encode(IDS, 5, 3)]
    errors = error_of(encode, sparse, 5, 3, False, scope="words", reuse=True), error_of(encode, ids, 0, 3)
    return outputs, [str(each.shape.as_list()) for each in outputs], errors


@layers("embedding_lookup_unique")
def _(lookup):
    shards = [tf.get_variable(name, [3, 2]) for name in "ab"]
    return with_gradients(lookup(shards, IDS)), lookup(shards, IDS, "div"), lookup(shards[0], 2)


@layers("safe_embedding_lookup_sparse")
def _(lookup):
    shards = [tf.get_variable(name, [3, 2]) for name in "ab"]
    places = [[0, 0], [0, 1], [0, 2], [2, 0], [2, 1]]
    ids = tf.SparseTensor(places, tf.constant([1, -1, 4, 2, 5], tf.int64), [3, 3])
    weights = tf.SparseTensor(places, [1.0, 2.0, 3.0, -1.0, 0.5], [3, 3])
    outputs = [lookup(shards, ids, weights, combiner, 3, max_norm=0.3) for combiner in (None, "sum", "sqrtn")]
    return lookup(shards, ids), outputs, lookup(shards, ids, partition_strategy="mod")


@layers("xavier_initializer,xavier_initializer_conv2d,variance_scaling_initializer")
def _(initializer):
    made = [initializer(uniform=uniform, seed=4) for uniform in (True, False)]
    return [
        tf.get_variable(f"v{n}", [2, 2, 3, 4], initializer=each, trainable=False) * 1 for n, each in enumerate(made)
    ]


@layers("l1_regularizer,l2_regularizer,l1_l2_regularizer")
def _(regularizer):
    return regularizer(0.3)(pictures()), regularizer(0.0)(pictures()), error_of(regularizer, 1)


@layers("sum_regularizer")
def _(combine):
    return combine([slim.l1_regularizer(0.3), None, slim.l2_regularizer(0.2)])(pictures())


@layers("apply_regularization")
def _(apply):
    _dense(pictures(0))
    return apply(slim.l2_regularizer(0.3), tf.trainable_variables()), tf.losses.get_regularization_losses()


@layers("summarize_tensor,summarize_activation")
def _(summarize):
    summarize(tf.nn.relu(pictures(), name="unit"))
    summarize(tf.constant(0.5, name="number"))
    return summaries


@layers("summarize_tensors")
def _(summarize):
    summarize([tf.constant(numbers(3), name="three"), tf.constant(0.5, name="number")])
    return summaries


def _collections():
    slim.legacy_relu(pictures(0), 3, name="old")


@layers("summarize_collection")
def _(summarize):
    _collections()
    summarize(tf.GraphKeys.GLOBAL_VARIABLES, ".*bias")
    return summaries


@layers("summarize_activations")
@calls("contrib.slim.summarize_{variables,weights,biases}")
def _(summarize):
    _collections()
    summarize()
    return summaries


def _utility(name, use):
    calls("contrib.slim.utils." + name)(lambda utility: use(utility))


def _named(alias="one"):
    return slim.utils.collect_named_outputs("ends", alias, pictures(0))


_utility(
    "collect_named_outputs", lambda collect: (collect("ends", "a", pictures(0)).aliases, tf.get_collection("ends"))
)
_utility("convert_collection_to_dict", lambda convert: (_named("b"), _named("a"), dict(convert("ends"))))
_utility("append_tensor_alias", lambda append: append(_named(), "two/").aliases)
_utility("get_tensor_aliases", lambda get: (get(_named()), get(tf.constant(1, name="plain"))))
_utility("gather_tensors_aliases", lambda gather: gather([_named("b"), _named("a")]))
_utility("NamedOutputs", lambda kind: kind("one", pictures(0))._asdict())
_utility("constant_value", lambda value: (value(True), value(tf.constant(3)), value(tf.placeholder(tf.bool))))
_utility("smart_cond", lambda cond: [cond(x, pictures, lambda: -pictures()) for x in (True, tf.random_uniform([]) > 2)])
_utility("static_cond", lambda cond: cond(False, lambda: 1, lambda: 2))
_utility(
    "channel_dimension", lambda size: [size(tf.TensorShape([1, 2, 3]), f"channels_{x}") for x in ("first", "last")]
)
_utility("last_dimension", lambda size: size(tf.TensorShape([None, 5])))
_utility("get_variable_collections", lambda get: (get({"weights": ["a"]}, "weights"), get(["b"], "weights")))
_utility("two_element_tuple", lambda pair: (pair(3), pair([1, 2]), pair(tf.TensorShape([4, 5]))[0] == 4))
_utility("n_positive_integers", lambda several: (several(3, 2), several(2, [4, 5]), error_of(several, 2, 0)))
