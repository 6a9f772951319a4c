"""The functions of tf.signal and tf.random that later releases rewrote."""

from typing import Optional

from compat_io._tf import internals, tf, v1
from compat_io._types import Array, ArrayLike, Tensor, TensorLike


def _single(values: TensorLike) -> Tensor:
    """Converts an array to float32, as 1.15 did. Later releases compute, and answer, in float64 for a float64 array."""
    return values if internals.is_tensor(values) else tf.convert_to_tensor(values, tf.float32)


def dct(
    input: TensorLike,
    type: int = 2,
    n: Optional[int] = None,
    axis: int = -1,
    norm: Optional[str] = None,
    name: Optional[str] = None,
) -> Tensor:
    return v1.signal.dct(_single(input), type, n, axis, norm, name)


def idct(
    input: TensorLike,
    type: int = 2,
    n: Optional[int] = None,
    axis: int = -1,
    norm: Optional[str] = None,
    name: Optional[str] = None,
) -> Tensor:
    return v1.signal.idct(_single(input), type, n, axis, norm, name)


def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: TensorLike, name: Optional[str] = None) -> Tensor:
    return v1.signal.mfccs_from_log_mel_spectrograms(_single(log_mel_spectrograms), name)


def create_rng_state(seed: ArrayLike, algorithm: Optional[int] = None, *, alg: Optional[int] = None) -> Array:
    """An array, where later releases give a tensor. ``alg`` is their name for ``algorithm``."""
    with internals.eager_scope():
        return v1.random.experimental.create_rng_state(seed, alg if algorithm is None else algorithm).numpy()
