"""``tf.contrib.eager.Saver``."""

from typing import Optional

from compat_io._tf import tf, v1
from compat_io._types import Nest, Tensor


class Saver:
    """``tf.train.Saver`` with no session."""

    def __init__(self, var_list: Nest) -> None:
        if not tf.executing_eagerly():
            raise RuntimeError("tf.contrib.eager.Saver is for eager mode. In a graph, use tf.train.Saver")
        self._saver = v1.train.Saver(var_list)

    def save(self, file_prefix: str, global_step: Optional[Tensor] = None) -> str:
        with tf.device("/cpu:0"):
            return str(self._saver.save(None, file_prefix, global_step, write_meta_graph=False))

    def restore(self, file_prefix: str) -> None:
        with tf.device("/cpu:0"):
            self._saver.restore(None, file_prefix)
