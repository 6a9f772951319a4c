"""tf.layers."""

import tensorflow as tf

from tests.models.calls import calls, numbers


def pictures(rank=2):
    return tf.constant(numbers(2, *[4] * rank, 3))


def _register(names, rank, *args, **kwargs):
    """For a function and its class, which take the same arguments."""

    @calls("layers.{" + names + "}")
    def _(layer):
        if isinstance(layer, type):
            output = layer(*args, **kwargs)(pictures(rank))
        else:
            output = layer(pictures(rank), *args, **kwargs)
        return output, tf.gradients(output**2, tf.trainable_variables()) if tf.trainable_variables() else []


for rank in (1, 2, 3):
    _register(f"conv{rank}d,Conv{rank}D", rank, 2, 3, padding="same", activation=tf.nn.relu)
    _register(f"max_pooling{rank}d,MaxPooling{rank}D,average_pooling{rank}d,AveragePooling{rank}D", rank, 2, 1)
for rank in (1, 2):
    _register(f"separable_conv{rank}d,SeparableConv{rank}D", rank, 2, 3)
for rank in (2, 3):
    _register(f"conv{rank}d_transpose,Conv{rank}DTranspose", rank, 2, 2, strides=2)
_register("dense,Dense", 1, 5)
_register("flatten,Flatten", 2)


@calls("layers.{dropout,Dropout}")
def _(layer):
    if isinstance(layer, type):
        return layer(0.3, seed=1)(pictures(), training=True)
    return layer(pictures(), 0.3, seed=1, training=True)


@calls("layers.{batch_normalization,BatchNormalization}")
@calls("python.layers.normalization.{batch_normalization,BatchNormalization}")
def _(layer):
    output = layer()(pictures(), training=True) if isinstance(layer, type) else layer(pictures(), training=True)
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    return lambda session: [session.run([output, updates])[0], session.run(tf.global_variables())]


@calls("layers.{Layer,InputSpec}")
def _(thing):
    class Scale(thing if hasattr(thing, "build") else tf.layers.Layer):
        def build(self, shape):
            self.input_spec = (tf.layers.InputSpec if hasattr(thing, "build") else thing)(ndim=4)
            self.factor = self.add_weight("factor", [shape[-1].value])

        def call(self, inputs):
            return inputs * self.factor

    return Scale()(pictures())


@calls("nn.{conv1d_transpose,conv2d_transpose,conv_transpose,atrous_conv2d_transpose,conv2d_backprop_input}")
def _(convolve):
    rank = 1 if "1d" in convolve.__name__ else 2
    inputs = tf.placeholder_with_default(pictures(rank), [None, *[4] * rank, 3])
    kernel, asked = numbers(*[2] * rank, 5, 3), [2, *[4] * rank, 5]
    if "backprop" in convolve.__name__:
        output = convolve(asked, kernel, inputs, [1, 1, 1, 1], "SAME")
    else:
        output = convolve(inputs, kernel, asked, 1, padding="SAME")
    return output, output.shape.as_list()
