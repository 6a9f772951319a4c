"""The one switch for TF1's behaviour."""

import pytest
import tensorflow as tf

from compat_io._tf import behavior
from tests.support import RELEASE

pytestmark = pytest.mark.skipif(RELEASE < (2, 0), reason="TF1 has its own behaviour already")


def like_tf1():
    return not isinstance(tf.TensorShape([3])[0], int)


def test_blocks_may_end_in_any_order_as_those_of_two_threads_do():
    first, second = behavior.tf1(), behavior.tf1()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert like_tf1()
    second.__exit__(None, None, None)
    assert not like_tf1()


def test_a_choice_made_inside_a_block_outlasts_it():
    with tf.Graph().as_default(), behavior.tf1(own_graph=True):
        behavior.set_tf1(True)
    kept = like_tf1()
    behavior.set_tf1(False)
    assert kept and not like_tf1()
