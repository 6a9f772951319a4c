"""Gives a port the old script's dropout masks, noise and initial weights.

Two programs that were written differently draw in another order and through other ops, so no seed makes them agree.
Here a draw depends on nothing but its distribution and its shape. What each makes of it, such as the share that dropout
keeps and the factor that it scales by, is still its own work, and is judged.
"""

from typing import Any, Tuple

from compat_io._tf import tf
from compat_io._types import Tensor
from compat_io.verify._private import kernels
from compat_io.verify.patching import Plain, around


def install(seed: int) -> None:
    def draw(distribution: str, shape: Any, dtype: Any) -> Tensor:
        # Each dtype makes other numbers from the same bits.
        drawn = kernels.stateless(distribution)(shape, tf.constant([seed, 0], tf.int64), dtype=tf.float32)
        return tf.cast(drawn, dtype)

    def whole(arguments: Any) -> Tensor:
        low, high = (tf.convert_to_tensor(arguments[name]) for name in ("minval", "maxval"))
        span = tf.cast(high - low, tf.float64)
        return low + tf.cast(draw("random_uniform", arguments["shape"], tf.float64) * span, low.dtype)

    for distribution, points in kernels.DRAWS.items():
        for point in points:

            @around(*point)
            def shared(plain: Plain, *args: Any, _distribution: str = distribution, **kwargs: Any) -> Tensor:
                arguments = kernels.arguments(plain, args, kwargs)
                if "minval" in arguments:
                    return whole(arguments)
                return draw(_distribution, arguments["shape"], arguments["dtype"])

    for point in kernels.SAMPLERS:

        @around(*point)
        def sampled(plain: Plain, *args: Any, **kwargs: Any) -> Tuple[Tensor, Tensor, Tensor]:
            """Where a class may be drawn twice, how often it is expected does not depend on the draw."""
            arguments = {**kernels.arguments(plain, args, kwargs), "unique": False}
            classes = whole({"shape": [arguments["num_sampled"]], "minval": 0, "maxval": arguments["range_max"]})
            classes = tf.cast(classes, tf.int64)
            expected = plain(**{**arguments, "true_classes": classes[:, None], "num_true": 1})[1][:, 0]
            true = plain(**arguments)
            return type(true)(classes, true[1], expected)
