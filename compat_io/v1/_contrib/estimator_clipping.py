"""``tf.contrib.estimator.clip_gradients_by_norm``, which needs no estimator."""

from typing import Any, Iterable, Optional, Tuple

from compat_io._tf import tf, v1
from compat_io._types import Symbol, Tensor


class _Clipping(v1.train.Optimizer):  # type: ignore[misc]
    def __init__(self, optimizer: Symbol, norm: Tensor) -> None:
        super().__init__(use_locking=False, name="ClipByNorm" + optimizer.get_name())
        self._optimizer, self._norm = optimizer, norm

    def compute_gradients(self, *args: Any, **kwargs: Any) -> Symbol:
        return self._optimizer.compute_gradients(*args, **kwargs)

    def apply_gradients(
        self,
        grads_and_vars: Iterable[Tuple[Tensor, Tensor]],
        global_step: Optional[Tensor] = None,
        name: Optional[str] = None,
    ) -> Symbol:
        gradients, variables = zip(*grads_and_vars)
        clipped, _ = tf.clip_by_global_norm(gradients, self._norm)
        return self._optimizer.apply_gradients(list(zip(clipped, variables)), global_step, name)

    def get_slot(self, *args: Any, **kwargs: Any) -> Symbol:
        return self._optimizer.get_slot(*args, **kwargs)

    def get_slot_names(self) -> Symbol:
        return self._optimizer.get_slot_names()


def clip_gradients_by_norm(optimizer: Symbol, clip_norm: Tensor) -> Symbol:
    """``optimizer``, with the gradients scaled down together until their global norm is at most ``clip_norm``."""
    return _Clipping(optimizer, clip_norm)
