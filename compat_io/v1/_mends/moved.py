"""Names whose new home has to be searched for."""

from typing import Any

from compat_io._tf import has
from compat_io.v1 import _resolve
from compat_io.v1._private.dropin import MISSING

_PUBLIC_HOMES = ("", "train.", "nn.", "image.", "data.", "data.experimental.", "gfile.")


def private_name(path: str) -> Any:
    """What ``tensorflow.python.<path>`` has become, after TensorFlow split or emptied its module."""
    module, _, name = path.rpartition(".")
    if not has("tf2") or not module or name.startswith("_"):
        return MISSING
    homes = [module + "."] if module.partition(".")[0] == "keras" else _PUBLIC_HOMES
    found = (_resolve.resolve(home + name) for home in homes)
    return next((value for value in found if value is not MISSING), MISSING)
