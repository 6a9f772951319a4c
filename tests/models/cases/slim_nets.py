"""slim's nets. The big ones are built and described, and the small ones are run."""

import tensorflow as tf
import tensorflow.contrib.slim.nets

from tests.models.calls import calls, numbers
from tests.models.cases._slim import names, pictures, with_gradients

slim = tf.contrib.slim
nets = slim.nets


def net(listed):
    return calls(" ".join("contrib.slim.nets." + word for word in listed.split()))


def described(build, side, *args, **kwargs):
    """The variables and end points of a net, which is built in a graph of its own and never initialised."""
    lean = slim.arg_scope([slim.conv2d], weights_initializer=tf.zeros_initializer(), biases_initializer=None)
    with tf.Graph().as_default(), lean:
        output, ends = build(tf.placeholder(tf.float32, [1, side, side, 3]), *args, **kwargs)
        shaped = [("output", output), *ends.items(), *((each.op.name, each) for each in tf.global_variables())]
        return "\n".join(sorted(f"{name} {each.shape.as_list()}" for name, each in shaped))


def _describing(listed, *args, **kwargs):
    net(listed)(lambda build: described(build, *args, **kwargs))


_describing("alexnet.alexnet_v2 vgg.vgg_{a,d,e,16,19} inception.inception_v{1,2}", 224, 5)
_describing("overfeat.overfeat", 231, 5)
_describing("inception.inception_v3", 299, 5, False, 0.8, 16, 0.5, slim.softmax, True, None, "Tenth")
for version in "12":
    _describing(f"resnet_v{version}.resnet_v{version}_{{50,101,152,200}}", 33, 5, is_training=False)


def _running(listed, side, **kwargs):
    @net(listed)
    def _(build):
        output, ends = build(tf.constant(numbers(1, side, side, 3)), **kwargs)
        return output / tf.reduce_max(output), " ".join(sorted(ends))


_running("inception.inception_v1_base", 16, final_endpoint="Mixed_3b")
_running("inception.inception_v2_base", 16, final_endpoint="Mixed_3b", depth_multiplier=0.1)
_running("inception.inception_v3_base", 35, final_endpoint="Mixed_5b", depth_multiplier=0.1)


@net("alexnet.alexnet_v2_arg_scope overfeat.overfeat_arg_scope vgg.vgg_arg_scope")
@net("inception.inception_v{1,2,3}_arg_scope resnet_{utils,v1,v2}.resnet_arg_scope")
def _(scope):
    with slim.arg_scope(scope(weight_decay=0.1)):
        output = slim.max_pool2d(slim.conv2d(pictures(), 2, 3), 3)
    return with_gradients(output), names(tf.get_collection("moving_vars"))


def _resnet(module, version):
    make_block, build = getattr(module, f"resnet_v{version}_block"), getattr(module, f"resnet_v{version}")

    @net(f"resnet_v{version}.resnet_v{version}")
    def _(build):
        with slim.arg_scope(module.resnet_arg_scope()):
            output, ends = build(tf.constant(numbers(2, 17, 17, 3)), [make_block("block", 2, 2, 2)], 3)
        return output, ends["predictions"], " ".join(ends)

    @net(f"resnet_v{version}.resnet_v{version}_block")
    def _(make):
        return with_gradients(build(pictures(), [make("block", 1, 2, 2)], include_root_block=False)[0])

    @net(f"resnet_v{version}.bottleneck")
    def _(unit):
        return with_gradients(unit(pictures(), 6, 2, 2))


_resnet(nets.resnet_v1, 1)
_resnet(nets.resnet_v2, 2)
UNITS = [{"depth": 4, "depth_bottleneck": 2, "stride": 2}] * 2


@net("resnet_utils.Block")
def _(block):
    return nets.resnet_utils.stack_blocks_dense(pictures(), [block("block", nets.resnet_v1.bottleneck, UNITS)])


@net("resnet_utils.stack_blocks_dense")
def _(stack):
    return stack(pictures(), [nets.resnet_utils.Block("block", nets.resnet_v1.bottleneck, UNITS)], output_stride=2)


@net("resnet_utils.conv2d_same")
def _(convolve):
    return convolve(pictures(), 2, 3, stride=2)


@net("resnet_utils.subsample")
def _(subsample):
    return subsample(pictures(), 2)
