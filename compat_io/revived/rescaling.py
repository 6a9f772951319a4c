"""How SciPy 1.2 stretched an array's values to make pixels of them.

The last bit of the arithmetic decides which way a pixel rounds, and NumPy 2 chooses other dtypes than NumPy 1 where a
single number meets an array or another number. So each step here names the dtype that NumPy 1 gave it.
"""

from typing import Callable, Optional, Tuple

import numpy as np

from compat_io._types import Array, ArrayLike

_RANK = {"b": 0, "i": 1, "u": 1}


def _step(operation: Callable[..., Array], left: ArrayLike, number: ArrayLike) -> Array:
    """Applies ``operation`` in the dtype that NumPy 1 chose.

    For two scalars their types decide. For an array and a scalar of its own kind, the scalar's value does.
    """
    left, number = np.asarray(left), np.asarray(number)
    kind = number.dtype
    if left.ndim and _RANK.get(kind.kind, 2) <= _RANK.get(left.dtype.kind, 2):
        needs_sign = left.dtype.kind == "i" and number >= 0
        kind = np.min_scalar_type(-int(number) - 1 if needs_sign else number)
    common = np.promote_types(left.dtype, kind)
    return operation(left.astype(common, copy=False), number.astype(common))


def _ends(data: Array, cmin: Optional[float], cmax: Optional[float]) -> Tuple[ArrayLike, Array]:
    """The value that becomes darkest, and how far the brightest is above it."""
    darkest = data.min() if cmin is None else cmin
    return darkest, _step(np.subtract, data.max() if cmax is None else cmax, darkest)


def to_bytes(data: Array, cmin: Optional[float], cmax: Optional[float], high: float, low: float) -> Array:
    if data.dtype == np.uint8:
        return data
    if not 0 <= low <= high <= 255:
        raise ValueError(f"expected 0 <= low <= high <= 255, got low={low} and high={high}")
    darkest, span = _ends(data, cmin, cmax)
    if span < 0:
        raise ValueError(f"cmax is below cmin, or the distance between them does not fit {span.dtype}")
    gain = _step(np.true_divide, float(high - low), span or 1)
    levels = _step(np.add, _step(np.multiply, _step(np.subtract, data, darkest), gain), low)
    return (_step(np.minimum, _step(np.maximum, levels, low), high) + 0.5).astype(np.uint8)


def to_words(data: Array, cmin: Optional[float], cmax: Optional[float], high: float, low: float) -> Array:
    """Stretches ``data`` for Pillow's 32-bit mode. It clips nothing, cuts fractions off, and stretches uint8 too."""
    darkest, span = _ends(data, cmin, cmax)
    above = _step(np.subtract, _step(np.multiply, data, 1.0), darkest)
    levels = _step(np.true_divide, _step(np.multiply, above, high - low), span)
    return _step(np.add, levels, low).astype(np.uint32)
