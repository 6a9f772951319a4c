"""The private parts of TensorFlow and of tf-slim that the drop-in's slim is made with."""

import contextlib

from compat_io._tf import tf
from compat_io._types import Symbol
from compat_io.v1._private.dropin import installed

#: Takes and returns the labels first.
remove_squeezable_dimensions: Symbol = installed("python.ops.confusion_matrix.remove_squeezable_dimensions")


def register_gdn_gradient(layer: Symbol) -> None:
    """tf-slim's GDN ``layer`` has this gradient and asks for it by name, but does not register it."""
    with contextlib.suppress(KeyError):  # the program has registered its own
        tf.RegisterGradient("GDNLowerBound")(layer._lower_bound_grad)
