"""The public call. The rest is loaded only on a release that can run it."""

import importlib
from typing import TYPE_CHECKING, Callable, Optional, Sequence, Union

from compat_io._tf import internals, require, tf
from compat_io._types import Nest, PathLike

if TYPE_CHECKING:
    from compat_io.models.module import LegacyModel


@internals.no_autograph
def legacy_model(
    fn: Callable[..., Nest],
    *inputs: Nest,
    checkpoint: Optional[PathLike] = None,
    fresh: Union[str, Sequence[str]] = (),
    share: Optional["LegacyModel"] = None,
) -> "LegacyModel":
    """Makes a trainable ``tf.Module`` of the TF1 model function ``fn``, with the weights in ``checkpoint``.

    ``inputs`` has a ``tf.TensorSpec``, or a nest of them, for each positional argument. ``fn`` also gets ``training``
    or ``is_training``, a bool, and ``feed_dict``, a dict to fill, if it has such parameters. ``checkpoint`` is a prefix
    or a folder. A variable that it lacks, or has in another shape, is an error unless a pattern in ``fresh`` names it.
    With ``share``, it has the variables, checkpoint and optimisers of that model, as a GAN's second network needs.

    >>> def double(x):
    ...     return x * tf.compat.v1.get_variable("factor", initializer=2.0)
    >>> model = cio.legacy_model(double, tf.TensorSpec([None]))
    >>> model([1.0, 2.0]).numpy().tolist(), list(model.variables_by_name)
    ([2.0, 4.0], ['factor'])
    """
    require("legacy_model")
    if not tf.compat.v1.executing_eagerly_outside_functions():
        raise RuntimeError(
            "legacy_model needs eager mode, and graph mode is on. If importing the TF1 code turned it on, import that "
            "with compat_io.legacy_import, or call compat_io.set_mode('eager') first."
        )
    for spec in tf.nest.flatten(inputs):
        if not isinstance(spec, tf.TypeSpec):
            raise TypeError(f"legacy_model: each input must be a tf.TensorSpec or a nest of them, got {spec!r}")
    patterns = [fresh] if isinstance(fresh, str) else list(fresh)
    with tf.init_scope():
        model: LegacyModel = importlib.import_module("compat_io.models.module").LegacyModel(
            fn, inputs, checkpoint, patterns, share
        )
    return model
