"""The part of a MirroredStrategy that only the private API can change."""

from compat_io._types import Symbol
from compat_io.v1._private import dropin

_Extended: Symbol = dropin.installed("python").distribute.mirrored_strategy.MirroredExtended


class PerReplicaBatches(_Extended):  # type: ignore[misc]
    """Tells Keras that a batch size is that of one replica. ``tf.distribute`` shares each batch out among them."""

    _global_batch_size = False
