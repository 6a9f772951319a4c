"""Names whose new home has to be searched for."""

import importlib
import importlib.util
from typing import Any

from compat_io._tf import has
from compat_io.v1 import _resolve
from compat_io.v1._private import dropin
from compat_io.v1._private.dropin import MISSING

_PUBLIC_HOMES = ("", "train.", "nn.", "nn.rnn_cell.", "layers.", "image.", "data.", "data.experimental.", "gfile.")


def private_name(path: str) -> Any:
    """What ``tensorflow.python.<path>`` has become, after TensorFlow split or emptied its module."""
    module, _, name = path.rpartition(".")
    if not has("tf2") or not module or name.startswith("_"):
        return MISSING
    homes = [module + "."] if module.partition(".")[0] == "keras" else _PUBLIC_HOMES
    for home in homes:
        try:
            value = _resolve.resolve(home + name)
        except _resolve.ExtraMissing:
            continue
        if value is not MISSING:
            return value
    return MISSING


def keras(path: str) -> Any:
    """Returns ``tf.keras.<path>`` from Keras 2. TF_USE_LEGACY_KERAS would affect the whole process and its children."""
    package = "tf_keras.api._v1.keras" if importlib.util.find_spec("tf_keras") else "keras._tf_keras.keras"
    return dropin.reach(importlib.import_module(package), package, path)
